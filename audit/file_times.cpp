#include "audit/file_times.hpp"

#include <absl/container/flat_hash_set.h>
#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "audit/vacuum.hpp"
#include "model/time/time_text.hpp"
#include "model/vacuum/backup.hpp"

namespace retsim::audit {
namespace {

using ModificationTime = std::optional<Instant>;

// The age test is the last one that orphan removal applies, so the verdict for one time shows
// whether any other test keeps the file.
class OrphanRemoval {
 public:
  explicit OrphanRemoval(VacuumRun run)
      : run_(run), phase_(find_phase(run.outcome, Phase::Kind::remove_orphans)) {}

  [[nodiscard]] bool reaches_age_test(std::size_t index) const {
    const OrphanScan& scan = run_.outcome.scan;
    if (index >= scan.verdicts.size() || !scan.doubt.empty()) return false;
    using enum OrphanVerdict;
    const OrphanVerdict verdict = scan.verdicts[index];
    return verdict == remove || verdict == keep_too_young || verdict == keep_age_unknown;
  }

  [[nodiscard]] bool removes(std::size_t index, ModificationTime time) const {
    if (!reaches_age_test(index)) return false;
    const ModificationTime effective_time = run_.rules.modified_at({.modified_at = time});
    return effective_time && *effective_time < phase_->cutoff;
  }

  [[nodiscard]] Instant get_cutoff() const {
    return phase_ != nullptr ? phase_->cutoff : Instant::min();
  }
  [[nodiscard]] bool moves_to_backup() const { return phase_ != nullptr && phase_->honours_backup; }

 private:
  VacuumRun run_;
  const Phase* phase_;
};

// A decision changes only at a cutoff, so these times reach every outcome within the range.
std::vector<ModificationTime> list_boundary_times(const TimeRange& range, Instant first_cutoff,
                                                  Instant second_cutoff) {
  std::vector<ModificationTime> times;
  for (const Instant time : {range.earliest, first_cutoff, second_cutoff, range.latest}) {
    times.emplace_back(std::clamp(time, range.earliest, range.latest));
  }
  if (range.source == TimeSource::omitted) times.emplace_back();  // The store may have none.
  return times;
}

std::string describe_range(const TimeRange& range) {
  constexpr std::string_view flag = "Pass an --inventory with the store's exact times.";
  switch (range.source) {
    case TimeSource::local_copy:
      return fmt::format("only the time of a local copy is known. {}", flag);
    case TimeSource::omitted:
      return fmt::format("the listing gives none. {}", flag);
    case TimeSource::no_offset:
      return fmt::format("without a zone it lies between {} and {}. Pass --inventory-zone.",
                         to_text(range.earliest), to_text(range.latest));
    case TimeSource::listed:
      return fmt::format("the listing allows any from {} to {}. {}", to_text(range.earliest),
                         to_text(range.latest), flag);
  }
  std::unreachable();
}

}  // namespace

void check_file_times(const Table& table, VacuumRun variant, VacuumRun reference,
                      Findings& findings) {
  const OrphanRemoval actual{variant};
  const OrphanRemoval expected{reference};
  if (table.coverage == Coverage::none && actual.get_cutoff() > expected.get_cutoff()) {
    findings.doubts.push_back({findings.metadata_file,
                               "the variant removes orphans earlier than the reference, and there "
                               "is no listing to find them in. Pass --inventory."});
  }
  std::optional<Backup> bypassed_backup;
  if (expected.moves_to_backup() && !actual.moves_to_backup())
    bypassed_backup.emplace(table.state.table, table.state.listing);

  absl::flat_hash_set<std::string> unproved_losses;
  for (std::size_t index = 0; index < table.time_ranges.size(); ++index) {
    const TimeRange& range = table.time_ranges[index];
    if (range.earliest == range.latest || !actual.reaches_age_test(index)) continue;
    const std::string& full_path = table.state.listing[index].path;
    const bool loses_backup = bypassed_backup && bypassed_backup->destination(full_path);
    const auto is_removed = [&](ModificationTime time) { return actual.removes(index, time); };
    const auto is_lost = [&](ModificationTime time) {
      return is_removed(time) && (loses_backup || !expected.removes(index, time));
    };
    const auto times = list_boundary_times(range, actual.get_cutoff(), expected.get_cutoff());
    if (std::ranges::all_of(times, is_lost)) continue;
    const std::string path = path_within(findings.location, full_path);
    if (is_lost(table.state.listing[index].modified_at)) unproved_losses.insert(path);
    if (std::ranges::any_of(times, is_lost)) {
      findings.doubts.push_back(
          {path,
           "whether it is deleted though the reference keeps it depends on its modification "
           "time, and " +
               describe_range(range)});
    }
    if (std::ranges::any_of(times, is_removed) && !std::ranges::all_of(times, is_removed))
      findings.vacuum.possible_orphans.push_back({path, describe_range(range)});
  }
  sort_by_path(findings.vacuum.possible_orphans);
  std::erase_if(findings.losses, [&](const Loss& loss) {
    return loss.kind == "file" && unproved_losses.contains(loss.name);
  });
}

}  // namespace retsim::audit
