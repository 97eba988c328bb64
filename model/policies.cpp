#include "model/policies.hpp"

#include <absl/strings/numbers.h>
#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "base/error.hpp"
#include "base/text.hpp"
#include "base/tree/json.hpp"

namespace retsim {
namespace {

constexpr std::size_t longest_policies = 1 << 20;
constexpr double largest = 1e15;

// Nothing if the text is not JSON.
std::optional<Tree> parse_policies(std::string_view text) {
  if (text.size() > longest_policies) {
    throw Error{fmt::format("property '{}' is longer than 1 MiB. Set the policy again.",
                            policies_property)};
  }
  try {
    return parse_json(text);
  } catch (const NotJson&) {
    return {};
  } catch (const Error&) {  // Otherwise an age of 1e999 would become 3 days.
    throw Error{fmt::format("property '{}' holds a number that is too large. Set the policy again.",
                            policies_property)};
  }
}

Error malformed(std::string_view key, std::string_view wanted) {
  return Error{fmt::format("property '{}': retention.{} must be {}. Set the policy again.",
                           policies_property, key, wanted)};
}

// Other keys are ignored, so "timezone" would silently leave the policy in UTC.
void require_spelling(Cursor object, std::string_view key) {
  if (!object.is_map()) return;
  for (const Cursor member : object.members()) {
    std::string letters = member.key();
    std::erase_if(letters, [](char c) { return c == '_' || c == '-' || c == ' '; });
    if (member.key() != key && equal_ignoring_case(letters, key)) {
      throw malformed(printable(member.key().substr(0, 50)), "spelt " + in_quotes(key));
    }
  }
}

std::string text_member(Cursor object, std::string_view key) {
  const std::optional<Cursor> value = object.find(key);
  if (value && !value->is_text()) throw malformed(key, "text");
  return value ? value->text() : "";
}

// As in Jackson, text may hold a number.
std::optional<double> number_member(Cursor object, std::string_view key) {
  const std::optional<Cursor> value = object.find(key);
  if (!value) return {};
  if (value->is_number()) return value->number();
  double number = 0;
  const bool is_numeric = value->is_text() && absl::SimpleAtod(value->text(), &number);
  return is_numeric && number > -largest ? std::optional{number} : std::nullopt;
}

// A fraction is dropped. Saturating keeps a huge age from becoming a small one.
std::int64_t whole_part(double number) {
  return static_cast<std::int64_t>(std::clamp(number, -largest, largest));
}

}  // namespace

std::optional<StoredRetention> read_retention(std::string_view policies) {
  if (trim(policies).empty()) return {};
  const std::optional<Tree> tree = parse_policies(policies);
  if (!tree || !(Cursor{*tree}.is_map() || Cursor{*tree}.is_null())) {
    throw Error{fmt::format("property '{}' is not a JSON object: {}. Set the policy again.",
                            policies_property, in_quotes(policies))};
  }
  const std::optional<Cursor> retention = Cursor{*tree}.find("retention");
  if (!retention) return {};

  for (const char* key : {"timeZone", "columnPattern"}) require_spelling(*retention, key);
  const auto count = number_member(*retention, "count");
  if (!count || *count != std::trunc(*count)) throw malformed("count", "a whole number");
  const auto granularity = granularity_named(text_member(*retention, "granularity"));
  if (!granularity) throw malformed("granularity", "HOUR, DAY, MONTH or YEAR");

  StoredRetention stored{.policy = {.count = whole_part(*count), .granularity = *granularity}};
  if (const std::string zone = text_member(*retention, "timeZone"); !zone.empty()) {
    stored.policy.zone = Zone::named(zone);
  }
  if (const std::optional<Cursor> labels = retention->find("columnPattern")) {
    if (!labels->is_map()) throw malformed("columnPattern", "an object");
    require_spelling(*labels, "pattern");
    stored.labels = {text_member(*labels, "columnName"), text_member(*labels, "pattern")};
  }
  return stored;
}

HistoryPolicy read_history(std::string_view policies) {
  HistoryPolicy policy;
  if (policies.empty()) return policy;
  const std::optional<Tree> tree = parse_policies(policies);
  const std::optional<Cursor> history = tree ? Cursor{*tree}.find("history") : std::nullopt;
  if (!history) return policy;
  if (const auto age = number_member(*history, "maxAge")) policy.max_age = whole_part(*age);
  if (const auto count = number_member(*history, "versions")) {
    policy.versions = whole_part(*count);
  }
  if (const auto unit = history->find("granularity"); unit && unit->is_text()) {
    policy.granularity = granularity_named(unit->text()).value_or(policy.granularity);
  }
  return policy;
}

std::string write_policies(const std::optional<StoredRetention>& retention,
                           const std::optional<HistoryPolicy>& history) {
  Value policies = Value::Map{};
  if (retention) {
    const RetentionPolicy& policy = retention->policy;
    Value stored{{"count", policy.count}, {"granularity", upper_case(name_of(policy.granularity))}};
    if (policy.zone) stored.add("timeZone", policy.zone->id());
    if (const auto& labels = retention->labels) {
      stored.add("columnPattern", {{"columnName", labels->column}, {"pattern", labels->pattern}});
    }
    policies.add("retention", std::move(stored));
  }
  if (history) {
    policies.add("history", {{"maxAge", history->max_age},
                             {"granularity", upper_case(name_of(history->granularity))},
                             {"versions", history->versions}});
  }
  return json_line(policies);
}

RetentionColumn column_of(const StoredRetention& stored, ColumnKind timestamp) {
  if (!stored.labels) return {.kind = timestamp};
  const std::string& pattern = stored.labels->pattern;
  return {
      .kind = ColumnKind::label,
      .pattern = pattern.empty() ? default_pattern(stored.policy.granularity) : Pattern{pattern}};
}

}  // namespace retsim
