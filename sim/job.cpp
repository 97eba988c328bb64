#include "sim/job.hpp"

#include <cassert>

#include "base/text.hpp"

namespace retsim::sim {
namespace {

// Iceberg's default for commit.retry.num-retries.
constexpr int commit_retries = 4;

// Why a REST catalog refuses the commit, or "".
std::string rest_refusal(const TableState& table, const CommitRequest& request,
                         const VacuumRules& rules) {
  CommitReply reply = check_commit(table, request);
  if (reply.status != CommitReply::Status::accepted) return std::move(reply.why);
  for (const std::string& ref : refs_lost_by(table, request)) {
    if (rules.catalog_guards(ref)) return fmt::format("ref {} holds one of its snapshots", ref);
  }
  return "";
}

void break_current_manifest(StepContext& context, std::size_t table) {
  const TableState& state = *context.world.tables[table].state;
  if (const Snapshot* head = state.resolve("")) {
    context.world.edit_storage(table).make_unreadable(manifest_path(state.metadata, head->id));
  }
}

}  // namespace

std::uint64_t Job::fingerprint() const { return Fingerprint{}.add(name_, progress()).value(); }

std::uint64_t Job::progress() const {
  if (hash_ == 0) {
    Fingerprint hash;
    add_memory(hash.add(table_, next_, attempts_, skew_, base_.fingerprint()));
    hash_ = hash.value();
  }
  return hash_;
}

void Job::set_skew(Duration skew) {
  skew_ = skew;
  hash_ = 0;
}

void Job::step(StepContext& context) {
  assert(!has_ended());
  assert(can_strike(context.fault, next_));
  assert(context.world.now < deadline() || context.fault == Fault::crash);
  if (skew_ != Duration{}) context.journal.probe(Probe::skewed_clock);
  if (context.fault == Fault::unreadable) break_current_manifest(context, table_);
  if (context.fault != Fault::crash) {
    on_step(context);
  } else if (context.world.now >= deadline()) {
    context.journal.probe(Probe::launched_job_killed);
    end(context, Outcome::crashed, "is killed at its time limit, and never reports");
  } else {
    if (next_ == Step::remove) context.journal.probe(Probe::crash_while_deleting);
    end(context, Outcome::crashed, fmt::format("crashes before its step '{}'", name_of(next_)));
  }
  assert(context.fault != Fault::crash || has_ended());
  assert(!has_ended() || !base_);
  hash_ = 0;
  record(context, StepTaken{context.fault});
}

void Job::end(StepContext& context, Outcome outcome, std::string_view why) {
  assert(outcome != Outcome::paused);
  if (!why.empty()) {
    const char* lead = outcome == Outcome::refused ? "is refused: " : "";
    if (outcome == Outcome::failed) lead = "fails: ";
    say(context, [&] { return lead + std::string{why}; }, outcome == Outcome::done);
  }
  next_ = Step::end;
  forget_base();
  record(context, JobEnded{outcome, why});
}

const TableState& Job::load(StepContext& context) {
  base_ = context.world.tables[table_].state;
  return *base_;
}

Job::Commit Job::commit(StepContext& context, const MakeRequest& make, const Announce& announce,
                        const CleanupPlan* plan) {
  assert(next_ == Step::commit && attempts_ <= commit_retries);
  assert(base_->version <= current(context).version);
  const Commit result = send(context, make, announce, plan);
  forget_base();
  if (result == Commit::unknown) context.journal.probe(Probe::commit_outcome_unknown);
  return result;
}

Job::Commit Job::send(StepContext& context, const MakeRequest& make, const Announce& announce,
                      const CleanupPlan* plan) {
  if (!context.world.storage(table_).has_room()) {
    context.journal.probe(Probe::commit_out_of_quota);
    record(context, CommitLackedRoom{});
    say(context, [] { return "cannot commit: the table is out of quota"; });
    return Commit::rejected;
  }
  if (context.fault == Fault::lost_request) {
    say(context, [] { return "sees a timeout: its commit was lost on the way"; });
    return Commit::unknown;
  }
  const CatalogKind catalog = context.world.info(table_).spec->catalog;
  if (context.fault == Fault::conflict ||
      (catalog == CatalogKind::compare_and_set && is_out_of_date(context))) {
    return meet_conflict(context, "another commit came first");
  }
  CommitRequest request = make();
  if (catalog == CatalogKind::rest) {
    const std::string why = rest_refusal(current(context), request, context.rules.vacuum);
    if (!why.empty()) return meet_conflict(context, why);
    if (is_out_of_date(context)) context.journal.probe(Probe::applied_to_newer_version);
  }
  announce(request);
  forget_base();  // Or the table would be copied.
  attempts_ = 0;
  apply(context, std::move(request), catalog, plan);
  if (context.fault != Fault::lost_reply) return Commit::applied;
  say(context, [] { return "sees a timeout: the commit applied, but the reply was lost"; });
  return Commit::unknown;
}

Job::Commit Job::meet_conflict(StepContext& context, std::string_view why) {
  context.journal.probe(Probe::commit_conflict);
  say(context, [&] { return fmt::format("cannot commit: {}", why); });
  if (++attempts_ > commit_retries) return Commit::rejected;
  next_ = Step::load;
  return Commit::retry;
}

bool Job::commit_or_fail(StepContext& context, const MakeRequest& make, const Announce& announce,
                         const CleanupPlan* plan) {
  const Commit result = commit(context, make, announce, plan);
  if (result == Commit::rejected) end(context, Outcome::failed, "its commit was rejected");
  if (result == Commit::unknown) {
    end(context, Outcome::failed, "its commit may or may not have applied");
  }
  return result == Commit::applied;
}

void Job::apply(StepContext& context, CommitRequest request, CatalogKind catalog,
                const CleanupPlan* plan, std::span<const std::string> hidden_refs) const {
  TableState& table = context.world.tables[table_].state.edit();
  ++table.version;
  Applied applied = apply_updates(table, std::move(request.updates), catalog);
  for (const std::string& ref : hidden_refs) applied.refs_before.erase(ref);
  record(context, Committed{request.purpose, applied, plan});
  // Only now, as the judge may ask what a removed snapshot held.
  if (!applied.removed.empty()) context.world.tables[table_].state.edit().forget_unlisted_files();
}

bool Job::can_read(StepContext& context, const Snapshot* snapshot) const {
  const Storage& storage = context.world.storage(table_);
  if (snapshot == nullptr || !storage.has_unreadable_files() ||
      storage.is_readable(manifest_path(current(context).metadata, snapshot->id))) {
    return true;
  }
  context.journal.probe(Probe::read_failed_for_good);
  say(context, [&] {
    return fmt::format("fails to read the manifest of snapshot {}, at every retry", snapshot->id);
  });
  return false;
}

std::vector<std::string> Job::fail_in_part(StepContext& context,
                                           std::vector<std::string> paths) const {
  std::vector<std::string> deleted;
  std::vector<std::string> left;
  for (std::size_t index = 0; index < paths.size(); ++index) {
    if (index % 2 == 0) {
      left.push_back(short_path(context, paths[index]));
    } else {
      deleted.push_back(std::move(paths[index]));
    }
  }
  if (!deleted.empty()) context.journal.probe(Probe::delete_failed_in_part);
  say(context, [&] {
    return fmt::format("sends a bulk delete of {}, which leaves {}", count_of(paths.size(), "file"),
                       join(left, ", "));
  });
  return deleted;
}

void Job::upload(StepContext& context, const std::string& path) const {
  World& world = context.world;
  world.edit_storage(table_).put(
      {world.info(table_).listed(path, current(context).metadata.location), world.now});
}

std::string Job::short_path(const StepContext& context, const std::string& path) const {
  return context.world.short_path(table_, path);
}

std::string some_of(const std::vector<std::string>& names) {
  const auto shown = [](const std::string& name) { return name.empty() ? "''" : name; };
  if (names.size() <= 5) {
    std::vector<std::string> all = names;
    for (std::string& name : all) name = shown(name);
    return join(all, ", ");
  }
  return fmt::format("{}, {}, ... {} ({} in all)", shown(names[0]), shown(names[1]),
                     shown(names.back()), with_commas(names.size()));
}

std::shared_ptr<Job> make_job(std::string name, const Event& event, std::size_t table) {
  assert(starts_job(event.verb));
  switch (event.verb) {
    case Verb::write:
    case Verb::overwrite:
      return make_writer(std::move(name), event, table);
    case Verb::compact:
      return make_compactor(std::move(name), event, table);
    case Verb::tag:
    case Verb::branch:
    case Verb::rollback:
      return make_ref_mover(std::move(name), event, table);
    case Verb::publish:
      return make_publisher(std::move(name), event, table);
    case Verb::read:
      return make_reader(std::move(name), event, table);
    case Verb::retention:
      return make_retention(std::move(name), event, table);
    case Verb::vacuum:
      return make_cleanup(std::move(name), event, table);
    case Verb::analyze:
      return make_analyzer(std::move(name), event);
    case Verb::schedule:
      return make_scheduler(std::move(name), event);
    default:
      return make_owner(std::move(name), event, table);
  }
}

}  // namespace retsim::sim
