#pragma once

#include <functional>
#include <string>
#include <string_view>

#include "base/tree/value.hpp"
#include "reports/report.hpp"
#include "reports/stories/explanation.hpp"

// Every report as programs read it. docs/result.schema.json describes saved results.
namespace retsim::reports {

struct AnalysisReport;
struct AuditReport;
struct DiffReport;

// Equal results give equal bytes, and reading them back loses nothing.
std::string result_json(const Result& result);
// One run and no plot is written as that run's result.
std::string report_json(const Report& report);
std::string explanation_json(const Explanation& explanation);
std::string revisions_json(const std::vector<RevisionAnswer>& answers);
std::string audit_json(const AuditReport& report);
std::string diff_json(const DiffReport& report);
// `topic` is variants, defects, quirks, settings, invariants or all.
std::string catalogue_json(std::string_view topic);
Value facts_json(const Derivation& facts);

// These list every table, so they hand over the text piece by piece.
using Writer = std::function<void(std::string_view)>;
void write_analysis_json(const AnalysisReport& report, const Writer& write);
void write_analysis_csv(const AnalysisReport& report, const Writer& write);

// Reads what result_json or report_json wrote, or a run of Google Benchmark. Throws Error, naming
// `file` and the place in it.
Report read_report(std::string_view text, const std::string& file);

}  // namespace retsim::reports
