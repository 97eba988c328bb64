// The retention job: load and decide, mark the backup, commit. After a conflict it decides again,
// because the commit that came first may have changed the policy. No requirement of a REST catalog
// covers the policy, so there the one that it loaded holds.

#include <algorithm>
#include <cassert>
#include <map>
#include <set>

#include "base/error.hpp"
#include "base/text.hpp"
#include "model/vacuum/backup.hpp"
#include "model/vacuum/properties.hpp"
#include "sim/job.hpp"
#include "sim/rows.hpp"

namespace retsim::sim {
namespace {

std::vector<Unit> widths_of(const TableState& table) {
  if (table.column.kind == ColumnKind::label || table.rows.empty()) return {table.width()};
  std::vector<Unit> widths;
  for (const Row* row : table.rows) {
    if (std::ranges::find(widths, row->width) == widths.end()) widths.push_back(row->width);
  }
  return widths;
}

// Those of the chosen rows, or else all but the NULL partition.
std::vector<std::string> partitions_of(const TableState& table, const std::vector<bool>* chosen) {
  std::vector<std::string> names;
  names.reserve(table.rows.size());
  for (std::size_t index = 0; index < table.rows.size(); ++index) {
    const Row& row = *table.rows[index];
    if (chosen != nullptr ? (*chosen)[index] : !row.is_null) names.push_back(row.partition);
  }
  if (!std::ranges::is_sorted(names)) std::ranges::sort(names);
  names.erase(std::unique(names.begin(), names.end()), names.end());
  return names;
}

bool is_below(const Row& row, const ColumnValue& cutoff) {
  if (const auto* label = std::get_if<std::string>(&cutoff)) return row.partition < *label;
  return row.timestamp < std::get<Instant>(cutoff);
}

// Whether the row's partition reaches the cutoff, so that only its rows can say if it is below.
bool has_residual(const Row& row, const ColumnValue& cutoff) {
  const auto* instant = std::get_if<Instant>(&cutoff);
  return instant != nullptr && round_down(utc_reading(*instant), row.width) <=
                                   round_down(utc_reading(row.timestamp), row.width);
}

std::string words_for(const RetentionRequest& request, const RetentionReply& reply) {
  const RetentionPolicy& policy = request.policy;
  std::string words = "keeps " + periods_text(policy);
  if (policy.zone) words += " in " + policy.zone->id();
  if (request.column.kind != ColumnKind::label) {
    words += fmt::format(" of partitions by {}", name_of(request.partition_width()));
  }
  if (reply.delete_before) words += ": the cutoff is " + to_text(*reply.delete_before);
  if (!reply.malformed.empty()) words += "; malformed and kept: " + some_of(reply.malformed);
  return words;
}

class Retention final : public Job {
 public:
  using Job::Job;

  [[nodiscard]] std::shared_ptr<Job> clone() const override {
    return std::make_shared<Retention>(*this);
  }

 private:
  void on_step(StepContext& context) override {
    if (next() == Step::load) return choose(context);
    if (next() == Step::backup) return mark(context);
    drop(context);
  }

  // What it chose follows from the table that it loaded and the time.
  void add_memory(Fingerprint& hash) const override { hash.add(decided_.truth, decided_.skew); }

  void choose(StepContext& context) {
    const TableState& state = load(context);
    if (!state.policy) return end(context, Outcome::done, "finds no retention policy");
    if (is_retrying() && policy_ != state.policy) {
      context.journal.probe(Probe::policy_changed_under_retention);
    }
    if (!can_read(context, state.resolve(""))) {
      return end(context, Outcome::failed, "it cannot tell which files to drop");
    }
    policy_ = state.policy;
    decided_ = clock(context.world);
    has_backup_ = property::is_true(state.metadata.properties, backup_enabled_property);
    dropped_.assign(state.rows.size(), false);
    marked_ = dropped_;
    drops_null_ = false;

    for (const Row* row : state.rows) {
      if (row->happened_at) continue;
      context.journal.probe(row->is_null ? Probe::null_row : Probe::malformed_label);
    }
    const std::vector<Unit> widths = widths_of(state);
    if (widths.size() > 1) context.journal.probe(Probe::mixed_partition_widths);
    for (const Unit width : widths) {
      if (!has_ended()) choose_among(context, width);
    }
    if (has_ended()) return;
    if (drops_null_) drop_nulls_too();
    any_of(marked_) ? go_to(Step::backup) : go_on_to_commit(context);
  }

  void choose_among(StepContext& context, Unit width) {
    const TableState& state = base();
    RetentionRequest request{decided_.shown(), state.policy.value_or(RetentionPolicy{}),
                             state.column, context.world.scenario->session_zone};
    const bool has_labels = state.column.kind == ColumnKind::label;
    if (has_labels) request.labels = partitions_of(state, nullptr);
    request.has_null_partition = std::ranges::any_of(state.rows, &Row::is_null);
    request.column.width = width;
    if (has_labels || width == request.policy.granularity) request.column.width.reset();

    RetentionReply reply;
    try {
      reply = decide(context.rules.retention, request);
    } catch (const Error& error) {
      return give_up(context, Outcome::refused, error.what(), false);
    }
    say(context, [&] { return words_for(request, reply); });
    record(context, RetentionDecided{request, reply});
    if (!reply.delete_before) return give_up(context, Outcome::failed, reply.failure, false);
    if (has_backup_ && !reply.backup_before) {
      return give_up(context, Outcome::failed, reply.failure, true);
    }
    drops_null_ = drops_null_ || reply.drops_null == true;
    select_rows(context, width, reply, *reply.delete_before);
  }

  // An engine that loses NULL rows does so only if the delete rewrites no file, and then loses
  // those that share a manifest with a dropped file.
  void drop_nulls_too() {
    const std::vector<const Row*>& rows = base().rows;
    if (!deletion().rows.empty()) return;
    std::set<std::uint64_t> manifests;
    for (std::size_t index = 0; index < rows.size(); ++index) {
      if (dropped_[index]) manifests.insert(rows[index]->manifest);
    }
    for (std::size_t index = 0; index < rows.size(); ++index) {
      if (rows[index]->is_null) dropped_[index] = manifests.contains(rows[index]->manifest);
    }
  }

  // Each file with a dropped row goes, and its other rows are rewritten.
  [[nodiscard]] Change deletion() const {
    const std::vector<const Row*>& rows = base().rows;
    Change change{.purpose = Purpose::retention, .id = free_id(base(), name())};
    std::map<std::string_view, std::size_t> numbers;  // Of the files that go.
    for (std::size_t index = 0; index < rows.size(); ++index) {
      if (dropped_[index] && numbers.emplace(rows[index]->file, numbers.size() + 1).second) {
        change.removed.push_back(rows[index]->file);
      }
    }
    for (std::size_t index = 0; index < rows.size(); ++index) {
      const auto number = dropped_[index] ? numbers.end() : numbers.find(rows[index]->file);
      if (number == numbers.end()) continue;
      change.rows.emplace_back(*rows[index]).file =
          file_beside(number->first, fmt::format("{}-{}", change.id, number->second));
    }
    change.added = files_holding(change.rows);
    return change;
  }

  // What the engine makes of the two cutoffs.
  void select_rows(StepContext& context, Unit width, RetentionReply& reply,
                   const ColumnValue& cutoff) {
    const bool has_labels = std::holds_alternative<std::string>(cutoff);
    assert(has_labels == (base().column.kind == ColumnKind::label));
    std::ranges::sort(reply.dropped);
    for (std::size_t index = 0; index < base().rows.size(); ++index) {
      const Row& row = *base().rows[index];
      if (row.is_null || (!has_labels && row.width != width)) continue;
      dropped_[index] = has_labels ? std::ranges::binary_search(reply.dropped, row.partition)
                                   : is_below(row, cutoff);
      if (!has_backup_ || !reply.backup_before || !is_below(row, *reply.backup_before)) continue;
      if (has_residual(row, *reply.backup_before)) {
        return give_up(context, Outcome::failed,
                       fmt::format("the backup's cutoff, {}, splits partition {}",
                                   to_text(*reply.backup_before), row.partition),
                       true);
      }
      marked_[index] = std::ranges::find(reply.malformed, row.partition) == reply.malformed.end();
    }
  }

  void mark(StepContext& context) {
    assert(has_backup_ && marked_.size() == base().rows.size());
    if (!context.world.storage(table()).has_room()) {
      return end(context, Outcome::failed, "it cannot mark the backup: the table is out of quota");
    }
    const Backup backup{base().metadata};
    for (std::size_t index = 0; index < marked_.size(); ++index) {
      if (!marked_[index]) continue;
      if (const std::optional<std::string> place = backup.place_for(base().rows[index]->file)) {
        upload(context, Backup::mark_beside(*place, decided_.shown()));
      }
    }
    say(context, [&] { return "marks for backup " + some_of(partitions_of(base(), &marked_)); });
    go_on_to_commit(context);
  }

  void go_on_to_commit(StepContext& context) {
    if (any_of(dropped_)) return go_to(Step::commit);
    say(context, [] { return "has nothing to drop"; }, true);
    record(context, conclusion(base()));
    end(context, Outcome::done, "");
  }

  void drop(StepContext& context) {
    assert(any_of(dropped_));
    std::vector<std::string> new_files;
    const auto make = [&] {
      Change change = deletion();
      change.at = clock(context.world).shown();
      new_files = change.added;
      new_files.push_back(manifest_path(base().metadata, change.id));
      return request_for(base(), std::move(change));
    };
    const bool applied = commit_or_fail(context, make, [&](const CommitRequest& /*request*/) {
      say(context, [&] { return "drops " + some_of(partitions_of(base(), &dropped_)); });
      record(context, conclusion(base()));
      for (const std::string& path : new_files) upload(context, path);
    });
    if (applied) end(context, Outcome::done, "");
  }

  void give_up(StepContext& context, Outcome outcome, const std::string& why, bool in_backup) {
    dropped_.assign(dropped_.size(), false);
    end(context, outcome, why);
    record(context, RetentionConcluded{current(context), decided_, dropped_, nullptr, why,
                                       outcome == Outcome::refused, in_backup});
  }

  [[nodiscard]] RetentionConcluded conclusion(const TableState& state) const {
    assert(dropped_.size() == state.rows.size());
    return {state, decided_, dropped_, has_backup_ ? &marked_ : nullptr};
  }

  static bool any_of(const std::vector<bool>& flags) {
    return std::find(flags.begin(), flags.end(), true) != flags.end();
  }

  std::optional<RetentionPolicy> policy_;
  ClockReading decided_;
  bool has_backup_ = false;
  bool drops_null_ = false;
  std::vector<bool> dropped_;
  std::vector<bool> marked_;
};

}  // namespace

std::shared_ptr<Job> make_retention(std::string name, const Event& event, std::size_t table) {
  return std::make_shared<Retention>(std::move(name), event, table, Step::load);
}

}  // namespace retsim::sim
