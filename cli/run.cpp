#include "properties/gate/scenarios.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>
#include <iostream>

#include "base/text.hpp"
#include "base/text_file.hpp"
#include "cli/against.hpp"
#include "cli/client.hpp"
#include "cli/formula.hpp"
#include "cli/options.hpp"
#include "cli/result_output.hpp"
#include "cli/terminal.hpp"
#include "sim/scenario/file_format.hpp"

namespace retsim::cli {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t max_files = 10'000;
constexpr std::size_t max_total_mib = 64;

std::string standard_input() {
  std::string bytes(sim::max_scenario_bytes + 1, '\0');
  std::cin.read(bytes.data(), std::ssize(bytes));
  bytes.resize(static_cast<std::size_t>(std::cin.gcount()));
  if (bytes.size() > sim::max_scenario_bytes) {
    throw Error{"standard input: a scenario may be 4 MiB at most. Split it up."};
  }
  std::string text = decode_text(std::move(bytes), "standard input");
  if (trim(text).empty()) throw Error{"standard input: it is empty. Pipe a scenario into it."};
  return text;
}

// The file of that name, or the YAML files at any depth below a folder.
std::vector<fs::path> files_at(const std::string& name) {
  std::error_code error;
  if (!fs::is_directory(name, error)) return {name};
  std::vector<fs::path> paths;
  for (fs::recursive_directory_iterator entry{name, error};
       !error && entry != fs::recursive_directory_iterator{}; entry.increment(error)) {
    const std::string extension = lower_case(entry->path().extension().string());
    std::error_code ignored;
    const bool is_no_file = entry->is_directory(ignored) || entry->is_other(ignored);
    if ((extension == ".yaml" || extension == ".yml") && !is_no_file)
      paths.push_back(entry->path());
  }
  if (error) throw Error{in_quotes(name) + " cannot be listed: " + error.message() + '.'};
  if (paths.empty()) throw Error{in_quotes(name) + " holds no .yaml file. Name one that does."};
  std::ranges::sort(paths);
  return paths;
}

std::vector<ScenarioFile> files_of(const Arguments& arguments) {
  std::vector<ScenarioFile> files;
  std::size_t bytes = 0;
  const auto add = [&](const std::string& name, std::string text) {
    bytes += text.size();
    files.push_back({name, std::move(text)});
    if (files.size() <= max_files && bytes <= max_total_mib << 20U) return;
    throw Error{fmt::format("{}: that makes more than {} or {} MiB in all. Run fewer at a time.",
                            printable(name), count_of(max_files, "scenario"), max_total_mib)};
  };
  for (const std::string& name : arguments.all("FILE")) {
    if (name == "-") {
      add(name, standard_input());
      continue;
    }
    for (const fs::path& path : files_at(name)) {
      add(path.string(), read_text_file(path, sim::max_scenario_bytes));
    }
  }
  return files;
}

Exit run_files(const Arguments& arguments) {
  check_formula_options(arguments);
  prepare_output(arguments);
  const bool is_for_client = wants_client(arguments) || wants_adapter(arguments);
  const Variant variant = variant_of(arguments);
  const std::vector<ScenarioFile> files = files_of(arguments);
  const InterruptScope interrupts;
  Result result = [&] {
    const ProgressBar bar{"replaying"};
    return is_for_client ? replay_on_client(arguments, files) : run_scenarios(files, variant);
  }();
  for (Replay& replay : result.replays) {
    if (!arguments.has("--quiet") || replay.verdict != Verdict::pass) continue;
    replay.trace = {};
    replay.outcomes = {};
  }
  return publish(result, arguments);
}

Command describe_run() {
  std::vector<Option> options{
      {.name = "FILE",
       .help = "A scenario, a folder of them, or - for standard input",
       .required = true,
       .repeatable = true},
      variant_option(),
      {.name = "--quiet", .help = "Give only one line for a scenario that passes"}};
  std::ranges::move(formula_options(), std::back_inserter(options));
  std::ranges::move(client_options(), std::back_inserter(options));
  std::ranges::move(adapter_options(), std::back_inserter(options));
  std::ranges::move(result_options(), std::back_inserter(options));
  return {"run", "Replay scenario files and judge them",
          R"(A scenario states tables, a timeline and what is expected:

  version: 1
  table:
    keep: 1d
    zone: Asia/Shanghai
    labels: [2025-06-25, 2025-06-26, 2025-06-27]
  timeline:
    - at: 2025-06-27T01:00Z
      do: retention
      expect: {dropped: [2025-06-25]}

It exits 1 if an expectation is not met, or if an invariant breaks and the
scenario does not expect that. docs/scenarios.md has the whole format.

Examples:
  retsim run scenarios/field/f08-grace-shorter-than-write.yaml
  retsim run --variant openhouse scenarios/quirks/backup-bypassed.yaml
  retsim run --quiet scenarios)",
          options, run_files};
}

const Registration run_command{describe_run};

}  // namespace
}  // namespace retsim::cli
