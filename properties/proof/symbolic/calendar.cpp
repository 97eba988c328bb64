#include "properties/proof/symbolic/calendar.hpp"

#include <algorithm>
#include <limits>

namespace retsim::symbolic {
namespace {

void assume_order(const Term& months_apart, const Term& days_apart) {
  Solver::current().assume(months_apart < 0 || days_apart >= 0);
  Solver::current().assume(months_apart < 1 || days_apart >= 28);
}

// The start of one month, and that of another `months` later.
void assume_distance(const Term& start, const Term& months, const Term& other_start) {
  const Term least = start + days(28 * months);
  const Term most = start + days(31 * months);
  Solver::current().assume(
      z3::ite(months >= 0, between(least, other_start, most), between(most, other_start, least)));
}

Term saturated(const Term& reading) {
  const Term farthest =
      number(retsim::add_periods({}, std::numeric_limits<std::int64_t>::max(), Unit::day));
  return z3::max(-farthest, z3::min(reading, farthest));
}

}  // namespace

Term days(const Term& count) { return count * number(average_length(Unit::day)); }

int months_per(Unit unit) { return unit == Unit::year ? 12 : unit == Unit::quarter ? 3 : 1; }

Term Calendar::round_down(const Term& reading, Unit unit) {
  if (unit <= Unit::day) {
    return quotient(reading, average_length(unit).count()) * number(average_length(unit));
  }
  Term start = month_start(first_month_of_period(reading, unit));
  Solver::current().assume(reading < start + days(number(std::min(31 * months_per(unit), 366))));
  return start;
}

Term Calendar::period_end(const Term& reading, Unit unit) {
  if (unit <= Unit::day) return round_down(reading, unit) + number(average_length(unit));
  return month_start(first_month_of_period(reading, unit) + months_per(unit));
}

Term Calendar::add_periods(const Term& reading, const Term& count, Unit unit) {
  if (unit <= Unit::day) return saturated(reading + count * number(average_length(unit)));
  const Term months = count * months_per(unit);
  const Term month = month_of(reading);
  const Term start = month_start(month);
  assume_distance(start, months, month_start(month + months));
  return saturated(nearest_day_in(month + months, reading));
}

Term Calendar::month_of(const Term& reading) {
  if (const Month* known = month_starting(reading)) return known->number;
  return Solver::current().apply("month of", reading, [&](const Term& month) {
    const Term start = month_start(month);
    const Term end = month_start(month + 1);
    Solver::current().assume(start <= reading && reading < end && end <= start + days(number(31)));
  });
}

Term Calendar::month_start(const Term& month) {
  return days(Solver::current().apply("first day", month, [&](const Term& first_day) {
    for (const Month& other : months_) {
      assume_order(month - other.number, first_day - other.first_day);
      assume_order(other.number - month, other.first_day - first_day);
    }
    months_.push_back({month, first_day});
  }));
}

Term Calendar::same_day_in(const Term& month, const Term& reading) {
  const Term since_first = reading - round_down(reading, Unit::month);
  return month_start(month) + since_first;
}

Term Calendar::nearest_day_in(const Term& month, const Term& reading) {
  if (month_starting(reading) != nullptr) return month_start(month);
  const Term same_day = same_day_in(month, reading);
  const Term end = month_start(month + 1);
  return z3::ite(same_day < end, same_day, end - (period_end(reading, Unit::day) - reading));
}

void Calendar::assume_distances() const {
  for (auto one = months_.begin(); one != months_.end(); ++one) {
    for (auto other = months_.begin(); other != one; ++other) {
      assume_distance(days(one->first_day), other->number - one->number, days(other->first_day));
    }
  }
}

Term Calendar::is_real_around(retsim::Instant at) const {
  const Civil civil = civil_of(retsim::utc_reading(at));
  const std::int64_t current = (civil.year - 1970) * 12 + civil.month - 1;
  z3::expr_vector facts{Solver::current().context()};
  for (std::int64_t real = current - 26; real <= current + 26; ++real) {
    const Term first_day = number(retsim::add_periods({}, real, Unit::month).time_since_epoch() /
                                  average_length(Unit::day));
    for (const Month& month : months_) {
      facts.push_back(month.number < number(real) || month.first_day >= first_day);
      facts.push_back(month.number > number(real) || month.first_day <= first_day);
    }
  }
  return z3::mk_and(facts);
}

const Calendar::Month* Calendar::month_starting(const Term& reading) const {
  const auto found = std::ranges::find_if(
      months_, [&](const Month& month) { return z3::eq(reading, days(month.first_day)); });
  return found == months_.end() ? nullptr : &*found;
}

Term Calendar::first_month_of_period(const Term& reading, Unit unit) {
  return quotient(month_of(reading), months_per(unit)) * months_per(unit);
}

}  // namespace retsim::symbolic
