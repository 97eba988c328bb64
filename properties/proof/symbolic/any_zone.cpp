#include "properties/proof/symbolic/any_zone.hpp"

#include <fmt/core.h>

#include "model/time/readings.hpp"
#include "properties/proof/symbolic/calendar.hpp"

namespace retsim::symbolic {
namespace {

Term is_offset(const Term& offset) {
  return -number(offset_limit) < offset && offset < number(offset_limit);
}

Term is_within(const Term& difference, retsim::Duration most) {
  return between(-number(most), difference, number(most));
}

// The later span starts where the earlier ends, or else a whole span lies between them.
Term follows(const AnyZone::Span& later, const AnyZone::Span& earlier) {
  return later.begin == earlier.end || later.begin >= earlier.end + number(shortest_span);
}

}  // namespace

Contract settled_contract(const Term& from, const Term& least) {
  return {[=](const Term& at, const Term& reading) { return at >= from && reading == least; },
          [=](const Term& at, const Term& reading) { return at < from || reading >= least; }};
}

Contract first_reaching_contract(const Term& target, const Term& first) {
  return {[=](const Term& at, const Term& reading) { return at == first && reading >= target; },
          [=](const Term& at, const Term& reading) { return at >= first || reading < target; }};
}

Term ShortZone::Change::next_date() const {
  return -days(quotient(-(at + before), average_length(Unit::day).count()));
}

Term ShortZone::Change::skips_date() const { return next_date() + days(number(1)) <= at + after; }

ShortZone::ShortZone(int change_count) {
  const auto in_seconds = [](std::string_view name, int index) {
    return unknown(fmt::format("{} {}", name, index)) * number(std::chrono::seconds{1});
  };
  for (int index = 0; index < change_count; ++index) {
    changes.push_back({in_seconds("change", index), in_seconds("offset", index),
                       in_seconds("offset", index + 1)});
  }
}

Term ShortZone::meets_hypotheses() const {
  z3::expr_vector facts{Solver::current().context()};
  for (std::size_t index = 0; index < changes.size(); ++index) {
    const auto& [at, before, after] = changes[index];
    facts.push_back(is_offset(before) && is_offset(after));
    facts.push_back(is_within(after - before, largest_jump));
    facts.push_back(between(number(start_of_year_1), at, number(end_of_year_9999)));
    if (index > 0) facts.push_back(at >= changes[index - 1].at + number(shortest_span));
  }
  return z3::mk_and(facts);
}

Term AnyZone::wall(const Term& at) {
  Solver& solver = Solver::current();
  return solver.apply("wall", at, [&](const Term& reading) {
    solver.assume(is_offset(reading - at));
    solver.assume(!(skips_a_date_ && between(days(skipped_day_), reading,  //
                                             days(skipped_day_ + 1) - 1)));
    for (const Moment& other : moments_) {
      const Term jump = (reading - at) - (other.reading - other.at);
      solver.assume(z3::implies(at <= other.at && at >= other.at, is_within(jump, {})));
      // At most one change lies between instants this close.
      solver.assume(z3::implies(is_within(at - other.at, shortest_span),  //
                                is_within(jump, largest_jump)));
    }
    for (const Contract::Statement& statement : always_) solver.assume(statement(at, reading));
    moments_.push_back({at, reading});
  });
}

AnyZone::Span AnyZone::span_at(const Term& at) {
  Solver& solver = Solver::current();
  const Term begin = solver.apply("span begin", at, [](const Term& /*value*/) {});
  const Term offset = wall(at) - at;
  const Term end = solver.apply("span end", at, [&](const Term& value) {
    const Span span{begin, value, offset};
    solver.assume(begin <= at && at < span.end && span.end - begin >= number(shortest_span));
    assume_always([span](const Term& other, const Term& reading) {
      return other < span.begin || other >= span.end || reading == other + span.offset;
    });
    for (const auto& [inside, other] : spans_) {
      solver.assume((span.begin == other.begin && span.end == other.end) ||  //
                    follows(span, other) || follows(other, span));
    }
    spans_.emplace_back(at, span);
  });
  return {begin, end, offset};
}

Term AnyZone::settled(const Term& from) {
  return wall(Solver::current().apply("least from", from, [&](const Term& witness) {
    wall(from);
    assume(settled_contract(from, wall(witness)), witness);
  }));
}

Term AnyZone::first_reaching(const Term& target) {
  return Solver::current().apply("first reaching", target, [&](const Term& first) {
    wall(first - 1);
    assume(first_reaching_contract(target, first), first);
  });
}

Term AnyZone::dates_skipped(const Term& first, const Term& end) const {
  const Term date = days(skipped_day_);
  return z3::ite(skips_a_date_ && first <= date && date < end, number(1), number(0));
}

Term AnyZone::highest_reading_until(const Term& until) {
  return wall(Solver::current().apply("highest until", until, [&](const Term& witness) {
    wall(until);
    Solver::current().assume(witness <= until);
    assume_always([until, highest = wall(witness)](const Term& at, const Term& reading) {
      return at > until || reading <= highest;
    });
  }));
}

Term AnyZone::last_showing_less(const Term& target) {
  return Solver::current().apply("last showing less", target, [&](const Term& last) {
    wall(last + 1);
    Solver::current().assume(wall(last) < target);
    assume_always(
        [=](const Term& at, const Term& reading) { return at <= last || reading >= target; });
  });
}

Term AnyZone::fulfils(const Contract& contract) {
  z3::expr_vector candidates{Solver::current().context()};
  for (const auto& [at, reading] : moments_) candidates.push_back(contract.of_some(at, reading));
  const Term any = unknown("any instant");
  return z3::mk_or(candidates) && contract.of_every(any, wall(any));
}

Term AnyZone::is(const ShortZone& zone) {
  z3::expr_vector facts{Solver::current().context()};
  z3::expr_vector skips{Solver::current().context()};
  facts.push_back(zone.meets_hypotheses());
  for (const ShortZone::Change& change : zone.changes) {
    // A clock is at its extremes beside a change, so these make every contract exact.
    wall(change.at - 1);
    wall(change.at);
    skips.push_back(change.skips_date());
    facts.push_back(z3::implies(change.skips_date(), change.next_date() == days(skipped_day_)));
  }
  facts.push_back(skips_a_date_ == z3::mk_or(skips));

  // The first and the last span reach beyond any time that fits in 64 bits.
  const Term never = days(number(std::int64_t{1} << 40));
  for (std::size_t index = 0; index <= zone.changes.size(); ++index) {
    const bool is_last = index == zone.changes.size();
    const Span span{index == 0 ? -never : zone.changes[index - 1].at,
                    is_last ? never : zone.changes[index].at,
                    is_last ? zone.changes.back().after : zone.changes[index].before};
    for (const auto& [at, reading] : moments_) {
      facts.push_back(at < span.begin || at >= span.end || reading == at + span.offset);
    }
    for (const auto& [at, known] : spans_) {
      facts.push_back(at < span.begin || at >= span.end ||
                      (known.begin == span.begin && known.end == span.end));
    }
  }
  return z3::mk_and(facts);
}

void AnyZone::assume_always(const Contract::Statement& statement) {
  for (const auto& [at, reading] : moments_) Solver::current().assume(statement(at, reading));
  always_.push_back(statement);
}

void AnyZone::assume(const Contract& contract, const Term& witness) {
  Solver::current().assume(contract.of_some(witness, wall(witness)));
  assume_always(contract.of_every);
}

}  // namespace retsim::symbolic
