// The bulk loop beside its peers. Run it through bench/analyzer/run.

#include <benchmark/benchmark.h>
#include <fmt/format.h>
#include <sqlite3.h>
#include <unistd.h>

#include <functional>
#include <iostream>
#include <numeric>

#include "analyze/sources/fleet_writer.hpp"
#include "base/error.hpp"
#include "base/text.hpp"
#include "bench/analyzer/contestants.hpp"

namespace retsim::bench {
namespace {

namespace fs = std::filesystem;

// What the benchmark that is running reads. Each is made on first use and replaces the one before,
// so the disk and memory need hold only one fleet.
class Inputs {
 public:
  explicit Inputs(fs::path scratch) : scratch_(std::move(scratch)) {}

  fs::path csv(const BenchmarkFleet& fleet) {
    fs::path folder = scratch_ / "input" / "csv";
    if (replace("csv", fleet)) optimizer::write_fleet_csv(fleet, folder);
    return settled(folder);
  }

  fs::path sqlite(const BenchmarkFleet& fleet) {
    fs::path file = scratch_ / "input" / "fleet.db";
    if (replace("sqlite", fleet)) optimizer::write_fleet_sqlite(fleet, file);
    return settled(file);
  }

  const FleetRequest& memory(const BenchmarkFleet& fleet) {
    if (replace("memory", fleet)) rows_ = fleet.in_memory();
    return rows_;
  }

  [[nodiscard]] std::uint64_t free_disk_bytes() const { return fs::space(scratch_).available; }

 private:
  bool replace(std::string_view form, const BenchmarkFleet& fleet) {
    const std::string key =
        fmt::format("{} {} {} {}", form, fleet.tables, fleet.databases, fleet.results_per_table);
    if (std::exchange(key_, key) == key) return false;
    rows_ = {};
    fs::remove_all(scratch_ / "input");
    return true;
  }

  // Written out and in the page cache, so that no contestant waits for the disk.
  static fs::path settled(const fs::path& path) {
    sync();
    read_bytes(path);
    return path;
  }

  fs::path scratch_;
  std::string key_;
  FleetRequest rows_;
};

// Every contestant on one fleet must select the same tables.
class Referee {
 public:
  void check(const std::string& fleet, const Selected& selected) {
    if (first_.try_emplace(fleet, selected).first->second != selected)
      throw Error{"its selection differs from that of the first contestant on this fleet"};
    // The count, and the sum of the tables' numbers, recorded from upstream's own runner.
    static const std::map<std::string, std::pair<std::size_t, std::uint64_t>> upstream{
        {"tables:100000", {37'220, 1'868'034'121}}, {"tables:1000000", {369'212, 184'850'861'292}}};
    const std::pair found{selected.size(),
                          std::accumulate(selected.begin(), selected.end(), std::uint64_t{0})};
    if (upstream.contains(fleet) && upstream.at(fleet) != found)
      throw Error{"its selection differs from upstream's"};
  }

  bool any_failed = false;

 private:
  std::map<std::string, Selected> first_;
};

class Programme {
 public:
  Programme(const fs::path& scratch, std::uint64_t largest) : inputs_(scratch) {
    for (const std::uint64_t tables : {10'000, 100'000, 200'000, 1'000'000, 10'000'000}) {
      if (tables <= largest) add_size({tables});
    }
    for (const std::uint64_t tables : {1'000, 3'000, 10'000, 30'000})
      add_growth({.tables = tables, .databases = tables / 100});
    for (const std::uint64_t results : {10, 30, 100})
      add_history(
          {.tables = std::min<std::uint64_t>(100'000, largest), .results_per_table = results});
    for (const std::uint64_t operations : {5'000, 50'000}) {
      add("one-table/retsim", fmt::format("operations:{}", operations),
          [=] { return study_of_one_table(operations); });
    }
  }

  [[nodiscard]] bool any_failed() const { return referee_.any_failed; }

 private:
  void add_size(const BenchmarkFleet& fleet) {
    constexpr std::uint64_t csv_bytes_per_table = 2'000;
    constexpr std::uint64_t memory_bytes_per_table = 6'000;  // With the plain loop's maps.
    constexpr std::uint64_t most_in_sqlite = 1'000'000;      // Writing more takes many minutes.
    const std::uint64_t memory_bytes = sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE);
    const std::string size = fmt::format("tables:{}", fleet.tables);

    if (fits("csv", size, fleet.tables * csv_bytes_per_table <= inputs_.free_disk_bytes())) {
      add("csv/floor", size, [=, this] { return read_bytes(inputs_.csv(fleet)); });
      add("csv/retsim", size, [=, this] { return retsim_command(inputs_.csv(fleet)); });
      for (const std::string peer : {"duckdb", "polars"})
        add("csv/" + peer, size, [=, this] { return peer_query(peer, inputs_.csv(fleet)); });
    }
    if (fits("sqlite", size, fleet.tables <= most_in_sqlite)) {
      add("sqlite/floor", size, [=, this] { return read_bytes(inputs_.sqlite(fleet)); });
      add("sqlite/retsim", size, [=, this] { return retsim_command(inputs_.sqlite(fleet)); });
      add("sqlite/own-query", size, [=, this] { return sqlite_query(inputs_.sqlite(fleet)); });
    }
    if (fits("memory", size, fleet.tables * memory_bytes_per_table <= memory_bytes)) {
      add("memory/retsim", size, [=, this] {
        return retsim_loop(inputs_.memory(fleet), "openhouse", QueryPlan::one_pass);
      });
      add("memory/plain-loop", size, [=, this] { return plain_loop(inputs_.memory(fleet)); });
    }
  }

  // The merged revision's rule, in one pass and in its own pass for each database.
  void add_growth(const BenchmarkFleet& fleet) {
    for (const QueryPlan plan : {QueryPlan::one_pass, QueryPlan::as_modelled}) {
      add(
          plan == QueryPlan::one_pass ? "merged/retsim" : "merged/pass-per-database",
          fmt::format("tables:{}", fleet.tables),
          [=, this] { return retsim_loop(inputs_.memory(fleet), "openhouse-merged", plan); },
          "merged ");
    }
  }

  void add_history(const BenchmarkFleet& fleet) {
    add("history/retsim", fmt::format("results:{}", fleet.results()),
        [=, this] { return retsim_command(inputs_.csv(fleet)); });
  }

  static bool fits(std::string_view family, std::string_view size, bool has_room) {
    if (!has_room) std::cerr << "Too large, so left out: " << family << " at " << size << "\n";
    return has_room;
  }

  void add(const std::string& series, const std::string& size, const std::function<Lap()>& run,
           const std::string& rule = "") {
    const auto measure = [=, this](benchmark::State& state) {
      for ([[maybe_unused]] const auto iteration : state) {
        try {
          const Lap lap = run();
          state.SetIterationTime(lap.seconds);
          state.counters.insert(lap.counters.begin(), lap.counters.end());
          if (lap.selected) referee_.check(rule + size, *lap.selected);
        } catch (const Error& error) {
          referee_.any_failed = true;
          state.SkipWithError(error.what());
          break;
        }
      }
    };
    benchmark::RegisterBenchmark((series + "/" + size).c_str(), measure)
        ->Iterations(1)
        ->UseManualTime()
        ->Unit(benchmark::kMillisecond);
  }

  Inputs inputs_;
  Referee referee_;
};

}  // namespace
}  // namespace retsim::bench

int main(int argc, char** argv) try {
  benchmark::Initialize(&argc, argv);
  const std::int64_t largest = argc == 3 ? retsim::parse_integer(argv[2]).value_or(0) : 0;
  if (largest < 10'000 || largest > 100'000'000) {
    std::cerr << "usage: bench_analyzer SCRATCH_FOLDER LARGEST_FLEET [--benchmark_...]\n"
                 "The largest fleet has from 10000 to 100000000 tables.\n";
    return 2;
  }
  benchmark::AddCustomContext("retsim_bench_format", "1");
  benchmark::AddCustomContext("sqlite", sqlite3_libversion());
  retsim::bench::Programme programme{argv[1], static_cast<std::uint64_t>(largest)};
  if (benchmark::RunSpecifiedBenchmarks() == 0) return 3;
  return programme.any_failed() ? 1 : 0;
} catch (const std::exception& error) {
  std::cerr << "bench_analyzer: " << error.what() << "\n";
  return 2;
}
