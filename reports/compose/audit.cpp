#include "reports/compose/audit.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <map>

#include "base/text.hpp"
#include "model/time/time_text.hpp"
#include "reports/compose/audit_headline.hpp"
#include "reports/compose/audit_table.hpp"
#include "reports/compose/compose.hpp"

namespace retsim::reports {
namespace {

using audit::Findings;
using audit::Safety;
using audit::Totals;

std::string fleet_headline(const std::vector<Findings>& fleet) {
  std::vector<std::string> parts;
  for (const Safety safety : {Safety::unsafe, Safety::damaged, Safety::unknown, Safety::safe}) {
    const auto count =
        std::ranges::count(fleet, safety, [](const Findings& one) { return safety_of(one); });
    if (count > 0) parts.push_back(fmt::format("{} {}", count, lower_case(word_for(safety))));
  }
  const auto early =
      static_cast<std::uint64_t>(std::ranges::count_if(fleet, [](const Findings& one) {
        return one.retention.deletes_early() || !cutoff_warning(one).empty();
      }));
  const std::string warning = early == 0 ? ""
                                         : fmt::format("The cutoff is early, now or later, in {}. ",
                                                       count_of(early, "table"));
  return fmt::format("{}{} under {} at {}: {}.", warning, count_of(fleet.size(), "table"),
                     fleet.at(0).variant, to_text(fleet.at(0).now), join(parts, ", "));
}

// A row for each table, and one for the totals.
Table fleet_table(const std::vector<Findings>& fleet) {
  Table table{.columns = {{"Table"},
                          {"Verdict"},
                          {"Rows dropped", Column::Kind::number},
                          {"Snapshots expired", Column::Kind::number},
                          {"Files removed", Column::Kind::number},
                          {"Size removed", Column::Kind::number}}};
  const auto add = [&](const std::string& name, Safety safety, const Totals& dropped,
                       std::uint64_t expired, const Totals& removed) {
    table.rows.push_back({name, Span{word_for(safety), style_of(verdict_of(safety))},
                          with_commas(dropped.rows), with_commas(expired),
                          with_commas(removed.files), bytes_text(removed.bytes)});
  };
  Totals all_dropped;
  Totals all_removed;
  std::uint64_t all_expired = 0;
  for (const Findings& one : fleet) {
    const Totals dropped = totals_of(one.retention.dropped_files);
    add(one.name, safety_of(one), dropped, expired_count(one), removed_by_vacuum(one));
    all_dropped += dropped;
    all_removed += removed_by_vacuum(one);
    all_expired += expired_count(one);
  }
  add("all", safety_of(fleet), all_dropped, all_expired, all_removed);
  return table;
}

// A safe verdict may rest on an assumption, such as the zone of the inventory's times.
Section notes_section(const std::vector<const Findings*>& safe_tables, std::size_t most_rows) {
  std::map<std::string, std::vector<std::string>> names_by_note;
  for (const Findings* findings : safe_tables) {
    for (const std::string& note : findings->notes) names_by_note[note].push_back(findings->name);
    const std::string warning = cutoff_warning(*findings);
    if (!warning.empty()) names_by_note[warning].push_back(findings->name);
  }
  Section section{"Notes on the safe tables"};
  for (auto& [note, names] : names_by_note) {
    const std::size_t more = names.size() - std::min(names.size(), most_rows);
    names.resize(names.size() - more);
    append(section.blocks,
           Paragraph{fmt::format("{}{}: {}", join(names, ", "),
                                 more > 0 ? " and " + with_commas(more) + " more" : "", note)});
  }
  return section;
}

Blocks fleet_blocks(const AuditReport& report) {
  Blocks blocks = blocks_of(
      Banner{badge(safety_of(report.tables)), fleet_headline(report.tables)},
      Section{"Tables", blocks_of(fleet_table(report.tables)), Section::Importance::essential});
  if (!report.views.empty()) {
    append(blocks,
           Paragraph{fmt::format("Skipped {}, because a view has no files to maintain: {}.",
                                 count_of(report.views.size(), "view"), join(report.views, ", "))});
  }
  std::vector<const Findings*> left_out;
  for (const Findings& findings : report.tables) {
    const Safety safety = safety_of(findings);
    if (safety == Safety::safe && !report.shows_safe_tables) {
      left_out.push_back(&findings);
    } else {
      append(blocks, Folded{fmt::format("{}: {}", findings.name, word_for(safety)),
                            table_audit(findings, report.most_rows)});
    }
  }
  append(blocks, notes_section(left_out, report.most_rows));
  return blocks;
}

}  // namespace

Verdict verdict_of(Safety safety) {
  if (safety == Safety::safe) return Verdict::pass;
  return safety == Safety::unknown ? Verdict::unknown : Verdict::fail;
}

std::string word_for(Safety safety) {
  constexpr std::array words{"SAFE", "DAMAGED", "UNKNOWN", "UNSAFE"};
  return words.at(static_cast<std::size_t>(safety));
}

Document compose(const AuditReport& report) {
  if (report.is_fleet) return {"retsim audit", fleet_blocks(report)};
  const Findings& findings = report.tables.at(0);
  return {"retsim audit: " + findings.name, table_audit(findings, report.most_rows)};
}

}  // namespace retsim::reports
