#include "audit/iceberg/inventory_entry.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <cmath>

#include "base/error.hpp"
#include "base/text.hpp"

namespace retsim::iceberg {
namespace {

using namespace std::chrono_literals;

bool says_nothing(std::string_view text) {
  const auto words = {"", "null", "none", "nan", "nat", "n/a", "unknown", "-", "\\n", "0", "-1"};
  return std::ranges::any_of(words,
                             [&](const char* word) { return equal_ignoring_case(text, word); });
}

// How far the true time may lie past one that was printed only to the day or to the minute, or
// counted in seconds.
Duration slack_of(std::string_view text, const TypedTime& time) {
  const std::size_t colon = text.find(':');
  if (colon != std::string_view::npos)
    return colon + 3 < text.size() && text[colon + 3] == ':' ? 0us : 1min - 1us;
  const bool is_count = time.offset && text.find_first_not_of("0123456789.") == text.npos;
  if (is_count) return text.size() == 10 ? 1s - 1us : 0us;
  return time.reading == std::chrono::floor<std::chrono::days>(time.reading) ? 24h - 1us : 1s - 1us;
}

void read_time(std::string_view text, DateOrder order, InventoryEntry& entry) {
  // Nearly every line has this spelling, which needs no rewriting.
  const bool is_usual = looks_like_date(text) && text[7] == '-' && !text.ends_with('M') &&
                        text.find(' ', 11) == text.npos;
  if (!is_usual && says_nothing(text)) {
    entry.is_time_omitted = text != "0";
    return;
  }
  const TypedTime time = is_usual ? parse_time(text) : parse_timestamp(text, order);
  const Instant at = as_if_utc(time.reading) - time.offset.value_or(0s);
  // The epoch, in whatever zone it was printed, stands for no time at all.
  if (at <= Instant{time.offset ? 0h : 24h}) return;
  entry.time_precision = slack_of(text, time);
  entry.modified_at = at + entry.time_precision;
  entry.has_offset = time.offset.has_value();
}

std::uint64_t read_size(std::string_view text) {
  if (const auto plain = parse_integer(text); plain && *plain >= 0) {
    return static_cast<std::uint64_t>(*plain);
  }
  if (says_nothing(trim(text))) return 0;
  std::string digits = lower_case(text);
  std::erase_if(digits, [](char c) { return c == ',' || c == ' ' || c == '_'; });
  double number = 0;
  const auto [end, failure] = std::from_chars(digits.data(), digits.data() + digits.size(), number);
  const std::string_view unit = end;
  const std::size_t power = unit.empty() ? 0 : std::string_view{"bkmgtp"}.find(unit[0]);
  const bool ambiguous = unit.empty() && digits.find('.') != digits.npos &&
                         digits.find('e') == digits.npos && !digits.ends_with(".0");  // 1.234
  if (failure == std::errc{} && !ambiguous && power != std::string_view::npos && unit.size() <= 5) {
    number *= std::pow(1024.0, static_cast<double>(power));
    if (number >= 0 && number < 1e19) return static_cast<std::uint64_t>(number);
  }
  throw Error{fmt::format("{} is not a size. Write a number of bytes.", in_quotes(text))};
}

}  // namespace

InventoryEntry entry_of(std::string path, std::string_view size, std::string_view time,
                        DateOrder order) {
  InventoryEntry entry{std::move(path), read_size(size)};
  read_time(trim(time), order, entry);
  return entry;
}

bool looks_like_date(std::string_view text) {
  return text.size() >= 8 && parse_integer(text.substr(0, 4)) &&
         (text[4] == '-' || text[4] == '/') &&
         text.substr(0, 8).find_first_not_of("0123456789-/") == text.npos;
}

}  // namespace retsim::iceberg
