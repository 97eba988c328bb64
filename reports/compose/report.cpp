#include <fmt/core.h>

#include <map>

#include "reports/compose/compose.hpp"
#include "reports/compose/result.hpp"

namespace retsim::reports {
namespace {

// A row for each series and a column for each size.
Table benchmark_table(const ScalingPlot& plot) {
  std::map<double, std::size_t> column_by_size;
  for (const ScalingPlot::Series& series : plot.series) {
    for (const ScalingPlot::Point& point : plottable_points(series)) column_by_size[point.size] = 0;
  }
  Table table{.columns = {{fmt::format("{}, by {}", plot.cost_label, plot.size_label)}}};
  for (auto& [size, column] : column_by_size) {
    column = table.columns.size();
    table.columns.push_back({rounded_text(size), Column::Kind::number});
  }
  for (const ScalingPlot::Series& series : plot.series) {
    Row& row = table.rows.emplace_back(table.columns.size());
    row[0] = series.name;
    for (const ScalingPlot::Point& point : plottable_points(series)) {
      row[column_by_size.at(point.size)] = rounded_text(point.cost);
    }
  }
  return table;
}

}  // namespace

Document compose(const Report& report, const std::string& output_folder, Detail detail) {
  Document document;
  if (const std::optional<Verdict> verdict = verdict_of(report)) {
    document = {"retsim: " + badge(*verdict).text,
                report.runs.size() == 1
                    ? result_blocks(report.runs[0].result, output_folder, detail)
                    : comparison_blocks(report.runs, *verdict, detail)};
  } else {
    document = {"retsim benchmarks", blocks_of(page_only(Banner{.sentence = "Benchmarks"}))};
  }
  for (const ScalingPlot& plot : report.plots) {
    append(document.blocks, Section{plot.title, blocks_of(benchmark_table(plot), Figure{plot})});
  }
  return document;
}

}  // namespace retsim::reports
