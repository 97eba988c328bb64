#include <algorithm>
#include <array>
#include <limits>

#include "properties/gate/property.hpp"
#include "properties/generators/clock_changes.hpp"
#include "properties/generators/random.hpp"
#include "properties/generators/retention_case.hpp"
#include "properties/generators/unusual.hpp"

// Every list starts with its simplest option, which is the one that RapidCheck shrinks towards.
namespace retsim {
namespace {

using namespace std::chrono_literals;

constexpr std::array usual_patterns{"yyyy-MM-dd", "yyyy-MM-dd-HH", "yyyy-MM", "yyyy"};
constexpr std::array other_patterns{
    "yyyyMMdd",         "yyyyMMddHH",          "yyyyMM",         "yyyy/MM/dd",
    "yyyy.MM.dd",       "yyyy_MM_dd_HH",       "uuuu-MM-dd",     "yyyy-MM-dd'T'HH",
    "'dt='yyyy-MM-dd",  "yyyy'-'MM",           "yyyy-DDD",       "yyyy-QQ",
    "yyyy-MM-dd HH:mm", "yyyy-MM-dd HH:mm:ss", "yyyy-MM-dd EEE", "yyyy-MM-dd HH:mm:ss.SSS",
    "yyyy-LL-dd",       "yyyy-MM-dd-HHXXX"};
constexpr std::array unsortable_patterns{
    "MM-dd-yyyy",  "dd-MM-yyyy",    "yyyy-M-d",     "yyyy-MM-dd-hh", "YYYY-MM-dd", "yyMMdd",
    "yyyy-MMM-dd", "yyyy-MM-dd-kk", "yyyy-MM-dd-H", "yyyy-dd-MM",    "yyyy-mm-dd", "yyyy-MM-d"};
constexpr std::array fixed_zones{"UTC",    "+00:00", "+05:30", "-08:00", "+14:00",    "-12:00",
                                 "+05:45", "-03:30", "-00:30", "UTC+8",  "Etc/GMT+8", "+18:00"};

Unit any_granularity(Choices& choices) {
  return choices.one_of({Unit::hour, Unit::day, Unit::hour, Unit::day, Unit::month, Unit::year});
}

std::int64_t any_count(Choices& choices, Unit granularity) {
  constexpr std::int64_t most = std::numeric_limits<std::int32_t>::max();
  const std::int64_t seconds = average_length(granularity) / 1s;
  switch (choices.between(0, 9)) {
    case 6:
      return choices.one_of({7, 12, 13, 23, 24, 25, 30, 31, 36, 48, 90, 100, 365, 366});
    case 7:
      return choices.between(1, 60 * 31'556'952L / seconds);
    case 8:  // Just past where seconds, milliseconds or nanoseconds overflow 32 or 64 bits.
      return choices.one_of({most, 2 * most, most / 1000, 2 * most / 1000, 9'223'372'036L}) /
                 seconds +
             choices.between(1, 3);
    case 9:
      return choices.one_in(2)
                 ? choices.one_of({most, most - 1, 99'999'999L, 65'537L, 178'956'971L})
                 : choices.between(1, 40);
    default:
      return choices.between(1, 3);
  }
}

Zone any_zone(Choices& choices) {
  switch (choices.between(0, 3)) {
    case 0:
      return choices.from(familiar_zones());
    case 1:
      return Zone::named(choices.from(fixed_zones));
    case 2:
      return choices.from(distinct_zones());
    default:
      return Zone::named(choices.from(zone_names()));
  }
}

RetentionColumn any_column(Choices& choices, Unit granularity) {
  const auto kind = choices.one_of(
      {ColumnKind::instant, ColumnKind::label, ColumnKind::wall_clock, ColumnKind::label});
  if (kind != ColumnKind::label) return {.kind = kind};
  const std::size_t own = granularity == Unit::hour    ? 1
                          : granularity == Unit::day   ? 0
                          : granularity == Unit::month ? 2
                                                       : 3;
  const std::int64_t family = choices.between(0, 7);
  const char* text = family < 3   ? usual_patterns.at(own)
                     : family < 5 ? choices.from(usual_patterns)
                     : family < 7 ? choices.from(other_patterns)
                                  : choices.from(unsortable_patterns);
  return {.kind = kind, .pattern = Pattern{text}};
}

Duration any_nudge(Choices& choices) {
  if (choices.one_in(4)) return Duration{choices.between(-3'600'000'000, 3'600'000'000)};
  return choices.one_of<Duration>(
      {0us, -1us, 0us, -1us, 1us, -1ms, -1s, 1min, -1min, 30min, -30min});
}

// The first instant of a month, of its last few days, or of a leap day or the day after.
Instant calendar_edge(Choices& choices, const Zone& zone) {
  Civil date{.year = choices.one_in(3) ? choices.one_of({2024, 2000, 2100, 1972, 2038, 2096})
                                       : choices.between(1971, 2100)};
  date.month =
      choices.one_in(2) ? choices.one_of({3, 2, 1, 12}) : static_cast<int>(choices.between(1, 12));
  if (choices.one_in(2))
    date.day =
        days_in_month(date.year, date.month) - static_cast<int>(choices.one_of({0, 0, 1, 2}));
  if (choices.one_in(3)) date.hour = static_cast<int>(choices.between(0, 23));
  return first_reaching(zone, reading_of(date));
}

// One side of a step of the cutoff, where the run or the cutoff crosses the change.
Instant near_change(Choices& choices, const RetentionRequest& run, const OffsetChange& change) {
  RetentionRequest hourly_at_finest = run;
  if (run.partition_width() < Unit::hour)
    hourly_at_finest.column.pattern = Pattern{"yyyy-MM-dd-HH"};
  if (run.policy.count >
      100 * average_length(Unit::year) / average_length(run.policy.granularity)) {
    hourly_at_finest.policy.count = 1;
  }
  const std::vector<Instant> steps = steps_around(hourly_at_finest, change);
  return choices.from(steps) + (choices.one_in(3) ? any_nudge(choices) : 0us);
}

// Sets the zone and the time together, because what matters is a time near that zone's changes.
void place_in_time(Choices& choices, RetentionRequest& run) {
  const std::int64_t where = choices.between(0, 7);
  if (where >= 5) {
    const std::vector<ZoneChange>& changes = distinct_changes();
    const std::int64_t last =
        std::min<std::int64_t>(where == 7 ? 100'000 : 64, std::ssize(changes) - 1);
    const ZoneChange& one = changes.at(static_cast<std::size_t>(choices.between(0, last)));
    run.policy.zone = one.zone;
    run.now = near_change(choices, run, one.change);
    return;
  }
  if (!choices.one_in(4)) run.policy.zone = any_zone(choices);
  // A session's clock changes matter to an implementation that wrongly uses the session's zone.
  const Zone clock = choices.one_in(3) ? run.session_zone : run.policy.zone_or_utc();
  const auto changes = swept_changes(clock);
  if (where >= 3 && !changes.empty()) {
    RetentionRequest in_clock = run;
    in_clock.policy.zone = clock;
    run.now = near_change(choices, in_clock, choices.from(changes));
  } else if (where == 2) {
    run.now = sweep_begin + Duration{choices.between(0, (sweep_end - sweep_begin).count())};
  } else {
    run.now = calendar_edge(choices, clock) + any_nudge(choices);
  }
}

CasePtr any_case(Choices& choices) {
  RetentionRequest run = any_retention_run(choices);
  run.labels = sample_labels(run);
  if (choices.one_in(3)) std::ranges::move(malformed_labels(run), std::back_inserter(run.labels));
  const bool zones_differ =
      !run.session_zone.is_always_utc() || run.policy.zone_or_utc().is_always_utc();
  // A slow subject is asked only one family of follow-ups for each case.
  const InvariantSet of_zones{Invariant::session_zone_independent, Invariant::utc_unchanged};
  const InvariantSet of_clock{Invariant::dst_consistency};
  const InvariantSet others = retention_relations().without(of_zones).without(of_clock);
  return retention_case(std::move(run), choices.one_in(6) ? others
                                        : zones_differ    ? of_zones
                                                          : of_clock);
}

// Tables whose partitions are wider or narrower than the policy's unit.
CasePtr mixed_width_case(Choices& choices) {
  RetentionRequest run = any_retention_run(choices);
  run.column = {.kind = choices.one_of({ColumnKind::instant, ColumnKind::wall_clock}),
                .width = choices.one_of({Unit::hour, Unit::day, Unit::month, Unit::year})};
  return retention_case(std::move(run), {Invariant::dst_consistency});
}

// Runs whose clock, cutoff or label would leave the years 1 to 9999.
CasePtr end_of_time_case(Choices& choices) {
  RetentionRequest run = any_retention_run(choices);
  const Duration inside = choices.one_in(2) ? choices.one_of<Duration>({0h, 1h, 24h, 24h * 400})
                                            : 1min * choices.between(0, 48L * 60);
  run.now = choices.one_in(3) ? start_of_year_1 + inside : end_of_year_9999 - 1us - inside;
  run.labels = sample_labels(run);
  return retention_case(std::move(run), {Invariant::dst_consistency});
}

CasePtr null_partition_case(Choices& choices) {
  RetentionRequest run = any_retention_run(choices);
  run.policy.count = choices.between(1, 40);  // So that a row can have expired.
  run.labels = sample_labels(run);
  run.has_null_partition = true;
  return retention_case(std::move(run), {});
}

CasePtr any_unzoned_case(Choices& choices) {
  RetentionRequest run = any_retention_run(choices);
  run.policy.zone.reset();
  run.session_zone = Zone::named("UTC");
  return unzoned_case(std::move(run));
}

CasePtr any_statement(Choices& choices) {
  StoredRetention stored{.policy = {.granularity = any_granularity(choices)}};
  stored.policy.count = any_count(choices, stored.policy.granularity);
  if (choices.one_in(2)) stored.policy.zone = any_zone(choices);
  const RetentionColumn column = any_column(choices, stored.policy.granularity);
  if (column.kind == ColumnKind::label) stored.labels = {"dt", column.pattern.text()};
  return set_policy_case(std::move(stored));
}

}  // namespace

RetentionRequest any_retention_run(Choices& choices) {
  RetentionRequest run;
  run.policy.granularity = any_granularity(choices);
  run.policy.count = any_count(choices, run.policy.granularity);
  run.column = any_column(choices, run.policy.granularity);
  run.session_zone = choices.one_in(3) ? any_zone(choices) : Zone::named("UTC");
  place_in_time(choices, run);
  if (run.column.pattern.carries_zone() && !choices.one_in(4)) run.policy.zone.reset();
  return run;
}

std::vector<Property> retention_properties() {
  std::vector<Property> properties{
      {.name = "random retention",
       .bounds = "Any zone and session zone, counts from 1 to 2147483647, 34 label patterns and "
                 "malformed labels, favouring clock changes, month ends, leap days and exact "
                 "boundaries from 1970 to 2100.",
       .brief = "any zone, count and pattern",
       .invariants = cutoff_invariants().with(retention_relations()),
       .probes = retention_probes(),
       .quick_cases = 8000,
       .generate = any_case},
      {.name = "random partition widths",
       .bounds = "Timestamp partitions of an hour to a year, under a policy in another unit.",
       .invariants = cutoff_invariants(),
       .quick_cases = 1000,
       .in_protocol = false,
       .generate = mixed_width_case},
      {.name = "random NULL partitions",
       .bounds = "Tables with a NULL partition, which was committed with rows that have expired.",
       .invariants = {Invariant::never_delete_early},
       .quick_cases = 200,
       .in_protocol = false,
       .generate = null_partition_case},
      {.name = "random ends of time",
       .bounds = "Runs in the first days of year 1 and the last days of year 9999.",
       .invariants = cutoff_invariants(),
       .quick_cases = 1000,
       .in_protocol = false,
       .generate = end_of_time_case},
      {.name = "random unzoned policies",
       .bounds = "Policies without a zone, against the rule from before there were zones.",
       .invariants = {Invariant::utc_unchanged},
       .quick_cases = 2000,
       .in_protocol = false,
       .generate = any_unzoned_case},
      {.name = "random SET POLICY",
       .bounds = "Statements with and without a zone and a pattern, stored and read back.",
       .invariants = {Invariant::bounded_over_retention},
       .quick_cases = 500,
       .in_protocol = false,
       .generate = any_statement},
  };
  add_unusual_retention(properties);
  return properties;
}

}  // namespace retsim
