#include "properties/invariants/judge/judge.hpp"

#include <algorithm>
#include <cassert>

namespace retsim {

const Definition& definition_of(Invariant invariant) {
  static const std::vector<Definition> definitions = [] {
    using namespace define;
    std::vector<Definition> all;
    for (Function* function : {RETSIM_INVARIANTS}) all.push_back(function());
    return all;
  }();
  return definitions.at(static_cast<std::size_t>(invariant));
}

void Judge::violated(ViolationKind kind, std::string what, std::string_view assumption) {
  add(kind, {.what = std::move(what), .assumption = assumption});
}

void Judge::add(ViolationKind kind, Violation violation) {
  assert(std::ranges::count(definition_of(invariant_).kinds, kind) == 1);
  tested();
  for (const Violation& earlier : judgement.violations) {
    if (earlier.invariant == invariant_ && earlier.kind == kind.text) return;
  }
  violation.invariant = invariant_;
  violation.kind = kind.text;
  judgement.violations.push_back(std::move(violation));
}

void Judge::lost(ViolationKind kind, std::string_view thing, Duration early) {
  for (Violation& violation : judgement.violations) {
    if (violation.invariant != invariant_ || violation.kind != kind.text) continue;
    Loss& loss = violation.loss ? *violation.loss : violation.loss.emplace();
    loss.early = std::max(loss.early, early);
    if (!thing.empty()) loss.things.emplace(thing);
  }
}

void Judge::withdraw(Invariant invariant) {
  std::erase_if(judgement.violations,
                [&](const Violation& violation) { return violation.invariant == invariant; });
}

void Judge::probe(std::string_view name) {
  if (std::ranges::count(judgement.probes, name) == 0) judgement.probes.push_back(name);
}

}  // namespace retsim
