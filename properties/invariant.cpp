#include "properties/invariant.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "base/error.hpp"
#include "base/text.hpp"
#include "properties/invariants/judge/judge.hpp"

namespace retsim {

std::vector<Invariant> all_invariants() { return InvariantSet::all().list(); }

std::string_view name_of(Invariant invariant) { return definition_of(invariant).name; }

std::string_view statement_of(Invariant invariant) { return definition_of(invariant).statement; }

std::vector<std::string_view> kinds_of(Invariant invariant) {
  std::vector<std::string_view> kinds;
  for (const ViolationKind& kind : definition_of(invariant).kinds) kinds.push_back(kind.text);
  return kinds;
}

Invariant invariant_named(std::string_view name) {
  std::vector<std::string> names;
  for (const Invariant invariant : all_invariants()) {
    if (equal_ignoring_case(name, name_of(invariant))) return invariant;
    names.emplace_back(name_of(invariant));
  }
  throw Error{fmt::format("unknown invariant {}. {}`retsim list invariants` shows them all.",
                          in_quotes(name), did_you_mean(name, names))};
}

std::string_view name_of(Harm harm) {
  constexpr std::array names{"rows lost", "history or backup lost", "maintenance stalls", "other"};
  return names.at(static_cast<std::size_t>(harm));
}

Harm harm_of(Invariant invariant, std::string_view kind) {
  const Definition& definition = definition_of(invariant);
  const auto known = std::ranges::find(definition.kinds, kind, &ViolationKind::text);
  return known == definition.kinds.end() ? definition.harm : known->harm.value_or(definition.harm);
}

InvariantSet InvariantSet::all() {
  InvariantSet set;
  set.bits_.set();
  return set;
}

std::vector<Invariant> InvariantSet::list() const {
  std::vector<Invariant> invariants;
  for_each([&](Invariant invariant) { invariants.push_back(invariant); });
  return invariants;
}

}  // namespace retsim
