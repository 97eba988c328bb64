#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "properties/generators/sized_case.hpp"
#include "properties/generators/vacuum_case.hpp"

// Tables that are unusual in size, in emptiness or in their names. Each serves both VACUUM and
// Iceberg's two procedures, so it has no OpenHouse property, and its snapshots' ids are numbers.
namespace retsim {

// Past every cutoff that these tables are given, even for a cautious subject; and past none.
inline constexpr Instant well_past = plainest_now - std::chrono::days{40};
inline constexpr Instant just_now = plainest_now - std::chrono::minutes{10};

class TableBuilder {
 public:
  explicit TableBuilder(std::string location = usual_location);

  // Lists a file below the location, and returns its full name.
  std::string list(std::string_view relative, Instant modified_at = well_past);
  // Adds a snapshot as the child of main's head, and moves main to it.
  Snapshot& commit(Instant at, std::vector<std::string> files);

  VacuumRequest request;
  std::int64_t next_id = 1;
};

// The steps that a run takes.
struct Steps {
  bool expires = true;
  bool removes_orphans = true;
};

// Real file types, partition values and locations, in pairs that a careless comparison confuses.
VacuumRequest table_of_real_names(Choices& choices, bool may_have_backup);
// None, one or two of everything, and Iceberg's properties at their edges.
VacuumRequest degenerate_table(Choices& choices);

struct LargeTable {
  std::string_view items;
  Steps tests;
  VacuumRequest (*make)(std::size_t length);
  std::size_t length = past_usual_limits;
  bool is_plain_iceberg = true;
};
std::vector<LargeTable> large_tables();

}  // namespace retsim
