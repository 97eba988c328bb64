#include <iostream>
#include <ranges>

#include "analyze/sources/source.hpp"
#include "base/peak_memory.hpp"
#include "base/text.hpp"
#include "cli/date_order.hpp"
#include "cli/options.hpp"
#include "cli/result_output.hpp"
#include "cli/terminal.hpp"
#include "model/time/time_text.hpp"
#include "reports/compose/analysis.hpp"
#include "reports/compose/compose.hpp"
#include "reports/json.hpp"

namespace retsim::cli {
namespace {

Filter filter_of(const Arguments& arguments, const AnalyzerRules& rules) {
  const auto given = [&](std::string_view name) {
    return arguments.has(name) ? std::optional{arguments.text(name)} : std::nullopt;
  };
  Filter filter{given("--operation-type"), given("--database"), given("--table-name"),
                given("--table-uuid")};
  if (strategy_for(rules, filter.operation_type) != nullptr) return filter;
  const auto types = rules.strategies | std::views::transform(&Strategy::operation_type) |
                     std::ranges::to<std::vector<std::string>>();
  throw Error{"--operation-type: no strategy has the type " +
              in_quotes(filter.operation_type.value_or("")) + ". Use " + join(types, " or ") + "."};
}

optimizer::SourceOptions options_of(const Arguments& arguments, ProgressBar& bar) {
  optimizer::SourceOptions options{
      .date_order = date_order_of(arguments),
      .progress = [&bar](std::uint64_t done, std::uint64_t total) { bar.update(done, total); }};
  if (arguments.has("--export-zone")) options.zone = zone_of(arguments, "--export-zone");
  if (arguments.has("--option-file")) options.option_file = arguments.text("--option-file");
  if (arguments.has("--export-dialect"))
    options.export_dialect = optimizer::parse_export_dialect(arguments.text("--export-dialect"));
  return options;
}

Duration parse_overdue_limit(std::string_view text) {
  const Duration wait = parse_duration(text);
  if (wait < Duration{}) throw Error{in_quotes(text) + " is negative. Write, for example, 36h."};
  return wait;
}

reports::AnalysisReport analyze_source(const Arguments& arguments) {
  const auto started = std::chrono::steady_clock::now();
  const Variant variant = variant_of(arguments);
  const AnalyzerRules& rules = variant.rules().analyzer;
  const Filter filter = filter_of(arguments, rules);
  const Instant now = now_of(arguments);
  const QueryPlan plan =
      arguments.has("--variant-queries") ? QueryPlan::as_modelled : QueryPlan::one_pass;

  const Duration overdue_after = arguments.parse("--overdue-after", parse_overdue_limit);

  ProgressBar bar{"reading"};
  const auto source = optimizer::open_source(arguments.text("SOURCE"), options_of(arguments, bar));
  const auto run_loop = [&](RowSource& rows) {
    return arguments.has("--table")
               ? study_table(rules, rows, filter, arguments.text("--table"), now)
               : TableStudy{analyze(rules, rows, filter, now, plan)};
  };
  return {.study = source->run_analysis(run_loop),
          .source = source->description(),
          .variant = variant.name(),
          .notes = source->notes(),
          .warnings = source->warnings(),
          .elapsed = std::chrono::steady_clock::now() - started,
          .peak_memory_bytes = peak_memory_bytes(),
          .overdue_after = overdue_after};
}

Exit run_analyze(const Arguments& arguments) {
  const std::int64_t limit = arguments.integer("--limit", 0, INT32_MAX);
  const reports::AnalysisReport report = analyze_source(arguments);
  const Analysis& analysis = report.study.analysis;
  const std::string& format = arguments.text("--format");
  if (format == "json") reports::write_analysis_json(report, print);
  if (format == "text") print_text(compose(report, limit));
  if (format == "csv") {
    reports::write_analysis_csv(report, print);
    std::cerr << "retsim: now is " << to_text(analysis.now) << ". " << join(report.notes, " ")
              << "\n";
  }
  for (const std::string& warning : report.warnings)
    std::cerr << "retsim: warning: " << warning << "\n";

  if (analysis.tables == 0) {
    std::cerr << "retsim: no table was analyzed. Check the source and the filters.\n";
    return Exit::no_verdict;
  }
  for (const StrategyOutcome& outcome : analysis.outcomes) {
    if (arguments.has("--fail-on-stall") && !outcome.stalled.empty()) return Exit::violation;
    if (arguments.has("--fail-on-overdue") && !report.overdue(outcome).empty())
      return Exit::violation;
  }
  return Exit::holds;
}

Command describe_analyze() {
  return {
      .name = "analyze",
      .summary = "Run the analyzer's loop, read-only, on a database or its exports",
      .details =
          R"(SOURCE is a SQLite file, a URL such as mysql://reader@db.example:3306/optimizer, or a
folder with exports of table_stats, table_operations and table_operations_history (CSV, or the
mysql client's output, or Spark's folders of CSV parts; gzipped or not). A password comes from
MYSQL_PWD or an option file. TLS is used whenever the server offers it.

Examples:
  retsim fleet demo && retsim analyze demo --now 2026-01-10T00:00Z
  retsim analyze demo --now 2026-01-10T00:00Z --table t7 --variant openhouse-merged
  retsim analyze exports --export-zone Europe/Berlin --database sales --format csv)",
      .options =
          {
              {.name = "SOURCE", .help = "What to read", .required = true},
              variant_option(),
              now_option(),
              format_option({"text", "json", "csv"}),
              {"--table", "TABLE", "Explain one table, given as DATABASE.TABLE, a name or a UUID"},
              {"--operation-type", "TYPE", "Only this type of operation"},
              {"--database", "NAME", "Only tables in this database"},
              {"--table-name", "NAME", "Only tables with this name"},
              {"--table-uuid", "UUID", "Only the table with this UUID"},
              {"--limit", "N", "Show this many tables in each list of the text format", "10"},
              {"--fail-on-stall", "", "Exit 1 if a table is stalled"},
              {"--fail-on-overdue", "", "Exit 1 if a table is overdue, as when no analyzer runs"},
              {"--overdue-after", "LENGTH", "A table that is due for longer is overdue", "1d"},
              {"--export-zone", "ZONE",
               "The zone of times without an offset, and of DATETIME columns (default: UTC)"},
              {"--export-dialect", "DIALECT",
               "How exports quote and escape cells (default: inferred)", "",
               optimizer::list_export_dialect_names()},
              date_order_option(),
              {"--option-file", "FILE",
               "A MySQL option file (default: ~/.my.cnf and the system's)"},
              {"--variant-queries", "", "Read the source as often as the variant itself would"},
          },
      .run = run_analyze};
}

const Registration analyze_command{describe_analyze};

}  // namespace
}  // namespace retsim::cli
