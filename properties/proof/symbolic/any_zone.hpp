#pragma once

#include <functional>
#include <vector>

#include "properties/proof/symbolic/solver.hpp"

namespace retsim::symbolic {

// The hypotheses. An offset is also under `offset_limit`, and a zone skips at most one date.
inline constexpr retsim::Duration largest_jump = std::chrono::hours{24};
inline constexpr retsim::Duration shortest_span = std::chrono::hours{24};

// What a function of a zone promises: one thing of some instant and its reading, and one of all.
struct Contract {
  using Statement = std::function<Term(const Term& at, const Term& reading)>;
  Statement of_some;
  Statement of_every;
};
Contract settled_contract(const Term& from, const Term& least);
Contract first_reaching_contract(const Term& target, const Term& first);

// A zone with only a few changes, which an example can spell out. A change may leave the offset as
// it was.
struct ShortZone {
  struct Change {
    Term at;
    Term before;
    Term after;

    // The first midnight that is not shown before the change, and whether that whole date is lost.
    [[nodiscard]] Term next_date() const;
    [[nodiscard]] Term skips_date() const;
  };

  explicit ShortZone(int change_count);
  [[nodiscard]] Term meets_hypotheses() const;

  std::vector<Change> changes;
};

// Any zone that meets the hypotheses, however many changes it has. What holds of every instant is
// assumed of just those that are mentioned, so that no query has a quantifier. That can lose a
// proof, but never make a false one.
class AnyZone {
 public:
  struct Span {
    Term begin;
    Term end;
    Term offset;
  };

  Term wall(const Term& at);
  Span span_at(const Term& at);
  // As in model/time/zone.hpp and readings.hpp.
  Term settled(const Term& from);
  Term first_reaching(const Term& target);
  [[nodiscard]] Term dates_skipped(const Term& first, const Term& end) const;
  // As the judge has them.
  Term highest_reading_until(const Term& until);
  Term last_showing_less(const Term& target);

  // That the contract holds, where one of the instants mentioned so far must be its "some".
  Term fulfils(const Contract& contract);
  // That this is the short zone, for every instant mentioned so far.
  Term is(const ShortZone& zone);

 private:
  struct Moment {
    Term at;
    Term reading;
  };

  void assume_always(const Contract::Statement& statement);
  void assume(const Contract& contract, const Term& witness);

  std::vector<Moment> moments_;
  std::vector<std::pair<Term, Span>> spans_;  // Each with an instant in it.
  std::vector<Contract::Statement> always_;
  Term skips_a_date_ = unknown("dates skipped") > 0;
  Term skipped_day_ = unknown("skipped day");  // Counted from 1970.
};

}  // namespace retsim::symbolic
