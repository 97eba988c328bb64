#include "reports/formats.hpp"

#include <fmt/core.h>

#include "reports/backends/backends.hpp"
#include "reports/compose/compose.hpp"
#include "reports/compose/finding.hpp"
#include "reports/json.hpp"

namespace retsim::reports {
namespace {

void add_scenarios(const Result& result, std::vector<OutputFile>& files) {
  for (const Finding& finding : result.findings) {
    if (finding.witness.scenario.empty()) continue;
    files.push_back({scenario_path(finding), finding.witness.scenario});
  }
}

void add_run_folders(const std::vector<Run>& runs, const std::string& output_folder,
                     std::vector<OutputFile>& files) {
  for (std::size_t index = 0; index < runs.size(); ++index) {
    const std::string folder = fmt::format("runs/{}", index + 1);
    const Report alone{.runs = {runs[index]}};
    for (OutputFile& file : output_files(alone, fmt::format("{}/{}", output_folder, folder))) {
      files.push_back({fmt::format("{}/{}", folder, file.path), std::move(file.bytes)});
    }
  }
}

}  // namespace

std::vector<std::string> format_names() { return {"text", "json", "junit", "markdown", "html"}; }

std::string rendered(const Report& report, std::string_view format, bool colour,
                     const std::string& output_folder, Detail text_detail) {
  if (format == "json") return report_json(report);
  if (format == "junit") return to_junit(compose_test_suites(report));
  const Document document =
      compose(report, output_folder, format == "text" ? text_detail : Detail::full);
  if (format == "markdown") return to_markdown(document);
  return format == "html" ? to_html(document) : to_terminal(document, colour);
}

std::vector<OutputFile> output_files(const Report& report, const std::string& output_folder) {
  std::vector<OutputFile> files;
  if (report.runs.size() == 1) add_scenarios(report.runs[0].result, files);
  if (report.runs.size() > 1) add_run_folders(report.runs, output_folder, files);
  for (std::size_t index = 0; index < report.plots.size(); ++index) {
    files.push_back({fmt::format("plots/{}.svg", index + 1), svg_file(report.plots[index])});
  }
  const Document document = compose(report, output_folder);
  files.push_back({"report.txt", to_terminal(document)});
  files.push_back({"report.md", to_markdown(document)});
  files.push_back({"report.html", to_html(document)});
  files.push_back({"junit.xml", to_junit(compose_test_suites(report))});
  files.push_back({"result.json", report_json(report)});
  return files;
}

}  // namespace retsim::reports
