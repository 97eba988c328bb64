#include "properties/proof/run.hpp"

#include <fmt/core.h>

#include <limits>

namespace retsim::proof {
namespace {

using symbolic::number;

Term is_in_years_1_to_9999(const Term& time) {
  return number(start_of_year_1) <= time && time < number(end_of_year_9999);
}

Term cutoff_at(const Term& now, const Term& count, const Rule& rule, const RetentionLayout& layout,
               symbolic::Theory& theory) {
  theory.solver.assume(is_in_years_1_to_9999(now));
  theory.solver.assume(count >= 1 && count <= std::numeric_limits<std::int32_t>::max());
  return rule.cutoff({.now = symbolic::Instant{now},
                      .policy = {symbolic::Count{count}, layout.granularity, {&theory.zone}},
                      .column = request_for(layout, {}, 1, {}).column,
                      .width = layout.width});
}

}  // namespace

Run::Run(symbolic::Theory& known, const Rule& rule, const RetentionLayout& of_table)
    : Run(known, rule, of_table, symbolic::unknown("now"), symbolic::unknown("count")) {}

Run::Run(symbolic::Theory& known, const Rule& rule, const RetentionLayout& of_table, const Term& at,
         const Term& periods)
    : theory(known),
      layout(of_table),
      now(at),
      count(periods),
      rule_(rule),
      cutoff_(cutoff_at(now, count, rule, layout, theory)) {}

Run Run::again(const Term& other_now, const Term& other_count) const {
  return {theory, rule_, layout, other_now, other_count};
}

Term Run::any_row(const std::string& name) const {
  Term row = symbolic::unknown(name);
  theory.solver.assume(is_in_years_1_to_9999(row) && is_in_years_1_to_9999(stored(row)));
  return row;
}

Term Run::stored(const Term& row) const {
  return layout.kind == ColumnKind::instant ? row : theory.zone.wall(row);
}

Term Run::partition_of(const Term& row) const {
  return theory.calendar.round_down(stored(row), layout.width);
}

Term Run::deletes(const Term& row) const {
  if (layout.kind != ColumnKind::label) return stored(row) < cutoff_;
  // Labels sort in time order only within these years, so outside them anything may happen.
  const Term otherwise =
      symbolic::unknown(fmt::format("unsorted {} {}", cutoff_.id(), row.id())) > 0;
  return z3::ite(is_in_years_1_to_9999(cutoff_),
                 stored(row) < theory.calendar.round_down(cutoff_, layout.width), otherwise);
}

}  // namespace retsim::proof
