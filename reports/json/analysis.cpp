// An analysis as JSON and as CSV. A list may hold millions of tables, so neither is built whole.

#include <algorithm>
#include <array>
#include <utility>

#include "base/parallel.hpp"
#include "base/text.hpp"
#include "base/tree/json.hpp"
#include "model/time/time_text.hpp"
#include "reports/compose/analysis.hpp"
#include "reports/json.hpp"

namespace retsim::reports {
namespace {

class Output {
 public:
  explicit Output(const Writer& write) : write_(write) {}

  Output& operator<<(std::string_view piece) {
    text_ += piece;
    if (text_.size() > 1 << 16) flush();
    return *this;
  }

  void flush() {
    write_(text_);
    text_.clear();
  }

 private:
  const Writer& write_;
  std::string text_;
};

// Whether it needs no escape in either format. Nearly every name is plain.
bool is_plain(std::string_view text) {
  static constexpr auto plain = [] {
    std::array<bool, 256> table{};
    for (const unsigned char c :
         std::string_view{"abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-."})
      table[c] = true;
    return table;
  }();
  return std::ranges::all_of(text, [](unsigned char c) { return plain[c]; });
}

struct JsonString {
  std::string_view text;
};

Output& operator<<(Output& out, JsonString string) {
  return is_plain(string.text) ? out << "\"" << string.text << "\"" : out << json_line(string.text);
}

// A spreadsheet runs a cell that starts like a formula, unless an apostrophe comes first.
std::string_view csv_cell(std::string_view text, std::string& quoted) {
  if (is_plain(text) && !text.starts_with('-')) return text;
  quoted = trim(text).find_first_of("=+-@") == 0 ? "\"'" : "\"";
  for (const char c : printable(text)) quoted.append(c == '"' ? 2 : 1, c);
  return quoted += '"';
}

Value summary_json(const AnalysisReport& report) {
  const Analysis& analysis = report.study.analysis;
  Value summary{{"format", "retsim-analysis"},
                {"version", 1},
                {"source", report.source},
                {"variant", report.variant},
                {"now", to_text(analysis.now)},
                {"tables", analysis.tables},
                {"queries", analysis.queries},
                {"rows", analysis.rows},
                {"unmatched_rows", analysis.unmatched_rows},
                {"seconds", report.elapsed.count()},
                {"peak_memory_bytes", report.peak_memory_bytes},
                {"notes", report.notes},
                {"warnings", report.warnings}};
  Value reasons = Value::Map{};
  for (const StrategyOutcome& outcome : analysis.outcomes) {
    Value counts = Value::Map{};
    for (std::size_t i = 0; i < reason_count; ++i) {
      counts.add(name_of(static_cast<Reason>(i)), outcome.tables_by_reason[i]);
    }
    reasons.add(outcome.operation_type, std::move(counts));
  }
  Value steps = Value::Map{};
  for (std::size_t i = 0; i < report.study.derivations.size(); ++i) {
    steps.add_unless_empty(analysis.outcomes[i].operation_type,
                           facts_json(report.study.derivations[i]));
  }
  summary.add_unless_empty("reasons", std::move(reasons));
  summary.add_unless_empty("steps", std::move(steps));
  return summary;
}

// One of the document's lists of tables.
class JsonList {
 public:
  JsonList(Output& out, std::string_view key) : out_(out) {
    out << ",\n  " << JsonString{key} << ": [";
  }

  void add(const StrategyOutcome& outcome, const TableNames& names, Reason reason,
           std::optional<Instant> since) {
    out_ << (std::exchange(is_empty_, false) ? "\n    " : ",\n    ") << R"({"table_uuid": )"
         << JsonString{names.uuid} << R"(, "operation_type": )"
         << JsonString{outcome.operation_type} << R"(, "database": )" << JsonString{names.database}
         << R"(, "table": )" << JsonString{names.table} << R"(, "reason": ")" << name_of(reason);
    if (since) out_ << R"(", "since": ")" << to_text(*since);
    out_ << "\"}";
  }

  void close() { out_ << (is_empty_ ? "]" : "\n  ]"); }

 private:
  Output& out_;
  bool is_empty_ = true;
};

// The rows of one outcome.
class CsvRows {
 public:
  CsvRows(const StrategyOutcome& outcome, std::size_t rows) {
    std::string quoted;
    type_ = csv_cell(outcome.operation_type, quoted);
    text.reserve(160 * rows);
  }

  void add(const TableNames& names, std::string_view state, Reason reason,
           std::string_view stalled_since, std::string_view overdue_since) {
    const std::array<std::string_view, 8> cells{csv_cell(names.uuid, quoted_[0]),
                                                csv_cell(names.database, quoted_[1]),
                                                csv_cell(names.table, quoted_[2]),
                                                type_,
                                                state,
                                                name_of(reason),
                                                stalled_since,
                                                overdue_since};
    std::size_t size = 0;
    for (const std::string_view cell : cells) size += cell.size() + 1;
    text.append(size, ',').back() = '\n';
    char* next = text.data() + text.size() - size;
    for (const std::string_view cell : cells) next += cell.copy(next, cell.size()) + 1;
  }

  std::string text;

 private:
  std::string type_;
  std::array<std::string, 3> quoted_;
};

// Formats the tables on all cores, and writes them in order.
template <typename Table, typename Add>
void write_csv_rows(const StrategyOutcome& outcome, const std::vector<Table>& tables,
                    const Writer& write, Add add) {
  constexpr std::size_t rows_per_piece = 1'024;
  const auto format = [&](std::size_t piece) {
    const std::span<const Table> rest = std::span{tables}.subspan(piece * rows_per_piece);
    const std::size_t count = std::min(rows_per_piece, rest.size());
    CsvRows rows{outcome, count};
    for (const Table& table : rest.first(count)) add(rows, table);
    return std::move(rows.text);
  };
  parallel::in_order((tables.size() + rows_per_piece - 1) / rows_per_piece, format,
                     [&](std::size_t /*piece*/, const std::string& text) { write(text); });
}

}  // namespace

void write_analysis_json(const AnalysisReport& report, const Writer& write) {
  std::string summary = indented_json(summary_json(report));
  summary.resize(summary.rfind("\n}"));  // Reopens the object.
  Output out{write};
  out << summary;
  const std::vector<StrategyOutcome>& outcomes = report.study.analysis.outcomes;

  JsonList scheduled{out, "scheduled"};
  for (const StrategyOutcome& outcome : outcomes) {
    for (const ScheduledTable& table : outcome.scheduled)
      scheduled.add(outcome, table.names, table.reason, std::nullopt);
  }
  scheduled.close();

  JsonList overdue{out, "overdue"};
  for (const StrategyOutcome& outcome : outcomes) {
    for (const ScheduledTable* table : report.overdue(outcome))
      overdue.add(outcome, table->names, table->reason, table->due_since);
  }
  overdue.close();

  JsonList stalled{out, "stalled"};
  for (const StrategyOutcome& outcome : outcomes) {
    for (const StalledTable& table : outcome.stalled)
      stalled.add(outcome, table.names, table.reason, table.since);
  }
  stalled.close();
  (out << "\n}\n").flush();
}

void write_analysis_csv(const AnalysisReport& report, const Writer& write) {
  write(
      "table_uuid,database_name,table_name,operation_type,state,reason,stalled_since,"
      "overdue_since\n");
  for (const StrategyOutcome& outcome : report.study.analysis.outcomes) {
    write_csv_rows(outcome, outcome.scheduled, write, [&](CsvRows& rows, const auto& table) {
      rows.add(table.names, "scheduled", table.reason, "",
               report.is_overdue(table) ? to_text(table.due_since) : "");
    });
    write_csv_rows(outcome, outcome.stalled, write, [&](CsvRows& rows, const auto& table) {
      rows.add(table.names, "stalled", table.reason, to_text(table.since), "");
    });
  }
}

}  // namespace retsim::reports
