#pragma once

#include <string>
#include <vector>

#include "properties/result.hpp"
#include "reports/compose/defect.hpp"
#include "reports/document.hpp"
#include "reports/report.hpp"

// What is said about a result. Comparisons, test suites and the JSON say parts of it too.
namespace retsim::reports {

Blocks result_blocks(const Result& result, const std::string& output_folder, Detail detail);
// Revisions against invariants: which run fixed or broke what.
Blocks comparison_blocks(const std::vector<Run>& runs, Verdict verdict, Detail detail);

// "openhouse breaks 3 of 18 invariants, with 5 defects."
std::string summary_of(const Result& result);
// "retsim 0.1.0, tzdata 2025b, seed 1, effort quick"
std::string settings_of(const RunInfo& run);

// How one invariant fared.
struct Check {
  Invariant invariant{};
  Verdict verdict{};
  std::string status;  // "pass", "FAIL", "unknown", "waived", "not checked" or "[not] proved".
  std::uint64_t cases = 0;
  std::vector<std::string> methods;  // Keys of Result::coverage.
  std::string bounds;                // In brief: "593 zones, 1970-2100".
};
Check check_of(const Result& result, Invariant invariant);
std::vector<Check> checks_of(const Result& result);

// The number of defects with each harm, and the worst few. Empty for fewer than two defects.
Section overview_section(const std::vector<Defect>& defects);
// Every reason why there is no pass, other than the findings.
Blocks obstacle_sections(const Result& result);
// The bounds, what was not checked, the assumptions, and what was run.
Blocks scope_sections(const Result& result, Detail detail);
// What a brief report says in place of the bounds and the assumptions.
Paragraph bounds_reminder(std::size_t assumptions);

// A list of strings, which Markdown folds.
template <typename Strings>
Section small_print(std::string title, const Strings& items) {
  return {std::move(title), blocks_of(List{{items.begin(), items.end()}}),
          Section::Importance::small_print};
}

}  // namespace retsim::reports
