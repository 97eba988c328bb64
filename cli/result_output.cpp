#include "cli/result_output.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <cerrno>
#include <filesystem>
#include <iostream>

#include "base/deadline.hpp"
#include "base/draft.hpp"
#include "base/secrets.hpp"
#include "base/text.hpp"
#include "cli/options.hpp"
#include "cli/terminal.hpp"
#include "properties/interrupted.hpp"
#include "reports/backends/backends.hpp"
#include "reports/formats.hpp"

namespace retsim::cli {

Exit exit_for(Verdict verdict) {
  if (verdict == Verdict::pass) return Exit::holds;
  return verdict == Verdict::fail ? Exit::violation : Exit::no_verdict;
}

void print_text(const reports::Document& document) { print(to_terminal(document, use_colour())); }

std::vector<Option> result_options() {
  return {format_option(reports::format_names()),
          {.name = "--output",
           .value = "DIR",
           .help = "Also save every format, and each finding's scenario, in this folder."},
          {.name = "--bounds",
           .help = "Print the bounds and assumptions in full. Saved reports always have them."}};
}

void prepare_output(const Arguments& arguments) {
  if (!arguments.has("--output")) return;
  const std::string& folder = arguments.text("--output");
  std::error_code error;
  std::filesystem::create_directories(folder, error);
  if (!error && ::access(folder.c_str(), W_OK | X_OK) != 0)
    error = {errno, std::generic_category()};
  if (!error) return;
  throw Error{fmt::format("--output: cannot write in {}: {}. Name a folder that you may write to.",
                          in_quotes(folder), error.message())};
}

Exit publish(Result result, const Arguments& arguments) {
  if (is_interrupted()) result.gaps.insert(signal_gap);
  return publish(reports::Report{.runs = {{result.run.subject, result}}}, arguments);
}

Exit publish(const reports::Report& report, const Arguments& arguments) {
  prepare_output(arguments);
  const std::string folder = arguments.has("--output") ? arguments.text("--output") : "";
  // Files first: a reader such as `head` may close the pipe.
  if (!folder.empty()) {
    Drafts drafts;
    for (const reports::OutputFile& file : reports::output_files(report, folder)) {
      drafts.write(std::filesystem::path{folder} / file.path, redact_urls(file.bytes));
    }
    drafts.commit();
  }
  const auto detail = arguments.has("--bounds") ? reports::Detail::full : reports::Detail::brief;
  print(reports::rendered(report, arguments.text("--format"), use_colour(), folder, detail));
  if (!folder.empty()) std::cerr << "Saved the reports in " << printable(folder) << '\n';
  return exit_for(reports::verdict_of(report).value_or(Verdict::pass));
}

}  // namespace retsim::cli
