#include "model/retention/request.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "base/error.hpp"
#include "base/text.hpp"
#include "model/time/time_text.hpp"

namespace retsim {

std::string_view name_of(ColumnKind kind) {
  if (kind == ColumnKind::instant) return "instant";
  return kind == ColumnKind::wall_clock ? "wall-clock" : "label";
}

ColumnKind column_kind_named(std::string_view name) {
  std::vector<std::string> names;
  for (const ColumnKind kind : {ColumnKind::instant, ColumnKind::wall_clock, ColumnKind::label}) {
    if (equal_ignoring_case(name, name_of(kind))) return kind;
    names.emplace_back(name_of(kind));
  }
  throw Error{fmt::format("unknown kind of column {}. {}Use instant, wall-clock or label.",
                          in_quotes(name), did_you_mean(name, names))};
}

std::optional<RetentionPolicy> find_keep(std::string_view text) {
  static constexpr std::array<std::pair<Unit, std::string_view>, 4> spellings{{
      {Unit::hour, "h hr hrs hour hours"},
      {Unit::day, "d day days"},
      {Unit::month, "m mo month months"},
      {Unit::year, "y yr yrs year years"},
  }};
  text = trim(text);
  const std::size_t digits = std::min(text.find_first_not_of("0123456789"), text.size());
  const auto count = parse_integer(text.substr(0, digits));
  const std::string name = lower_case(trim(text.substr(digits)));
  for (const auto& [unit, names] : spellings) {
    if (count && std::ranges::count(split(names, ' '), name) > 0) {
      return RetentionPolicy{.count = *count, .granularity = unit};
    }
  }
  return {};
}

RetentionPolicy parse_keep(std::string_view text) {
  if (const auto policy = find_keep(text)) return *policy;
  throw Error{fmt::format(
      "{} is not a retention period. Write a count and h, d, m (months) or y, as in '30d' or "
      "'6 months'.",
      in_quotes(text))};
}

std::string keep_text(const RetentionPolicy& policy) {
  return fmt::format("{}{}", policy.count, name_of(policy.granularity).front());
}

std::string periods_text(const RetentionPolicy& policy) {
  return count_of(static_cast<std::uint64_t>(policy.count), name_of(policy.granularity));
}

Pattern default_pattern(Unit granularity) {
  if (granularity == Unit::hour) return Pattern{"yyyy-MM-dd-HH"};
  if (granularity == Unit::day) return Pattern{"yyyy-MM-dd"};
  throw Error{fmt::format(
      "a label column has no default pattern under a policy in {}s. Give one, such as 'yyyy-MM'.",
      name_of(granularity))};
}

std::string to_text(const ColumnValue& value) {
  if (const auto* label = std::get_if<std::string>(&value)) return *label;
  return to_text(std::get<Instant>(value));
}

Unit RetentionRequest::partition_width() const {
  if (column.kind == ColumnKind::label) return column.pattern.unit();
  return column.width.value_or(policy.granularity);
}

}  // namespace retsim
