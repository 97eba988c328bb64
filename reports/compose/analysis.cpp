#include "reports/compose/analysis.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/text.hpp"
#include "model/time/time_text.hpp"
#include "reports/compose/compose.hpp"

namespace retsim::reports {
namespace {

std::string full_name(const TableNames& names) {
  return fmt::format("{}.{}", names.database, names.table);
}

Section reasons_section(const StrategyOutcome& outcome, bool scheduled) {
  Table table{.columns = {{"tables", Column::Kind::number}, {"reason"}, {"meaning"}}};
  for (std::size_t index = 0; index < reason_count; ++index) {
    const auto reason = static_cast<Reason>(index);
    const std::uint64_t tables = outcome.tables_by_reason[index];
    if (tables == 0 || schedules(reason) != scheduled) continue;
    table.rows.push_back({with_commas(tables), name_of(reason), statement_of(reason)});
  }
  return {scheduled ? "Why" : "Why not", blocks_of(std::move(table))};
}

// `table` holds the first rows of `total`.
Section table_list(std::string title, Table table, std::size_t total) {
  const std::size_t shown = table.rows.size();
  Section section{std::move(title), blocks_of(std::move(table))};
  if (shown > 0 && shown < total) {
    append(section.blocks, Paragraph{fmt::format("and {} more; raise --limit, or use --format csv",
                                                 with_commas(total - shown))});
  }
  return section;
}

Section scheduled_section(const StrategyOutcome& outcome, std::size_t most_rows) {
  Table table{.columns = {{"table"}, {"UUID"}, {"reason"}}};
  for (const ScheduledTable& one : outcome.scheduled) {
    if (table.rows.size() == most_rows) break;
    table.rows.push_back({full_name(one.names), one.names.uuid, name_of(one.reason)});
  }
  return table_list("Would be scheduled", std::move(table), outcome.scheduled.size());
}

Row waiting_row(const TableNames& names, Instant since, Instant now, Reason reason) {
  using std::chrono::floor;
  return {full_name(names), to_text(Instant{floor<std::chrono::seconds>(since)}),
          to_text(floor<std::chrono::minutes>(now - since)), name_of(reason)};
}

Section stalled_section(const StrategyOutcome& outcome, Instant now, std::size_t most_rows) {
  Table table{.columns = {{"table"}, {"since"}, {"for"}, {"reason"}}};
  for (const StalledTable& one : outcome.stalled) {
    if (table.rows.size() == most_rows) break;
    table.rows.push_back(waiting_row(one.names, one.since, now, one.reason));
  }
  return table_list("Stalled, longest first", std::move(table), outcome.stalled.size());
}

Section overdue_section(const std::vector<const ScheduledTable*>& overdue, Instant now,
                        std::size_t most_rows) {
  Table table{.columns = {{"table"}, {"due since"}, {"for"}, {"reason"}}};
  for (const ScheduledTable* one : overdue) {
    if (table.rows.size() == most_rows) break;
    table.rows.push_back(waiting_row(one->names, one->due_since, now, one->reason));
  }
  return table_list("Overdue, longest first", std::move(table), overdue.size());
}

Span trouble_count(std::size_t tables, const std::string& trouble) {
  return {with_commas(tables) + " " + trouble, tables == 0 ? Style::plain : Style::bad};
}

Blocks fleet_outcome(const AnalysisReport& report, const StrategyOutcome& outcome,
                     std::size_t most_rows) {
  const Analysis& analysis = report.study.analysis;
  const std::vector<const ScheduledTable*> overdue = report.overdue(outcome);
  const std::string advice =
      overdue.empty() ? ""
                      : fmt::format(
                            " An overdue table has been due for more than {}: check that "
                            "the analyzer is running.",
                            to_text(report.overdue_after));
  const Text sentence =
      Text{Span{outcome.operation_type, Style::strong}} +
      fmt::format(": {} of {} would be scheduled; ", with_commas(outcome.scheduled.size()),
                  count_of(analysis.tables, "table")) +
      trouble_count(overdue.size(), "overdue") + ", " +
      trouble_count(outcome.stalled.size(), "stalled") + "." + advice;
  return blocks_of(Banner{.sentence = sentence}, reasons_section(outcome, true),
                   reasons_section(outcome, false), scheduled_section(outcome, most_rows),
                   overdue_section(overdue, analysis.now, most_rows),
                   stalled_section(outcome, analysis.now, most_rows));
}

Blocks table_outcome(const AnalysisReport& report, const StrategyOutcome& outcome,
                     const Derivation& steps) {
  const auto& counts = outcome.tables_by_reason;
  const auto reason = static_cast<Reason>(std::ranges::max_element(counts) - counts.begin());
  std::string sentence =
      fmt::format("{} would {}be scheduled for {}: {}.", report.study.name,
                  schedules(reason) ? "" : "not ", outcome.operation_type, statement_of(reason));
  for (const ScheduledTable* table : report.overdue(outcome))
    sentence += fmt::format(" It is overdue: it has been due since {}.", to_text(table->due_since));
  for (const StalledTable& table : outcome.stalled)
    sentence += fmt::format(" It has been stalled since {}.", to_text(table.since));
  return blocks_of(Banner{.sentence = sentence}, Section{"", blocks_of(Facts{steps})});
}

Section run_section(const AnalysisReport& report) {
  const Analysis& analysis = report.study.analysis;
  const std::string unmatched =
      with_commas(analysis.unmatched_rows) + " are about other tables or operation types";
  Facts facts{{{"source", report.source},
               {"variant", report.variant},
               {"now", to_text(analysis.now)},
               {"queries", with_commas(analysis.queries)},
               {"rows", with_commas(analysis.rows), analysis.unmatched_rows == 0 ? "" : unmatched},
               {"time", fmt::format("{:.2f} s", report.elapsed.count())},
               {"peak memory", with_commas(report.peak_memory_bytes / 1'000'000) + " MB"}}};
  Section section{"Run", blocks_of(std::move(facts))};
  for (const std::string& note : report.notes) append(section.blocks, Paragraph{note});
  return section;
}

}  // namespace

std::vector<const ScheduledTable*> AnalysisReport::overdue(const StrategyOutcome& outcome) const {
  std::vector<const ScheduledTable*> tables;
  for (const ScheduledTable& table : outcome.scheduled) {
    if (is_overdue(table)) tables.push_back(&table);
  }
  std::ranges::stable_sort(tables, {}, &ScheduledTable::due_since);
  return tables;
}

Document compose(const AnalysisReport& report, std::size_t most_rows) {
  const TableStudy& study = report.study;
  Document document{"retsim analyze"};
  for (std::size_t index = 0; index < study.analysis.outcomes.size(); ++index) {
    const StrategyOutcome& outcome = study.analysis.outcomes[index];
    append(document.blocks, study.derivations.empty()
                                ? fleet_outcome(report, outcome, most_rows)
                                : table_outcome(report, outcome, study.derivations[index]));
  }
  append(document.blocks, run_section(report));
  return document;
}

}  // namespace retsim::reports
