// What is proved. Like the judge, each claim looks at a row, and never at how a cutoff came about.

#include "properties/proof/claims.hpp"

#include <algorithm>

namespace retsim::proof {
namespace {

using symbolic::number;

// Under a label that is finer than the policy's unit, the window slides with the label.
Unit window_unit(const RetentionLayout& layout) {
  return layout.kind == ColumnKind::label ? std::min(layout.width, layout.granularity)
                                          : layout.granularity;
}

// Whether `count` whole periods have begun and ended since the row. Where the judge accepts two
// readings of that, this is the later, so it is the stricter about deleting.
Term has_waited(const Term& row, const Term& count, const Run& run) {
  auto& [solver, calendar, zone] = run.theory;
  const Unit unit = window_unit(run.layout);
  if (run.layout.granularity == Unit::hour) {
    const Term reading = zone.wall(run.now);
    const Term period_began = run.now - (reading - calendar.round_down(reading, unit));
    return row + count * number(average_length(Unit::hour)) < period_began;
  }
  // A period has begun once the clock has shown it, and is over once the clock cannot return to it.
  const Term from = calendar.period_end(zone.highest_reading_until(row), unit);
  const Term to = zone.settled(run.now);
  if (run.layout.granularity == Unit::day) {
    const Term first_date = calendar.round_down(from, Unit::day);
    const Term skipped = zone.dates_skipped(first_date, calendar.round_down(to, Unit::day));
    return from + symbolic::days(count + skipped) <= to;
  }
  const Term first = calendar.month_of(from);
  const Term last = first + count * symbolic::months_per(run.layout.granularity);
  const Term current = calendar.month_of(to);
  return last < current || (last == current && from <= calendar.nearest_day_in(first, to));
}

Term deleted_rows_have_waited(const Run& run) {
  const Term row = run.any_row("row");
  const Term is_deleted = run.deletes(row);
  return z3::implies(is_deleted, has_waited(row, run.count, run));
}

Term arithmetic_fits(const Run& run) { return !run.theory.solver.overflows(); }

Term partitions_go_whole(const Run& run) {
  const Term row = run.any_row("row");
  const Term other = run.any_row("other row");
  const Term is_together = run.partition_of(row) == run.partition_of(other);
  const Term is_deleted = run.deletes(row);
  return z3::implies(is_together && is_deleted, run.deletes(other));
}

Term kept_partitions_are_not_overdue(const Run& run) {
  const Term row = run.any_row("row");
  const Term end = run.theory.calendar.period_end(run.stored(row), run.layout.width);
  const Term last_row =
      run.layout.kind == ColumnKind::instant ? end - 1 : run.theory.zone.last_showing_less(end);
  const Term is_overdue = has_waited(last_row, run.count + 1, run);
  // No cutoff sorts after the last label of year 9999.
  return z3::implies(is_overdue && end < number(end_of_year_9999), run.deletes(row));
}

// March 30 and 31 both step back to the last of February, so an hourly label starts that day twice.
Term steps_back_to_a_missing_day(const Run& run) {
  if (run.layout.granularity <= Unit::day || window_unit(run.layout) >= Unit::day) {
    return symbolic::truth(false);
  }
  symbolic::Calendar& calendar = run.theory.calendar;
  const Term today = run.theory.zone.settled(run.now);
  const Term month =
      calendar.month_of(today) - run.count * symbolic::months_per(run.layout.granularity);
  const Term same_day = calendar.same_day_in(month, today);
  return same_day >= calendar.month_start(month + 1);
}

// The next two are proved for one step, and follow for any number of steps by induction.

Term later_runs_delete_no_less(const Run& run) {
  const Run earlier = run.again(run.now - 1, run.count);
  const Term row = run.any_row("row");
  const Term is_excepted = steps_back_to_a_missing_day(run);
  const Term was_deleted = earlier.deletes(row);
  return z3::implies(was_deleted && !is_excepted, run.deletes(row));
}

Term larger_counts_delete_no_more(const Run& run) {
  const Run longer = run.again(run.now, run.count + 1);
  const Term row = run.any_row("row");
  const Term is_deleted = longer.deletes(row);
  return z3::implies(is_deleted, run.deletes(row));
}

}  // namespace

namespace claim {

const Claim never_early{"no row goes early",
                        "A row goes only once N whole periods have begun after it and ended.",
                        Invariant::never_delete_early, deleted_rows_have_waited};

const Claim no_overflow{"nothing overflows", "Every sum and product fits in 64 bits.",
                        Invariant::never_delete_early, arithmetic_fits};

const Claim whole_partitions{"partitions go whole", "Two rows of one partition share their fate.",
                             Invariant::whole_partitions, partitions_go_whole};

const Claim never_overdue{"no partition is overdue",
                          "A partition goes once its last possible row has waited N + 1 periods.",
                          Invariant::bounded_over_retention, kept_partitions_are_not_overdue};

const Claim never_moves_back{"the cutoff never moves back",
                             "What a run deletes, a later one deletes too, unless labels finer "
                             "than a day step back to a day that the month lacks.",
                             Invariant::dst_consistency, later_runs_delete_no_less};

const Claim longer_keeps_more{"a larger count never deletes more",
                              "What one count keeps, any larger one keeps too.",
                              Invariant::idempotent, larger_counts_delete_no_more};

}  // namespace claim
}  // namespace retsim::proof
