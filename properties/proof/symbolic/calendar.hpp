#pragma once

#include <vector>

#include "model/time/calendar.hpp"
#include "properties/proof/symbolic/solver.hpp"

namespace retsim::symbolic {

Term days(const Term& count);

// The contracts of model/time/calendar.hpp, which the proof takes on trust. All that they say of a
// month is that it has 28 to 31 whole days. Months are numbered from January 1970.
class Calendar {
 public:
  Term round_down(const Term& reading, Unit unit);
  // Just past the period that holds the reading.
  Term period_end(const Term& reading, Unit unit);
  Term add_periods(const Term& reading, const Term& count, Unit unit);

  Term month_of(const Term& reading);
  Term month_start(const Term& month);
  // The same day and time in another month, which may lie past the end of that month.
  Term same_day_in(const Term& month, const Term& reading);
  // The same, but on the last day of a month that is too short.
  Term nearest_day_in(const Term& month, const Term& reading);

  // Bounds the distance between every two months mentioned so far. That slows the solver, and few
  // proofs need it.
  void assume_distances() const;
  // That the months within two years of the instant are the real ones, as far as they have been
  // mentioned. An example needs that, and a proof does not.
  [[nodiscard]] Term is_real_around(retsim::Instant at) const;

 private:
  struct Month {
    Term number;
    Term first_day;
  };

  // Null unless the very term came from month_start(). It only saves the solver work.
  [[nodiscard]] const Month* month_starting(const Term& reading) const;
  Term first_month_of_period(const Term& reading, Unit unit);

  std::vector<Month> months_;
};

// 1, 3 or 12.
int months_per(Unit unit);

}  // namespace retsim::symbolic
