#pragma once

#include <string_view>
#include <vector>

#include "model/rules.hpp"

namespace retsim {

// A named departure from the reference: it replaces one stage, and an invariant must catch it.
struct Quirk {
  std::string_view name;       // "spring-forward-short"
  std::string_view defect;     // "R2", or "". Quirks that are forms of one defect share its id.
  std::string_view summary;    // One sentence.
  std::string_view invariant;  // The one that catches it.
  bool needs_world = false;    // Only the simulator shows it: it takes a race, a crash or time.
  void (*apply)(Rules&) = nullptr;
};

// A harmless difference from the reference, such as another cadence. Invariants allow for it.
struct Setting {
  std::string_view name;
  std::string_view summary;
  void (*apply)(Rules&) = nullptr;
};

// One feature as OpenHouse had it at one commit.
struct Revision {
  std::string_view name;    // "vacuum-policy-cutoffs"
  std::string_view origin;  // "linkedin/openhouse pull request 661"
  std::vector<std::string_view> settings;
  std::vector<std::string_view> quirks;  // Applied in this order, after the settings.
  std::string_view commit;               // "153fc943", or "" if it is not known.
  std::string_view change;               // Since the revision before, in one sentence.
  bool is_merged = false;                // It is what OpenHouse's main branch has.
};

struct Catalogue {
  std::string_view feature;  // "retention", "vacuum" or "analyzer"
  std::vector<Quirk> quirks;
  std::vector<Setting> settings;
  std::vector<Revision> revisions;  // Oldest first.
};

const Catalogue& retention_catalogue();
const Catalogue& vacuum_catalogue();
const Catalogue& analyzer_catalogue();

}  // namespace retsim
