#include "connect/runner/refusals.hpp"

#include <algorithm>
#include <array>

#include "base/text.hpp"
#include "connect/runner/compare.hpp"
#include "model/vacuum/path.hpp"
#include "properties/generators/retention_case.hpp"
#include "properties/generators/table_builder.hpp"

namespace retsim {
namespace {

using namespace std::chrono_literals;

constexpr std::string_view stall_lead = "it accepts the policy at other times or on other tables";

// 2019-01-16T03:00Z. It and plainest_now differ in year, season, weekday and hour, and lie far from
// nearly every clock change.
constexpr Instant calm_winter_night{1'547'607'600s};

// Those that say what is to be done. Any others are contents of the table.
TableProperties policy_among(TableProperties properties) {
  constexpr std::array prefixes{"policies", "openhouse.", "maintenance.", "history.",
                                "gc.",      "ofd.",       "retention."};
  std::erase_if(properties, [&](const auto& entry) {
    return std::ranges::none_of(
        prefixes, [&](const char* prefix) { return entry.first.starts_with(prefix); });
  });
  return properties;
}

// Of each pair, the first has nothing to do and the second has something.

std::vector<Request> controls_for(const RetentionRequest& run) {
  const RetentionRequest idle{calm_winter_night, run.policy, run.column, run.session_zone};
  RetentionRequest busy{plainest_now, run.policy, run.column, run.session_zone};
  busy.labels = sample_labels(busy);
  return {idle, busy};
}

// It keeps the store, its aliases and the session's zone, which belong to the installation.
VacuumRequest on_tiny_table(VacuumRequest run, Instant now, bool has_garbage) {
  TableBuilder table{std::string{StoredPath{run.table.location}.store()} + "/db/t"};
  if (has_garbage) {
    table.list("data/stray");
    table.commit(well_past, {table.list("data/replaced")});
  }
  table.commit(now, {table.list("data/live", now)});
  table.request.table.properties = policy_among(std::move(run.table.properties));
  run.table = std::move(table.request.table);
  run.listing = std::move(table.request.listing);
  run.out_of_quota = false;
  if (run.older_than) *run.older_than += now - run.now;
  run.now = now;
  return run;
}

std::vector<Request> controls_for(const VacuumRequest& run) {
  return {on_tiny_table(run, calm_winter_night, false), on_tiny_table(run, plainest_now, true)};
}

std::vector<Request> controls_for(const ScheduleRequest& table) {
  const ScheduleRequest busy{.now = plainest_now,
                             .properties = policy_among(table.properties),
                             .operation_type = table.operation_type};
  ScheduleRequest idle = busy;
  idle.now = calm_winter_night;
  idle.history = {{.status = ResultStatus::success, .at = idle.now - 1min}};
  return {idle, busy};
}

std::vector<Request> controls_for(const auto& /*request*/) { return {}; }

// The invariants already take a refused VACUUM or schedule for work left undone.
Reply as_stall(const Request& request, Reply reply) {
  if (!std::holds_alternative<RetentionRequest>(request)) return reply;
  return RetentionReply{
      .failure = std::string{stall_lead} + ", but here says " + in_quotes(why_declined(reply)),
      .has_backup = false};
}

}  // namespace

std::vector<Reply> Refusals::ask(std::span<const Request> requests) const {
  std::vector<Reply> replies = subject_->ask(requests);
  const auto started = std::chrono::steady_clock::now();
  for (std::size_t index = 0; index < replies.size(); ++index) {
    const Request& request = requests[index];
    Reply& reply = replies[index];
    if (!is_error(reply) || !is_answer(reference_.answer(request))) continue;
    const auto controls = std::visit([](const auto& kind) { return controls_for(kind); }, request);
    if (std::ranges::any_of(subject_->ask(controls), is_answer)) {
      reply = as_stall(request, std::move(reply));
    } else if (outright_ == Outright::is_unsupported) {
      reply = Unsupported{why_declined(reply)};
    }
  }
  time_spent_ += std::chrono::duration_cast<Duration>(std::chrono::steady_clock::now() - started);
  return replies;
}

bool is_error(const Reply& reply) {
  const auto* retention = std::get_if<RetentionReply>(&reply);
  if (retention != nullptr) return retention->failure.starts_with(stall_lead);
  return !is_answer(reply) && !is_unsupported(reply);
}

}  // namespace retsim
