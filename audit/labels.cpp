#include "audit/labels.hpp"

#include <algorithm>
#include <string>

#include "base/text.hpp"

namespace retsim::audit {
namespace {

std::string label_at(const Pattern& pattern, const Civil& civil) {
  return pattern.format(reading_of(civil), {}, Zone{});
}

// A name, such as "Sep", is found by printing each month or weekday in turn.
bool take_name(const PatternPart& field, std::string_view& text, Civil& civil) {
  const Pattern alone{std::string(static_cast<std::size_t>(field.width), field.letter)};
  const bool is_month = field.letter == 'M' || field.letter == 'L';
  for (int number = 1; number <= 12; ++number) {
    const std::string name =
        label_at(alone, is_month ? Civil{.month = number} : Civil{.day = number});
    if (!text.starts_with(name)) continue;
    text.remove_prefix(name.size());
    if (is_month) civil.month = number;
    return true;
  }
  return false;
}

bool take_field(const PatternPart& field, std::string_view& text, Civil& civil) {
  const bool is_year = field.letter == 'y' || field.letter == 'u' || field.letter == 'Y';
  if (field.letter == 'E' || (!is_year && field.width > 2)) return take_name(field, text, civil);
  const int usual_width = is_year && field.width != 2 ? 4 : 2;
  const auto most_digits = static_cast<std::size_t>(std::max(field.width, usual_width));
  std::string_view start = text.substr(0, most_digits);
  const std::string_view digits = take(start, "0123456789");
  text.remove_prefix(digits.size());
  const auto number =
      static_cast<int>(std::min<std::int64_t>(parse_integer(digits).value_or(-1), 10'000));
  // clang-format off
  switch (field.letter) {
    case 'y': case 'u': case 'Y': civil.year = field.width == 2 ? 2000 + number : number; break;
    case 'M': case 'L': civil.month = number; break;
    case 'd': civil.day = number; break;
    case 'H': case 'k': civil.hour = number % 24; break;
    case 'h': case 'K': civil.hour = number % 12; break;
    case 'm': civil.minute = number; break;
    case 's': civil.second = number; break;
    default: return false;
  }
  // clang-format on
  return !digits.empty();
}

}  // namespace

std::optional<WallClock> time_of_label(const Pattern& pattern, std::string_view label) {
  if (pattern.disorder().empty()) return pattern.parse(label);
  Civil civil{.year = 0};
  std::string_view rest = label;
  for (const PatternPart& part : pattern.parts()) {
    if (part.letter != 0 ? !take_field(part, rest, civil) : !rest.starts_with(part.literal))
      return {};
    rest.remove_prefix(part.literal.size());
  }
  if (civil.year < 1 || !is_valid(civil) || label_at(pattern, civil) != label) return {};
  return reading_of(civil);
}

bool can_start_label(const Pattern& pattern, std::string_view start) {
  // Every field that was cut in two can be ended with the digits of one of these times.
  const auto endings = {Civil{2001, 1, 1, 1, 1, 1}, Civil{2020, 10, 10, 10, 10, 10}};
  return std::ranges::any_of(endings, [&](const Civil& civil) {
    std::string label = label_at(pattern, civil);
    return time_of_label(pattern, label.replace(0, start.size(), start)).has_value();
  });
}

}  // namespace retsim::audit
