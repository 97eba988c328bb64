#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/progress.hpp"
#include "properties/result.hpp"

// What `verify`, `run` and `report` report on, and the ways to gather several runs.
namespace retsim::reports {

struct Run {
  std::string label;  // Unique in its report.
  Result result;
};

// A cost against a size, both on logarithmic axes, where linear growth is a straight line.
struct ScalingPlot {
  struct Point {
    double size = 0;
    double cost = 0;
  };
  struct Series {
    std::string name;
    std::vector<Point> points;  // Those that are not positive are left out.
  };

  std::string title;
  std::string size_label;  // "tables"
  std::string cost_label;  // "seconds"
  std::vector<Series> series;
};

// What one document shows. Several runs are compared, in order.
struct Report {
  std::vector<Run> runs;
  std::vector<ScalingPlot> plots;
};

// A brief report leaves out the full bounds and the assumptions, and says so.
enum class Detail : std::uint8_t { brief, full };

// The worst of its runs' verdicts, or nothing if it holds only benchmarks.
std::optional<Verdict> verdict_of(const Report& report);

struct SavedResult : Run {
  std::string file;
};
// Merges the shards of each subject into the result that one run would have given, and leaves
// whole results apart. Throws Error for a shard that is missing, repeated or from another run.
std::vector<Run> assemble_runs(std::vector<SavedResult> saved);

// "retention", "vacuum", "analyzer"
std::vector<std::string> feature_names();
// A quick run of the gate on each revision of the feature, oldest first, and then on the reference,
// for the invariants that the feature's quirks break.
std::vector<Run> verify_revisions(std::string_view feature, const Progress& on_progress);

}  // namespace retsim::reports
