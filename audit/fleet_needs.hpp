#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "audit/findings.hpp"

namespace retsim::audit {

// The files that the tables of a fleet need. A table that was cloned without its data needs files
// that another one owns, and that one's VACUUM cannot know.
class FleetNeeds {
 public:
  void add(const std::string& name, const Table& table);
  // Call it after the last add(). Of each table's garbage, what another table needs is moved to
  // its `needed_elsewhere`.
  void spare_needed(std::vector<Findings>& fleet, const Aliases& aliases);

 private:
  struct Owner {
    std::string name;
    std::string uuid;
    std::string location;
    std::string store;
  };
  // Of the path it has only a hash, because a fleet's paths would not fit in memory.
  struct Need {
    std::size_t hash = 0;
    std::size_t owner = 0;
  };

  [[nodiscard]] const Owner* other_owner(const Findings& findings, const std::string& path,
                                         const Aliases& aliases) const;

  std::vector<Owner> owners_;  // One for each table and each store in which it has files.
  std::vector<Need> needs_;
};

}  // namespace retsim::audit
