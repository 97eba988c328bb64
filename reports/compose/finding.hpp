#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "properties/result.hpp"
#include "reports/compose/defect.hpp"
#include "reports/document.hpp"

// What is said about one finding.
namespace retsim::reports {

// How a terminal makes a card shorter than the formats that travel without their folder.
struct Shortening {
  std::vector<std::string> commands;  // From short_commands().
  bool omits_steps = false;
};
Card defect_card(const RunInfo& run, const Defect& defect, std::size_t number,
                 Shortening shortening = {});

// Every step of a race, as a folded table. A drawing may skip steps, and cannot be read aloud.
Folded folded_steps(const RaceLanes& lanes);

// Reproduces the finding with no file at hand: a scenario comes as a here-document.
std::string self_contained_command(const RunInfo& run, const Finding& finding);
// Commands that reproduce it from a saved scenario, or none if there can be no such file. Without
// an `output_folder`, the first command saves it.
std::vector<std::string> short_commands(const RunInfo& run, const Finding& finding,
                                        const std::string& output_folder);
// Where, below an --output folder, the finding's scenario is saved.
std::string scenario_path(const Finding& finding);

}  // namespace retsim::reports
