#include "reports/compose/audit_headline.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "audit/runners.hpp"
#include "base/text.hpp"
#include "model/time/time_text.hpp"
#include "reports/compose/audit_table.hpp"

namespace retsim::reports {
namespace {

// "drop 2 partitions and 1 other file, rewrite 1 file"
std::string retention_deeds(const audit::RetentionFindings& retention) {
  std::uint64_t partitions = 0;
  std::uint64_t other_files = retention.dropped_files.size();
  for (const audit::PartitionFate& partition : retention.partitions) {
    const bool is_partition =
        partition.value || partition.verdict == audit::PartitionVerdict::drop_null;
    if (!is_partition || !is_dropped(partition.verdict)) continue;
    ++partitions;
    other_files -= partition.totals.files;
  }
  std::string text = "drop " + count_of(partitions, "partition");
  if (other_files > 0) {
    text = partitions > 0 ? text + " and " + count_of(other_files, "other data file")
                          : "drop " + count_of(other_files, "data file");
  }
  if (retention.rewritten_files.empty()) return text;
  return text + ", rewrite " + count_of(retention.rewritten_files.size(), "file");
}

}  // namespace

std::string cutoff_warning(const audit::Findings& findings) {
  if (!findings.losses.empty()) return "";
  if (findings.retention.deletes_early()) {
    const bool is_known = findings.retention.undecided_files.empty() && findings.doubts.empty();
    return fmt::format("The cutoff is {} early{}.",
                       to_text(findings.retention.early.value_or(Duration{})),
                       is_known ? ", though no row lies there yet" : "");
  }
  if (!findings.outlook || findings.outlook->empty()) return "";
  const audit::Hazard& next = findings.outlook->front();
  return fmt::format("The cutoff will be up to {} early from {}.", to_text(next.early),
                     to_text(next.first));
}

std::string audit_headline(const audit::Findings& findings) {
  if (findings.location.empty()) return findings.name + " could not be read.";
  const audit::RetentionFindings& retention = findings.retention;
  const std::size_t ref_count = findings.vacuum.removed_refs.size();
  std::string text = cutoff_warning(findings);
  text +=
      fmt::format("{}In {}, {} would {}, expire {} and remove {}{}.", text.empty() ? "" : " ",
                  findings.name, findings.variant == "reference" ? "maintenance" : findings.variant,
                  retention_deeds(retention), count_of(expired_count(findings), "snapshot"),
                  ref_count > 0 ? count_of(ref_count, "ref") + " and " : "",
                  count_of(removed_by_vacuum(findings).files, "file"));
  if (!findings.losses.empty()) {
    text += fmt::format(" The reference keeps {} of these.", with_commas(findings.losses.size()));
  }
  if (!findings.needed_elsewhere.empty()) {
    text += fmt::format(" It would also remove {} that another table needs.",
                        count_of(findings.needed_elsewhere.size(), "file"));
  }
  if (retention.request && !retention.refusal.empty()) text += " Retention drops nothing.";
  if (retention.is_lagging) {
    text += fmt::format(" It leaves expired rows behind in {}.",
                        count_of(retention.left_behind.size(), "file"));
  }
  for (const Runner runner : findings.vacuum.stopped_runners)
    text += fmt::format(" {} stops.", audit::describe_runner(runner));
  if (findings.is_damaged) text += " Files that a snapshot needs are already missing.";
  if (!findings.doubts.empty()) text += " Not everything could be told.";
  return text;
}

}  // namespace retsim::reports
