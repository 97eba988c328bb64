#include "model/time/pattern_field.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <charconv>

#include "base/error.hpp"
#include "model/time/time_text.hpp"

namespace retsim {
namespace {

using namespace std::chrono_literals;

constexpr std::array<FieldKind, 36> field_kinds{{
    {'G', 5, Unit::year},
    {'u', 19, Unit::year},
    {'y', 19, Unit::year},
    {'Q', 5, Unit::quarter},
    {'q', 5, Unit::quarter},
    {'M', 5, Unit::month},
    {'L', 5, Unit::month},
    {'Y', 1000, Unit::day},
    {'w', 2, Unit::day},
    {'W', 1, Unit::day},
    {'D', 3, Unit::day},
    {'d', 2, Unit::day},
    {'g', 19, Unit::day},
    {'E', 5, Unit::day},
    {'e', 5, Unit::day},
    {'c', 5, Unit::day},
    {'F', 1, Unit::day},
    {'a', 1, Unit::hour},
    {'H', 2, Unit::hour},
    {'k', 2, Unit::hour},
    {'K', 2, Unit::hour},
    {'h', 2, Unit::hour},
    {'B', 5, Unit::minute},
    {'m', 2, Unit::minute},
    {'s', 2, Unit::second},
    {'A', 19, Unit::millisecond},
    {'S', 9, Unit::microsecond},
    {'n', 19, Unit::microsecond},
    {'N', 19, Unit::microsecond},
    {'V', 2, {}},
    {'v', 4, {}},
    {'z', 4, {}},
    {'O', 4, {}},
    {'X', 5, {}},
    {'x', 5, {}},
    {'Z', 5, {}},
}};

constexpr std::array<std::string_view, 12> month_names{
    "January", "February", "March",     "April",   "May",      "June",
    "July",    "August",   "September", "October", "November", "December"};
constexpr std::array<std::string_view, 7> weekday_names{
    "Sunday", "Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday"};
constexpr std::array<std::string_view, 4> quarter_names{"1st quarter", "2nd quarter", "3rd quarter",
                                                        "4th quarter"};

bool is_gap_in_widths(const PatternPart& part) {
  const bool two_or_three = part.width == 2 || part.width == 3;
  return (part.letter == 'V' && part.width == 1) || (part.letter == 'c' && part.width == 2) ||
         ((part.letter == 'O' || part.letter == 'v' || part.letter == 'B') && two_or_three);
}

void append_number(std::string& text, std::int64_t number, int width) {
  std::array<char, 20> digits{};
  char* end = std::to_chars(digits.data(), digits.data() + digits.size(), std::abs(number)).ptr;
  if (number < 0) text += '-';
  for (auto size = end - digits.data(); size < width; ++size) text += '0';
  for (const char* digit = digits.data(); digit != end; ++digit) text += *digit;
}

void append_year(std::string& text, std::int64_t year, int width) {
  if (width == 2) return append_number(text, std::abs(year) % 100, 2);
  if (width >= 4 && year > 9999 && std::ssize(std::to_string(year)) > width) text += '+';
  append_number(text, year, width);
}

// Widths up to 3 abbreviate, 4 is the whole name and 5 its initial.
void append_name(std::string& text, std::string_view name, int width) {
  text += name.substr(0, width == 4 ? name.size() : width == 5 ? 1 : 3);
}

void append_offset(std::string& text, std::chrono::seconds offset, int width) {
  std::string spelt = offset_text(offset);
  if (width < 4) spelt.resize(width == 1 && offset % 1h / 1min == 0 ? 3 : 6);
  if (width != 3 && width != 5) std::erase(spelt, ':');
  text += spelt;
}

void append_gmt_offset(std::string& text, std::chrono::seconds offset, bool in_full) {
  text += "GMT";
  if (offset == 0s) return;
  std::string spelt = offset_text(offset);
  if (!in_full && offset % 1h == 0s) spelt.resize(3);
  if (!in_full && spelt[1] == '0') spelt.erase(1, 1);
  text += spelt;
}

std::int64_t epoch_day(WallClock reading) {
  return round_down(reading, Unit::day).time_since_epoch() / 24h;
}

// Sunday is 0.
std::int64_t weekday(WallClock reading) { return (epoch_day(reading) % 7 + 11) % 7; }

std::int64_t day_of_year(WallClock reading) {
  return (reading - round_down(reading, Unit::year)) / 24h + 1;
}

// US weeks start on Sunday, and belong to the year of their Saturday.
WallClock saturday_of(WallClock reading) { return reading + (6 - weekday(reading)) * 24h; }

// The value of a field that is only ever a number.
std::optional<std::int64_t> number_of(char letter, const Moment& moment) {
  const Civil& civil = moment.civil;
  const auto time_of_day = [&] { return moment.reading - round_down(moment.reading, Unit::day); };
  // clang-format off
  switch (letter) {
    case 'd': return civil.day;
    case 'H': return civil.hour;
    case 'm': return civil.minute;
    case 's': return civil.second;
    case 'k': return civil.hour == 0 ? 24 : civil.hour;
    case 'K': return civil.hour % 12;
    case 'h': return (civil.hour + 11) % 12 + 1;
    case 'D': return day_of_year(moment.reading);
    case 'w': return (day_of_year(saturday_of(moment.reading)) + 6) / 7;
    case 'W': return (civil.day - weekday(moment.reading) + 12) / 7;
    case 'F': return (civil.day - 1) % 7 + 1;
    case 'g': return epoch_day(moment.reading) + 40'587;
    case 'A': return time_of_day() / 1ms;
    case 'N': return time_of_day() / 1ns;
    case 'n': return std::int64_t{civil.microsecond} * 1000;
    default: return {};
  }
  // clang-format on
}

void append_zone(std::string& text, const PatternPart& part, const Moment& moment) {
  const char letter = part.letter;
  const int width = part.width;
  if (letter == 'V' || (letter == 'z' && width < 4 && moment.zone.changes().empty())) {
    text += moment.zone.id();
  } else if (letter == 'O' || (letter == 'Z' && width == 4)) {
    append_gmt_offset(text, moment.offset, width == 4);
  } else if (moment.offset == 0s && (letter == 'X' || (letter == 'Z' && width == 5))) {
    text += 'Z';
  } else if (letter == 'X' || letter == 'x' || letter == 'Z') {
    append_offset(text, moment.offset, letter == 'Z' && width < 4 ? 2 : width);
  } else {
    throw Error{fmt::format(
        "retsim cannot print the pattern letter '{}', whose text comes from the JDK's locale data. "
        "Use a pattern without it.",
        letter)};
  }
}

}  // namespace

const FieldKind* field_kind(const PatternPart& part) {
  const auto* kind = std::ranges::find(field_kinds, part.letter, &FieldKind::letter);
  if (kind == field_kinds.end() || part.width > kind->most_width || is_gap_in_widths(part)) {
    return nullptr;
  }
  return kind;
}

void append_field(std::string& text, const PatternPart& part, const Moment& moment) {
  const Civil& civil = moment.civil;
  const int width = part.width;
  if (const auto number = number_of(part.letter, moment))
    return append_number(text, *number, width);
  switch (part.letter) {
    case 'y':
      return append_year(text, civil.year > 0 ? civil.year : 1 - civil.year, width);
    case 'u':
      return append_year(text, civil.year, width);
    case 'Y':
      return append_year(text, civil_of(saturday_of(moment.reading)).year, width);
    case 'M':
    case 'L':
      if (width <= 2) return append_number(text, civil.month, width);
      return append_name(text, month_names.at(civil.month - 1), width);
    case 'Q':
    case 'q':
      if (width == 4) return append_name(text, quarter_names.at((civil.month - 1) / 3), width);
      if (width == 3) text += 'Q';
      return append_number(text, (civil.month + 2) / 3, width == 2 ? 2 : 1);
    case 'e':
    case 'c':
      if (width <= 2) return append_number(text, weekday(moment.reading) + 1, width);
      [[fallthrough]];
    case 'E':
      return append_name(text, weekday_names.at(weekday(moment.reading)), width);
    case 'G':
      if (width < 4) return append_name(text, civil.year > 0 ? "AD" : "BC", width);
      return append_name(text, civil.year > 0 ? "Anno Domini" : "Before Christ", width);
    case 'a':
      text += civil.hour < 12 ? "AM" : "PM";
      return;
    case 'S':
      text += fmt::format("{:06}000", civil.microsecond).substr(0, width);
      return;
    default:
      return append_zone(text, part, moment);
  }
}

}  // namespace retsim
