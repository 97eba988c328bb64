#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "model/analyzer/strategy.hpp"
#include "properties/generators/analyzer_cases.hpp"
#include "properties/generators/sized_case.hpp"
#include "properties/generators/unusual.hpp"

namespace retsim {
namespace {

using namespace std::chrono_literals;

// Ids of two operations, which a careless comparison takes for one.
constexpr auto lookalike_ids = std::to_array<std::array<const char*, 2>>({
    {"0", "00"},
    {"1", "10"},
    {"9007199254740992", "9007199254740993"},
    {"7f3a0c1e-0000-4000-8000-00000000000a", "7F3A0C1E-0000-4000-8000-00000000000A"},
    {"7f3a0c1e-0000-4000-8000-00000000000a", "7f3a0c1e-0000-4000-8000-00000000000b"},
    {"null", "None"},
});

ScheduleRequest table_without_rows() {
  return {.now = Instant{1'768'003'200s},  // 2026-01-10T00:00:00Z
          .properties = {{orphan_files_deletion().opt_in_property, std::string{opted_in_value}}}};
}

// Up to one operation and two results: from this instant, hours ago, or from the start of 1970.
CasePtr few_rows_case(Choices& choices) {
  using enum OperationStatus;
  ScheduleRequest table = table_without_rows();
  const auto& ids = choices.from(lookalike_ids);
  const auto any_time = [&] {
    return choices.one_of({table.now - 3h, table.now, Instant{}, table.now - 3h});
  };
  for (auto count = choices.one_of({1, 0, 1, 2}); count > 0; --count) {
    table.history.push_back({choices.from(ids),
                             choices.one_in(3) ? ResultStatus::success : ResultStatus::failed,
                             any_time()});
  }
  if (!choices.one_in(5)) {
    Operation& operation = table.operations.emplace_back(
        Operation{choices.from(ids), choices.one_of({scheduled, pending, scheduling}), any_time()});
    for (const HistoryRow& row : table.history) {
      if (row.id == operation.id) operation.created_at = std::min(operation.created_at, row.at);
    }
    if (operation.status != pending) operation.scheduled_at = operation.created_at;
  }
  return schedule_case(std::move(table));
}

// In each of these the last row decides, and a case is also asked with its rows reversed.

ScheduleRequest with_results(std::size_t length, ResultStatus status, Duration newest_age) {
  ScheduleRequest table = table_without_rows();
  for (auto older = static_cast<std::int64_t>(length); older-- > 0;) {
    table.history.push_back({.status = status, .at = table.now - newest_age - older * 48h});
  }
  return table;
}

CasePtr many_successes(std::size_t length) {
  return schedule_case(with_results(length, ResultStatus::success, 1min));
}

CasePtr many_failures(std::size_t length) {
  return schedule_case(with_results(length, ResultStatus::failed, 3h));
}

CasePtr many_failures_then_a_success(std::size_t length) {
  ScheduleRequest table = with_results(length, ResultStatus::failed, 3h);
  if (length > 1) table.history[length - 2].status = ResultStatus::success;
  return schedule_case(std::move(table));
}

// The oldest is still pending.
CasePtr many_canceled_operations(std::size_t length) {
  ScheduleRequest table = table_without_rows();
  for (std::size_t number = 1; number <= length; ++number) {
    table.operations.push_back(
        {.status = number < length ? OperationStatus::canceled : OperationStatus::pending,
         .created_at = table.now - std::chrono::hours{number}});
  }
  return schedule_case(std::move(table));
}

// Each would be live but for its result. The last failed, so that the table is due again.
CasePtr many_finished_operations(std::size_t length) {
  ScheduleRequest table = table_without_rows();
  for (std::size_t number = 1; number <= length; ++number) {
    const std::string id = fmt::format("op{}", number);
    const Instant at = table.now - 5h + std::chrono::seconds{number};
    table.operations.push_back({id, OperationStatus::scheduled, at, at});
    table.history.push_back(
        {id, number < length ? ResultStatus::success : ResultStatus::failed, at + 1s});
  }
  return schedule_case(std::move(table));
}

CasePtr opt_in_after_many_properties(std::size_t length) {
  ScheduleRequest table = table_without_rows();
  for (std::size_t number = 2; number <= length; ++number) {
    table.properties[fmt::format("comment.{:05}", number)] = "true";
  }
  return schedule_case(std::move(table));
}

using RowProbe = InputProbe<ScheduleRequest>;

constexpr std::array<RowProbe, 1> few_row_probes{{
    {"analyzer: a result from the first instant of 1970",
     [](const ScheduleRequest& table) {
       return std::ranges::count(table.history, Instant{}, &HistoryRow::at) > 0;
     }},
}};
constexpr std::array<RowProbe, 2> many_row_probes{{
    {"analyzer: over 1,000 results",
     [](const ScheduleRequest& table) { return table.history.size() > 1'000; }},
    {"analyzer: over 1,000 operations",
     [](const ScheduleRequest& table) { return table.operations.size() > 1'000; }},
}};

}  // namespace

void add_unusual_schedules(std::vector<Property>& properties, InvariantSet invariants) {
  properties.push_back(
      {.name = "degenerate schedules",
       .bounds = "Up to 1 operation and 2 results, from this instant or from the start of 1970, "
                 "with ids that look alike.",
       .invariants = invariants,
       .probes = names_of_probes(few_row_probes),
       .quick_cases = 200,
       .generate = few_rows_case});
  properties.push_back(with_long_lists({.name = "large schedules",
                                        .bounds = "1,111 results, operations and properties.",
                                        .brief = "up to 1,111 rows",
                                        .invariants = invariants,
                                        .probes = names_of_probes(many_row_probes)},
                                       {{"successes", many_successes},
                                        {"operations, one of them live", many_canceled_operations},
                                        {"operations with their results", many_finished_operations},
                                        {"failures in a row", many_failures},
                                        {"results, one a success", many_failures_then_a_success},
                                        {"properties", opt_in_after_many_properties}}));
}

void note_unusual(const ScheduleRequest& request, Judge& judge) {
  note_probes_reached(few_row_probes, request, judge);
  note_probes_reached(many_row_probes, request, judge);
}

}  // namespace retsim
