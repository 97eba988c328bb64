// A cleanup's expiry phase, up to its deletes.

#include <algorithm>

#include "base/error.hpp"
#include "model/vacuum/path_set.hpp"
#include "model/vacuum/wording.hpp"
#include "sim/jobs/cleanup.hpp"

namespace retsim::sim {
namespace {

std::string words_for(std::vector<std::string> snapshots, const std::vector<std::string>& refs) {
  for (const std::string& ref : refs) snapshots.push_back("ref " + ref);
  return snapshots.empty() ? "nothing" : some_of(snapshots);
}

// Those of `ids` that the table still has.
void keep_existing(std::vector<std::string>& ids, const TableState& table) {
  std::erase_if(ids, [&](const std::string& id) { return table.snapshot(id) == nullptr; });
}

}  // namespace

void Cleanup::choose_snapshots(StepContext& context) {
  const TableMetadata& metadata = base().metadata;
  Expiry expiry;
  if (is_retrying() && !context.rules.vacuum.rechooses_after_conflict) {
    keep_existing(chosen_snapshots_, base());
  } else {
    expiry = expire(phase(), metadata);
    chosen_snapshots_.clear();
  }
  chosen_refs_ = expiry.removed_refs;
  for (std::size_t index = 0; index < expiry.snapshots.size(); ++index) {
    if (expiry.snapshots[index].expires())
      chosen_snapshots_.push_back(metadata.snapshots[index].id);
  }
  say(context, [&] {
    return fmt::format("loads the table, and with the cutoff {} will expire {}",
                       cutoff_text(phase().cutoff), words_for(chosen_snapshots_, chosen_refs_));
  });
  for (std::size_t index = 0; index < expiry.snapshots.size(); ++index) {
    const SnapshotFate& fate = expiry.snapshots[index];
    const Snapshot& snapshot = metadata.snapshots[index];
    if (fate.verdict != SnapshotVerdict::keep_tagged || snapshot.at >= phase().cutoff) continue;
    say(context,
        [&] { return fmt::format("keeps {} past its age: {}", snapshot.id, reason_of(fate)); });
  }
  chosen_snapshots_.empty() && chosen_refs_.empty() ? remove_the_rest(context)
                                                    : go_to(Step::commit);
}

void Cleanup::expire_snapshots(StepContext& context) {
  const auto make = [&] {
    CommitRequest request{Purpose::expiry};
    // The choice rested on where every ref was.
    if (context.rules.vacuum.expiry_asserts_refs) {
      for (const auto& [name, ref] : base().metadata.refs) {
        request.requirements.push_back({name, ref.snapshot});
      }
    }
    for (const std::string& name : chosen_refs_) request.updates.emplace_back(RemoveRef{name});
    request.updates.emplace_back(RemoveSnapshots{chosen_snapshots_});
    return request;
  };
  const auto announce = [&](const CommitRequest& request) { announce_expiry(context, request); };
  if (!commit_or_fail(context, make, announce, plan_.get())) return to_delete_.clear();
  const bool frees_files = phase().deletes_files && !chosen_snapshots_.empty();
  chosen_snapshots_.clear();
  chosen_refs_.clear();
  frees_files ? go_to(Step::compare) : remove_the_rest(context);
}

// It also notes the files of the snapshots that go, while the table still has them.
void Cleanup::announce_expiry(StepContext& context, const CommitRequest& request) {
  const TableState& state = current(context);
  keep_existing(chosen_snapshots_, state);
  std::vector<std::string> refs = chosen_refs_;
  if (context.world.info(table()).spec->catalog == CatalogKind::rest) {
    std::ranges::move(refs_lost_by(state, request), std::back_inserter(refs));
  }
  say(context, [&] { return "expires " + words_for(chosen_snapshots_, refs); });
  record(context, SnapshotsExpiring{*plan_, state, chosen_snapshots_, refs,
                                    is_out_of_date(context) ? &base() : nullptr});
  if (!phase().deletes_files) return;
  std::vector<std::string_view> chosen(chosen_snapshots_.begin(), chosen_snapshots_.end());
  std::ranges::sort(chosen);
  std::vector<bool> read;
  read.reserve(state.metadata.snapshots.size());
  for (const Snapshot& snapshot : state.metadata.snapshots) {
    read.push_back(std::ranges::binary_search(chosen, std::string_view{snapshot.id}) &&
                   context.rules.vacuum.read(snapshot) == Reading::complete);
  }
  const std::vector<std::string_view> files = files_of(state.metadata, read);
  to_delete_.assign(files.begin(), files.end());
}

// Spares whatever the table needs now. If it cannot tell, the commit stands and the files stay.
void Cleanup::compare(StepContext& context) {
  const VacuumRules& rules = context.rules.vacuum;
  const TableMetadata& metadata = current(context).metadata;
  std::vector<bool> read;
  for (const Snapshot& snapshot : metadata.snapshots) {
    Reading reading = rules.read(snapshot);
    if (!can_read(context, &snapshot)) {
      reading = rules.stops_at_failed_read ? Reading::incomplete : Reading::skipped;
    }
    if (reading == Reading::incomplete) throw Error{refusal::unreadable(snapshot)};
    read.push_back(reading == Reading::complete);
  }
  const std::vector<std::string_view> freed =
      files_not_needed(rules, {to_delete_.begin(), to_delete_.end()}, metadata, read);
  to_delete_ = std::vector<std::string>(freed.rbegin(), freed.rend());
  remove_the_rest(context);
}

}  // namespace retsim::sim
