#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "audit/findings.hpp"
#include "model/vacuum/decide.hpp"

// Joins between what the table refers to and what its listing holds.
namespace retsim::audit {

// A fate for each of the paths, in order, with its rows and bytes and no reason yet.
std::vector<FileFate> measure(const Table& table, const std::vector<std::string_view>& paths);

struct Missing {
  std::vector<FileFate> files;  // Sorted by path.
  bool breaks_a_snapshot = false;
  std::vector<FileFate> outside;  // Needed, but in a place that the listing does not cover.
  std::vector<Doubt> doubts;
};

// Referenced files that a complete listing lacks.
Missing missing_files(const Table& table);

// A file that would go, but that looks like one of those that were not found. Deflate carries no
// checksum here, so a flipped bit in a manifest renames a live file; so does moving a table.
std::optional<Doubt> mistaken_identity(const Table& table, const VacuumOutcome& outcome,
                                       const Missing& missing);

}  // namespace retsim::audit
