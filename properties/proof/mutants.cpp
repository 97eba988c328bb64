#include "properties/proof/mutants.hpp"

#include "model/retention/cutoff.hpp"

namespace retsim::proof {
namespace {

using namespace std::chrono_literals;

constexpr auto right_cutoff = [](const auto& run) { return cutoff_of(run, promise_of(run)); };

constexpr auto with_extra_periods = [](auto run, std::int64_t extra) {
  run.policy.count += extra;
  return right_cutoff(run);
};

constexpr auto one_period_short = [](const auto& run) { return with_extra_periods(run, -1); };

constexpr auto short_at_one_count = [](const auto& run) {
  return with_extra_periods(run, run.policy.count == 777'777 ? -1 : 0);
};

constexpr auto one_microsecond_late = [](const auto& run) { return right_cutoff(run) + 1us; };

constexpr auto in_utc = [](auto run) {
  run.policy.zone = {};
  return right_cutoff(run);
};

constexpr auto blind_to_repeated_readings = [](const auto& run) {
  return round_down(run.policy.zone_or_utc().wall(promise_of(run)), run.partition_width());
};

constexpr auto ends_the_day_at_first_midnight = [](const auto& run) {
  const auto zone = run.policy.zone_or_utc();
  const auto today = round_down(zone.wall(run.now), Unit::day);
  return cutoff_of(run, first_reaching(zone, step_back(zone, today, run.policy)));
};

constexpr auto counts_a_skipped_date = [](const auto& run) {
  const auto zone = run.policy.zone_or_utc();
  const auto today = round_down(settled(zone, run.now), Unit::day);
  return cutoff_of(run, first_reaching(zone, add_periods(today, -run.policy.count, Unit::day)));
};

constexpr auto multiplies_days_out = [](const auto& run) {
  return round_down(utc_reading(run.now - run.policy.count * 24h), Unit::day);
};

constexpr auto unrounded = [](const auto& run) {
  return least_reading_kept(zone_of_column(run), promise_of(run));
};

constexpr auto two_periods_long = [](const auto& run) { return with_extra_periods(run, 2); };

constexpr auto blind_to_the_next_change = [](const auto& run) {
  const auto reading = run.policy.zone_or_utc().wall(run.now);
  const auto hour_began = run.now - (reading - round_down(reading, Unit::hour));
  return cutoff_of(run, hour_began - run.policy.count * 1h);
};

constexpr auto long_at_one_count = [](const auto& run) {
  return with_extra_periods(run, run.policy.count == 1000 ? 2 : 0);
};

constexpr RetentionLayout table(Unit unit, ColumnKind kind) { return {unit, kind, unit}; }

}  // namespace

const std::vector<Mutant>& mutants() {
  using namespace claim;
  using enum ColumnKind;
  using enum Unit;
  static const std::vector<Mutant> all{
      {"one-period-short", &never_early, table(year, label), make_rule(one_period_short)},
      {"short-at-a-count-of-777777", &never_early, table(hour, instant),
       make_rule(short_at_one_count)},
      {"one-microsecond-late", &never_early, table(month, wall_clock),
       make_rule(one_microsecond_late)},
      {"in-utc", &never_early, table(month, instant), make_rule(in_utc)},
      {"blind-to-repeated-readings", &never_early, table(hour, label),
       make_rule(blind_to_repeated_readings)},
      {"ends-the-day-at-first-midnight", &never_early, table(day, label),
       make_rule(ends_the_day_at_first_midnight)},
      {"counts-a-skipped-date", &never_early, table(day, wall_clock),
       make_rule(counts_a_skipped_date)},
      {"multiplies-days-out", &no_overflow, table(day, instant), make_rule(multiplies_days_out)},
      {"unrounded", &whole_partitions, table(day, instant), make_rule(unrounded)},
      {"two-periods-long", &never_overdue, table(day, wall_clock), make_rule(two_periods_long)},
      {"blind-to-the-next-change", &never_moves_back, table(hour, instant),
       make_rule(blind_to_the_next_change)},
      {"long-at-a-count-of-1000", &longer_keeps_more, table(hour, instant),
       make_rule(long_at_one_count)},
  };
  return all;
}

}  // namespace retsim::proof
