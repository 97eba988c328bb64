#include "base/timestamp.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/error.hpp"
#include "base/text.hpp"

namespace retsim {
namespace {

constexpr std::string_view decimal_digits = "0123456789";
constexpr std::string_view letters = "abcdefghijklmnopqrstuvwxyz";

[[noreturn]] void refuse(std::string_view text) {
  throw Error{fmt::format("{} is not a date and time. Write it like 2026-01-10 14:30:00.",
                          in_quotes(text))};
}

// The position, from 1, of the name that `word` abbreviates or spells out. 0 if there is none.
std::size_t number_among(std::string_view word, std::initializer_list<std::string_view> names) {
  const auto* found = std::ranges::find_if(
      names, [&](std::string_view name) { return word.size() >= 3 && name.starts_with(word); });
  return found == names.end() ? 0 : found - names.begin() + 1;
}

std::size_t month_named(std::string_view word) {
  return number_among(word, {"january", "february", "march", "april", "may", "june", "july",
                             "august", "september", "october", "november", "december"});
}

void skip_weekday(std::string_view& text) {
  std::string_view rest = text;
  if (number_among(take(rest, letters), {"monday", "tuesday", "wednesday", "thursday", "friday",
                                         "saturday", "sunday"}) == 0)
    return;
  take(rest, ", ");
  text = rest;
}

// From 2001 to 2286, the number of digits tells the unit. Twelve are more likely yyyyMMddHHmm.
std::optional<TypedTime> since_epoch(std::string_view text) {
  const std::string_view whole = take(text, decimal_digits);
  const std::string_view fraction = take(text, ".").size() == 1 ? take(text, decimal_digits) : "";
  const std::size_t size = whole.size();
  if (!text.empty() || size < 10 || size > 19 || size % 3 != 1) return std::nullopt;
  constexpr std::size_t microsecond_digits = 16;
  const std::string padded = fmt::format("{}{}000000", whole, fraction);
  const std::chrono::microseconds count{
      parse_integer(padded.substr(0, microsecond_digits)).value()};
  return TypedTime{std::chrono::local_days{} + count, std::chrono::seconds{0}};
}

// Java and spreadsheets put a no-break space before AM and PM.
std::string with_plain_spaces(std::string text) {
  for (const std::string_view space : {"\xc2\xa0", "\xe2\x80\xaf"}) {
    for (std::size_t at = text.find(space); at != std::string::npos; at = text.find(space, at))
      text.replace(at, space.size(), space.size(), ' ');
  }
  return text;
}

// Rewrites a rarer spelling as one that parse_time reads.
class Respelling {
 public:
  Respelling(std::string_view text, DateOrder order)
      : original_(text),
        lowered_(with_plain_spaces(lower_case(text))),
        rest_(trim(lowered_)),
        order_(order) {}

  std::string year_first() {
    skip_weekday(rest_);
    const std::string date = take_date();
    take(rest_, ", t");
    const std::string time = take_time();
    return fmt::format("{} {}{}", date, time, rest_);
  }

 private:
  std::string_view take_part() {
    const std::string_view number = take(rest_, decimal_digits);
    return number.empty() ? take(rest_, letters) : number;
  }

  std::string take_date() {
    const std::string_view first = take_part();
    if ((first.size() == 8 || first.size() == 14) && month_named(first) == 0) {
      rest_ = {first.data() + 8, rest_.data() + rest_.size()};
      return fmt::format("{}-{}-{}", first.substr(0, 4), first.substr(4, 2), first.substr(6, 2));
    }
    const bool dotted = take(rest_, "-/. ") == ".";
    const std::string_view second = take_part();
    take(rest_, "-/., ");
    const std::string_view third = take(rest_, decimal_digits);

    if (const std::size_t month = month_named(first))
      return fmt::format("{}-{}-{}", third, month, second);
    const std::size_t month = month_named(second);
    const std::string middle = month != 0 ? std::to_string(month) : std::string{second};
    if (first.size() == 4) return fmt::format("{}-{}-{}", first, middle, third);
    if (third.size() != 4) refuse(original_);
    if (month != 0 || is_day_first(first, second, dotted))
      return fmt::format("{}-{}-{}", third, middle, first);
    return fmt::format("{}-{}-{}", third, first, second);
  }

  [[nodiscard]] bool is_day_first(std::string_view first, std::string_view second,
                                  bool dotted) const {
    if (order_ != DateOrder::unknown) return order_ == DateOrder::day_first;
    const std::int64_t left = parse_integer(first).value_or(0);
    const std::int64_t right = parse_integer(second).value_or(0);
    if (dotted || left > 12 || left == right) return true;
    if (right > 12) return false;
    throw Error{fmt::format(
        "{} could have the day or the month first. Give --date-order dmy or --date-order mdy.",
        in_quotes(original_))};
  }

  std::string take_time() {
    std::string hour{take(rest_, decimal_digits)};
    std::string others{take(rest_, "0123456789:.,")};
    if (hour.size() == 6) {
      others = fmt::format(":{}:{}{}", hour.substr(2, 2), hour.substr(4), others);
      hour.resize(2);
    }
    std::ranges::replace(others, ',', '.');
    if (const std::size_t point = others.find('.'); point != std::string::npos)
      others = others.substr(0, point + 7);

    take(rest_, " ");
    if (rest_.starts_with("am") || rest_.starts_with("pm")) {
      const std::int64_t hour_of_12 = parse_integer(hour).value_or(0);
      if (hour_of_12 < 1 || hour_of_12 > 12) refuse(original_);
      hour = std::to_string(hour_of_12 % 12 + (rest_[0] == 'p' ? 12 : 0));
      rest_.remove_prefix(2);
    }
    return (hour.size() == 1 ? "0" : "") + hour + others;
  }

  std::string_view original_;
  std::string lowered_;
  std::string_view rest_;
  DateOrder order_;
};

}  // namespace

TypedTime parse_timestamp(std::string_view text, DateOrder order) {
  text = trim(text);
  if (const std::optional<TypedTime> counted = since_epoch(text)) return *counted;
  const std::string respelled = Respelling{text, order}.year_first();
  try {
    return parse_time(respelled);
  } catch (const Error&) {
    refuse(text);
  }
}

}  // namespace retsim
