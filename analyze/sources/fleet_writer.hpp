#pragma once

#include <cstdint>
#include <filesystem>

#include "analyze/loop/benchmark_fleet.hpp"
#include "base/progress.hpp"

namespace retsim::optimizer {

// Both use the merged revision's schema and return the bytes written. They throw Error rather than
// replace a file or fill the disk, and leave none behind if they fail.
std::uint64_t write_fleet_csv(const BenchmarkFleet& fleet, const std::filesystem::path& folder,
                              const Progress& progress = no_progress);
std::uint64_t write_fleet_sqlite(const BenchmarkFleet& fleet, const std::filesystem::path& file,
                                 const Progress& progress = no_progress);

}  // namespace retsim::optimizer
