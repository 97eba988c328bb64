#include "reports/stories/schedule.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/text.hpp"
#include "model/analyzer/wording.hpp"
#include "model/time/time_text.hpp"
#include "model/variant.hpp"
#include "properties/gate/trial.hpp"
#include "properties/generators/analyzer_cases.hpp"
#include "reports/stories/commands.hpp"
#include "reports/stories/explanation.hpp"
#include "sim/scenario/from_request.hpp"

namespace retsim {
namespace {

using Kind = AnalyzerTimeline::Kind;

std::string id_note(const std::optional<std::string>& id) { return id ? "id " + *id : ""; }

std::optional<Instant> result_time(const Operation& operation, const ScheduleRequest& request) {
  std::optional<Instant> first;
  for (const HistoryRow& row : request.history) {
    if (row.id && operation.id ? row.id == operation.id : row.at >= operation.created_at)
      first = std::min(first.value_or(row.at), row.at);
  }
  return first;
}

void draw(const Operation& operation, const ScheduleRequest& request, const Strategy& strategy,
          AnalyzerTimeline& timeline) {
  const Instant created = operation.created_at;
  const std::string label{name_of(operation.status)};
  if (operation.status == OperationStatus::canceled ||
      operation.status == OperationStatus::unknown) {
    timeline.stretches.push_back({Kind::canceled, created, created, label});
    return;
  }
  const std::optional<Instant> result = result_time(operation, request);
  timeline.stretches.push_back(
      {Kind::live, created, std::max(created, result.value_or(request.now)), label});
  if (result || operation.status == OperationStatus::pending || !operation.scheduled_at) return;
  timeline.stretches.push_back({Kind::timeout, *operation.scheduled_at,
                                *operation.scheduled_at + strategy.timeout,
                                to_text(strategy.timeout) + " timeout"});
}

Instant last_attempt(const ScheduleRequest& request, Instant last_failure) {
  Instant last = last_failure;
  for (const Operation& operation : request.operations) {
    if (operation.scheduled_at && operation.status != OperationStatus::canceled)
      last = std::max(last, operation.created_at);
  }
  return last;
}

void draw_history(const ScheduleRequest& request, const Strategy& strategy,
                  AnalyzerTimeline& timeline) {
  std::vector<HistoryRow> history = request.history;
  std::erase_if(history, [](const HistoryRow& row) { return row.status == ResultStatus::unknown; });
  if (history.empty()) return;
  std::ranges::sort(history, {}, [](const HistoryRow& row) {
    return std::pair{row.at, row.status == ResultStatus::success};
  });
  std::ptrdiff_t failures = 0;
  for (auto row = history.begin(); row != history.end();) {
    const auto next = std::find_if(row, history.end(), [&](const HistoryRow& other) {
      return other.at != row->at || other.status != row->status;
    });
    const bool failed = row->status == ResultStatus::failed;
    failures = failed ? failures + (next - row) : 0;
    timeline.stretches.push_back(
        {failed ? Kind::failed : Kind::succeeded, row->at, row->at,
         fmt::format("{}{}", name_of(row->status),
                     next - row > 1 ? fmt::format(" {} times", next - row) : "")});
    row = next;
  }
  const Instant latest = history.back().at;
  const Duration wait = failures > 0 ? strategy.failure_wait : strategy.success_wait;
  timeline.stretches.push_back({Kind::wait, latest, latest + wait, to_text(wait) + " wait"});
  if (strategy.strikes > 0 && failures >= strategy.strikes) {
    timeline.stretches.push_back({Kind::breaker_open, latest,
                                  last_attempt(request, latest) + strategy.breaker_wait,
                                  "breaker open"});
  }
}

// "Schedules an operation: it has no result yet."
std::string outcome_of(const Reply& reply) {
  if (const auto* refused = std::get_if<Refused>(&reply)) return "Refused: " + refused->why;
  if (const auto* unsupported = std::get_if<Unsupported>(&reply))
    return "Not supported: " + unsupported->why;
  const auto& answer = std::get<ScheduleReply>(reply);
  return fmt::format("Schedules {}{}{}.", answer.schedule ? "an operation" : "nothing",
                     answer.reason.empty() ? "" : ": ", answer.reason);
}

// The rows as they stand, oldest first, with no rule applied.
Derivation rows_told(const ScheduleRequest& request, const Zone& zone) {
  std::vector<std::pair<Instant, Fact>> rows;
  for (const Operation& operation : request.operations) {
    std::string value = "created " + time_with_age(operation.created_at, request.now, zone);
    if (operation.scheduled_at && operation.scheduled_at != operation.created_at)
      value += "; claimed " + time_with_age(*operation.scheduled_at, request.now, zone);
    rows.emplace_back(
        operation.created_at,
        Fact{fmt::format("{} operation", name_of(operation.status)), value, id_note(operation.id)});
  }
  for (const HistoryRow& row : request.history) {
    rows.emplace_back(row.at, Fact{fmt::format("{} result", name_of(row.status)),
                                   time_with_age(row.at, request.now, zone), id_note(row.id)});
  }
  std::ranges::stable_sort(rows, {}, &std::pair<Instant, Fact>::first);
  Derivation story;
  for (auto& row : rows) story.push_back(std::move(row.second));
  story.push_back({"now", local_and_utc(request.now, zone)});
  return story;
}

AnalyzerTimeline timeline_of(const ScheduleRequest& request, const Rules& settings,
                             const Reply& reply) {
  AnalyzerTimeline timeline{.now = request.now, .decision = outcome_of(reply)};
  const Strategy* strategy = strategy_for(settings.analyzer, request.operation_type);
  if (strategy == nullptr) return timeline;
  for (const Operation& operation : request.operations)
    draw(operation, request, *strategy, timeline);
  draw_history(request, *strategy, timeline);
  return timeline;
}

std::string full_name(const TableNames& names) {
  return fmt::format("{}.{}", names.database, names.table);
}

std::string filter_text(const Filter& filter) {
  std::vector<std::string> parts;
  if (filter.operation_type) parts.push_back("type " + *filter.operation_type);
  if (filter.database) parts.push_back("database " + *filter.database);
  if (filter.table) parts.push_back("table " + *filter.table);
  if (filter.uuid) parts.push_back("UUID " + *filter.uuid);
  return parts.empty() ? "none" : join(parts, ", ");
}

void tell_table(const FleetTable& table, const FleetRequest& fleet, const std::string& type,
                const Reply& reply, Derivation& story) {
  const auto* answer = std::get_if<FleetReply>(&reply);
  const bool is_selected =
      answer != nullptr && std::ranges::count(answer->scheduled, Selection{type, table.uuid}) > 0;
  story.push_back({"table", fmt::format("{}, {}scheduled", full_name(table.names()),
                                        is_selected ? "" : "not ")});
  const Derivation rows = rows_told(rows_of(fleet, table, type), Zone{});
  story.insert(story.end(), rows.begin(), rows.end() - 1);  // The last only gives the time.
  for (const FleetOperation& operation : fleet.operations) {
    const std::string name = full_name(operation.names());
    if (operation.table_uuid == table.uuid && name != full_name(table.names())) {
      story.push_back({"former name", name, "which its operation still carries"});
    }
  }
}

}  // namespace

Witness witness_of(const ScheduleRequest& request, const Reply& reply, const Reply& reversed,
                   const Violation& violation, const Subject& subject) {
  Witness witness{.headline = violation.what,
                  .story = rows_told(request, Zone{}),
                  .command = explain_command(request, subject.flag()),
                  .scenario = scenario_text(request, violation.what),
                  .picture = timeline_of(request, subject.settings(), reply)};
  witness.story.push_back({"decision", outcome_of(reply)});
  if (scheduled_by(reply) != scheduled_by(reversed)) {
    witness.story.push_back({"with rows reversed", outcome_of(reversed)});
  }
  return witness;
}

Witness witness_of(const FleetRequest& fleet, const std::string& type, const Reply& reply,
                   const Violation& violation) {
  Witness witness{.headline = violation.what, .scenario = scenario_text(fleet, violation.what)};
  for (const FleetTable& table : fleet.tables) tell_table(table, fleet, type, reply, witness.story);
  witness.story.push_back({"filter", filter_text(fleet.filter)});
  witness.story.push_back({"now", to_text(fleet.now)});
  if (const auto* refused = std::get_if<Refused>(&reply)) {
    witness.story.push_back({"refused", refused->why});
  }
  return witness;
}

Explanation explain_schedule(const Subject& subject, const ScheduleRequest& request,
                             const Zone& zone) {
  const Trial trial = try_case(*schedule_case(request), subject);
  const Reply& reply = trial.replies.front();
  require_support(reply);
  const auto* variant = dynamic_cast<const Variant*>(&subject);
  return {.outcome = outcome_of(reply),
          .subject_flag = subject.flag(),
          .steps = variant != nullptr ? derive(variant->rules().analyzer, request, zone)
                                      : rows_told(request, zone),
          .judgement = trial.judgement,
          .picture = timeline_of(request, subject.settings(), reply)};
}

}  // namespace retsim
