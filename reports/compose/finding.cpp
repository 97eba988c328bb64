#include "reports/compose/finding.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>
#include <ranges>
#include <utility>

#include "base/text.hpp"
#include "model/time/time_text.hpp"
#include "reports/compose/extent.hpp"

namespace retsim::reports {
namespace {

// A run of equal facts becomes one fact with a count.
Derivation without_repeats(const Derivation& facts) {
  Derivation kept;
  for (auto first = facts.begin(); first != facts.end();) {
    const auto end =
        std::find_if(first, facts.end(), [&](const Fact& fact) { return fact != *first; });
    kept.push_back(*first);
    if (end - first > 1) kept.back().value += fmt::format(" ({} times)", end - first);
    first = end;
  }
  return kept;
}

Facts facts_of(const Defect& defect) {
  const Finding& finding = defect.finding;
  Derivation facts = without_repeats(finding.witness.story);
  if (!finding.summary.empty()) facts.push_back({"cause", finding.summary});
  if (!finding.revisions.empty()) {
    facts.push_back({"revisions", revisions_text(finding.revisions)});
  } else if (!finding.revision.empty()) {
    facts.push_back({"revision", finding.revision});
  }
  facts.push_back({"affects", extent_of(finding)});
  const auto others =
      defect.also_breaks |
      std::views::transform([](Invariant invariant) { return name_of(invariant); }) |
      std::ranges::to<std::vector<std::string>>();
  if (!others.empty()) facts.push_back({"also breaks", join(others, ", ")});
  if (!finding.waiver.empty()) facts.push_back({"waived", printable(finding.waiver)});
  return {facts};
}

// "Harm: rows lost. OpenHouse's merged code has it."
Text remark_on(const Finding& finding) {
  Text remark = Span{fmt::format("Harm: {}.", name_of(harm_of(finding))), Style::strong};
  if (!finding.is_merged) return remark;
  return remark + " " +
         (*finding.is_merged ? Span{"OpenHouse's merged code has it.", Style::bad}
                             : Span{"OpenHouse's merged code does not have it.", Style::faint});
}

std::string run_command(const RunInfo& run, std::string_view file) {
  return fmt::format("retsim run {} {}", run.subject_flag, shell_word(file));
}

std::string verify_command(const RunInfo& run, const Finding& finding) {
  return fmt::format("retsim verify {} --effort {} --seed {} --only {}", run.subject_flag,
                     run.effort, run.seed, name_of(finding.invariant));
}

}  // namespace

Card defect_card(const RunInfo& run, const Defect& defect, std::size_t number,
                 Shortening shortening) {
  const Finding& finding = defect.finding;
  const Witness& witness = finding.witness;
  const Span statement{fmt::format("Invariant: {}", statement_of(finding.invariant)), Style::faint};
  Blocks blocks =
      blocks_of(page_only(Paragraph{statement}), facts_of(defect),
                Figure{drawing_of(witness.picture, witness.vacuum)}, zones_figure(finding));
  if (const auto* lanes = std::get_if<RaceLanes>(&witness.picture)) {
    append(blocks, Block{folded_steps(*lanes),
                         shortening.omits_steps ? Medium::markdown : Medium::terminal});
  }
  append(blocks, Code{self_contained_command(run, finding), std::move(shortening.commands)});
  append(blocks, page_only(folded_zones(finding)));
  // Without a command of its own, the scenario is already in the one above.
  if (!witness.command.empty()) {
    append(blocks, page_only(Folded{"As a scenario file", blocks_of(Code{witness.scenario})}));
  }

  const bool waived = !finding.waiver.empty();
  const Span invariant{fmt::format("{}{}", name_of(finding.invariant), waived ? " (waived)" : ""),
                       waived ? Style::doubtful : Style::bad};
  return {.noun = "finding",
          .number = number,
          .badge = waived ? badge(Verdict::unknown, "waived") : badge(Verdict::fail),
          .title = Text{invariant} + ": " + cause_of(finding),
          .headline = witness.headline,
          .label = "The smallest case, and how to reproduce it",
          .blocks = std::move(blocks),
          .remark = remark_on(finding)};
}

Folded folded_steps(const RaceLanes& lanes) {
  const Zone zone = Zone::find(lanes.zone).value_or(Zone{});
  Table table{.columns = {{"#", Column::Kind::number}, {"UTC"}, {"actor"}, {"step"}}};
  const bool local = !zone.is_always_utc();
  if (local) table.columns.insert(table.columns.begin() + 1, Column{lanes.zone});
  std::optional<Instant> previous;
  for (const RaceLanes::Step& step : lanes.steps) {
    const bool later = std::exchange(previous, step.at) != step.at;
    Row row{std::to_string(table.rows.size() + 1)};
    if (local) row.emplace_back(later ? to_text(zone.wall(step.at)) : "");
    row.emplace_back(later ? to_text(utc_reading(step.at)) : "");
    row.emplace_back(step.actor);
    row.emplace_back(fmt::format("{}{}{}", step.fault ? "[fault] " : "", step.action,
                                 step.losing ? "\n^^^ the invariant breaks here" : ""));
    table.rows.push_back(std::move(row));
  }
  return {"Every step, as a table", blocks_of(std::move(table))};
}

std::string self_contained_command(const RunInfo& run, const Finding& finding) {
  const Witness& witness = finding.witness;
  if (!witness.command.empty()) return witness.command;
  if (witness.scenario.empty()) return verify_command(run, finding);
  std::string marker = "SCENARIO";
  while (witness.scenario.find(marker) != std::string::npos) marker += '_';
  return fmt::format("{0} <<'{1}'\n{2}{3}{1}", run_command(run, "-"), marker, witness.scenario,
                     witness.scenario.ends_with('\n') ? "" : "\n");
}

std::vector<std::string> short_commands(const RunInfo& run, const Finding& finding,
                                        const std::string& output_folder) {
  if (!finding.witness.command.empty() || finding.witness.scenario.empty()) return {};
  const auto replay_from = [&](const std::filesystem::path& folder) {
    return run_command(run, (folder / scenario_path(finding)).string());
  };
  if (!output_folder.empty()) return {replay_from(output_folder)};
  // Only a scenario that `verify` generated can be saved by running the command again.
  if (run.command != "verify") return {};
  return {verify_command(run, finding) + " --output retsim-report", replay_from("retsim-report")};
}

std::string scenario_path(const Finding& finding) {
  return "scenarios/" + scenario_file_name(finding);
}

}  // namespace retsim::reports
