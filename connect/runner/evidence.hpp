#pragma once

#include <set>
#include <string>
#include <string_view>

#include "model/variant.hpp"
#include "properties/result.hpp"

namespace retsim {

// Whether an outside process answered in the situations that could have broken an invariant. Code
// that only ever has nothing to do breaks none, and has shown nothing.
class Evidence {
 public:
  explicit Evidence(const Rules& settings) : settings_(&settings) {}

  void note(const Request& request, const Reply& reply);

  // Whether something was due, and it acted, at least once.
  [[nodiscard]] bool has_acted(std::string_view operation) const {
    return acted_.contains(operation);
  }
  // Adds a gap for each operation that had work and never acted, and takes away the cases of each
  // invariant whose situation was never answered.
  void withhold_unearned(Result& result) const;

 private:
  const Rules* settings_;
  Variant reference_;
  std::set<std::string_view> had_work_;  // Operations.
  std::set<std::string_view> acted_;
  InvariantSet earned_;
};

}  // namespace retsim
