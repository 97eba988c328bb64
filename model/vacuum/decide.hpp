#pragma once

#include <optional>
#include <string>
#include <vector>

#include "model/vacuum/expiry.hpp"
#include "model/vacuum/orphans.hpp"

// The steps of VACUUM's decide(), which rules.hpp declares.
namespace retsim {

struct Removal {
  std::string path;                   // As the listing spells it, if the listing has it.
  std::optional<std::string> backup;  // Where it is moved; without one it is deleted.
};

// A whole run, with the verdict on every snapshot and file.
struct VacuumOutcome {
  std::vector<Phase> phases;
  OrphanScan scan;  // Empty if orphan removal was not reached.
  Expiry expiry;    // What was committed.
  std::vector<Removal> orphans;
  std::vector<Removal> freed;
  std::string error;     // Why it stopped.
  bool refused = false;  // It stopped before it had touched anything.
};

VacuumOutcome run_phases(const VacuumRules& rules, const VacuumRequest& request,
                         std::vector<Phase> phases);
VacuumReply reply_to(const VacuumRequest& request, VacuumOutcome outcome);

}  // namespace retsim
