#include "analyze/sources/timestamp_reader.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/error.hpp"
#include "base/text.hpp"
#include "model/time/time_text.hpp"

namespace retsim::optimizer {

Instant TimestampReader::read(std::string_view text) {
  if (const Instant at = read_usual(text); at != unusual) return at;
  std::string_view rest = text;
  const WallClock reading = take_usual(rest);
  return reading != no_reading && rest.empty() ? in_zone(reading) : read_slowly(text);
}

// Digits past the sixth are dropped.
Duration TimestampReader::take_fraction(std::string_view& rest) {
  if (rest.size() < 2 || rest[0] != '.') return {};
  std::int64_t micros = 0;
  std::size_t end = 1;
  for (int weight = 100'000; end < rest.size() && rest[end] >= '0' && rest[end] <= '9';
       weight /= 10)
    micros += std::int64_t{rest[end++] - '0'} * weight;
  rest.remove_prefix(end);
  return Duration{micros};
}

// An invalid month gets 0 days, so that no date in it matches.
TimestampReader::Month TimestampReader::month_of(const char* text) {
  using namespace std::chrono;
  const Digits digits{text, "9999-99-"};
  const year_month month = year{static_cast<int>(digits.pair(0) * 100 + digits.pair(2))} /
                           std::chrono::month{digits.pair(5)};
  if (!digits.fits() || !month.ok() || month.year() < year{1}) return {};
  return {word_at<std::uint64_t>(text), local_days{month / 1}, unsigned{(month / last).day()}};
}

Instant TimestampReader::read_slowly(std::string_view text) {
  const TypedTime typed = parse_timestamp(text, order_);
  if (!typed.offset) return in_zone(typed.reading);
  // A suffix with AM or PM is not cached, because its effect depends on the hour.
  if (std::string_view rest = text; take_usual(rest) == typed.reading &&
                                    lower_case(rest).find_first_of("ap") == std::string::npos) {
    suffix_ = rest;
    suffix_offset_ = *typed.offset;
  }
  return as_if_utc(typed.reading) - *typed.offset;
}

Instant TimestampReader::in_zone(WallClock reading) {
  met_time_without_offset_ = true;
  const auto resolved = resolve(zone_, reading);
  if (const auto* repeated = std::get_if<Repeated>(&resolved)) {
    ++repeated_times_;
    return repeated->second;
  }
  if (std::holds_alternative<Skipped>(resolved)) {
    throw Error{fmt::format("the clocks of {} skipped {}. Check --export-zone.", zone_.id(),
                            to_text(reading))};
  }
  const Instant at = std::get<Unique>(resolved).at;
  const OffsetSpan span = zone_.span_at(at);
  constexpr std::chrono::days margin{2};  // More than any offset, or any change of one.
  steady_from_ = utc_reading(std::max(span.begin, start_of_year_1) + margin);
  steady_to_ = utc_reading(std::min(span.end, end_of_year_9999) - margin);
  steady_offset_ = span.offset;
  return at;
}

}  // namespace retsim::optimizer
