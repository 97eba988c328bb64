#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>

#include "analyze/sources/digits.hpp"
#include "analyze/sources/source.hpp"

namespace retsim::optimizer {

// Reads a column of timestamps, and remembers enough of one to read the next quickly.
class TimestampReader {
 public:
  explicit TimestampReader(const SourceOptions& options)
      : zone_(options.zone.value_or(Zone{})), order_(options.date_order) {}

  // Throws Error. A reading that the zone shows twice is taken as the later instant, so that no
  // wait is cut short.
  Instant read(std::string_view text);

  // The same, if the text is spelt like the last few and is far from a change of offset. GCC would
  // pass a std::optional through memory, which took half of this reader's time.
  static constexpr Instant unusual = Instant::min();
  [[gnu::always_inline]] Instant read_usual(std::string_view text) {
    const WallClock reading = take_usual(text);
    if (text.empty()) {
      const bool is_steady = reading >= steady_from_ && reading < steady_to_;
      return is_steady ? as_if_utc(reading) - steady_offset_ : unusual;
    }
    return reading != no_reading && text == suffix_ ? as_if_utc(reading) - suffix_offset_ : unusual;
  }

  [[nodiscard]] bool met_time_without_offset() const { return met_time_without_offset_; }
  [[nodiscard]] std::uint64_t repeated_times() const { return repeated_times_; }

 private:
  struct Month {
    std::uint64_t text = 0;  // The bytes of "2026-01-".
    WallClock start;
    unsigned days = 0;
  };

  static constexpr WallClock no_reading = WallClock::min();

  // "2026-01-10 00:00:00.000000", the spelling of nearly every row. What follows is left in `text`.
  [[gnu::always_inline]] WallClock take_usual(std::string_view& text) {
    constexpr std::size_t seconds_end = 19;
    if (text.size() < seconds_end || (text[10] != ' ' && text[10] != 'T')) return no_reading;
    const char* start = text.data();
    Month& month = months_[static_cast<unsigned>(10 * start[5] + start[6]) % months_.size()];
    if (month.text != word_at<std::uint64_t>(start)) month = month_of(start);
    const Digits date{start + 2, "99-99-99"};
    const Digits clock{start + 11, "29:59:59"};
    const unsigned days = date.pair(6) - 1;
    if (!date.fits() || !clock.fits() || days >= month.days || clock.pair(0) > 23)
      return no_reading;
    const unsigned minutes = (days * 24 + clock.pair(0)) * 60 + clock.pair(3);
    const WallClock second = month.start + std::chrono::seconds{minutes * 60 + clock.pair(6)};

    text.remove_prefix(seconds_end);
    if (text.size() == 7) {
      const Digits six{start + seconds_end - 1, "9.999999"};
      if (six.fits()) {
        text = {};
        return second + Duration{six.pair(2) * 10'000 + six.pair(4) * 100 + six.pair(6)};
      }
    }
    if (text.empty()) return second;
    std::string_view rest = text;  // So that `text` can stay in registers.
    const Duration fraction = take_fraction(rest);
    text = rest;
    return second + fraction;
  }

  static Month month_of(const char* text);
  static Duration take_fraction(std::string_view& rest);
  Instant read_slowly(std::string_view text);
  Instant in_zone(WallClock reading);

  Zone zone_;
  DateOrder order_;
  std::array<Month, 16> months_;  // A cache, indexed by the month's digits.
  // Readings in this range are far from any change of offset.
  WallClock steady_from_ = WallClock::max();
  WallClock steady_to_ = WallClock::min();
  Duration steady_offset_{};
  // What followed the last time that had an offset, and its meaning.
  std::string suffix_;
  Duration suffix_offset_{};
  bool met_time_without_offset_ = false;
  std::uint64_t repeated_times_ = 0;
};

}  // namespace retsim::optimizer
