#include "connect/runner/features.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <bit>

#include "base/text.hpp"
#include "connect/runner/compare.hpp"
#include "connect/runner/traits.hpp"
#include "model/vacuum/properties.hpp"
#include "properties/gate/trial.hpp"

namespace retsim {
namespace {

using namespace std::chrono_literals;

template <typename Kind>
class Features {
 public:
  Features(const Variant& reference, const Kind& asked, const Reply& answered,
           std::set<std::string>& names)
      : request(asked), reply(answered), reference_(reference), names_(names) {}

  void add(std::string name) { names_.insert(std::move(name)); }

  // Adds the name if the change makes a difference.
  bool nudge(std::string_view name, const std::function<void(Kind&)>& change) {
    Request changed = request;
    change(std::get<Kind>(changed));
    const std::string_view effect = disagreement(reply, reference_.answer(changed));
    if (!effect.empty()) add(fmt::format("{}: {}", name, effect));
    return !effect.empty();
  }

  void nudge_clock(std::string_view name, Duration step) {
    nudge(fmt::format("{}, later", name), [&](Kind& other) { other.now += step; });
    nudge(fmt::format("{}, earlier", name), [&](Kind& other) { other.now -= step; });
  }

  const Kind& request;
  const Reply& reply;

 private:
  const Variant& reference_;
  std::set<std::string>& names_;
};

// How far the clocks jump, and what that does to the date.
std::string shape_of(const Zone& zone, Instant change) {
  const WallClock from = zone.wall(change - 1us);
  const WallClock to = zone.wall(change);
  const auto dates = round_down(to, Unit::day) - round_down(from, Unit::day);
  return fmt::format("jump {} min, {} h of dates{}", (to - from + 30s) / 15min * 15, dates / 1h,
                     to == round_down(to, Unit::day) ? ", to midnight" : "");
}

// `moment` is the run's or the promise's.
void describe_clock(Features<RetentionRequest>& features, std::string_view moment, Instant at) {
  const RetentionRequest& run = features.request;
  const Zone zone = run.policy.zone_or_utc();
  const std::string_view unit = name_of(run.policy.granularity);
  const std::string where = fmt::format("{} of {} {} {}", moment, unit, name_of(run.column.kind),
                                        name_of(run.partition_width()));
  const OffsetSpan span = zone.span_at(at);
  const Unit width = run.partition_width();
  if (round_down(settled(zone, at), width) != round_down(zone.wall(at), width)) {
    features.add(where + " in a partition that comes again");
  }
  if (std::holds_alternative<Repeated>(resolve(zone, zone.wall(at))))
    features.add(where + " repeated");
  if (span.begin == at) features.add(where + " at a change");
  if (span.begin > at - 2 * 24h)
    features.add(fmt::format("{} {} after {}", moment, unit, shape_of(zone, span.begin)));
  if (span.end < at + 24h)
    features.add(fmt::format("{} {} before {}", moment, unit, shape_of(zone, span.end)));
}

void describe(Features<RetentionRequest> features) {
  const RetentionRequest& run = features.request;
  Traits traits = traits_of(run);
  features.add("pattern " + traits["pattern"]);
  const auto* reply = std::get_if<RetentionReply>(&features.reply);
  if (reply == nullptr) return;

  const Zone zone = run.policy.zone_or_utc();
  const std::string unit = traits["granularity"];
  const std::string shape =
      fmt::format("{} {} {}", unit, traits["column"], name_of(run.partition_width()));
  const Civil today = civil_of(zone.wall(run.now));
  const Civil first_day = civil_of(zone.wall(reply->promise.value_or(run.now)));
  features.nudge_clock(shape, 1us);
  features.add(fmt::format("{}, clock change {}", shape, traits["clock_change"]));
  features.add(fmt::format("{}, zone {}, session {}", traits["column"], run.policy.zone.has_value(),
                           traits["utc_session"]));
  features.add(fmt::format("{}, count of {} bits", unit,
                           std::bit_width(static_cast<std::uint64_t>(run.policy.count)) / 2));
  features.add(fmt::format("{} malformed", std::min<std::size_t>(reply->malformed.size(), 3)));
  if (run.policy.granularity >= Unit::month && first_day.day > 1 && first_day.day < today.day) {
    features.add(fmt::format("{} clamped to {}", shape, first_day.day));
  }
  if (first_day.month == 12 && first_day.day > 25) features.add(shape + " at a year's end");
  if (zone.changes().empty()) {
    features.nudge("zone " + zone.id(), [](RetentionRequest& other) { other.policy.zone.reset(); });
  }
}

void describe_refs(Features<VacuumRequest>& features) {
  for (const auto& entry : features.request.table.refs) {
    const std::string& name = entry.first;
    const std::string kind = name == main_branch                 ? "main"
                             : entry.second.type == RefType::tag ? "tag"
                                                                 : "branch";
    const auto nudge_limit = [&](std::string_view what, std::optional<std::int64_t> Ref::* limit) {
      if (!(entry.second.*limit)) return;
      const std::string feature = fmt::format("{} {}", kind, what);
      features.nudge(feature,
                     [&](VacuumRequest& other) { (other.table.refs[name].*limit).reset(); });
      features.nudge(feature + " less",
                     [&](VacuumRequest& other) { --*(other.table.refs[name].*limit); });
    };
    features.nudge(kind, [&](VacuumRequest& other) { other.table.refs.erase(name); });
    nudge_limit("age", &Ref::max_ref_age_ms);
    nudge_limit("snapshot age", &Ref::max_snapshot_age_ms);
    nudge_limit("floor", &Ref::min_snapshots_to_keep);
  }
}

// A refusal is tested only if the run would otherwise have deleted something.
void describe_gate(Features<VacuumRequest>& features) {
  const TableProperties& properties = features.request.table.properties;
  std::string gate =
      why_declined(features.reply) + traits_of(features.request).at("remove_orphans");
  for (const char* key : {property::vacuum_enabled, property::gc_enabled}) {
    const bool is_named = gate.find(key) != std::string::npos;
    if (is_named && properties.contains(key)) gate += properties.at(key);
  }
  features.nudge(gate, [](VacuumRequest& other) {
    other.statement = "VACUUM t";
    other.table.properties = property::opted_in();
  });
}

void describe(Features<VacuumRequest> features) {
  const VacuumRequest& run = features.request;
  features.nudge("quota", [](VacuumRequest& other) { other.out_of_quota = false; });
  if (!is_answer(features.reply)) return describe_gate(features);
  const Traits traits = traits_of(run);
  const auto digits =
      std::ranges::count_if(run.statement, [](char c) { return c >= '0' && c <= '9'; });
  features.add("location " + run.table.location);
  features.nudge_clock("retain " + traits.at("retain"), 1ms);
  if (run.retain_last) {
    features.nudge("retain_last", [](VacuumRequest& other) { other.retain_last.reset(); });
  } else if (traits.at("retain") == "yes") {
    features.nudge(fmt::format("{} digits of RETAIN", digits),
                   [](VacuumRequest& other) { other.statement = "VACUUM t REMOVE ORPHAN FILES"; });
  }
  if (!run.aliases.empty())
    features.nudge("aliases", [](VacuumRequest& other) { other.aliases.clear(); });
  for (const auto& property : run.table.properties) {
    const std::string name = property.first + "=" + property.second;
    const auto erase = [&](VacuumRequest& other) { other.table.properties.erase(property.first); };
    const auto enable = [&](VacuumRequest& other) {
      other.table.properties[property.first] = "true";
    };
    if (property::opted_in().contains(property.first)) {
      features.add(name);
    } else if (!features.nudge(name, erase)) {
      features.nudge(name + " enabled", enable);
    }
  }
  describe_refs(features);
}

void describe(Features<ScheduleRequest> features) {
  const ScheduleRequest& table = features.request;
  const std::string key = orphan_files_deletion().opt_in_property;
  std::string properties;
  for (const auto& [name, value] : table.properties)
    properties += fmt::format("{}={} ", name, value);
  features.nudge(properties,
                 [&](ScheduleRequest& other) { other.properties[key] = opted_in_value; });
  const auto* reply = std::get_if<ScheduleReply>(&features.reply);
  // What follows a semicolon is a time, which would make every case look new.
  const std::string reason{reply != nullptr ? split(reply->reason, ';').front() : ""};
  features.add(reason);
  features.nudge_clock(reason, 1us);

  // Rows that decide the answer, by what they are and by how old.
  const auto age = [&](Instant at) {
    const std::int64_t hours = (table.now - at) / 1h;
    return hours < 0 ? -1 : static_cast<int>(std::bit_width(static_cast<std::uint64_t>(hours)) / 3);
  };
  for (std::ptrdiff_t index = 0; index < std::ssize(table.operations); ++index) {
    const Operation& row = table.operations[index];
    const std::string name = fmt::format("{} {} {} {}", name_of(row.status), row.id.has_value(),
                                         row.scheduled_at.has_value(), age(row.created_at));
    features.nudge(name, [&](ScheduleRequest& other) {
      other.operations.erase(other.operations.begin() + index);
    });
    features.nudge(fmt::format("{} loses its result", name_of(row.status)),
                   [&](ScheduleRequest& other) { other.operations[index].id = "another"; });
    features.nudge(name + " newer",
                   [&](ScheduleRequest& other) { other.operations[index].created_at += 1us; });
    features.nudge(name + " older",
                   [&](ScheduleRequest& other) { other.operations[index].created_at -= 1us; });
  }
  for (std::ptrdiff_t index = 0; index < std::ssize(table.history); ++index) {
    const HistoryRow& row = table.history[index];
    const std::string name = fmt::format("{} {} {}", name_of(row.status), age(row.at), reason);
    features.nudge(
        name, [&](ScheduleRequest& other) { other.history.erase(other.history.begin() + index); });
    features.nudge(fmt::format("{} flipped among {}", name_of(row.status),
                               std::min<std::size_t>(table.history.size(), 7)),
                   [&](ScheduleRequest& other) {
                     const bool succeeded = row.status == ResultStatus::success;
                     other.history[index].status =
                         succeeded ? ResultStatus::failed : ResultStatus::success;
                   });
  }
}

template <typename Kind>
void describe(Features<Kind>) {}

// A policy that must be refused is a test only if accepting it would do harm that shows.
void describe_refusal(const Case& one, const RetentionRequest& run, std::set<std::string>& names) {
  static const Variant lax{"unsortable-pattern"};
  for (const Violation& violation : try_case(one, lax).judgement.violations) {
    names.insert(violation.kind);
    names.insert(violation.kind + run.column.pattern.text());
  }
}

}  // namespace

std::set<std::string> features_of(const Case& one, const Variant& reference) {
  const Trial trial = try_case(one, reference);
  // A table that has only just fallen due may be scheduled or not, so it tests nothing.
  const auto* schedule = std::get_if<ScheduleReply>(&trial.replies.front());
  const bool insists = trial.judgement.checked.has(Invariant::eventually_maintained);
  if (schedule != nullptr && schedule->schedule && !insists) return {};

  std::set<std::string> names{trial.judgement.probes.begin(), trial.judgement.probes.end()};
  for (const Invariant invariant : trial.judgement.checked.list())
    names.emplace(name_of(invariant));
  const Request first = one.requests().at(0);
  std::visit(
      [&](const auto& request) { describe(Features{reference, request, trial.replies[0], names}); },
      first);
  const auto* run = std::get_if<RetentionRequest>(&first);
  if (run != nullptr && !is_answer(trial.replies[0])) describe_refusal(one, *run, names);
  return names;
}

std::set<std::string> clock_features_of(const Case& one, const Variant& reference) {
  const auto run = std::get<RetentionRequest>(one.requests().at(0));
  const Reply reply = reference.answer(run);
  std::set<std::string> names;
  Features features{reference, run, reply, names};
  const Zone zone = run.policy.zone_or_utc();
  const std::chrono::seconds past_the_hour = zone.offset_at(run.now) % 1h;
  features.nudge_clock(fmt::format("{} at {} s past the hour", name_of(run.policy.granularity),
                                   past_the_hour.count()),
                       1us);
  features.nudge_clock(fmt::format("decade {}", civil_of(zone.wall(run.now)).year / 10), 1us);
  describe_clock(features, "run", run.now);
  if (const auto* answer = std::get_if<RetentionReply>(&reply); answer && answer->promise) {
    describe_clock(features, "promise", *answer->promise);
  }
  return names;
}

}  // namespace retsim
