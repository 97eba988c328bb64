#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <initializer_list>
#include <optional>

#include "base/tree/value.hpp"
#include "model/analyzer/request.hpp"
#include "model/time/time_text.hpp"
#include "model/vacuum/request.hpp"

// What flags, scenarios and the protocol have in common. A runner's arguments and a ref's limits
// are plain values in all three. Each is declared once, here, and the reader and the writer of
// every format loop over them.
namespace retsim {

struct RunnerArgument {
  std::initializer_list<Runner> runners;  // Those that take it.
  const char* protocol_key;
  const char* scenario_key;
  const char* flag;
  const char* placeholder;  // What help calls the flag's value. Empty for a switch.
  const char* help;

  [[nodiscard]] bool is_for(Runner runner) const { return std::ranges::count(runners, runner) > 0; }
};

// Calls visit(argument, its field in each of `runs`). A run is a VacuumRequest or a sim::Event.
template <typename Visit, typename... Runs>
void for_each_runner_argument(Visit visit, Runs&... runs) {
  using enum Runner;
  // clang-format off
  visit({{expiry_call, orphan_call}, "older_than", "older_than",
         "--older-than", "WHEN", "A direct call's older_than"}, runs.older_than...);
  visit({{expiry_call}, "retain_last", "retain_last",
         "--retain-last", "N", "A direct expiry call's retain_last"}, runs.retain_last...);
  visit({{orphan_job}, "job_ttl", "ttl",
         "--ttl", "AGE", "The orphan job's grace period"}, runs.job_ttl...);
  visit({{command}, "owner_opts_in", "owner_opts_in",
         "--owner-opts-in", "", "The owner first opts in with ALTER TABLE"}, runs.owner_opts_in...);
  // clang-format on
}

// Copies those that the runner takes.
template <typename From, typename To>
void copy_runner_arguments(const From& from, To& to) {
  for_each_runner_argument(
      [&](const RunnerArgument& argument, const auto& original, auto& copy) {
        if (argument.is_for(from.runner)) copy = original;
      },
      from, to);
}

// A limit that a branch or a tag may set for itself.
struct RefLimit {
  std::optional<std::int64_t> Ref::* field;
  const char* key;     // In scenarios and in the protocol.
  const char* option;  // Of --branch and --tag.
  bool is_age = true;  // In milliseconds. Otherwise it is a count.
  bool is_for_tags = false;
};

inline constexpr std::array<RefLimit, 3> ref_limits{{
    {.field = &Ref::max_ref_age_ms,
     .key = "max_ref_age_ms",
     .option = "max-ref-age",
     .is_for_tags = true},
    {.field = &Ref::max_snapshot_age_ms,
     .key = "max_snapshot_age_ms",
     .option = "max-snapshot-age"},
    {.field = &Ref::min_snapshots_to_keep,
     .key = "min_snapshots_to_keep",
     .option = "min-snapshots",
     .is_age = false},
}};

// A field as scenarios and the protocol write it: null if it is not set.
inline Value field_value(std::optional<Instant> at) { return at ? to_text(*at) : Value{}; }
inline Value field_value(std::optional<Duration> age) { return age ? to_text(*age) : Value{}; }
inline Value field_value(std::optional<std::int64_t> number) { return number; }
inline Value field_value(bool is_set) { return is_set ? Value{true} : Value{}; }

// These two are the same in scenarios and in the protocol.
inline Value ref_value(const Ref& ref) {
  Value value{{"snapshot", ref.snapshot}, {"type", ref.type == RefType::tag ? "tag" : "branch"}};
  for (const RefLimit& limit : ref_limits) value.add_unless_empty(limit.key, ref.*limit.field);
  return value;
}

inline Value history_value(const HistoryRow& row) {
  Value value = Value::Map{};
  value.add_unless_empty("id", row.id).add("status", name_of(row.status));
  value.add("at", to_text(row.at));
  return value;
}

}  // namespace retsim
