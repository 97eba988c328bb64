// A cleanup's plan, its orphan phase, and the deletes with which either kind of phase ends.

#include "sim/jobs/cleanup.hpp"

#include <algorithm>
#include <cassert>
#include <utility>

#include "base/error.hpp"
#include "base/text.hpp"
#include "model/vacuum/backup.hpp"
#include "model/vacuum/orphans.hpp"
#include "model/vacuum/path.hpp"
#include "model/vacuum/wording.hpp"
#include "sim/scenario/request_fields.hpp"

namespace retsim::sim {
namespace {

// Only the folder to which the file would move is listed.
std::optional<std::string> backup_of(const ListedFile& file, const TableMetadata& table,
                                     const Storage& storage) {
  const std::optional<std::string> place = Backup{table}.place_for(file.path);
  if (!place) return {};
  const std::span<const ListedFile> beside = storage.listing_below(folder_of(*place));
  return beside.empty() ? std::nullopt : Backup{table, beside}.destination(file.path);
}

}  // namespace

std::shared_ptr<Job> Cleanup::clone() const { return std::make_shared<Cleanup>(*this); }

void Cleanup::on_step(StepContext& context) {
  try {
    if (!plan_) accept(context);
    if (next() == Step::load) return begin_phase(context);
    if (next() == Step::trace) return trace(context);
    if (next() == Step::commit) return expire_snapshots(context);
    if (next() == Step::compare) return compare(context);
    if (next() == Step::remove) return remove_files(context);
    assert(next() == Step::list);
    if (const auto size = context.world.info(table()).spec->page_size) {
      return list_page(context, static_cast<std::size_t>(*size));
    }
    find_orphans(context, context.world.storage(table()).listing());
  } catch (const Error& error) {
    to_delete_.clear();
    end(context, plan_ ? Outcome::failed : Outcome::refused, error.what());
  }
}

void Cleanup::add_memory(Fingerprint& hash) const {
  for (const ListedFile& file : listed_) hash.add(file.path, file.modified_at);
  hash.add(plan_hash_, phase_, to_delete_, chosen_snapshots_, chosen_refs_, could_not_read_);
}

// The properties and the clock are read once.
void Cleanup::accept(StepContext& context) {
  const Event& event = this->event();
  const ClockReading asked = clock(context.world);
  VacuumRequest request{.now = asked.shown(),
                        .statement = event.statement,
                        .session_zone = context.world.scenario->session_zone,
                        .table = {.properties = current(context).metadata.properties},
                        .runner = event.runner};
  copy_runner_arguments(event, request);
  record(context, CleanupAsked{request});
  if (!event.statement.empty()) say(context, [&] { return "runs " + event.statement; });
  std::vector<Phase> phases = plan(context.rules.vacuum, request);
  Fingerprint hash;
  for (const auto& [key, value] : request.table.properties) hash.add(key, value);
  plan_hash_ = hash.add(asked.truth, asked.skew).value();
  plan_ = std::make_shared<const CleanupPlan>(
      CleanupPlan{std::move(request), asked, std::move(phases)});
  record(context, CleanupPlanned{plan_->phases});
}

void Cleanup::begin_phase(StepContext& context) {
  assert(to_delete_.empty() && listed_.empty());
  if (!phase().refusal.empty()) throw Error{phase().refusal};
  load(context);
  if (!removes_orphans()) return choose_snapshots(context);
  say(context, [&] {
    return "loads the table, to remove orphans older than " + cutoff_text(phase().cutoff);
  });
  go_to(Step::trace);
}

// Reads the manifests of the snapshots that it loaded, which may have expired since.
void Cleanup::trace(StepContext& context) {
  for (std::size_t index = 0; index < base().metadata.snapshots.size(); ++index) {
    const Snapshot& snapshot = base().metadata.snapshots[index];
    const bool is_gone = has_lost_manifest(context, snapshot);
    if (is_gone) context.journal.probe(Probe::manifest_gone_while_tracing);
    if (is_gone || context.fault == Fault::failed_read) {
      say(context, [&] { return "fails to read the manifest of snapshot " + snapshot.id; });
    } else if (can_read(context, &snapshot)) {
      continue;
    }
    edit_base().metadata.snapshots[index].unreadable = true;
    could_not_read_ = true;
  }
  go_to(Step::list);
}

bool Cleanup::has_lost_manifest(const StepContext& context, const Snapshot& snapshot) const {
  if (!is_out_of_date(context)) return false;
  const std::string manifest = manifest_path(base().metadata, snapshot.id);
  return context.world.storage(table()).find(manifest) == nullptr &&
         base().lists(snapshot, manifest);
}

// As in an object store, a page goes on after the last name of the page before.
void Cleanup::list_page(StepContext& context, std::size_t page_size) {
  std::span<const ListedFile> rest = context.world.storage(table()).listing();
  if (!listed_.empty()) {
    rest = {std::ranges::upper_bound(rest, listed_.back().path, {}, &ListedFile::path), rest.end()};
    if (is_out_of_date(context)) context.journal.probe(Probe::changed_between_pages);
  }
  const std::span<const ListedFile> page = rest.first(std::min(page_size, rest.size()));
  listed_.insert(listed_.end(), page.begin(), page.end());
  if (page.size() == rest.size()) return find_orphans(context, std::exchange(listed_, {}));
  say(context, [&] { return "lists a page, up to " + short_path(context, page.back().path); });
}

void Cleanup::find_orphans(StepContext& context, std::span<const ListedFile> listing) {
  const OrphanScan scan = scan_orphans(context.rules.vacuum, phase(), base().metadata, listing,
                                       context.world.info(table()).spec->aliases);
  forget_base();
  if (!scan.doubt.empty()) {
    context.journal.probe(Probe::orphans_in_doubt);
    return end(context, Outcome::failed, scan.doubt);
  }
  assert(scan.verdicts.size() == listing.size());
  for (std::size_t index = listing.size(); index-- > 0;) {
    if (scan.verdicts[index] == OrphanVerdict::remove) to_delete_.push_back(listing[index].path);
  }
  say(context, [&] {
    return fmt::format("lists {} and finds {}", count_of(listing.size(), "file"),
                       count_of(to_delete_.size(), "orphan"));
  });
  remove_the_rest(context);
}

void Cleanup::remove_files(StepContext& context) {
  assert(!to_delete_.empty());
  if (context.fault == Fault::partial_delete) {
    std::ranges::reverse(to_delete_);
    for (const std::string& path : fail_in_part(context, std::exchange(to_delete_, {}))) {
      dispose_of(context, path);
    }
    return remove_the_rest(context);
  }
  const std::string path = std::move(to_delete_.back());
  to_delete_.pop_back();
  if (context.fault == Fault::failed_delete) {
    context.journal.probe(Probe::delete_failed);
    say(context, [&] { return "fails to delete " + short_path(context, path); });
  } else {
    dispose_of(context, path);
  }
  remove_the_rest(context);
}

// Looks for a mark only now: retention may have written one since the listing.
void Cleanup::dispose_of(StepContext& context, const std::string& path) {
  World& world = context.world;
  Shared<Storage>& holder = world.storages[removes_orphans() ? world.info(table()).storage
                                                             : world.storage_index(table(), path)];
  if (holder->find(path) == nullptr) {
    return say(context, [&] { return "finds " + short_path(context, path) + " already gone"; });
  }
  Storage& storage = holder.edit();
  const ListedFile file = storage.take(*storage.find(path));
  std::optional<std::string> destination;
  if (phase().honours_backup) destination = backup_of(file, current(context).metadata, storage);
  if (destination) {
    context.journal.probe(Probe::moved_to_backup);
    storage.put({*destination, world.now});
  }
  say(context, [&] {
    return destination ? "moves " + short_path(context, path) + " to the backup"
                       : "deletes " + short_path(context, path);
  });
  const auto as = removes_orphans() ? FileRemoved::As::orphan : FileRemoved::As::expired;
  record(context, FileRemoved{file, as, destination.has_value(), plan_.get()});
}

// With nothing left to delete, the phase is over.
void Cleanup::remove_the_rest(StepContext& context) {
  if (!to_delete_.empty()) return go_to(Step::remove);
  forget_base();
  ++phase_ < plan_->phases.size() ? go_to(Step::load) : end(context, Outcome::done, "");
}

std::shared_ptr<Job> make_cleanup(std::string name, const Event& event, std::size_t table) {
  return std::make_shared<Cleanup>(std::move(name), event, table, Step::load);
}

}  // namespace retsim::sim
