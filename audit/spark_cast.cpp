#include "audit/spark_cast.hpp"

#include <string>

#include "base/text.hpp"

namespace retsim::audit {
namespace {

constexpr std::string_view decimal_digits = "0123456789";

bool skip(std::string_view& text, std::string_view one_of) {
  if (text.empty() || one_of.find(text.front()) == std::string_view::npos) return false;
  text.remove_prefix(1);
  return true;
}

// -1, which no date allows, unless it has one or two digits.
int take_small_number(std::string_view& text) {
  const std::string_view digits = take(text, decimal_digits);
  return digits.size() > 2 ? -1 : static_cast<int>(parse_integer(digits).value_or(-1));
}

// A fraction is dropped, so "2026.12" is 2026.
Cast as_integer(std::string_view text, std::int64_t most) {
  const bool is_negative = text.starts_with('-');
  skip(text, "+-");
  const std::optional<std::int64_t> number = parse_integer(take(text, decimal_digits));
  if (skip(text, ".")) take(text, decimal_digits);
  if (!number || *number > most || !text.empty()) return {};
  return {is_negative ? -*number : *number};
}

// A year, a month or a day. After a whole date, it leaves what follows a space or a 'T'.
std::optional<Civil> take_date(std::string_view& text, std::size_t most_year_digits) {
  const bool is_negative = text.starts_with('-');
  skip(text, "+-");
  const std::string_view year = take(text, decimal_digits);
  if (year.size() < 4 || year.size() > most_year_digits) return {};
  Civil civil{.year = parse_integer(year).value_or(0) * (is_negative ? -1 : 1)};
  if (text.empty()) return civil;
  if (!skip(text, "-")) return {};
  civil.month = take_small_number(text);
  if (text.empty()) return civil;
  if (!skip(text, "-")) return {};
  civil.day = take_small_number(text);
  const bool ends_well = text.empty() || text.front() == ' ' || text.front() == 'T';
  return ends_well ? std::optional{civil} : std::nullopt;
}

// So the label 202612 is the year 202,612. All years after 9999 are alike to a table's rows.
std::optional<WallClock> reading_if_valid(Civil civil) {
  constexpr std::int64_t leap_cycle = 400;
  if (civil.year > 10'000) civil.year = 10'000 + civil.year % leap_cycle;
  if (civil.year < 0) civil.year %= leap_cycle;
  return is_valid(civil) ? std::optional{reading_of(civil)} : std::nullopt;
}

Cast as_date(std::string_view text) {
  const std::optional<Civil> civil = take_date(text, 7);
  const auto reading = civil ? reading_if_valid(*civil) : std::nullopt;
  return reading ? Cast{reading->time_since_epoch().count()} : Cast{};
}

Cast as_timestamp(std::string_view text, const Zone& zone) {
  constexpr std::int64_t last_year = 294'246;  // Of microseconds in 64 bits.
  const std::size_t first_sign = text.find_first_not_of(decimal_digits);
  const bool is_time_of_day = text.starts_with('T') || (first_sign <= 2 && text[first_sign] == ':');
  if (is_time_of_day) return {.is_known = false};
  std::optional<Civil> civil = take_date(text, 6);
  if (!civil || std::abs(civil->year) > last_year) return {};
  if (skip(text, " T")) civil->hour = take_small_number(text);
  if (skip(text, ":")) civil->minute = take_small_number(text);
  if (skip(text, ":")) {
    civil->second = take_small_number(text);
    const std::string fraction{skip(text, ".") ? take(text, decimal_digits) : ""};
    civil->microsecond = std::stoi((fraction + "000000").substr(0, 6));
    if (!text.empty()) return {.is_known = false};  // Spark looks for a zone there.
  }
  const std::optional<WallClock> reading = reading_if_valid(*civil);
  if (!reading || !text.empty()) return {};
  return {resolve_as_java(zone, *reading).time_since_epoch().count()};
}

}  // namespace

Cast spark_cast(std::string_view label, ColumnType type, const Zone& session) {
  switch (type) {
    case ColumnType::text:
      return {std::string{label}};
    case ColumnType::int32:
      return as_integer(trim(label), INT32_MAX);
    case ColumnType::int64:
      return as_integer(trim(label), INT64_MAX);
    case ColumnType::date:
      return as_date(trim(label));
    case ColumnType::local_time:
      return as_timestamp(trim(label), Zone{});
    case ColumnType::instant:
      break;
  }
  return as_timestamp(trim(label), session);
}

}  // namespace retsim::audit
