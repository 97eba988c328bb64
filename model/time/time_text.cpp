#include "model/time/time_text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "base/error.hpp"
#include "base/text.hpp"
#include "model/time/calendar.hpp"

namespace retsim {
namespace {

using namespace std::chrono_literals;

struct DurationUnit {
  Duration length;
  std::array<std::string_view, 5> names;  // The first is the one printed.
};

constexpr std::array<DurationUnit, 6> duration_units{{
    {24h, {"d", "day", "days"}},
    {1h, {"h", "hr", "hrs", "hour", "hours"}},
    {1min, {"min", "m", "mins", "minute", "minutes"}},
    {1s, {"s", "sec", "secs", "second", "seconds"}},
    {1ms, {"ms", "millisecond", "milliseconds"}},
    {1us, {"us", "microsecond", "microseconds"}},
}};

// The bulk loop prints a time for each of many tables, and a format string would take most of that.
void append_digits(std::string& text, char before, int number, int digits) {
  std::array<char, 7> field{before};
  for (int at = digits; at > 0; --at, number /= 10)
    field.at(at) = static_cast<char>('0' + number % 10);
  text.append(field.data(), digits + 1);
}

std::string civil_text(const Civil& civil, char separator, bool shows_seconds) {
  std::string text;
  text.reserve(sizeof "2024-06-10T12:00:00.000000Z");
  if (civil.year < 0 || civil.year > 9999) text += civil.year < 0 ? '-' : '+';
  const fmt::format_int year{std::abs(civil.year)};
  text.append(4 - std::min<std::size_t>(4, year.size()), '0').append(year.data(), year.size());
  append_digits(text, '-', civil.month, 2);
  append_digits(text, '-', civil.day, 2);
  append_digits(text, separator, civil.hour, 2);
  append_digits(text, ':', civil.minute, 2);
  if (shows_seconds) append_digits(text, ':', civil.second, 2);
  if (civil.microsecond % 1000 != 0) {
    append_digits(text, '.', civil.microsecond, 6);
  } else if (civil.microsecond != 0) {
    append_digits(text, '.', civil.microsecond / 1000, 3);
  }
  return text;
}

Instant within_calendar(Instant at, std::string_view text) {
  if (at >= start_of_year_1 && at < end_of_year_9999) return at;
  throw Error{fmt::format("{} leads outside the years 1 to 9999 in UTC. Give a time within them.",
                          in_quotes(text))};
}

}  // namespace

std::string to_text(Instant at) { return civil_text(civil_of(utc_reading(at)), 'T', true) + 'Z'; }

std::string to_text(WallClock reading) {
  const Civil civil = civil_of(reading);
  return civil_text(civil, ' ', civil.second != 0 || civil.microsecond != 0);
}

std::string to_text(Duration length) {
  if (length == 0s) return "0 s";
  std::vector<std::string> parts;
  Duration rest = length;
  for (const DurationUnit& unit : duration_units) {
    if (const std::int64_t count = rest / unit.length; count != 0) {
      parts.push_back(fmt::format("{} {}", std::abs(count), unit.names.front()));
    }
    rest %= unit.length;
  }
  return (length < 0s ? "-" : "") + join(parts, " ");
}

std::string compact_text(Duration length) {
  std::string text = to_text(length);
  std::erase(text, ' ');
  return text;
}

std::string offset_text(std::chrono::seconds offset) {
  const std::int64_t size = std::abs(offset.count());
  return fmt::format("{}{:02}:{:02}{}", offset < 0s ? '-' : '+', size / 3600, size / 60 % 60,
                     size % 60 == 0 ? "" : fmt::format(":{:02}", size % 60));
}

std::string local_and_utc(Instant at, const Zone& zone) {
  if (zone.is_always_utc()) return to_text(at);
  return fmt::format("{} {} ({})", to_text(zone.wall(at)), offset_text(zone.offset_at(at)),
                     to_text(at));
}

Instant parse_instant(std::string_view text) {
  const TypedTime typed = parse_time(text);
  if (typed.offset) return within_calendar(as_if_utc(typed.reading) - *typed.offset, text);
  throw Error{fmt::format("{} has no offset, so it names no instant. Add one, or Z for UTC: '{}'.",
                          in_quotes(text), to_text(as_if_utc(typed.reading)))};
}

Instant parse_instant(std::string_view text, const Zone& zone) {
  const TypedTime typed = parse_time(text);
  if (typed.offset) return parse_instant(text);
  const auto resolved = resolve(zone, typed.reading);
  if (const auto* skipped = std::get_if<Skipped>(&resolved)) {
    throw Error{fmt::format("{} does not exist in {}: clocks jump to {}. Give the time in UTC.",
                            in_quotes(text), zone.id(), local_and_utc(skipped->gap_end, zone))};
  }
  if (const auto* repeated = std::get_if<Repeated>(&resolved)) {
    throw Error{fmt::format("{} happens twice in {}. Add the offset that you mean: {} or {}.",
                            in_quotes(text), zone.id(),
                            offset_text(zone.offset_at(repeated->first)),
                            offset_text(zone.offset_at(repeated->second)))};
  }
  return within_calendar(std::get<Unique>(resolved).at, text);
}

Duration parse_duration(std::string_view text) {
  constexpr Duration longest = end_of_year_9999 - start_of_year_1;
  const std::string lower = lower_case(trim(text));
  std::string_view rest = lower;
  if (rest == "0") return {};
  const bool negative = rest.starts_with('-');
  if (negative) rest.remove_prefix(1);
  Duration total{};
  do {
    const auto count = parse_integer(take(rest, "0123456789"));
    take(rest, " ");
    const std::string_view name = take(rest, "abcdefghijklmnopqrstuvwxyz");
    take(rest, " ");
    const auto* unit = std::ranges::find_if(duration_units, [&](const DurationUnit& candidate) {
      return std::ranges::find(candidate.names, name) != candidate.names.end();
    });
    if (!count || name.empty() || unit == duration_units.end() ||
        *count > (longest - total) / unit->length) {
      throw Error{fmt::format(
          "{} is not a length of time. Write whole numbers with d, h, min, s, ms or us, under "
          "10,000 years in all, as in '36h' or '1d12h'.",
          in_quotes(text))};
    }
    total += *count * unit->length;
  } while (!rest.empty());
  return negative ? -total : total;
}

Instant parse_when(std::string_view text, Instant now, const std::optional<Zone>& zone) {
  const bool is_date = trim(text).find_first_of("-/", 1) != std::string_view::npos;
  if (is_date) return zone ? parse_instant(text, *zone) : parse_instant(text);
  return within_calendar(now - parse_duration(text), text);
}

}  // namespace retsim
