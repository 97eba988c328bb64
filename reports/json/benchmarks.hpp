#pragma once

#include <vector>

#include "base/tree/cursor.hpp"
#include "reports/report.hpp"

namespace retsim::reports {

// From the JSON of Google Benchmark. A benchmark named family/series/size is a point of that series
// in its family's plot, at the median of its repetitions. Throws Error if none has a size.
std::vector<ScalingPlot> benchmark_plots(Cursor root);

}  // namespace retsim::reports
