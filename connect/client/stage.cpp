#include "connect/client/stage.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <ranges>

#include "base/text.hpp"
#include "sim/job.hpp"

namespace retsim::client {

// A real client as the judge knows it. Its process, and not the simulator, takes its steps.
class ClientJob final : public sim::Job {
 public:
  explicit ClientJob(const sim::Event& task) : Job("client", task, 0, sim::Step::load) {}

  [[nodiscard]] std::shared_ptr<Job> clone() const override {
    return std::make_shared<ClientJob>(*this);
  }
  using Job::apply;

 private:
  void on_step(sim::StepContext& /*context*/) override {}
  void add_memory(sim::Fingerprint& /*hash*/) const override {}
};

namespace {

constexpr std::uint64_t most_requests = 20'000;
// A client may wait for a store to come back. So long a wait ends as an operator would end it.
constexpr int most_lasting_failures = 200;

// In whole seconds, which is all that a store shows.
Duration lead_over(Instant now) {
  return floor<std::chrono::seconds>(std::chrono::system_clock::now() - now);
}

// Rivals are the reference, which the gate has judged, so their steps are only told.
class Narrator : public sim::Journal {
 public:
  explicit Narrator(Stage& stage) : stage_(stage) { narrates = true; }

  void narrate(const sim::World& /*world*/, const sim::Line& line) override {
    if (!line.idle) stage_.tell(line.actor, line.text);
  }

 private:
  Stage& stage_;
};

HttpReply reply_for(const Rejection& rejection, const Call& call) {
  return call.is_for_catalog() ? Catalog::reply_for(rejection) : Store::reply_for(rejection);
}

HttpReply failure(int status, const Call& call) {
  // The catalog's name for it, and the store's.
  static const std::map<int, std::pair<const char*, const char*>> codes{
      {403, {"ForbiddenException", "AccessDenied"}},
      {404, {"NoSuchTableException", "NoSuchKey"}},
      {409, {"CommitFailedException", "OperationAborted"}},
      {500, {"InternalServerError", "InternalError"}},
      {502, {"BadGateway", "BadGateway"}},
      {503, {"ServiceUnavailableException", "SlowDown"}},
      {504, {"GatewayTimeout", "GatewayTimeout"}}};
  if (status == HttpReply::dropped) return {status};
  const auto [of_catalog, of_store] = codes.at(status);
  return reply_for({status, call.is_for_catalog() ? of_catalog : of_store, "retsim injected this."},
                   call);
}

std::string words_for(const sim::CommitRequest& commit) {
  std::vector<std::string> parts;
  std::vector<std::string> removed;
  for (const sim::Update& update : commit.updates) {
    if (const auto* add = std::get_if<sim::AddSnapshot>(&update)) {
      parts.push_back("adds snapshot " + add->snapshot.id);
    } else if (const auto* set = std::get_if<sim::SetRef>(&update)) {
      parts.push_back(fmt::format("sets {} to {}", set->name, set->ref.snapshot));
    } else if (const auto* ref = std::get_if<sim::RemoveRef>(&update)) {
      parts.push_back("removes ref " + ref->name);
    } else if (const auto* remove = std::get_if<sim::RemoveSnapshots>(&update)) {
      std::ranges::copy(remove->ids, std::back_inserter(removed));
    }
  }
  std::ranges::sort(removed);
  if (!removed.empty()) parts.push_back("expires " + sim::some_of(removed));
  const auto asserted = commit.requirements | std::views::transform(&sim::Requirement::ref) |
                        std::ranges::to<std::vector<std::string>>();
  parts.push_back(asserted.empty() ? "asserts no ref" : "asserts " + sim::some_of(asserted));
  return join(parts, "; ");
}

sim::Purpose purpose_of(JobKind job) {
  if (job == JobKind::append) return sim::Purpose::append;
  return job == JobKind::retention ? sim::Purpose::retention : sim::Purpose::expiry;
}

bool gains_data(const sim::TableState& before, const sim::TableState& after) {
  std::vector<std::string> had = before.data_files();
  std::vector<std::string> has = after.data_files();
  std::ranges::sort(had);
  std::ranges::sort(has);
  return !std::ranges::includes(had, has);
}

}  // namespace

Stage::Stage(const Race& race, const Settings& settings, Outcome& outcome)
    : race_(race),
      settings_(settings),
      outcome_(outcome),
      world_(race.scenario),
      bucket_(world_, lead_over(world_.now)),
      catalog_(world_, bucket_, [this](sim::CommitRequest commit) { apply(std::move(commit)); }),
      store_(bucket_, static_cast<std::size_t>(race.table().page_size.value_or(1000)),
             [this](const std::vector<ListedFile>& files) { note_removal(files); }),
      referee_(race, settings),
      client_(std::make_shared<ClientJob>(race.task())) {}

const sim::Job& Stage::job() const { return *client_; }

void Stage::begin_run(std::vector<Injection> injections) {
  run_ = {.waiting = std::move(injections)};
  for (const auto& [name, ref] : world_.tables[0].state->metadata.refs)
    run_.refs_shown.insert(name);
  ++outcome_.runs;
}

HttpReply Stage::serve(const HttpRequest& request) {
  const Call call =
      Catalog::is_for_it(request) ? Catalog::call_of(request) : Store::call_of(request);
  if (run_.is_killed) return failure(403, call);
  ++outcome_.requests;
  run_.last_request = request.method + ' ' + request.target;
  if (++run_.requests > most_requests) {
    run_.unserved = "made over " + count_of(most_requests, "request") + " in one run";
    run_.is_killed = true;
    return failure(403, call);
  }
  const Point point = visit(call);
  const Fault* fault = inject(point);
  const auto has = [&](Fault::Effect effect) {
    return fault != nullptr && fault->effect == effect;
  };
  if (has(Fault::Effect::kill) || run_.lasting_failures > most_lasting_failures) {
    run_.is_killed = true;
    return failure(403, call);
  }

  effects_.clear();
  HttpReply reply;
  const bool is_partial = has(Fault::Effect::partial);
  if (fault == nullptr || is_partial || has(Fault::Effect::after))
    reply = answer(request, call, is_partial);
  if (fault != nullptr && !is_partial) reply = failure(fault->status, call);
  if (reply.status == 200 && (call.kind == Call::Kind::load || call.kind == Call::Kind::commit)) {
    for (const std::string& name : unseen_refs()) run_.refs_shown.insert(name);
  }

  if (is_partial) effects_.emplace_back("fails for every second file");
  if (reply.status >= 400) effects_.push_back(fmt::format("is answered {}", reply.status));
  if (reply.status == HttpReply::dropped) effects_.emplace_back("loses its connection");
  const std::string asked = point_text({point.kind, point.path});
  tell("client", effects_.empty() ? asked : asked + ": " + join(effects_, "; "), fault != nullptr);
  return reply;
}

void Stage::tell(std::string_view actor, std::string text, bool is_fault) {
  std::vector<RaceLanes::Step>& steps = trace_.lanes.steps;
  // A retry, or a HEAD and its GET, would say the same twice.
  const bool repeats =
      !steps.empty() && steps.back().action == printable(text) && steps.back().fault == is_fault;
  if (!repeats) trace_.add(world_.now, {actor, std::move(text), is_fault});
  for (Violation& violation : referee_.take_violations()) {
    const auto earlier = std::ranges::find_if(outcome_.breaches, [&](const Breach& breach) {
      return breach.violation.invariant == violation.invariant &&
             breach.violation.kind == violation.kind;
    });
    if (earlier != outcome_.breaches.end()) {
      // A waiver's bounds apply to the whole race, and not only to its first step.
      std::optional<Loss>& total = earlier->violation.loss;
      if (violation.loss) (total ? *total : total.emplace()).add(*violation.loss);
      continue;
    }
    steps.back().losing = true;
    outcome_.breaches.push_back({std::move(violation), steps.size() - 1, outcome_.runs > 1});
  }
}

Point Stage::visit(const Call& call) {
  if (call.is_for_catalog()) ++run_.catalog_requests;
  const Point first{call.kind, stable_path(call)};
  const auto [latest, is_new] = run_.latest.try_emplace(first, Visit{first});
  Visit& visit = latest->second;
  if (is_new || visit.catalog_requests < run_.catalog_requests) {
    visit.point.nth += is_new ? 0 : 1;
    visit.catalog_requests = run_.catalog_requests;
    visit.follows_commit = run_.commit_requests > 0;
    run_.visits.push_back(visit);
  }
  if (call.kind == Call::Kind::commit) ++run_.commit_requests;
  return visit.point;
}

// A client gives its own files random names, which no later run would use again.
std::string Stage::stable_path(const Call& call) const {
  if (call.path.empty()) return "";
  std::string path = world_.short_path(0, call.path);
  const auto next = std::ranges::lower_bound(bucket_.listing(), call.path, {}, &ListedFile::path);
  const bool exists = next != bucket_.listing().end() && next->path.starts_with(call.path);
  if (exists && !uploads_.contains(call.path) && call.kind != Call::Kind::write) return path;
  if (path.starts_with("metadata/snap-")) return "metadata/snap-*";
  return path.starts_with("metadata/") ? "metadata/*" : path.starts_with("data/") ? "data/*" : "*";
}

const Fault* Stage::inject(const Point& point) {
  const Fault* fault = nullptr;
  for (auto due = run_.waiting.begin(); due != run_.waiting.end();) {
    if (due->at != point) {
      ++due;
      continue;
    }
    for (const sim::Event& rival : due->rivals) run_rival(rival);
    if (due->fault != nullptr) fault = due->fault;
    if (fault != nullptr && fault->effect == Fault::Effect::lasting) run_.lasting.push_back(*due);
    due = run_.waiting.erase(due);
  }
  for (const Injection& lasting : run_.lasting) {
    if (lasting.at.kind != point.kind || lasting.at.path != point.path) continue;
    ++run_.lasting_failures;
    return lasting.fault;
  }
  return fault;
}

void Stage::run_rival(const sim::Event& event) {
  referee_.remember_files(world_);
  Narrator narrator{*this};
  world_.jobs = {sim::make_job(event.job, event, 0)};
  while (!world_.jobs[0]->has_ended()) {
    sim::step(world_, 0, sim::Fault::none, settings_.rules, narrator);
  }
  world_.jobs.clear();
  catalog_.catch_up();
}

HttpReply Stage::answer(const HttpRequest& request, const Call& call, bool fails_in_part) {
  try {
    if (call.is_for_catalog()) return catalog_.answer(request);
    const bool is_new = call.kind == Call::Kind::write && bucket_.find(call.path) == nullptr;
    if (is_new && call.path.size() <= bucket_.root().size() + max_key_bytes)
      uploads_.insert(call.path);
    return store_.answer(request, fails_in_part);
  } catch (const Rejection& rejection) {
    if (call.kind == Call::Kind::commit) effects_.emplace_back(rejection.what());
    return reply_for(rejection, call);
  } catch (const std::exception& unserved) {
    if (run_.unserved.empty()) {
      run_.unserved = fmt::format("asked for {} {}, but {}", request.method,
                                  printable(request.target.substr(0, 300)), unserved.what());
    }
    return reply_for({501, "NotImplemented", unserved.what()}, call);
  }
}

std::vector<std::string> Stage::unseen_refs() const {
  std::vector<std::string> names;
  for (const auto& [name, ref] : world_.tables[0].state->metadata.refs) {
    if (!run_.refs_shown.contains(name)) names.push_back(name);
  }
  return names;
}

void Stage::apply(sim::CommitRequest commit) {
  const sim::World before = world_;
  const sim::TableState& table = *before.tables[0].state;
  const std::vector<std::string> lost = sim::refs_lost_by(table, commit);
  if (settings_.catalog_guards_refs && !lost.empty()) {
    throw Rejection{409, "CommitFailedException", "ref " + lost[0] + " holds a removed snapshot"};
  }
  for (const sim::Update& update : commit.updates) {
    const auto* add = std::get_if<sim::AddSnapshot>(&update);
    if (add == nullptr || race_.job != JobKind::retention) continue;
    for (const std::string& path : add->snapshot.files) {
      const bool is_metadata = path.starts_with(table.metadata.location + "/metadata/");
      if (is_metadata || !uploads_.contains(path)) continue;
      throw Unserved{"retsim serves no rows, so retention must drop whole files and add none"};
    }
  }
  // No requirement can say that no other ref exists. One can say so of main.
  std::vector<std::string> unseen = unseen_refs();
  std::erase_if(unseen,
                [&](const auto& name) { return !expires(race_.job) || name == main_branch; });
  for (const std::string& name : lost) {
    if (std::ranges::count(unseen, name) == 0) continue;
    outcome_.hazards.insert(table.metadata.refs.at(name).type == RefType::tag ? "tag" : "branch");
  }

  effects_.push_back(words_for(commit));
  commit.purpose = purpose_of(race_.job);
  referee_.remember_files(world_);
  referee_.before_commit(world_, *client_, commit, unseen);
  const sim::CleanupPlan plan =
      referee_.plan(expires(race_.job) ? Runner::expiry_call : Runner::orphan_call, world_);
  const bool is_cleanup = commit.purpose == sim::Purpose::expiry;
  sim::StepContext context{world_, settings_.rules, referee_, sim::Fault::none};
  client_->apply(context, std::move(commit), sim::CatalogKind::rest, is_cleanup ? &plan : nullptr,
                 unseen);
  referee_.after_commit(before, world_, *client_);
  if (gains_data(table, *world_.tables[0].state)) ++run_.appends;
}

void Stage::note_removal(const std::vector<ListedFile>& files) {
  std::vector<std::string> names;
  names.reserve(files.size());
  for (const ListedFile& file : files) names.push_back(world_.short_path(0, file.path));
  effects_.push_back("removes " + sim::some_of(names));
  referee_.after_removal(world_, *client_, files, uploads_);
}

}  // namespace retsim::client
