#include "audit/file_fates.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "audit/partition_check.hpp"
#include "audit/partition_plan.hpp"
#include "base/text.hpp"

namespace retsim::audit {
namespace {

// What happened to the files of one partition.
struct Tally {
  Totals totals;
  std::uint64_t dropped = 0;
  std::uint64_t rewritten = 0;
  std::uint64_t undecided = 0;
  std::optional<Cell> lost;  // The greatest value that goes though the policy keeps it.
  bool skips_backup = false;
  bool is_wholly_before = true;  // Of the cutoff, by the partition's value alone.
  Range can_hold;
  std::optional<Range> rows;  // From its least value to its greatest.
};

PartitionVerdict verdict_on(const PartitionFate& partition, const Tally& tally, bool has_cutoff) {
  using enum PartitionVerdict;
  if (tally.dropped == tally.totals.files) {
    if (partition.verdict == keep_null) return drop_null;
    return tally.is_wholly_before ? drop : emptied;
  }
  if (tally.dropped + tally.rewritten > 0) return split;
  if (tally.undecided > 0) return undecided;
  return partition.verdict == keep_unpartitioned && has_cutoff ? keep_rows : partition.verdict;
}

class FileJudge {
 public:
  FileJudge(const RetentionRun& run, Findings& findings)
      : run_(run), findings_(findings), found_(findings.retention) {}

  void run() {
    plan_.emplace(run_, *found_.request, !found_.refusal.empty());
    check_backup();
    check_nested_column();
    note_null_files();
    tallies_.resize(plan_->partitions().size());
    for (const std::uint32_t index : current_data_files(run_.table)) judge(index);
    for (std::size_t at = 0; at < tallies_.size(); ++at)
      conclude(plan_->partitions()[at], tallies_[at]);
    std::ranges::sort(found_.partitions, {}, [](const PartitionFate& partition) {
      return std::tie(partition.begin, partition.name, partition.value, partition.width);
    });
    for (auto* files : {&found_.dropped_files, &found_.rewritten_files, &found_.undecided_files,
                        &found_.left_behind}) {
      sort_by_path(*files);
    }
    add_doubts();
    note_rows_left_behind();
  }

 private:
  void check_backup() {
    const PlannedPartition* split = plan_->split_by_backup();
    if (split == nullptr) return;
    findings_.notes.push_back("The backup's cutoff falls inside " + split->fate.name +
                              ", which holds rows before it. OpenHouse's job fails on that.");
    if (!run_.deleter.runs_sql()) return;
    found_.refusal = "The job fails, because its backup can list only whole partitions.";
    plan_.emplace(run_, *found_.request, true);
  }

  void check_nested_column() {
    may_fail_ = plan_->needs_nested_bounds();
    if (!may_fail_) return;
    findings_.doubts.push_back(
        {findings_.metadata_file,
         fmt::format("the DELETE has to compare the bounds of the nested column {}. Iceberg 1.5.2 "
                     "fails on that and deletes nothing, but another release may not. Partition "
                     "every file by that column, or choose another with --column.",
                     in_quotes(run_.column.column.name))});
  }

  void note_null_files() {
    if (may_fail_) return;
    null_files_ = plan_->null_files_dropped();
    if (null_files_.empty() || run_.deleter.drops_null_partition()) return;
    const Manifest& manifest = run_.table.state.table.manifests[null_files_.begin()->second];
    findings_.notes.push_back(
        "The null partition shares the manifest " +
        path_within(findings_.location, manifest.files.at(0)) +
        " with one that is dropped. The rules keep it, but Iceberg 1.5.2's DELETE drops it too.");
    null_files_.clear();
  }

  [[nodiscard]] FileFate fate_of(std::uint32_t index, std::string reason) const {
    const ContentFile& file = run_.table.contents[index];
    return {path_within(findings_.location, run_.table.state.table.pool[index]), std::move(reason),
            file.rows, file.bytes};
  }

  void judge(std::uint32_t index) {
    const ContentFile& file = run_.table.contents[index];
    const PlannedPartition& partition = plan_->partitions()[plan_->position_of(file.partition)];
    Tally& tally = tallies_[plan_->position_of(file.partition)];
    const FileValues values = run_.values.of_file(file);
    tally.totals += {1, file.rows, file.bytes};
    tally.rows = tally.rows.value_or(Range{values.lowest.least, values.highest.most});
    tally.rows = {std::min(tally.rows->least, values.lowest.least),
                  std::max(tally.rows->most, values.highest.most)};

    if (found_.refusal.empty()) check_partition(index);
    if (null_files_.contains(index)) {
      ++tally.dropped;
      found_.dropped_files.push_back(
          fate_of(index, std::string{reason_of(PartitionVerdict::drop_null)}));
      findings_.losses.push_back(
          {"file", found_.dropped_files.back().path, {}, "its value is null"});
    } else if (partition.before && values.may_match(*partition.before)) {
      const PartitionValues& stored = run_.values.of_partition(file.partition);
      tally.can_hold = stored.range;
      tally.is_wholly_before = tally.is_wholly_before && stored.is_wholly_before(*partition.before);
      tally.skips_backup = tally.skips_backup || (partition.backup_before && !may_fail_ &&
                                                  !values.may_match(*partition.backup_before));
      delete_from(index, values, partition, tally);
    } else if (values.nulls != Nulls::all) {
      leave(index, values, partition);
    }
  }

  void check_partition(std::uint32_t index) {
    std::string contradiction =
        find_partition_contradiction(run_.table, run_.column, run_.table.contents[index]);
    if (!contradiction.empty()) contradictory_.push_back(fate_of(index, std::move(contradiction)));
  }

  // Exact bounds are values of the file, so with at most two values it has no others.
  [[nodiscard]] bool has_only_its_bounds(const ContentFile& file, const FileValues& values) const {
    const std::int64_t null_count = run_.table.statistics[file.statistics].nulls.value_or(0);
    return values.lowest.is_exact() && values.highest.is_exact() && file.rows > 0 &&
           file.rows <= static_cast<std::uint64_t>(null_count) + 2;
  }

  void delete_from(std::uint32_t index, const FileValues& values, const PlannedPartition& partition,
                   Tally& tally) {
    const RowsFate fate = may_fail_ ? RowsFate::undecided : values.fate_at(*partition.before);
    if (fate == RowsFate::go) {
      ++tally.dropped;
      found_.dropped_files.push_back(
          fate_of(index, "its metadata puts all of its rows before the cutoff"));
    } else if (fate == RowsFate::some_go) {
      ++tally.rewritten;
      found_.rewritten_files.push_back(
          fate_of(index, "some of its rows are before the cutoff, and go"));
    } else {
      ++tally.undecided;
      found_.undecided_files.push_back(fate_of(index, why_undecided(values)));
    }
    if (may_fail_) return;
    const Harm harm = run_.kept.harm_to(values, *partition.before);
    const bool drops_partition = partition.fate.width && tally.is_wholly_before;
    if (harm.kind == Harm::Kind::possible && !drops_partition)
      at_risk_.push_back(fate_of(index, ""));
    if (harm.kind == Harm::Kind::none && values.unexplained_length) {
      unexplained_.push_back(
          fate_of(index, metrics_flag(run_.column.column, *values.unexplained_length)));
    }
    if (harm.kind == Harm::Kind::none && !run_.table.has_valid_labels &&
        !has_only_its_bounds(run_.table.contents[index], values) &&
        run_.kept.may_delete_malformed(values, *partition.before)) {
      unverified_labels_.push_back(fate_of(index, ""));
    }
    if (harm.kind != Harm::Kind::certain) return;
    if (partition.fate.value) {
      tally.lost = std::max(tally.lost.value_or(harm.lost), harm.lost);
    } else {
      add_loss("file", fate_of(index, "").path, harm.lost);
    }
  }

  [[nodiscard]] const char* why_undecided(const FileValues& values) const {
    if (may_fail_) return "the DELETE may fail";
    if (values.has_deletes) return "delete files may have removed the rows at its bounds";
    if (values.nulls == Nulls::unknown) return "its manifest does not count the column's nulls";
    return "its manifest has no exact bounds for the column";
  }

  void leave(std::uint32_t index, const FileValues& values, const PlannedPartition& partition) {
    const bool is_unbounded = values.lowest.most == run_.column.most();
    if (is_unbounded && found_.refusal.empty()) ++unbounded_files_;
    if (!found_.refusal.empty() || !run_.kept.is_expired(values.lowest)) return;
    found_.left_behind.push_back(
        fate_of(index, run_.deleter.runs_sql()
                           ? "it has expired rows, but they are not before the cutoff"
                           : "it has expired rows, but only whole partitions are dropped"));
    // A partition that the promise falls inside is kept one period longer, as it always is.
    found_.is_lagging = found_.is_lagging || !partition.fate.value ||
                        partition.fate.width > found_.request->policy.granularity;
  }

  void add_loss(std::string kind, std::string name, const Cell& lost) {
    const std::string value = in_quotes(to_text(run_.column.value_of(lost)));
    const bool is_malformed = run_.kept.is_malformed({lost, lost});
    findings_.losses.push_back(
        {std::move(kind), std::move(name), run_.kept.time_left(lost),
         is_malformed ? fmt::format("its value {} does not read as a time", value)
                      : fmt::format("it holds a row of {}, which the policy keeps", value)});
  }

  void conclude(const PlannedPartition& planned, const Tally& tally) {
    if (tally.totals.files == 0) return;
    PartitionFate& partition = found_.partitions.emplace_back(planned.fate);
    partition.totals = tally.totals;
    partition.verdict = verdict_on(partition, tally, planned.before.has_value());
    // A partition is dropped early even if its rows so far have all expired: more may still come.
    const bool is_still_open = partition.verdict == PartitionVerdict::drop && partition.width &&
                               !run_.kept.is_expired(tally.can_hold);
    partition.early = tally.lost || is_still_open;
    if (partition.width && tally.rows && !is_still_open) {
      partition.first_row = instant_of(run_.column.value_of(tally.rows->least), *found_.request);
      partition.last_row = instant_of(run_.column.value_of(tally.rows->most), *found_.request);
    }
    const std::string name = (is_dropped(partition.verdict) ? "" : "part of ") + partition.name;
    if (tally.lost) {
      add_loss("partition", name, *tally.lost);
    } else if (is_still_open) {
      findings_.losses.push_back(
          {"partition", name, run_.kept.time_left(tally.can_hold.most),
           "it can hold rows that the policy keeps, though its bounds show none"});
    } else if (tally.skips_backup) {
      findings_.losses.push_back({"partition", name, {}, "it is backed up before it is dropped"});
    }
  }

  void doubt_about(std::vector<FileFate>& files, std::string_view cause,
                   std::string_view hint = "") {
    if (files.empty()) return;
    sort_by_path(files);
    const std::string others =
        files.size() == 1
            ? ""
            : fmt::format(" So it is with {}.", count_of(files.size() - 1, "other file"));
    findings_.doubts.push_back(
        {files[0].path, fmt::format("{}.{} Only the rows can tell: query the column {}.{}", cause,
                                    others, in_quotes(run_.column.column.name), hint)});
  }

  void add_doubts() {
    doubt_about(at_risk_, "the cutoff may take rows of it that the policy keeps");
    doubt_about(unverified_labels_,
                "it is not partitioned by the label, so a malformed label, which the policy keeps, "
                "may lie between its bounds and be deleted",
                " If every label is well formed, add --valid-labels.");
    if (!contradictory_.empty()) {
      sort_by_path(contradictory_);
      doubt_about(contradictory_,
                  contradictory_[0].reason + ", so retention may delete rows that the policy keeps",
                  " Then fix the writer, and rewrite the affected files.");
    }
    if (!unexplained_.empty()) {
      sort_by_path(unexplained_);
      doubt_about(unexplained_,
                  "a bound of it is only the start of a label, so rows that go may be malformed. "
                  "If it was cut short, add " +
                      unexplained_[0].reason);
    }
    if (may_fail_ || found_.undecided_files.empty()) return;
    doubt_about(found_.undecided_files, "how many of its rows go cannot be told, because " +
                                            found_.undecided_files[0].reason);
  }

  void note_rows_left_behind() {
    if (run_.deleter.runs_sql()) return;
    const std::string column = in_quotes(run_.column.column.name);
    if (found_.is_lagging) {
      findings_.notes.push_back(fmt::format(
          "Retention drops only whole partitions, which leaves expired rows behind in {}. To drop "
          "them in time, partition every file by {}, no wider than the policy's unit. OpenHouse "
          "deletes such rows: add --variant openhouse.",
          count_of(found_.left_behind.size(), "file"), column));
    }
    if (unbounded_files_ > 0) {
      findings_.notes.push_back(fmt::format(
          "Retention drops only whole partitions, which may leave expired rows behind in {} with "
          "no partition and no bounds for {}.",
          count_of(unbounded_files_, "file"), column));
    }
  }

  const RetentionRun& run_;
  Findings& findings_;
  RetentionFindings& found_;
  std::optional<PartitionPlan> plan_;
  std::vector<Tally> tallies_;  // One for each partition of the plan.
  std::map<std::uint32_t, std::uint32_t> null_files_;
  std::vector<FileFate> at_risk_;
  std::vector<FileFate> unverified_labels_;
  std::vector<FileFate> contradictory_;  // Each with its contradiction.
  std::vector<FileFate> unexplained_;    // Each with the flag that would explain its bounds.
  std::uint64_t unbounded_files_ = 0;
  bool may_fail_ = false;
};

}  // namespace

void judge_files(const RetentionRun& run, Findings& findings) { FileJudge{run, findings}.run(); }

}  // namespace retsim::audit
