#include <fmt/core.h>

#include "analyze/sources/fleet_writer.hpp"
#include "base/text.hpp"
#include "cli/options.hpp"
#include "cli/terminal.hpp"
#include "model/time/time_text.hpp"

namespace retsim::cli {
namespace {

std::uint64_t write(const BenchmarkFleet& fleet, const std::filesystem::path& path) {
  const std::string extension = lower_case(path.extension().string());
  const bool sqlite = extension == ".db" || extension == ".sqlite" || extension == ".sqlite3";
  ProgressBar bar{"writing"};
  return (sqlite ? optimizer::write_fleet_sqlite : optimizer::write_fleet_csv)(
      fleet, path, [&](std::uint64_t done, std::uint64_t total) { bar.update(done, total); });
}

Exit run_fleet(const Arguments& arguments) {
  BenchmarkFleet fleet;
  fleet.tables = arguments.integer("--tables", 1, 100'000'000);
  fleet.databases = arguments.integer("--databases", 1, 100'000'000);
  fleet.results_per_table = arguments.integer("--results-per-table", 0, 10'000);
  const std::string& path = arguments.text("PATH");
  if (path.empty()) throw Error{"PATH: it is empty. Name a folder, or a file ending in .db."};
  const std::uint64_t bytes = write(fleet, path);
  print(fmt::format("Wrote {}, {} and {} ({}). Next:\n  retsim analyze {} --now {}\n",
                    count_of(fleet.tables, "table"), count_of(fleet.operations(), "operation"),
                    count_of(fleet.results(), "result"), count_of(bytes, "byte"),
                    printable(shell_word(path)), to_text(BenchmarkFleet::now)));
  return Exit::holds;
}

Command describe_fleet() {
  return {
      .name = "fleet",
      .summary = "Write a made-up fleet of any size, for `retsim analyze` and the benchmarks",
      .details = R"(The same flags always give the same rows. As CSV, a table takes about 1.7 kB.
No existing file is replaced.

Examples:
  retsim fleet demo
  retsim fleet million --tables 1000000
  retsim fleet demo.db --tables 1000)",
      .options = {{.name = "PATH",
                   .help = "A folder for CSV files, or a SQLite file ending in .db or .sqlite",
                   .required = true},
                  {"--tables", "N", "How many tables", "10000"},
                  {"--databases", "N", "How many databases they are spread over", "1000"},
                  {"--results-per-table", "N", "Rows of history, on average", "10"}},
      .run = run_fleet};
}

const Registration fleet_command{describe_fleet};

}  // namespace
}  // namespace retsim::cli
