#pragma once

#include <map>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "audit/iceberg/fleet_folder.hpp"
#include "model/vacuum/path.hpp"

namespace retsim::iceberg {

// Finds the tables that a listing shows below a fleet's folder, and that the folder lacks.
class ListedTables {
 public:
  // A folder in storage that the fleet's folder stands for.
  void look_below(std::string_view recorded);
  // `is_owned` if it is inside the location of a table that was found.
  void see(const StoredPath& file, bool is_owned);
  // Passes over a folder that OpenHouse named after a UUID in `dropped`.
  void add_to(Fleet& fleet, const std::vector<std::string>& dropped) const;

 private:
  std::set<std::string> tops_;  // From the bucket: "" or "db/".
  // Those of the tops, and those in which the listing has the fleet's own files, as by an alias.
  std::set<std::string, std::less<>> stores_;
  std::map<std::string, std::set<std::filesystem::path>> parts_by_store_;
};

}  // namespace retsim::iceberg
