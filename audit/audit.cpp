#include "audit/audit.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <ranges>

#include "audit/file_times.hpp"
#include "audit/files.hpp"
#include "audit/fleet_needs.hpp"
#include "audit/java_expiry.hpp"
#include "audit/overrides.hpp"
#include "audit/previous_metadata.hpp"
#include "audit/retention.hpp"
#include "audit/runners.hpp"
#include "audit/vacuum.hpp"
#include "base/error.hpp"
#include "base/parallel.hpp"
#include "base/text.hpp"
#include "model/vacuum/properties.hpp"

namespace retsim::audit {
namespace {

std::string describe_run(const Table& table) {
  if (table.state.runner == Runner::command) return table.state.statement;
  const auto get_name = [](Runner runner) { return std::string{name_of(runner)}; };
  return join(table.runners | std::views::transform(get_name) | std::ranges::to<std::vector>(),
              ", ");
}

Findings outline_of(const Variant& variant, const std::string& name, const Table& table) {
  const VacuumRequest& request = table.state;
  const std::string& location = request.table.location;
  Findings findings{.name = name,
                    .variant = variant.name(),
                    .now = request.now,
                    .runners = table.runners,
                    .run = describe_run(table),
                    .location = location,
                    .uuid = table.uuid,
                    .metadata_file = path_within(location, table.metadata_file),
                    .format_version = table.format_version,
                    .doubts = table.doubts,
                    .notes = table.notes};
  for (Doubt& doubt : findings.doubts)
    doubt.file = doubt.file.empty() ? findings.metadata_file : path_within(location, doubt.file);
  for (const std::uint32_t index : current_data_files(table)) {
    findings.current += {1, table.contents[index].rows, table.contents[index].bytes};
  }
  if (std::ranges::any_of(request.table.snapshots, &Snapshot::unreadable)) {
    findings.notes.emplace_back("Totals and partitions leave out what could not be read.");
  }
  for (const std::uint64_t size : table.sizes) findings.stored += {1, 0, size};
  return findings;
}

void add_vacuum(const Variant& variant, const Table& table, VacuumOutcome outcome,
                const Missing& missing, Findings& findings) {
  std::optional<VacuumOutcome> reference;
  const Variant reference_variant = variant.with_quirks({});
  const VacuumRules& reference_rules = reference_variant.rules().vacuum;
  if (!variant.quirks().empty()) reference = run_vacuum(reference_rules, table);
  const VacuumOutcome& careful = reference ? *reference : outcome;
  if (!careful.scan.doubt.empty() && table.doubts.empty() && missing.doubts.empty()) {
    findings.doubts.push_back({findings.metadata_file, careful.scan.doubt});
  }
  if (auto doubt = mistaken_identity(table, careful, missing)) findings.doubts.push_back(*doubt);
  const auto stopper = std::ranges::find(findings.doubts, true, &Doubt::stops_vacuum);
  if (stopper != findings.doubts.end()) {
    stop(outcome, fmt::format("{}: {}", stopper->file, stopper->cause));
    findings.vacuum.stopped_runners = table.runners;
  } else {
    if (reference)
      std::ranges::move(losses_of(table, outcome, *reference), std::back_inserter(findings.losses));
    check_file_times(table, {variant.rules().vacuum, outcome}, {reference_rules, careful},
                     findings);
    check_java_expiry(table, outcome, findings);
  }
  describe(table, outcome, findings.vacuum);
  note_overrides(table, outcome, findings);
}

void add_missing(Missing missing, Findings& findings) {
  findings.missing = std::move(missing.files);
  // What stops VACUUM doubts that the table still needs those files, or needs them by those names.
  findings.is_damaged =
      missing.breaks_a_snapshot && std::ranges::none_of(findings.doubts, &Doubt::stops_vacuum);
  std::ranges::move(missing.doubts, std::back_inserter(findings.doubts));
  // Files that are already missing are not listed as removed.
  for (auto* list :
       {&findings.vacuum.expired_files, &findings.vacuum.moved, &findings.vacuum.future_orphans}) {
    std::erase_if(*list, [&](const FileFate& file) {
      return std::ranges::binary_search(findings.missing, file.path, {}, &FileFate::path);
    });
  }
}

void suggest_opting_in(const Table& table, Findings& findings) {
  const TableProperties& properties = table.state.table.properties;
  const bool gate_closed = !properties.contains(property::table_id) ||
                           !property::is_true(properties, property::vacuum_enabled);
  if (table.state.runner == Runner::command && gate_closed && !findings.vacuum.refusal.empty()) {
    findings.vacuum.refusal += " To see what it would do, add --opt-in.";
  }
}

// Without --variant the findings are the reference's, but OpenHouse runs its own code. Its merged
// code cannot store a policy with a zone, and has no VACUUM, so it says nothing about either.
void check_merged_variant(const Table& table, Findings& findings) {
  const std::optional<RetentionRequest>& request = findings.retention.request;
  if (!table.may_run_merged_variant || safety_of(findings) != Safety::safe ||
      (request && request->policy.zone)) {
    return;
  }
  static const Variant variant{merged_variant};
  Findings merged = outline_of(variant, findings.name, table);
  audit_retention(variant, table, merged, Outlook::skip);
  if (table.state.runner == Runner::expiry_job || table.state.runner == Runner::orphan_job)
    add_vacuum(variant, table, run_vacuum(variant.rules().vacuum, table), {}, merged);
  if (safety_of(merged) == Safety::unsafe) {
    findings.doubts.push_back(
        {findings.metadata_file,
         fmt::format("OpenHouse maintains this table, and under its merged code the verdict is "
                     "UNSAFE. Add --variant {}, or the variant that you run.",
                     merged_variant)});
    return;
  }
  for (const Doubt& doubt : merged.doubts) {
    findings.doubts.push_back(
        {doubt.file, fmt::format("under {}, {} If OpenHouse's merged code does not maintain this "
                                 "table, name the --variant that does.",
                                 merged_variant, doubt.cause)});
  }
}

}  // namespace

Findings examine(const Variant& variant, const std::string& name, const Table& table) {
  Findings findings = outline_of(variant, name, table);
  const Variant vacuum_variant = get_effective_variant(variant, table.runners);
  VacuumOutcome outcome;
  Missing missing;
  parallel::both(
      [&] { outcome = run_vacuum(vacuum_variant.rules().vacuum, table, &findings.vacuum); },
      [&] {
        missing = missing_files(table);
        audit_retention(variant, table, findings, Outlook::compute);
      });
  add_vacuum(vacuum_variant, table, std::move(outcome), missing, findings);
  add_missing(std::move(missing), findings);
  suggest_opting_in(table, findings);
  check_merged_variant(table, findings);
  std::ranges::sort(findings.doubts);
  return findings;
}

void check_last_commit(const Variant& variant, const Question& question, TableSource& source,
                       std::size_t index, Table table, Findings& findings) {
  if (!findings.losses.empty() || std::ranges::any_of(findings.doubts, &Doubt::stops_vacuum))
    return;
  if (const auto previous = source.load_previous(index, question, std::move(table)))
    compare_with_previous_metadata(*previous, examine(variant, findings.name, *previous), findings);
}

std::vector<Findings> examine_all(const Variant& variant, const Question& question,
                                  TableSource& source) {
  std::vector<Findings> all;
  FleetNeeds needs;
  for (const std::string& name : source.names()) {
    try {
      Table table = source.load(all.size(), question);
      Findings findings = examine(variant, name, table);
      if (source.is_fleet()) needs.add(name, table);
      check_last_commit(variant, question, source, all.size(), std::move(table), findings);
      all.push_back(std::move(findings));
    } catch (const Error& error) {
      if (!source.is_fleet()) throw;
      all.push_back({.name = name,
                     .variant = variant.name(),
                     .now = question.now,
                     .doubts = {{name, error.what()}}});
    }
  }
  needs.spare_needed(all, question.aliases);
  return all;
}

}  // namespace retsim::audit
