#pragma once

#include <cstdint>
#include <string>

#include "model/analyzer/fleet_request.hpp"

namespace retsim {

// A made-up fleet of any size. Each row is a function of its index, so nothing need be stored, and
// the rows come in no order of table or time.
struct BenchmarkFleet {
  static constexpr Instant now{std::chrono::seconds{1'768'003'200}};  // 2026-01-10T00:00:00Z

  std::uint64_t tables = 0;
  std::uint64_t databases = 1000;
  std::uint64_t results_per_table = 10;

  [[nodiscard]] std::uint64_t operations() const { return 3 * tables / 10; }
  [[nodiscard]] std::uint64_t results() const { return results_per_table * tables; }
  [[nodiscard]] std::uint64_t rows() const { return tables + operations() + results(); }

  [[nodiscard]] FleetTable table(std::uint64_t index) const;
  [[nodiscard]] FleetOperation operation(std::uint64_t index) const;
  [[nodiscard]] FleetResult result(std::uint64_t index) const;

  [[nodiscard]] std::uint64_t table_of_result(std::uint64_t index) const;
  [[nodiscard]] std::string database_of(std::uint64_t table) const;
  static std::string name_of(std::uint64_t table) { return "t" + std::to_string(table); }

  [[nodiscard]] FleetRequest in_memory() const;
};

}  // namespace retsim
