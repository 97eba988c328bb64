#pragma once

#include <any>
#include <cstdint>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "properties/invariants/judge/judgement.hpp"

// An invariant is a sentence, its kinds of violation and its checks. A check is a function of one
// observation, such as a retention run or a file's removal. Whatever makes observations (the sweep,
// a random case, the simulator) shows them to a Judge, which calls every check of their type.
namespace retsim {

class Judge;

// Users' waivers name a kind by its text, which therefore never changes.
struct ViolationKind {
  std::string_view text;
  std::optional<Harm> harm;  // If it is not the invariant's usual one.

  bool operator==(const ViolationKind&) const = default;
};

template <typename Observation>
using Check = void (*)(const Observation&, Judge&);

// A Check, or a metamorphic relation: a way to vary a request, and a check that compares the runs.
struct AnyCheck {
  template <typename Observation>
  AnyCheck(Check<Observation> check) : held(check) {}
  template <typename Relation, typename = decltype(Relation::check)>
  AnyCheck(Relation relation) : held(relation) {}

  std::any held;
};

struct Definition {
  std::string_view name;
  Harm harm = Harm::other;
  std::string_view statement;
  std::vector<ViolationKind> kinds;
  std::vector<AnyCheck> checks;
};

// Each invariant's file defines its function, such as `Definition define::never_delete_early()`.
namespace define {
using Function = Definition();
Function RETSIM_INVARIANTS;
}  // namespace define

const Definition& definition_of(Invariant invariant);

// Every check or relation of one type, each with its invariant.
template <typename CheckType>
const std::vector<std::pair<Invariant, CheckType>>& all_checks() {
  static const auto checks = [] {
    std::vector<std::pair<Invariant, CheckType>> found;
    for (std::size_t index = 0; index < invariant_count; ++index) {
      const auto invariant = static_cast<Invariant>(index);
      for (const AnyCheck& any : definition_of(invariant).checks) {
        if (auto* check = std::any_cast<CheckType>(&any.held))
          found.emplace_back(invariant, *check);
      }
    }
    return found;
  }();
  return checks;
}

// The invariants that have a check or relation of one of these types.
template <typename... CheckTypes>
InvariantSet invariants_with() {
  InvariantSet invariants;
  const auto add = [&](const auto& checks) {
    for (const auto& check : checks) invariants.add(check.first);
  };
  (add(all_checks<CheckTypes>()), ...);
  return invariants;
}

class Judge {
 public:
  template <typename Observation>
  void observe(const Observation& observation) {
    for (const auto& [invariant, check] : all_checks<Check<Observation>>()) {
      check(observation, on_behalf_of(invariant));
    }
  }
  // Says whose check runs next.
  Judge& on_behalf_of(Invariant invariant) {
    invariant_ = invariant;
    return *this;
  }

  // A check calls this once it knows that another answer could have broken its invariant. Only such
  // cases count towards a pass.
  void tested() { judgement.checked.add(invariant_); }
  // Only the first violation of each kind is kept.
  void violated(ViolationKind kind, std::string what, std::string_view assumption = {});
  // For the checks that the sweep runs: `describe` is called only if `describes` is set.
  template <typename Describe>
  void violated(ViolationKind kind, std::optional<Instant> row, const Describe& describe) {
    add(kind, {.what = describes ? describe() : std::string{}, .row = row});
  }
  // Follows violated(), and adds to the loss of that violation. `thing` is from lost::all, or "".
  void lost(ViolationKind kind, std::string_view thing, Duration early = {});
  // Takes back the violations of an invariant that turn out to be symptoms of another's.
  void withdraw(Invariant invariant);
  // Notes a rare situation that the gate must reach.
  void probe(std::string_view name);

  Judgement judgement;
  bool describes = true;  // The sweep finds millions of violations, and shows only a few.

 private:
  void add(ViolationKind kind, Violation violation);

  Invariant invariant_{};
};

}  // namespace retsim
