#include "connect/runner/traits.hpp"

#include <algorithm>
#include <array>
#include <limits>

#include "base/text.hpp"
#include "base/tree/yaml.hpp"
#include "model/vacuum/properties.hpp"
#include "properties/generators/iceberg_calls.hpp"

namespace retsim {
namespace {

std::string yes_if(bool condition) { return condition ? "yes" : "no"; }

std::string year_of(Instant at) { return std::to_string(civil_of(utc_reading(at)).year); }

// Whether the clocks change between about a period before the oldest one kept, and tomorrow.
bool crosses_clock_change(const RetentionRequest& request) {
  const RetentionPolicy& policy = request.policy;
  const Duration margin = std::chrono::days{1};
  const std::int64_t periods =
      std::clamp<std::int64_t>(policy.count, 0, std::numeric_limits<int>::max()) + 1;
  const Instant from =
      as_if_utc(add_periods(utc_reading(request.now), -periods, policy.granularity));
  return policy.zone_or_utc().span_at(request.now + margin).begin > from - margin;
}

Traits traits(const RetentionRequest& request) {
  Traits traits{{"granularity", std::string{name_of(request.policy.granularity)}},
                {"count", std::to_string(request.policy.count)},
                {"column", std::string{name_of(request.column.kind)}},
                {"zone", request.policy.zone ? request.policy.zone->id() : "none"},
                {"utc", yes_if(request.policy.zone_or_utc().is_always_utc())},
                {"utc_session", yes_if(request.session_zone.is_always_utc())},
                {"clock_change", yes_if(crosses_clock_change(request))},
                {"year", year_of(request.now)}};
  if (request.column.kind == ColumnKind::label) traits["pattern"] = request.column.pattern.text();
  return traits;
}

Traits traits(const VacuumRequest& request) {
  const std::string statement = lower_case(request.statement);
  const auto has_backup = [](const ListedFile& file) {
    return file.path.find("/data_manifest") != std::string::npos;
  };
  const auto type = request.table.properties.find(property::table_type);
  const bool replica = type != request.table.properties.end() && type->second == "REPLICA_TABLE";
  const bool removes_orphans =
      request.runner == Runner::orphan_call || statement.find("orphan") != std::string::npos;
  return {{"remove_orphans", yes_if(removes_orphans)},
          {"retain", yes_if(request.retain_last || statement.find("retain") != std::string::npos)},
          {"replica", yes_if(replica)},
          {"backup", yes_if(std::ranges::any_of(request.listing, has_backup))},
          {"other_refs", yes_if(request.table.refs.size() > 1)},
          {"out_of_quota", yes_if(request.out_of_quota)},
          {"utc_session", yes_if(request.session_zone.is_always_utc())},
          {"year", year_of(request.now)}};
}

Traits traits(const ScheduleRequest& request) {
  const auto operation = std::ranges::max_element(request.operations, {}, &Operation::created_at);
  const auto result = std::ranges::max_element(request.history, {}, &HistoryRow::at);
  return {
      {"newest_operation",
       std::string{request.operations.empty() ? "none" : name_of(operation->status)}},
      {"newest_result", std::string{request.history.empty() ? "none" : name_of(result->status)}},
      {"year", year_of(request.now)}};
}

Traits traits(const auto&) { return {}; }

}  // namespace

std::string_view operation_of(const Request& request) {
  if (const auto* call = std::get_if<VacuumRequest>(&request); call && is_plain_call(*call)) {
    return call->runner == Runner::expiry_call ? "expire" : "orphans";
  }
  constexpr std::array<std::string_view, std::variant_size_v<Request>> names{
      "retention", "vacuum", "schedule", "fleet", "set_policy", "zone", "format"};
  return names.at(request.index());
}

Traits traits_of(const Request& request) {
  return std::visit([](const auto& kind) { return traits(kind); }, request);
}

Traits traits_of(std::span<const Request> requests) {
  return requests.empty() ? Traits{} : traits_of(requests.front());
}

std::map<std::string, std::vector<std::string_view>> trait_words() {
  RetentionRequest labelled;
  labelled.column.kind = ColumnKind::label;
  Traits samples = traits(labelled);
  samples.merge(traits(VacuumRequest{}));
  samples.merge(traits(ScheduleRequest{}));
  std::map<std::string, std::vector<std::string_view>> words{
      {"granularity", {"hour", "day", "month", "year"}},
      {"column", {"instant", "wall-clock", "label"}},
      {"newest_operation", {"none", "PENDING", "SCHEDULING", "SCHEDULED", "CANCELED", "UNKNOWN"}},
      {"newest_result", {"none", "SUCCESS", "FAILED", "UNKNOWN"}}};
  for (const auto& [name, sample] : samples) {
    std::vector<std::string_view>& own = words[name];
    if (sample == "yes" || sample == "no") own = {"yes", "no"};
  }
  return words;
}

void keep_shared(Traits& traits, const Traits& other) {
  std::erase_if(traits, [&](const auto& trait) {
    const auto found = other.find(trait.first);
    return found == other.end() || found->second != trait.second;
  });
}

std::string to_text(const Traits& traits) { return to_yaml(traits); }

}  // namespace retsim
