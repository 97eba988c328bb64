#include "reports/compose/audit_table.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <bit>
#include <map>

#include "audit/outlook.hpp"
#include "audit/runners.hpp"
#include "base/text.hpp"
#include "model/time/time_text.hpp"
#include "reports/compose/audit.hpp"
#include "reports/compose/audit_drawing.hpp"
#include "reports/compose/audit_headline.hpp"

namespace retsim::reports {
namespace {

using audit::FileFate;
using audit::Findings;
using audit::PartitionVerdict;
using audit::Totals;

std::string totals_text(const Totals& totals) {
  return fmt::format("{}, {}{}", count_of(totals.files, "file"),
                     totals.rows > 0 ? count_of(totals.rows, "row") + ", " : "",
                     bytes_text(totals.bytes));
}

// The statement, or "Iceberg's expire_snapshots (expiry-call)".
std::string get_run_title(const Findings& findings) {
  std::vector<std::string> names;
  for (const Runner runner : findings.runners) {
    if (runner == Runner::command) return findings.run;
    names.push_back(fmt::format("{} ({})", audit::describe_runner(runner), name_of(runner)));
  }
  return join(names, " and ");
}

Picture timeline_of(const Findings& findings) {
  using Fate = RetentionTimeline::Fate;
  const audit::RetentionFindings& retention = findings.retention;
  if (!retention.request || !retention.promise) return {};
  const Zone zone = retention.request->policy.zone_or_utc();
  RetentionTimeline timeline{zone.id(), findings.now, *retention.promise, retention.cutoff};
  for (const audit::PartitionFate& partition : retention.partitions) {
    if (!partition.begin || !partition.end) continue;
    const Fate usual = is_dropped(partition.verdict) ? Fate::dropped : Fate::kept;
    timeline.partitions.push_back({partition.name, *partition.begin, *partition.end,
                                   partition.early ? Fate::dropped_early : usual});
  }
  if (timeline.partitions.empty()) return {};
  const Instant first = std::min(timeline.partitions.front().begin, timeline.promise);
  const Instant last = std::max(timeline.partitions.back().end, timeline.now);
  timeline.first_offset = zone.offset_at(first);
  for (const OffsetChange& change : zone.changes()) {
    if (change.at > first && change.at <= last) timeline.changes.push_back(change);
  }
  return timeline;
}

class TableAudit {
 public:
  TableAudit(const Findings& findings, std::size_t most_rows)
      : found_(findings), most_rows_(most_rows) {}

  // What needs attention comes first.
  [[nodiscard]] Blocks blocks() const {
    Banner banner{badge(safety_of(found_)), audit_headline(found_)};
    if (found_.location.empty()) return blocks_of(std::move(banner), doubts());
    return blocks_of(std::move(banner), table(), losses(),
                     files("Removed, though another table needs it", found_.needed_elsewhere),
                     doubts(), files("Already missing", found_.missing), retention(), vacuum(),
                     kept_past_age(), outlook(), notes());
  }

 private:
  // A row for each of the first items, below a sentence that counts the rest.
  template <typename Item, typename RowOf>
  [[nodiscard]] Blocks first_rows(std::vector<Column> columns, const std::vector<Item>& items,
                                  RowOf row_of) const {
    Table table{std::move(columns)};
    for (std::size_t index = 0; index < std::min(items.size(), most_rows_); ++index) {
      table.rows.push_back(row_of(items[index]));
    }
    if (items.size() <= most_rows_) return blocks_of(std::move(table));
    return blocks_of(Paragraph{fmt::format("The first {} of {}; --all shows the rest.", most_rows_,
                                           with_commas(items.size()))},
                     std::move(table));
  }

  // A path is too long to share a line with its reason, so each reason gets a section.
  [[nodiscard]] Blocks files(std::string_view title, const std::vector<FileFate>& fates) const {
    std::map<std::string_view, std::vector<const FileFate*>> by_reason;
    for (const FileFate& fate : fates) by_reason[fate.reason].push_back(&fate);
    const auto row_of = [](const FileFate* fate) {
      return Row{bytes_text(fate->bytes), fate->path};
    };
    Blocks sections;
    for (const auto& [reason, group] : by_reason) {
      Totals totals;
      for (const FileFate* fate : group) totals += {1, fate->rows, fate->bytes};
      append(sections, Section{fmt::format("{}: {}", title, totals_text(totals)),
                               blocks_of(Paragraph{fmt::format("Why: {}.", reason)},
                                         first_rows({{"Size", Column::Kind::number}, {"File"}},
                                                    group, row_of))});
    }
    return sections;
  }

  [[nodiscard]] Section table() const {
    const std::string format = fmt::format("version {}, {}", found_.format_version,
                                           count_of(found_.vacuum.snapshots.size(), "snapshot"));
    return {"The table", blocks_of(Facts{{{"location", found_.location},
                                          {"metadata", found_.metadata_file},
                                          {"format", format},
                                          {"current data", totals_text(found_.current)},
                                          {"in storage", totals_text(found_.stored)},
                                          {"now", to_text(found_.now)},
                                          {"variant", found_.variant}}})};
  }

  [[nodiscard]] Section losses() const {
    const auto row_of = [](const audit::Loss& loss) {
      return Row{loss.kind + " " + loss.name, loss.early ? to_text(*loss.early) : "any time",
                 loss.why_kept};
    };
    return {"Removed, though the reference keeps it",
            first_rows({{"What"}, {"Early by"}, {"Why the reference keeps it"}}, found_.losses,
                       row_of)};
  }

  [[nodiscard]] Section doubts() const {
    Section section{"Cannot tell"};
    for (const audit::Doubt& doubt : found_.doubts) {
      if (section.blocks.size() == most_rows_) {
        append(section.blocks,
               Paragraph{fmt::format("And {} more; --all shows them.",
                                     with_commas(found_.doubts.size() - most_rows_))});
        break;
      }
      append(section.blocks, Paragraph{doubt.file + ": " + doubt.cause});
    }
    return section;
  }

  [[nodiscard]] Blocks partitions(std::initializer_list<PartitionVerdict> verdicts) const {
    std::vector<const audit::PartitionFate*> chosen;
    for (const audit::PartitionFate& one : found_.retention.partitions) {
      if (std::ranges::count(verdicts, one.verdict) > 0) chosen.push_back(&one);
    }
    return first_rows({{"Partition"},
                       {"Files", Column::Kind::number},
                       {"Rows", Column::Kind::number},
                       {"Size", Column::Kind::number},
                       {"Why"}},
                      chosen, [](const audit::PartitionFate* one) {
                        return Row{one->name, with_commas(one->totals.files),
                                   with_commas(one->totals.rows), bytes_text(one->totals.bytes),
                                   reason_of(one->verdict)};
                      });
  }

  [[nodiscard]] Blocks retention() const {
    const audit::RetentionFindings& retention = found_.retention;
    Section section{"Retention"};
    Derivation facts = retention.steps;
    if (const auto& request = retention.request) {
      append(section.blocks, Paragraph{fmt::format(
                                 "Keep {} in {}, by the {} column {}.", keep_text(request->policy),
                                 request->policy.zone ? request->policy.zone->id() : "UTC",
                                 name_of(request->column.kind), in_quotes(retention.column))});
      if (retention.cutoff && found_.variant != "reference") {
        facts.push_back({"effective cutoff",
                         local_and_utc(*retention.cutoff, request->policy.zone_or_utc()),
                         "rows that happened before this are deleted"});
      }
    }
    if (!retention.refusal.empty()) {
      append(section.blocks, Paragraph{"It drops nothing. " + retention.refusal});
    }
    append(section.blocks, blocks_of(Facts{facts}, Figure{timeline_of(found_)}));
    return blocks_of(
        std::move(section),
        Section{"Partitions dropped: " + totals_text(totals_of(retention.dropped_files)),
                partitions({PartitionVerdict::drop, PartitionVerdict::emptied,
                            PartitionVerdict::drop_null, PartitionVerdict::split})},
        files("Rewritten", retention.rewritten_files),
        files("May lose rows", retention.undecided_files),
        files("Expired rows left behind", retention.left_behind),
        Section{"Partitions kept at any age",
                partitions({PartitionVerdict::keep_malformed, PartitionVerdict::keep_null,
                            PartitionVerdict::keep_unpartitioned})});
  }

  [[nodiscard]] Blocks snapshots(bool audit::SnapshotFinding::* is_chosen) const {
    std::vector<const audit::SnapshotFinding*> chosen;
    for (const audit::SnapshotFinding& one : found_.vacuum.snapshots) {
      if (one.*is_chosen) chosen.push_back(&one);
    }
    return first_rows({{"Snapshot"}, {"Made"}, {"Why"}}, chosen,
                      [](const audit::SnapshotFinding* one) {
                        return Row{one->id, to_text(one->at), one->reason};
                      });
  }

  [[nodiscard]] Blocks vacuum() const {
    const audit::VacuumFindings& vacuum = found_.vacuum;
    Derivation facts = vacuum.steps;
    if (!vacuum.removed_refs.empty()) {
      facts.push_back({"refs removed", join(vacuum.removed_refs, ", "), "past their age"});
    }
    const std::string refusal = vacuum.refusal.empty() ? "" : "It stops. " + vacuum.refusal;
    return blocks_of(
        Section{get_run_title(found_),
                blocks_of(Paragraph{refusal}, Facts{facts}, Figure{vacuum_timeline_of(found_)})},
        Section{"Snapshots expired: " + with_commas(expired_count(found_)),
                snapshots(&audit::SnapshotFinding::expires)},
        files("Expired files deleted", vacuum.expired_files),
        files("Left for a later orphan removal", vacuum.future_orphans),
        files("Orphans deleted", vacuum.orphans), files("Moved to the backup", vacuum.moved));
  }

  [[nodiscard]] Blocks kept_past_age() const {
    const Totals& pinned = found_.vacuum.pinned;
    const std::string held =
        pinned.files == 0 ? ""
                          : fmt::format("Only these snapshots still need {}.", totals_text(pinned));
    return blocks_of(
        Section{"Snapshots kept past their age",
                blocks_of(Paragraph{held}, snapshots(&audit::SnapshotFinding::pinned))},
        files("Unreferenced, but kept", found_.vacuum.spared));
  }

  [[nodiscard]] Section outlook() const {
    if (!found_.outlook || !found_.retention.request) return {};
    const Zone zone = found_.retention.request->policy.zone_or_utc();
    const std::string result =
        found_.outlook->empty()
            ? "the cutoff never passes the promise"
            : "the cutoff takes rows that the policy keeps at these times in " + zone.id();
    const auto row_of = [&](const audit::Hazard& hazard) {
      return Row{to_text(zone.wall(hazard.first)), to_text(zone.wall(hazard.last)),
                 to_text(hazard.early), hazard.cause};
    };
    return {"Looking ahead",
            blocks_of(
                Paragraph{fmt::format("Tried every {} for the next {} days, {}.",
                                      to_text(Duration{audit::outlook_step}),
                                      audit::outlook_span.count(), result)},
                first_rows({{"From"}, {"To"}, {"Early by"}, {"Cause"}}, *found_.outlook, row_of))};
  }

  [[nodiscard]] Section notes() const {
    Section section{"Notes"};
    for (const std::string& note : found_.notes) append(section.blocks, Paragraph{note});
    return section;
  }

  const Findings& found_;
  std::size_t most_rows_;
};

}  // namespace

Blocks table_audit(const Findings& findings, std::size_t most_rows) {
  return TableAudit{findings, most_rows}.blocks();
}

Span badge(audit::Safety safety) { return badge(verdict_of(safety), word_for(safety)); }

std::string bytes_text(std::uint64_t bytes) {
  constexpr std::array units{"B", "KiB", "MiB", "GiB", "TiB", "PiB", "EiB"};
  const auto unit = static_cast<std::size_t>(std::bit_width(bytes | 1U) - 1) / 10;
  const double amount = static_cast<double>(bytes) / static_cast<double>(1ULL << (10 * unit));
  return fmt::format("{:.{}f} {}", amount, unit == 0 ? 0 : 1, units.at(unit));
}

Totals removed_by_vacuum(const Findings& findings) {
  Totals totals = totals_of(findings.vacuum.orphans);
  totals += totals_of(findings.vacuum.expired_files);
  return totals += totals_of(findings.vacuum.moved);
}

std::uint64_t expired_count(const Findings& findings) {
  return static_cast<std::uint64_t>(
      std::ranges::count(findings.vacuum.snapshots, true, &audit::SnapshotFinding::expires));
}

}  // namespace retsim::reports
