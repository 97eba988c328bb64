#include <algorithm>

#include "base/text.hpp"
#include "base/tree/json.hpp"
#include "model/time/time_text.hpp"
#include "reports/compose/audit.hpp"
#include "reports/json.hpp"

namespace retsim::reports {
namespace {

using audit::FileFate;
using audit::Findings;

constexpr int audit_format_version = 1;

// Writes each item of a list on a line as it comes, because one Value that held a million files
// would not fit in memory.
class LineWriter {
 public:
  void open(std::string_view key, char bracket) {
    begin(key);
    text_ += bracket;
    ++depth_;
    is_first_ = true;
  }

  void close(char bracket) {
    --depth_;
    if (!is_first_) new_line();
    text_ += bracket;
    is_first_ = false;
  }

  void value(std::string_view key, const Value& json) {
    begin(key);
    text_ += json_line(json);
  }

  template <typename Items, typename ToJson>
  void list(std::string_view key, const Items& items, ToJson to_json) {
    open(key, '[');
    for (const auto& item : items) value("", std::invoke(to_json, item));
    close(']');
  }

  std::string text() && { return std::move(text_) + "\n"; }

 private:
  void new_line() { text_.append("\n").append(2 * depth_, ' '); }

  void begin(std::string_view key) {
    if (!is_first_) text_ += ',';
    if (depth_ > 0) new_line();
    if (!key.empty()) text_.append("\"").append(key).append("\": ");
    is_first_ = false;
  }

  std::string text_;
  std::size_t depth_ = 0;
  bool is_first_ = true;
};

Value totals_json(const audit::Totals& totals) {
  return {{"files", totals.files}, {"rows", totals.rows}, {"bytes", totals.bytes}};
}

Value file_json(const FileFate& file) {
  return {{"path", file.path}, {"rows", file.rows}, {"bytes", file.bytes}, {"reason", file.reason}};
}

Value or_null(const std::string& text) { return text.empty() ? Value{} : Value(text); }
Value or_null(const std::optional<Instant>& at) { return at ? Value(to_text(*at)) : Value{}; }
double seconds_in(Duration length) { return std::chrono::duration<double>{length}.count(); }

void write_retention(LineWriter& out, const audit::RetentionFindings& retention) {
  out.open("retention", '{');
  out.value("column", or_null(retention.column));
  out.value("refusal", or_null(retention.refusal));
  out.value("promise", or_null(retention.promise));
  out.value("cutoff", or_null(retention.cutoff));
  out.list("dropped_files", retention.dropped_files, &FileFate::path);
  out.list("rewritten_files", retention.rewritten_files, &FileFate::path);
  out.list("undecided_files", retention.undecided_files, &FileFate::path);
  out.list("left_behind", retention.left_behind, &FileFate::path);
  out.value("early_seconds", retention.early ? Value(seconds_in(*retention.early)) : Value{});
  out.list("partitions", retention.partitions, [](const audit::PartitionFate& partition) {
    return Value{{"name", partition.name},
                 {"dropped", is_dropped(partition.verdict)},
                 {"reason", reason_of(partition.verdict)},
                 {"files", partition.totals.files},
                 {"rows", partition.totals.rows},
                 {"bytes", partition.totals.bytes}};
  });
  out.close('}');
}

void write_vacuum(LineWriter& out, const audit::VacuumFindings& vacuum) {
  std::vector<std::string> expired;
  for (const auto& snapshot : vacuum.snapshots) {
    if (snapshot.expires) expired.push_back(snapshot.id);
  }
  std::ranges::sort(expired);
  out.value("refusal", or_null(vacuum.refusal));
  out.list("orphans", vacuum.orphans, &FileFate::path);
  out.list("expired_snapshots", expired, std::identity{});
  out.list("expired_files", vacuum.expired_files, &FileFate::path);
  out.list("future_orphans", vacuum.future_orphans, &FileFate::path);
  out.list("moved", vacuum.moved, &FileFate::path);
  out.list("removed_refs", vacuum.removed_refs, std::identity{});
  out.list("snapshots", vacuum.snapshots, [](const audit::SnapshotFinding& snapshot) {
    return Value{{"id", snapshot.id},
                 {"at", to_text(snapshot.at)},
                 {"expires", snapshot.expires},
                 {"pinned", snapshot.pinned},
                 {"reason", snapshot.reason}};
  });
  out.open("removed_files", '[');
  for (const auto* files : {&vacuum.orphans, &vacuum.expired_files, &vacuum.moved}) {
    for (const FileFate& file : *files) out.value("", file_json(file));
  }
  out.close(']');
  out.list("kept_files", vacuum.spared, file_json);
}

void write_warnings(LineWriter& out, const Findings& findings) {
  out.list("missing", findings.missing, file_json);
  out.list("needed_elsewhere", findings.needed_elsewhere, file_json);
  out.list("doubts", findings.doubts, [](const audit::Doubt& doubt) {
    return Value{{"file", doubt.file}, {"cause", doubt.cause}};
  });
  out.list("too_early", findings.losses, [](const audit::Loss& loss) {
    return Value{{"kind", loss.kind},
                 {"name", loss.name},
                 {"early_seconds", loss.early ? Value(seconds_in(*loss.early)) : Value{}},
                 {"reason", loss.why_kept}};
  });
  out.list("outlook", findings.outlook.value_or(std::vector<audit::Hazard>{}),
           [](const audit::Hazard& hazard) {
             return Value{{"from", to_text(hazard.first)},
                          {"to", to_text(hazard.last)},
                          {"early_seconds", seconds_in(hazard.early)},
                          {"cause", hazard.cause}};
           });
  out.list("notes", findings.notes, std::identity{});
}

void write_totals(LineWriter& out, const Findings& findings) {
  out.open("totals", '{');
  out.value("current", totals_json(findings.current));
  out.value("stored", totals_json(findings.stored));
  out.value("dropped_files", totals_json(totals_of(findings.retention.dropped_files)));
  out.value("orphans", totals_json(totals_of(findings.vacuum.orphans)));
  out.value("expired_files", totals_json(totals_of(findings.vacuum.expired_files)));
  out.value("moved", totals_json(totals_of(findings.vacuum.moved)));
  out.value("pinned", totals_json(findings.vacuum.pinned));
  out.close('}');
}

void write_head(LineWriter& out, audit::Safety safety, const Findings& findings) {
  out.value("format", "retsim-audit");
  out.value("version", audit_format_version);
  out.value("verdict", name_of(verdict_of(safety)));
  out.value("safety", lower_case(word_for(safety)));
  out.value("variant", findings.variant);
  out.value("now", to_text(findings.now));
}

void write_table(LineWriter& out, const Findings& findings) {
  out.open("", '{');
  write_head(out, safety_of(findings), findings);
  out.value("table", findings.name);
  out.value("location", or_null(findings.location));
  out.value("uuid", or_null(findings.uuid));
  out.value("metadata", or_null(findings.metadata_file));
  out.value("vacuum", or_null(findings.run));
  out.list("runners", findings.runners, [](Runner runner) { return name_of(runner); });
  write_totals(out, findings);
  write_warnings(out, findings);
  write_vacuum(out, findings.vacuum);
  write_retention(out, findings.retention);
  out.close('}');
}

}  // namespace

std::string audit_json(const AuditReport& report) {
  LineWriter out;
  if (report.is_fleet) {
    out.open("", '{');
    write_head(out, safety_of(report.tables), report.tables.at(0));
    out.list("skipped_views", report.views, std::identity{});
    out.open("tables", '[');
    for (const Findings& findings : report.tables) write_table(out, findings);
    out.close(']');
    out.close('}');
  } else {
    write_table(out, report.tables.at(0));
  }
  return std::move(out).text();
}

}  // namespace retsim::reports
