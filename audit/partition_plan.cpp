#include "audit/partition_plan.hpp"

#include <algorithm>
#include <tuple>

namespace retsim::audit {
namespace {

Instant end_of_period(Instant start, Unit width) {
  return as_if_utc(add_periods(utc_reading(start), 1, width));
}

void set_span(PartitionFate& partition, const RetentionRequest& request) {
  if (!partition.value) return;
  partition.begin = instant_of(*partition.value, request);
  if (!partition.begin) return;
  if (partition.width) {
    partition.end =
        instant_of(end_of_period(std::get<Instant>(*partition.value), *partition.width), request);
  } else if (const auto start = request.column.pattern.parse(to_text(*partition.value))) {
    partition.end = first_reaching(request.policy.zone_or_utc(),
                                   add_periods(*start, 1, request.column.pattern.unit()));
  }
}

PlannedPartition plan_one(PartitionFate fate, const Deletion& deletion, const RetentionRun& run) {
  PlannedPartition planned{std::move(fate), deletion.before, deletion.backup_before};
  PartitionVerdict& verdict = planned.fate.verdict;
  const std::optional<ColumnValue>& value = planned.fate.value;
  const bool is_label = value && run.column.holds_labels();
  if (value && !deletion.cutoff) verdict = PartitionVerdict::keep_refused;
  if (run.deleter.runs_sql()) {
    if (!deletion.before && value) verdict = PartitionVerdict::keep_refused;
    return planned;
  }
  if (!value) return {planned.fate};
  if (!is_label || !deletion.cutoff) return planned;
  const LabelVerdict judged = run.deleter.judge_label(to_text(*value), to_text(*deletion.cutoff));
  if (judged == LabelVerdict::keep_malformed) verdict = PartitionVerdict::keep_malformed;
  planned.before = judged == LabelVerdict::drop ? std::optional{run.column.most()} : std::nullopt;
  return planned;
}

}  // namespace

PartitionPlan::PartitionPlan(const RetentionRun& run, const RetentionRequest& request,
                             bool is_refused)
    : run_(run) {
  std::map<std::optional<Unit>, Deletion> deletions;
  std::map<std::tuple<std::string, std::optional<ColumnValue>, std::optional<Unit>>, std::size_t>
      seen;
  for (const Partition& stored : run.table.partitions) {
    PartitionFate fate = project(run.table, run.column, stored);
    const auto [entry, is_new] =
        seen.try_emplace({fate.name, fate.value, fate.width}, partitions_.size());
    positions_.push_back(entry->second);
    if (!is_new) continue;
    const auto [deletion, is_first] = deletions.try_emplace(fate.width);
    if (is_first && !is_refused) deletion->second = run.deleter.at(request.now, fate.width);
    set_span(fate, request);
    partitions_.push_back(plan_one(std::move(fate), deletion->second, run));
  }
}

template <typename Test>
const ContentFile* PartitionPlan::find_listed(std::optional<Cell> PlannedPartition::* cutoff,
                                              Test test) const {
  for (const std::uint32_t index : current_data_files(run_.table)) {
    const ContentFile& file = run_.table.contents[index];
    const std::optional<Cell>& before = of(file.partition).*cutoff;
    if (!before || run_.values.of_partition(file.partition).is_wholly_before(*before)) continue;
    const FileValues values = run_.values.of_file(file);
    if (values.may_match(*before) && test(values, *before)) return &file;
  }
  return nullptr;
}

const PlannedPartition* PartitionPlan::split_by_backup() const {
  const ContentFile* file =
      find_listed(&PlannedPartition::backup_before, [](const auto&...) { return true; });
  return file == nullptr ? nullptr : &of(file->partition);
}

bool PartitionPlan::needs_nested_bounds() const {
  const bool is_nested = run_.column.column.name.find('.') != std::string::npos;
  return is_nested && run_.deleter.runs_sql() && run_.deleter.is_pushed_down() &&
         find_listed(&PlannedPartition::before, [](const auto&...) { return true; }) != nullptr;
}

// If every file that may match must match, Spark leaves the work to Iceberg. That opens each
// manifest that has or had a partition before the cutoff, and there it sorts NULL first.
std::map<std::uint32_t, std::uint32_t> PartitionPlan::null_files_dropped() const {
  const Table& table = run_.table;
  const auto is_null = [&](std::uint32_t stored) {
    const PartitionValues& values = run_.values.of_partition(stored);
    return values.nulls == Nulls::all && values.is_ordered;
  };
  const auto may_match = [&](std::uint32_t stored) {
    const std::optional<Cell>& before = of(stored).before;
    return before && !is_null(stored) && run_.values.of_partition(stored).range.least < *before;
  };
  std::map<std::uint32_t, std::uint32_t> files;
  for (const auto& [manifest, partitions] : table.partitions_by_manifest) {
    if (std::ranges::none_of(partitions, is_null) || std::ranges::none_of(partitions, may_match))
      continue;
    for (const std::uint32_t index : table.state.table.manifests[manifest].pooled) {
      const ContentFile& file = table.contents[index];
      if (file.is_data && is_null(file.partition)) files.emplace(index, manifest);
    }
  }
  const auto needs_rows = [](const FileValues& values, const Cell& before) {
    return !values.must_match(before);
  };
  if (files.empty() || !run_.deleter.is_pushed_down() ||
      find_listed(&PlannedPartition::before, needs_rows) != nullptr) {
    return {};
  }
  return files;
}

}  // namespace retsim::audit
