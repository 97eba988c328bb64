#include "bench/analyzer/contestants.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <fstream>

#include "analyze/loop/benchmark_fleet.hpp"
#include "analyze/loop/memory_source.hpp"
#include "analyze/loop/table_study.hpp"
#include "analyze/sources/sqlite.hpp"
#include "base/error.hpp"
#include "base/parallel.hpp"
#include "base/text.hpp"
#include "base/text_file.hpp"
#include "model/time/time_text.hpp"
#include "model/variant.hpp"

namespace retsim::bench {
namespace {

namespace fs = std::filesystem;

constexpr const char* sql_now = "2026-01-10 00:00:00";

template <typename Work>
double seconds_of(Work work) {
  const auto started = std::chrono::steady_clock::now();
  work();
  return std::chrono::duration<double>{std::chrono::steady_clock::now() - started}.count();
}

Selected numbers_of(const std::vector<std::string>& names) {
  Selected numbers;
  numbers.reserve(names.size());
  for (const std::string& name : names) numbers.push_back(std::stoull(name.substr(1)));
  std::ranges::sort(numbers);
  return numbers;
}

// Every command puts the table's name third. Only retsim lists stalled tables too.
Selected selection_in(const fs::path& csv) {
  std::ifstream file{csv};
  std::vector<std::string> names;
  std::string line;
  std::getline(file, line);
  while (std::getline(file, line)) {
    if (line.find(",stalled,") == std::string::npos) names.emplace_back(split(line, ',').at(2));
  }
  return numbers_of(names);
}

double number_in(const fs::path& file) { return std::stod(read_text_file(file, 100)); }

fs::path beside(const fs::path& source, std::string_view name) {
  return source.parent_path() / name;
}

// GNU time measures the memory, because a child of this large process would inherit its peak.
Lap run_command(const fs::path& source, const std::string& command, std::string_view output) {
  const auto word = [&](std::string_view name) {
    return shell_word(beside(source, name).string());
  };
  fs::remove(beside(source, "selection"));
  const std::string line = fmt::format("/usr/bin/time -f %M -o {} {} >{} 2>{}", word("memory"),
                                       command, word(output), word("log"));
  int status = 0;
  const double seconds = seconds_of([&] { status = std::system(line.c_str()); });
  if (status != 0) throw Error{read_text_file(beside(source, "log"), 1 << 20)};
  return {seconds,
          selection_in(beside(source, "selection")),
          {{"peak_bytes", 1024 * number_in(beside(source, "memory"))}}};
}

void read_file(const fs::path& path) {
  constexpr std::uint64_t piece = 256 << 10;
  const int file = open(path.c_str(), O_RDONLY);
  parallel::for_each_piece(fs::file_size(path), piece, [&](std::size_t first, std::size_t /*end*/) {
    thread_local std::vector<char> buffer(piece);
    if (pread(file, buffer.data(), piece, static_cast<off_t>(first)) <= 0)
      throw Error{"cannot read " + path.string()};
  });
  close(file);
}

}  // namespace

Lap retsim_command(const fs::path& source) {
  return run_command(
      source,
      fmt::format("build/retsim analyze {} --variant openhouse --now {} --format csv",
                  shell_word(source.string()), to_text(BenchmarkFleet::now)),
      "selection");
}

Lap peer_query(const std::string& peer, const fs::path& folder) {
  Lap lap = run_command(
      folder,
      fmt::format("python3 bench/analyzer/{}_peer.py {} '{}' {}", peer, shell_word(folder.string()),
                  sql_now, shell_word(beside(folder, "selection").string())),
      "seconds");
  lap.seconds = number_in(beside(folder, "seconds"));
  return lap;
}

Lap sqlite_query(const fs::path& file) {
  const std::string sql = read_text_file("bench/analyzer/sqlite.sql", 1 << 16);
  std::vector<std::string> names;
  const double seconds = seconds_of([&] {
    const optimizer::Sqlite database{file, SQLITE_OPEN_READONLY};
    // Its best settings: as much of the file mapped as it allows, and a gigabyte of cache.
    database.execute(
        "PRAGMA mmap_size = 2147418112; PRAGMA cache_size = -1000000; PRAGMA temp_store = MEMORY");
    const auto rows = database.prepare(sql);
    sqlite3_bind_text(rows.get(), 1, sql_now, -1, SQLITE_STATIC);
    while (database.step(rows))
      names.emplace_back(reinterpret_cast<const char*>(sqlite3_column_text(rows.get(), 2)));
  });
  return {seconds, numbers_of(names)};
}

Lap read_bytes(const fs::path& source) {
  return {seconds_of([&] {
    if (!fs::is_directory(source)) return read_file(source);
    for (const fs::directory_entry& entry : fs::directory_iterator{source}) {
      if (entry.is_regular_file()) read_file(entry.path());
    }
  })};
}

Lap retsim_loop(const FleetRequest& fleet, const std::string& variant, QueryPlan plan) {
  const AnalyzerRules rules = Variant{variant}.rules().analyzer;
  MemorySource source{fleet};
  Analysis analysis;
  const double seconds =
      seconds_of([&] { analysis = analyze(rules, source, {}, fleet.now, plan); });
  std::vector<std::string> names;
  for (const ScheduledTable& table : analysis.outcomes.at(0).scheduled)
    names.emplace_back(table.names.table);
  return {seconds,
          numbers_of(names),
          {{"queries", static_cast<double>(analysis.queries)},
           {"rows", static_cast<double>(analysis.rows)}}};
}

Lap study_of_one_table(std::uint64_t operations) {
  const BenchmarkFleet drawn{.tables = 1};
  FleetRequest fleet{.now = BenchmarkFleet::now, .tables = {drawn.table(0)}};
  fleet.tables[0].properties[orphan_files_deletion().opt_in_property] = opted_in_value;
  for (std::uint64_t i = 0; i < operations; ++i) {
    fleet.operations.push_back(drawn.operation(i));
    fleet.history.push_back(drawn.result(i));
    fleet.history.back().row.id = fleet.operations.back().row.id;
  }
  MemorySource source{fleet};
  return {seconds_of([&] { study_table({}, source, {}, fleet.tables[0].uuid, fleet.now); })};
}

Lap plain_loop(const FleetRequest& fleet) {
  std::vector<std::string> names;
  const double seconds = seconds_of([&] { names = select_plainly(fleet); });
  return {seconds, numbers_of(names)};
}

}  // namespace retsim::bench
