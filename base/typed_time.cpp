#include "base/typed_time.hpp"

#include <absl/time/time.h>
#include <fmt/core.h>

#include <algorithm>

#include "base/error.hpp"
#include "base/text.hpp"

namespace retsim {
namespace {

using namespace std::chrono_literals;
using std::chrono::seconds;

// Abseil would take "12:3", which was cut short, for 12:03, and 23:59:60 for the next day.
bool has_whole_minutes_and_seconds(std::string_view clock) {
  const std::string_view rest = clock.substr(0, clock.find('.'));
  return rest.size() >= 7 && rest.rfind(':') == rest.size() - 3 && rest[rest.size() - 6] == ':' &&
         rest[rest.size() - 2] < '6';
}

std::optional<TypedTime> find_time(std::string_view text) {
  std::string date{take(text, "0123456789-/")};
  std::ranges::replace(date, '/', '-');
  std::string clock;
  if (text.find_first_of("Tt ") == 0) {
    text = trim(text.substr(1));
    clock = take(text, "0123456789:.,");
    std::ranges::replace(clock, ',', '.');
  }
  const bool has_clock = !clock.empty();
  if (!has_clock) clock = "00:00";
  if (clock.find(':') == clock.rfind(':')) clock += ":00";

  absl::Time time;
  if (date.starts_with('-') || date.starts_with("0000") || !has_whole_minutes_and_seconds(clock) ||
      !absl::ParseTime("%E4Y-%m-%dT%H:%M:%E*S", date + 'T' + clock, &time, nullptr)) {
    return {};
  }
  TypedTime typed;
  typed.reading += std::chrono::microseconds{absl::ToUnixMicros(time)};
  const std::string suffix = lower_case(trim(text));
  if (suffix.empty()) return typed;
  if (has_clock) typed.offset = parse_offset(suffix);
  if (suffix == "z" || suffix == "utc" || suffix == "gmt") typed.offset = 0s;
  return typed.offset ? std::optional{typed} : std::nullopt;
}

}  // namespace

TypedTime parse_time(std::string_view text) {
  if (const auto typed = find_time(trim(text))) return *typed;
  throw Error{
      fmt::format("{} is not a date and time. Write the year first, from 0001 to 9999, as in "
                  "'2024-02-01T02:00Z' or '2024-01-31 18:00 -08:00'.",
                  in_quotes(text))};
}

std::optional<seconds> parse_offset(std::string_view text) {
  if (!text.starts_with('+') && !text.starts_with('-')) return {};
  std::string shape;
  std::string digits = text.size() == 2 ? "0" : "";
  for (const char c : text.substr(1)) {
    const bool is_digit = c >= '0' && c <= '9';
    shape += is_digit ? '0' : c;
    if (is_digit) digits += c;
  }
  if (shape != "0" && shape != "00" && shape != "0000" && shape != "00:00" && shape != "000000" &&
      shape != "00:00:00") {
    return {};
  }
  digits.resize(6, '0');
  const int packed = std::stoi(digits);
  const int minute = packed / 100 % 100;
  const int second = packed % 100;
  const seconds offset = packed / 10'000 * 1h + minute * 1min + second * 1s;
  if (minute >= 60 || second >= 60 || offset > 18h) return {};
  return text.front() == '-' ? -offset : offset;
}

}  // namespace retsim
