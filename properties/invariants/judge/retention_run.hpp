#pragma once

#include <optional>
#include <string>
#include <vector>

#include "model/policies.hpp"
#include "properties/invariants/judge/judge.hpp"
#include "properties/invariants/judge/labels.hpp"
#include "properties/invariants/judge/promise.hpp"

// What the invariants observe of retention.
namespace retsim {

// A request and its reply, with each cutoff turned into the rows on either side of it.
struct RetentionRun {
  RetentionRun(const RetentionRequest& asked, const RetentionReply& answered);

  // Without a list of dropped labels, the cutoff is taken to be compared with them as text.
  [[nodiscard]] bool drops(const std::string& label) const;
  [[nodiscard]] bool deletes_more_than(const RetentionRun& other) const;
  // Whether both delete the same partitions, and back up the same.
  [[nodiscard]] bool selects_like(const RetentionRun& other) const;
  // The request on the table that this run leaves.
  [[nodiscard]] RetentionRequest afterwards() const;

  const RetentionRequest& request;
  const RetentionReply& reply;
  bool is_ordered;  // As has_ordered_column().
  // Absent where that path fails, or the column is not ordered.
  std::optional<CutoffEdge> deleted;
  std::optional<CutoffEdge> backed_up;
};

// One of the labels that a request lists, and what the run did with it.
struct ListedLabel {
  const RetentionRun& run;
  const std::string& text;
  std::optional<Instant> youngest_row;  // Absent if it is malformed.
  bool is_dropped;
};

// Two runs of one policy on one column.
struct SuccessiveRuns {
  const RetentionRun& earlier;
  const RetentionRun& later;
};

// A run, and another at the same instant on the table that it left.
struct RepeatedRun {
  const RetentionRun& first;
  const RetentionRun& second;
};

// A run without a zone in a UTC session, by a subject that must match the oldest rule exactly.
struct UnzonedRun {
  const RetentionRun& run;
};

// What SET POLICY was meant to store, and the `policies` property that it stored.
struct PolicyStored {
  const StoredRetention& meant;
  const std::string& stored;
};

struct RetentionRelation {
  // The request with one thing changed. Empty if the relation says nothing about it.
  std::vector<RetentionRequest> (*follow_ups)(const RetentionRequest& source);
  void (*check)(const RetentionRun& source, const RetentionRun& follow_up, Judge&);
};

// Observes the run, and each of its labels.
void judge_retention(const RetentionRun& run, Judge& judge);

// Reports the loss of a row before its time, or of a label whose youngest row it is.
void report_early_loss(ViolationKind kind, Instant row, const RetentionRequest& run, Judge& judge,
                       const std::optional<std::string>& label = {});

// Phrases for violations.

// "2024-03-10" for a label, or "2024-03-10T09:00 UTC".
std::string partition_name(Instant row, const RetentionRequest& run);
std::string value_text(const std::optional<ColumnValue>& cutoff);
// The first part of a run's reply that differs from another's: "cutoff '2024-03-10'".
std::string differing_part(const RetentionRun& run, const RetentionRun& other);
// "Partition '2024-03-10' is deleted 1 h early, with rows only 23 h old."
std::string early_loss_text(Instant row, const RetentionRequest& run,
                            const std::optional<std::string>& label = {});
// ": why" if the reply says why it failed, or "".
std::string failure_suffix(const RetentionReply& reply);

}  // namespace retsim
