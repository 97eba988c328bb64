#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

#include "sim/world.hpp"

namespace retsim::sim {

enum class Reduction : std::uint8_t { on, off };

// Tells a search which moves it may leave out, because others lead to the same violations.
class Reducer {
 public:
  // Each event must start one named job. The scenario must outlive this.
  explicit Reducer(const Scenario& scenario);

  // Symmetry: whether an earlier job differs from this one only in its name.
  [[nodiscard]] bool has_twin(const World& world, std::size_t job) const;
  // Partial order: running jobs whose next steps commute with all that the other jobs can do before
  // them, so that it is enough to try these first. The clock must have made its last move.
  [[nodiscard]] std::vector<bool> sufficient_jobs(const World& world) const;

 private:
  struct Traits {
    std::optional<std::size_t> kind;  // Shared by the events whose jobs can be twins.
    bool lists_files = false;         // It does, or it launches a job that does.
  };

  [[nodiscard]] const Traits& traits_of(const Job& job) const;

  const Scenario& scenario_;
  std::vector<Traits> traits_;  // For each event.
  bool has_quota_ = false;
};

}  // namespace retsim::sim
