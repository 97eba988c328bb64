#include "properties/proof/grounds.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <expected>
#include <limits>

#include "base/text.hpp"
#include "model/time/readings.hpp"
#include "properties/invariants/judge/judgement.hpp"
#include "properties/proof/symbolic/model.hpp"

namespace retsim::proof {
namespace {

using symbolic::number;
using symbolic::Term;
using symbolic::Theory;

constexpr std::string_view taken_on_trust =
    "The proof takes on trust Z3, and code that is only tested against its contract: round_down, "
    "add_periods, span_at, the order of labels, dates_skipped beyond two changes, and that decide "
    "gives the result of cutoff_of.";

bool has_small_offsets(const Zone& zone) {
  const auto is_small = [](Duration offset) { return std::chrono::abs(offset) < offset_limit; };
  return is_small(zone.offset_at(start_of_year_1)) &&
         std::ranges::all_of(zone.changes(), is_small, &OffsetChange::after);
}

bool has_small_jumps(const Zone& zone) {
  return std::ranges::all_of(zone.changes(), [](const OffsetChange& change) {
    return std::chrono::abs(change.after - change.before) <= symbolic::largest_jump;
  });
}

bool has_long_spans(const Zone& zone) {
  return std::ranges::all_of(zone.changes(), [&](const OffsetChange& change) {
    return zone.span_at(change.at).end >= change.at + symbolic::shortest_span;
  });
}

bool skips_at_most_one_date(const Zone& zone) {
  constexpr std::chrono::days day{1};
  int skipped = 0;
  for (const OffsetChange& change : zone.changes()) {
    const WallClock date =
        std::chrono::ceil<std::chrono::days>(utc_reading(change.at + change.before));
    if (date + day > utc_reading(change.at + change.after)) continue;
    const bool is_shown =
        first_reaching(zone, date) < change.at || settled(zone, change.at) < date + day;
    if (++skipped > 1 || is_shown) return false;
  }
  return true;
}

struct Hypothesis {
  std::string_view text;
  bool (*holds)(const Zone&);
};

constexpr std::array<Hypothesis, 4> hypotheses{{
    {"has offsets under 24 h", has_small_offsets},
    {"jumps by at most 24 h", has_small_jumps},
    {"leaves at least 24 h between changes", has_long_spans},
    {"skips at most one date", skips_at_most_one_date},
}};

Term any_time_with_room(Theory& theory) {
  const Term farthest =
      number(std::numeric_limits<std::int64_t>::max()) - number(symbolic::room_for_readings);
  Term time = symbolic::unknown("argument");
  theory.solver.assume(symbolic::between(-farthest - 1, time, farthest));
  return time;
}

Term settled_is_the_least_from_then_on(Theory& theory) {
  const symbolic::Instant from{any_time_with_room(theory)};
  const Term least = theory.solver.over_all_paths(
      [&] { return symbolic::readings::settled({&theory.zone}, from).term(); });
  return theory.zone.fulfils(symbolic::settled_contract(from.term(), least));
}

Term first_reaching_is_the_first(Theory& theory) {
  const symbolic::WallClock target{any_time_with_room(theory)};
  const Term first = theory.solver.over_all_paths(
      [&] { return symbolic::readings::first_reaching({&theory.zone}, target).term(); });
  theory.zone.wall(first);
  return theory.zone.fulfils(symbolic::first_reaching_contract(target.term(), first));
}

// It loops over a list, so it is proved only for a short one.
Term dates_skipped_counts_them(Theory& theory) {
  const symbolic::ShortZone zone{2};
  theory.solver.assume(zone.meets_hypotheses());
  const symbolic::WallClock first{symbolic::days(symbolic::unknown("first day"))};
  const symbolic::WallClock end{symbolic::days(symbolic::unknown("end day"))};
  const Term counted = theory.solver.over_all_paths(
      [&] { return number(symbolic::readings::dates_skipped({.listed = &zone}, first, end)); });
  z3::expr_vector skipped{theory.solver.context()};
  for (const symbolic::ShortZone::Change& change : zone.changes) {
    const Term is_inside = symbolic::between(first.term(), change.next_date(), end.term() - 1);
    skipped.push_back(z3::ite(change.skips_date() && is_inside, number(1), number(0)));
  }
  return counted == z3::sum(skipped);
}

std::expected<void, std::string_view> prove_lemma(Term (*lemma)(Theory&),
                                                  const symbolic::SolverOptions& options) {
  try {
    Theory theory{options};
    const Term holds = lemma(theory);
    if (theory.solver.example_of(!holds || theory.solver.overflows())) {
      return std::unexpected{
          "The solver found a zone and an argument for which it may overflow or return a wrong "
          "value. Check model/time/readings.cpp."};
    }
    if (!theory.solver.example_of(holds))
      return std::unexpected{"The assumptions are unsatisfiable."};
    return {};
  } catch (const symbolic::GaveUp&) {
    return std::unexpected{"The solver gave up. Try a higher --limit."};
  }
}

}  // namespace

std::string hypotheses_text() {
  std::vector<std::string> texts;
  texts.reserve(hypotheses.size());
  for (const Hypothesis& hypothesis : hypotheses) texts.emplace_back(hypothesis.text);
  texts.back().insert(0, "and ");
  return fmt::format("The proof supposes that a zone {}. All {} installed do.", join(texts, ", "),
                     count_of(zone_names().size(), "zone"));
}

std::vector<std::string> hypotheses_broken_by(const Zone& zone) {
  std::vector<std::string> broken;
  for (const Hypothesis& hypothesis : hypotheses) {
    if (!hypothesis.holds(zone)) broken.emplace_back(hypothesis.text);
  }
  return broken;
}

Result check_grounds(const symbolic::SolverOptions& options) {
  Result result;
  std::map<std::string, std::vector<std::string>> zones_by_hypothesis;
  for (const std::string& name : zone_names()) {
    for (const std::string& hypothesis : hypotheses_broken_by(Zone::named(name))) {
      zones_by_hypothesis[hypothesis].push_back(name);
    }
  }
  for (const auto& [hypothesis, zones] : zones_by_hypothesis) {
    result.gaps.insert(fmt::format(
        "The proof supposes that a zone {}, so it does not cover {}, such as {}.", hypothesis,
        count_of(zones.size(), "installed zone"), in_quotes(zones.front())));
  }
  for (const auto& [name, lemma] : {std::pair{"settled", &settled_is_the_least_from_then_on},
                                    std::pair{"first_reaching", &first_reaching_is_the_first},
                                    std::pair{"dates_skipped", &dates_skipped_counts_them}}) {
    const auto proof = prove_lemma(lemma, options);
    if (proof) continue;
    result.gaps.insert(
        fmt::format("It is not proved that {}() meets its contract. {}", name, proof.error()));
  }
  result.assumptions.emplace(taken_on_trust);
  result.assumptions.emplace(assumption::one_zone);
  return result;
}

}  // namespace retsim::proof
