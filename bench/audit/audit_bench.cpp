// Audits the tables that `run` generates, from opening the folder to the finished JSON.

#include <benchmark/benchmark.h>

#include <filesystem>
#include <fstream>
#include <iostream>

#include "audit/audit.hpp"
#include "audit/iceberg/warehouse.hpp"
#include "base/peak_memory.hpp"
#include "model/time/time_text.hpp"
#include "reports/compose/audit.hpp"
#include "reports/json.hpp"

namespace {

namespace fs = std::filesystem;
using namespace retsim;

void audit_table(benchmark::State& state, const fs::path& table,
                 const iceberg::WarehouseOptions& options) {
  const Variant reference;
  const audit::Question question{.now = parse_instant("2026-08-10T00:00Z")};
  for ([[maybe_unused]] auto iteration : state) {
    iceberg::Warehouse warehouse{table, options};
    const reports::AuditReport report{examine_all(reference, question, warehouse)};
    benchmark::DoNotOptimize(audit_json(report));
    const audit::Findings& findings = report.tables.at(0);
    if (safety_of(findings) != audit::Safety::safe || findings.vacuum.orphans.empty()) {
      state.SkipWithError("the audit did not run to the end");
    }
  }
  state.SetItemsProcessed(state.iterations() * state.range(0));
  // Manifests are merged as a table grows, so it has more entries for each file.
  double entries = 0;
  std::ifstream{table.string() + ".entries"} >> entries;
  state.counters["entries"] = entries;
  state.counters["time_per_entry"] = {
      entries, benchmark::Counter::kIsIterationInvariantRate | benchmark::Counter::kInvert};
  // Of the whole process so far, which is why the sizes run in rising order.
  state.counters["peak_MB"] = static_cast<double>(peak_memory_bytes()) / 1e6;
}

void add(const std::string& name, std::int64_t files, const fs::path& table,
         const iceberg::WarehouseOptions& options) {
  benchmark::RegisterBenchmark(name.c_str(), audit_table, table, options)
      ->ArgName("files")
      ->Arg(files)
      ->UseRealTime()
      ->MeasureProcessCPUTime()
      ->Unit(benchmark::kMillisecond);
}

}  // namespace

int main(int argc, char** argv) {
  benchmark::Initialize(&argc, argv);
  if (argc != 2) {
    std::cerr << "Name the folder of generated tables, or run: ./dev bench audit\n";
    return 2;
  }
  for (const std::int64_t files : {10'000, 100'000, 1'000'000, 10'000'000}) {
    const fs::path table = fs::path{argv[1]} / std::to_string(files);
    if (fs::exists(table / "data")) add("audit/folder", files, table, {});
    if (fs::exists(table))
      add("audit/inventory", files, table, {.inventory = {.files = {table.string() + ".csv"}}});
  }
  benchmark::RunSpecifiedBenchmarks();
}
