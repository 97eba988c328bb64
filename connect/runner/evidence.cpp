#include "connect/runner/evidence.hpp"

#include <fmt/core.h>

#include <array>

#include "connect/runner/compare.hpp"
#include "connect/runner/refusals.hpp"
#include "connect/runner/traits.hpp"
#include "properties/invariants/judge/retention_run.hpp"
#include "properties/invariants/judge/schedule.hpp"
#include "properties/invariants/judge/vacuum_run.hpp"

namespace retsim {
namespace {

bool acts(const Request& request, const Reply& reply) {
  if (const auto* retention = std::get_if<RetentionReply>(&reply)) {
    const auto deleted = RetentionRun{std::get<RetentionRequest>(request), *retention}.deleted;
    return deleted && deleted->youngest_deleted > Instant{};
  }
  if (const auto* schedule = std::get_if<ScheduleReply>(&reply)) return schedule->schedule;
  return VacuumEffect{reply}.changes_anything();
}

bool follows_clock_change(const Request& request, const Rules& /*settings*/) {
  const auto* run = std::get_if<RetentionRequest>(&request);
  return run != nullptr &&
         run->policy.zone_or_utc().span_at(run->now).begin > run->now - std::chrono::days{1};
}

// Of a table that has had a result.
std::optional<TableStatus> status_of(const Request& request, const Rules& settings) {
  const auto* rows = std::get_if<ScheduleRequest>(&request);
  if (rows == nullptr) return {};
  TableStatus table{*rows, settings.analyzer.strategies.front()};
  return table.latest_result ? std::optional{std::move(table)} : std::nullopt;
}

bool has_to_wait(const Request& request, const Rules& settings) {
  const std::optional<TableStatus> table = status_of(request, settings);
  if (!table || !table->latest_result) return false;
  const Strategy& strategy = table->strategy;
  const Duration age = table->now - table->latest_result->at;
  const bool succeeded = table->latest_result->status == ResultStatus::success;
  return age >= Duration{} && (age < (succeeded ? strategy.success_wait : strategy.failure_wait) ||
                               (table->is_breaker_open && age < strategy.breaker_wait));
}

// Other tables only show that a result from 1970 is no reason to wait.
bool is_due_again(const Request& request, const Rules& settings) {
  const std::optional<TableStatus> table = status_of(request, settings);
  return table && table->last_delay && !table->is_in_doubt && table->live.empty() &&
         table->latest_result && table->latest_result->at > Instant{} &&
         table->now - table->last_delay->end >= allowed_lateness;
}

// What one invariant needs, besides an operation that acts.
struct Situation {
  Invariant invariant;
  bool (*arises_in)(const Request&, const Rules& settings);
  std::string_view if_never;
};

constexpr std::array situations{
    Situation{Invariant::dst_consistency, follows_clock_change,
              "it answered no run within a day after a clock change"},
    Situation{Invariant::cadence_respected, has_to_wait,
              "under its settings, no table that it answered for had to wait"},
    Situation{Invariant::eventually_maintained, is_due_again,
              "under its settings, no table that it answered for was due again"}};

}  // namespace

void Evidence::note(const Request& request, const Reply& reply) {
  const std::string_view operation = operation_of(request);
  if (!had_work_.contains(operation) && acts(request, reference_.answer(request))) {
    had_work_.insert(operation);
  }
  if (!is_answer(reply) || is_error(reply)) return;
  if (!acted_.contains(operation) && acts(request, reply)) acted_.insert(operation);
  for (const Situation& situation : situations) {
    if (earned_.has(situation.invariant) || !situation.arises_in(request, *settings_)) continue;
    earned_.add(situation.invariant);
  }
}

void Evidence::withhold_unearned(Result& result) const {
  const char* where = result.shard.count > 1 ? " in a shard" : "";
  for (const std::string_view operation : had_work_) {
    if (acted_.contains(operation)) continue;
    result.gaps.insert(fmt::format(
        "It offers `{}`, but never acted on anything that was due{}. Cover some such cases, or "
        "leave the op out of `hello`.",
        operation, where));
  }
  for (const Situation& situation : situations) {
    if (earned_.has(situation.invariant) || result.cases.erase(situation.invariant) == 0) continue;
    const std::string why =
        fmt::format("{}{}: {}", name_of(situation.invariant), where, situation.if_never);
    result.not_checked[why] = 0;
    if (!result.run.may_skip_invariants) result.gaps.insert("Nothing could break " + why + '.');
  }
}

}  // namespace retsim
