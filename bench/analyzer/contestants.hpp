#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "analyze/loop/bulk.hpp"

// Each contestant applies the proposed revision's rule to the benchmark fleet, and times itself.
namespace retsim::bench {

// The number in the name of each selected table, sorted.
using Selected = std::vector<std::uint64_t>;

struct Lap {
  double seconds = 0;
  std::optional<Selected> selected;  // Absent for a floor.
  std::map<std::string, double> counters;
};

// Whole processes, which write their selection to a file beside the source.
Lap retsim_command(const std::filesystem::path& source);
// Runs PEER_peer.py.
Lap peer_query(const std::string& peer, const std::filesystem::path& folder);

Lap sqlite_query(const std::filesystem::path& file);
// Only reads a file, or the files of a folder, on every core.
Lap read_bytes(const std::filesystem::path& source);

Lap retsim_loop(const FleetRequest& fleet, const std::string& variant, QueryPlan plan);
// `analyze --table`, on one table with that many operations, each with its result.
Lap study_of_one_table(std::uint64_t operations);
Lap plain_loop(const FleetRequest& fleet);
// The names of the tables that it selects.
std::vector<std::string> select_plainly(const FleetRequest& fleet);

}  // namespace retsim::bench
