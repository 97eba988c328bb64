// retsim's headline promises, as RapidCheck properties. To run them, and then to see one fail:
//
//   ./dev test -R '^properties$'
//   RETSIM_VARIANT=spring-forward-short build/tests/test_properties retention
//
// A failure is shrunk, and printed as a command that explains it. To state a promise of your own,
// copy one of these. `retsim verify` checks the same things and more, from properties/invariants/.

#include <algorithm>

#include "properties/gate/trial.hpp"
#include "properties/generators/analyzer_cases.hpp"
#include "properties/generators/retention_case.hpp"
#include "properties/generators/vacuum_case.hpp"
#include "properties/invariants/judge/labels.hpp"
#include "tests/properties/generators.hpp"

namespace retsim {
namespace {

using namespace std::chrono_literals;

// Whether the run deletes the row from a table that holds it. A run that is refused deletes
// nothing.
bool deletes(RetentionRequest run, Row row) {
  if (run.column.kind == ColumnKind::label) run.labels = {label_of(row.happened_at, run)};
  const Reply reply = subject().answer(run);
  const auto* answer = std::get_if<RetentionReply>(&reply);
  if (answer == nullptr || !answer->delete_before) return false;
  if (run.column.kind == ColumnKind::label) return !answer->dropped.empty();
  const Instant stored = as_if_utc(column_zone(run).wall(row.happened_at));
  return stored < std::get<Instant>(*answer->delete_before);
}

// How the subject breaks one of the gate's own invariants on a case, or "".
std::string violation_of(Invariant invariant, const CasePtr& one) {
  const Trial trial = try_case(*one, subject());
  return trial.broke(invariant) != nullptr ? trial.broke(invariant)->what : "";
}

TEST_CASE("retention") {
  rc::prop("never deletes early", [] {
    const RetentionRequest run = *retention_runs();
    const Row row = *rows_near_the_cutoff(run);
    RC_PRE(deletes(run, row));
    RC_ASSERT(may_go(row.happened_at, run));
  });

  rc::prop("deletes what could have gone a period ago", [] {
    const RetentionRequest run = *retention_runs();
    const Row row = *rows_near_the_cutoff(run);
    RC_PRE(has_ordered_column(run));
    RC_PRE(overdue(last_row_of_partition(row.happened_at, run), run));
    RC_ASSERT(deletes(run, row));
  });

  rc::prop("deletes whole partitions", [] {
    const RetentionRequest run = *retention_runs();
    const Row row = *rows_near_the_cutoff(run);
    RC_PRE(has_ordered_column(run));
    RC_PRE(deletes(run, row));
    RC_ASSERT(deletes(run, {last_row_of_partition(row.happened_at, run)}));
  });

  rc::prop("does not depend on the session's zone", [] {
    const RetentionRequest run = *retention_runs();
    const Row row = *rows_near_the_cutoff(run);
    RetentionRequest in_utc = run;
    in_utc.session_zone = Zone::named("UTC");
    RC_ASSERT(deletes(run, row) == deletes(in_utc, row));
  });

  rc::prop("never moves its cutoff back, even when the clocks go back", [] {
    const RetentionRequest run = *runs_just_before_a_clock_change();
    const Row row = *rows_near_the_cutoff(run);
    RC_PRE(run.policy.granularity <= Unit::day);  // Months are clamped at their ends.
    RC_PRE(deletes(run, row));
    RetentionRequest later = run;
    later.now += *rc::gen::element<Duration>(1us, 1min, 1h);
    RC_ASSERT(deletes(later, row));
  });

  rc::prop("keeps rows across a clock change as on any other day", [] {
    const RetentionRequest run = *retention_runs();
    RC_ASSERT(violation_of(Invariant::dst_consistency, retention_case(run)) == "");
  });
}

TEST_CASE("vacuum") {
  rc::prop("leaves every snapshot that it keeps readable", [] {
    const VacuumInput run = *vacuum_runs();
    const VacuumEffect effect{subject().answer(run.request)};
    for (const Snapshot& snapshot : run.request.table.snapshots) {
      if (effect.expired.contains(snapshot.id)) continue;
      for (const std::string& file : snapshot.files) {
        RC_ASSERT(!effect.gone.contains(file_key(file)));
      }
    }
  });

  rc::prop("keeps the history that the policy asks for", [] {
    RC_ASSERT(violation_of(Invariant::history_kept, vacuum_case(*vacuum_runs())) == "");
  });
}

TEST_CASE("analyzer") {
  rc::prop("inserts nothing during the wait after a success", [] {
    const ScheduleRequest table = *analyzer_tables();
    const auto latest = std::ranges::max_element(table.history, {}, &HistoryRow::at);
    RC_PRE(!table.history.empty());
    RC_PRE(latest->status == ResultStatus::success);
    RC_PRE(table.now - latest->at <= subject().settings().analyzer.strategies.front().success_wait);
    RC_ASSERT(scheduled_by(subject().answer(table)) == false);
  });

  rc::prop("schedules a table that is overdue", [] {
    const ScheduleRequest table = *analyzer_tables();
    RC_ASSERT(violation_of(Invariant::eventually_maintained, schedule_case(table)) == "");
  });
}

}  // namespace
}  // namespace retsim
