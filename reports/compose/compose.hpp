#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "reports/backends/backends.hpp"
#include "reports/document.hpp"
#include "reports/report.hpp"

namespace retsim {
struct Explanation;
struct RevisionAnswer;
class Variant;
}  // namespace retsim

// Every report that people read. Each is composed in the file of its name, whatever the format.
namespace retsim::reports {

struct AnalysisReport;
struct AuditReport;
struct DiffReport;

// One result or a comparison of several, and then any benchmarks. `output_folder` is where the
// findings' scenarios were saved, or "".
Document compose(const Report& report, const std::string& output_folder,
                 Detail detail = Detail::full);
// A suite for each run, with a test for each invariant and scenario and one for the run as a whole.
// It holds a failure or an error exactly when the verdict is not a pass.
std::vector<TestSuite> compose_test_suites(const Report& report);

Document compose(const Explanation& explanation);
// One case under each revision.
Document compose(const std::vector<RevisionAnswer>& answers);
// An explanation's drawing as an SVG file, captioned with the decision.
std::string explanation_svg(const Explanation& explanation);

Document compose(const AuditReport& report);
// Shows at most `most_rows` tables in each list.
Document compose(const AnalysisReport& report, std::size_t most_rows);
Document compose(const DiffReport& report);
// `topic` is variants, defects, quirks, settings, invariants or all.
Document compose_catalogue(std::string_view topic);
// Where a revision comes from and what it changed, or which revisions a variant combines.
std::string summary_of(const Variant& variant);

}  // namespace retsim::reports
