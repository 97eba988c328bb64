#include "reports/stories/retention.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "base/error.hpp"
#include "base/text.hpp"
#include "model/retention/set_policy.hpp"
#include "model/retention/validator.hpp"
#include "model/time/time_text.hpp"
#include "model/variant.hpp"
#include "properties/gate/trial.hpp"
#include "properties/generators/retention_case.hpp"
#include "properties/invariants/judge/retention_run.hpp"
#include "reports/stories/explanation.hpp"
#include "sim/scenario/from_request.hpp"

namespace retsim {
namespace {

using namespace std::chrono_literals;

std::string column_text(const RetentionRequest& run) {
  if (run.column.kind == ColumnKind::label) {
    return "labels of pattern " + in_quotes(run.column.pattern.text());
  }
  return fmt::format("{}, partitioned by {}",
                     run.column.kind == ColumnKind::instant ? "true instants" : "wall-clock times",
                     name_of(run.partition_width()));
}

std::string labels_text(const std::vector<std::string>& labels) {
  std::vector<std::string> shown;
  shown.reserve(labels.size());
  for (const std::string& label : labels) shown.push_back(in_quotes(label));
  return shown.empty() ? "none" : join(shown, ", ");
}

// The clock change beside the run, or else the one beside the cutoff, or else one in between.
std::optional<OffsetChange> change_near(const RetentionRequest& run, Instant cutoff) {
  const Zone zone = run.policy.zone_or_utc();
  for (const Instant from : {run.now - 26h, std::min(cutoff, run.now) - 26h}) {
    const OffsetSpan span = zone.span_at(from);
    if (span.end <= run.now + 26h)
      return OffsetChange{span.end, span.offset, zone.offset_at(span.end)};
  }
  return {};
}

// The policy, the column, the moment and any clock change near it.
Derivation setting_of(const RetentionRequest& run) {
  const Zone zone = run.policy.zone_or_utc();
  Derivation facts{
      {"policy", fmt::format("keep {} {}", periods_text(run.policy),
                             run.policy.zone ? "in " + zone.id() : "with no zone, so in UTC")},
      {"column", column_text(run)},
      {"now", local_and_utc(run.now, zone)}};
  if (!run.session_zone.is_always_utc()) facts.push_back({"session zone", run.session_zone.id()});
  if (const auto change = change_near(run, oldest_protected(run));
      change && (change->at > run.now - 48h || change->at < oldest_protected(run) + 48h)) {
    facts.push_back(
        {"clock change",
         fmt::format("{} becomes {} ({})", to_text(utc_reading(change->at + change->before)),
                     to_text(utc_reading(change->at + change->after)), to_text(change->at))});
  }
  return facts;
}

// A few days are given in hours, as a policy of 36 hours would be.
std::string span_text(Duration span) {
  if (span < 24h || span >= 96h) return to_text(span);
  const Duration rest = span % 1h;
  return fmt::format("{} h{}", span / 1h, rest == 0h ? "" : ' ' + to_text(rest));
}

Fact span_kept(const RetentionRequest& run, const CutoffEdge& edge) {
  if (!edge.youngest_deleted) return {"span kept", "everything"};
  if (edge.oldest_kept > run.now) {
    return {"span kept", "nothing",
            fmt::format("the cutoff is {} in the future", span_text(edge.oldest_kept - run.now))};
  }
  return {"span kept", span_text(run.now - edge.oldest_kept)};
}

// The same period in another unit, if it is a whole number of those.
std::optional<RetentionPolicy> in_unit(const RetentionPolicy& policy, Unit unit) {
  if ((policy.granularity > Unit::day) != (unit > Unit::day)) return {};
  const std::int64_t hours_or_months = unit > Unit::day ? 12 : 24;
  if (unit < policy.granularity) return RetentionPolicy{policy.count * hours_or_months, unit};
  if (policy.count % hours_or_months != 0) return {};
  return RetentionPolicy{policy.count / hours_or_months, unit};
}

// Only a table whose partitions have since changed their width can be in this state.
Fact unit_mismatch_note(const RetentionPolicy& policy, Unit width) {
  Fact note{"note", fmt::format("OpenHouse would refuse to set this policy: a table partitioned by "
                                "{0} needs a policy in {0}s.",
                                name_of(width))};
  if (const auto same = in_unit(policy, width)) {
    note.why =
        fmt::format("Its spelling of {} is --keep {}.", periods_text(policy), keep_text(*same));
  }
  return note;
}

// The cutoffs, and the labels that go.
Derivation outcome_of(const RetentionRequest& run, const RetentionReply& reply) {
  const bool is_reading = run.column.kind == ColumnKind::wall_clock;
  const std::string note = is_reading ? "a wall clock, stored as if it were UTC" : "";
  Derivation facts{{"delete before", value_text(reply.delete_before),
                    reply.delete_before ? note : reply.failure}};
  if (reply.has_backup) {
    facts.push_back({"backup before", value_text(reply.backup_before),
                     reply.backup_before || !reply.delete_before ? "" : reply.failure});
  }
  if (const auto edge = RetentionRun{run, reply}.deleted) facts.push_back(span_kept(run, *edge));
  if (!run.labels.empty() && reply.has_dropped)
    facts.push_back({"dropped", labels_text(reply.dropped)});
  if (reply.drops_null) facts.push_back({"NULL partition", *reply.drops_null ? "dropped" : "kept"});
  if (!reply.malformed.empty()) {
    facts.push_back({"malformed", labels_text(reply.malformed), "kept, because they do not parse"});
  }
  return facts;
}

std::string outcome_sentence(const RetentionRequest& run, const RetentionReply& reply) {
  if (!reply.delete_before) return "The delete fails, so nothing is deleted.";
  const std::string cutoff = to_text(*reply.delete_before);
  if (run.column.kind != ColumnKind::label) return fmt::format("Delete rows before {}.", cutoff);
  return fmt::format("Delete labels before {}.", in_quotes(cutoff));
}

RetentionTimeline::Fate fate_of(Instant last_row, bool dropped, const RetentionRequest& run) {
  using Fate = RetentionTimeline::Fate;
  if (dropped) return may_go(last_row, run) ? Fate::dropped : Fate::dropped_early;
  return overdue(last_row, run) ? Fate::kept_too_long : Fate::kept;
}

// The first rows of a few partitions on each side of each landmark.
std::set<Instant> partitions_around(const std::vector<Instant>& landmarks,
                                    const RetentionRequest& run) {
  std::set<Instant> firsts;
  for (const Instant landmark : landmarks) {
    if (landmark < start_of_year_1 + 24h * 1500 || landmark > end_of_year_9999 - 24h * 1500)
      continue;
    Instant row = landmark;
    for (int step = 0; step < 3; ++step) row = first_row_of_partition(row, run) - 1us;
    for (int step = 0; step < 6 && row <= run.now; ++step) {
      firsts.insert(first_row_of_partition(row, run));
      row = last_row_of_partition(row, run) + 1us;
    }
  }
  return firsts;
}

Picture timeline_of(const RetentionRequest& run, const RetentionReply& reply) {
  if (run.column.kind == ColumnKind::label && !run.column.pattern.flaw().empty()) return {};
  const Zone zone = run.policy.zone_or_utc();
  RetentionTimeline timeline{.zone = zone.id(), .now = run.now, .promise = oldest_protected(run)};
  const std::optional<CutoffEdge> edge = RetentionRun{run, reply}.deleted;
  if (edge) timeline.cutoff = edge->oldest_kept;

  const auto is_dropped = [&](Instant first_row) {
    if (edge) return first_row < edge->oldest_kept;
    return reply.delete_before && label_of(first_row, run) < to_text(*reply.delete_before);
  };
  std::vector<Instant> landmarks{timeline.promise, timeline.cutoff.value_or(run.now), run.now};
  for (const std::string& label : run.labels) {
    if (const auto row = youngest_row(label, run)) landmarks.push_back(*row);
  }
  for (const Instant first : partitions_around(landmarks, run)) {
    const Instant last = last_row_of_partition(first, run);
    timeline.partitions.push_back(
        {partition_name(first, run), first, last + 1us, fate_of(last, is_dropped(first), run)});
  }
  if (timeline.partitions.empty()) return {};

  OffsetSpan span = zone.span_at(timeline.partitions.front().begin);
  timeline.first_offset = span.offset;
  for (; span.end < timeline.partitions.back().end; span = zone.span_at(span.end)) {
    timeline.changes.push_back({span.end, span.offset, zone.offset_at(span.end)});
  }
  return timeline;
}

// The row at stake, one on each side of each cutoff, and one written now.
std::vector<Instant> telling_rows(const RetentionRun& run, const Violation& violation,
                                  bool about_backup) {
  const Instant now = run.request.now;
  std::set<Instant> rows{now, violation.row.value_or(now)};
  for (const auto& edge : {run.deleted, about_backup ? run.backed_up : std::nullopt}) {
    if (edge) rows.insert({edge->youngest_deleted.value_or(now), edge->oldest_kept});
  }
  std::erase_if(rows,
                [](Instant row) { return row <= start_of_year_1 || row >= end_of_year_9999; });
  return {rows.begin(), rows.end()};
}

}  // namespace

std::string explain_command(const RetentionRequest& run, const std::string& subject_flag) {
  std::string command =
      fmt::format("retsim explain retention {} --keep {}", subject_flag, keep_text(run.policy));
  const auto add = [&](std::string_view flag, std::string_view value) {
    command += " " + shell_flag(flag, value);
  };
  if (run.policy.zone) add("--zone", run.policy.zone->id());
  if (run.column.kind == ColumnKind::label) add("--pattern", run.column.pattern.text());
  // A formula's flag names the column already.
  if (run.column.kind == ColumnKind::wall_clock && !subject_flag.ends_with("--column wall-clock")) {
    add("--column", name_of(run.column.kind));
  }
  if (run.column.width) add("--partition", name_of(*run.column.width));
  if (!run.session_zone.is_always_utc()) add("--session-zone", run.session_zone.id());
  for (const std::string& label : run.labels) add("--label", label);
  add("--now", to_text(run.now));
  return command;
}

Witness witness_of(const RetentionRequest& run, const RetentionReply& reply,
                   const Violation& violation, const Subject& subject) {
  Derivation story = setting_of(run);
  story.push_back(
      {"must keep from", local_and_utc(oldest_protected(run), run.policy.zone_or_utc())});
  const bool about_backup = violation.invariant == Invariant::backup_covers_delete;
  for (Fact& fact : outcome_of(run, reply)) {
    if (about_backup || !fact.name.starts_with("backup")) story.push_back(std::move(fact));
  }
  // NULL or a malformed label has no place on a line of time.
  const bool is_malformed = violation.invariant == Invariant::never_delete_early && !violation.row;
  return {.headline = violation.what,
          .story = std::move(story),
          .command = run.has_null_partition ? "" : explain_command(run, subject.flag()),
          .scenario = scenario_text(run, telling_rows({run, reply}, violation, about_backup),
                                    about_backup, violation.what),
          .picture = is_malformed ? Picture{} : timeline_of(run, reply)};
}

Witness witness_of(const SetPolicyRequest& statement, const SetPolicyReply& reply,
                   const RetentionRequest& meant, const Violation& violation,
                   const Subject& subject) {
  return {.headline = violation.what,
          .story = {{"statement", statement.statement}, {"stored", reply.policies}},
          .command = fmt::format("retsim explain retention {} --statement {}", subject.flag(),
                                 shell_word(statement.statement)),
          .scenario = scenario_text(statement, meant, {Instant{}, meant.now}, violation.what)};
}

Explanation explain(const RetentionRequest& request, const Subject& subject) {
  require_count_in_range(request.policy);  // The judge, too, can only count so far.
  RetentionRequest labelled = request;
  if (labelled.labels.empty()) labelled.labels = sample_labels(request);
  Derivation steps;
  if (const auto* variant = dynamic_cast<const Variant*>(&subject)) {
    decide(variant->rules().retention, request, &steps);
  }
  Trial trial = try_case(*retention_case(labelled), subject);
  require_answer(trial.replies.front());
  const auto& reply = std::get<RetentionReply>(trial.replies.front());
  Derivation facts = setting_of(request);
  std::ranges::move(steps, std::back_inserter(facts));
  std::ranges::move(outcome_of(request, reply), std::back_inserter(facts));
  if (request.column.width && request.column.width != request.policy.granularity) {
    facts.push_back(unit_mismatch_note(request.policy, *request.column.width));
  }
  return {.outcome = outcome_sentence(request, reply),
          .subject_flag = subject.flag(),
          .steps = std::move(facts),
          .judgement = std::move(trial.judgement),
          .picture = timeline_of(request, reply)};
}

Explanation explain(const SetPolicyRequest& statement, RetentionRequest request,
                    const Subject& subject) {
  Trial trial = try_case(*set_policy_case(parse_set_policy(statement.statement)), subject);
  require_answer(trial.replies.front());
  const std::string& policies = std::get<SetPolicyReply>(trial.replies.front()).policies;
  const std::optional<StoredRetention> stored = read_retention(policies);
  if (!stored) throw SubjectFailure{"the statement stored no retention policy"};
  request.policy = stored->policy;
  if (stored->labels) request.column = column_of(*stored, request.column.kind);

  Explanation explanation{.subject_flag = subject.flag()};
  if (trial.judgement.violations.empty()) {
    explanation = explain(request, subject);
  } else {
    explanation.outcome = "The policy is not stored as it was set.";
    explanation.judgement = std::move(trial.judgement);
  }
  explanation.steps.insert(explanation.steps.begin(), {"stored", policies});
  return explanation;
}

}  // namespace retsim
