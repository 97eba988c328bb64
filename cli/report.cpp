#include "reports/report.hpp"
#include "base/text_file.hpp"
#include "cli/result_output.hpp"
#include "cli/terminal.hpp"
#include "reports/json.hpp"

namespace retsim::cli {
namespace {

constexpr std::size_t largest_result_bytes = std::size_t{64} << 20U;

// A folder stands for the result that --output saved in it.
std::string result_file(const std::string& path) {
  std::error_code ignored;
  if (!std::filesystem::is_directory(path, ignored)) return path;
  return (std::filesystem::path{path} / "result.json").string();
}

reports::Report saved_report(const std::vector<std::string>& paths) {
  reports::Report report;
  std::vector<reports::SavedResult> saved;
  for (const std::string& path : paths) {
    const std::string file = result_file(path);
    reports::Report part = reports::read_report(read_text_file(file, largest_result_bytes), file);
    for (reports::Run& one : part.runs) saved.push_back({std::move(one), file});
    report.plots.insert(report.plots.end(), part.plots.begin(), part.plots.end());
  }
  report.runs = reports::assemble_runs(std::move(saved));
  return report;
}

reports::Report revisions_report(const std::string& feature) {
  ProgressBar bar{"Verifying each revision"};
  return {.runs = reports::verify_revisions(
              feature, [&](std::uint64_t done, std::uint64_t total) { bar.update(done, total); })};
}

Exit run_report(const Arguments& arguments) {
  if (arguments.has("FILE") == arguments.has("--revisions")) {
    throw Error{
        "give either saved results, as in 'retsim report result.json', or --revisions FEATURE."};
  }
  prepare_output(arguments);
  return publish(arguments.has("FILE") ? saved_report(arguments.all("FILE"))
                                       : revisions_report(arguments.text("--revisions")),
                 arguments);
}

Command describe_report() {
  std::vector<Option> options{
      {.name = "FILE",
       .value = "FILE",
       .help = "A result saved as JSON, an --output folder, or a benchmark run.",
       .repeatable = true},
      {.name = "--revisions",
       .value = "FEATURE",
       .help = "Instead, verify every OpenHouse revision of a feature, and compare them.",
       .choices = reports::feature_names()}};
  for (Option& option : result_options()) options.push_back(std::move(option));
  return {.name = "report",
          .summary = "Merge saved results and render them",
          .details = R"(Shards of one run merge into the result that one machine would have given; a
missing, repeated or mismatched shard is refused. Whole runs are compared, in the
order given. The exit status is that of the worst verdict.

Examples:
  retsim report shard-1.json shard-2.json --output report
  retsim report before.json after.json --format html > changes.html
  retsim report --revisions retention --output revisions)",
          .options = options,
          .run = run_report};
}

const Registration report_command{describe_report};

}  // namespace
}  // namespace retsim::cli
