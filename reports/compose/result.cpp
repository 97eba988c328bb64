#include "reports/compose/result.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/text.hpp"
#include "reports/compose/finding.hpp"
#include "reports/compose/outside_code.hpp"

namespace retsim::reports {
namespace {

std::size_t count_with(const std::vector<Check>& checks, Verdict verdict) {
  return static_cast<std::size_t>(std::ranges::count(checks, verdict, &Check::verdict));
}

std::string what_fails(const Result& result, const std::vector<Check>& checks) {
  const auto defects = std::ranges::count_if(
      defects_of(result), [](const Defect& defect) { return defect.finding.waiver.empty(); });
  if (defects == 0) return "fails with " + count_of(objections_of(result).size(), "objection");
  const std::string broken =
      checks.size() == 1
          ? std::string{name_of(checks.front().invariant)}
          : fmt::format("{} of {} invariants", count_with(checks, Verdict::fail), checks.size());
  return fmt::format("breaks {}, with {}", broken,
                     count_of(static_cast<std::size_t>(defects), "defect"));
}

std::string what_holds(const std::vector<Check>& checks) {
  const std::size_t held = count_with(checks, Verdict::pass);
  const std::string all = count_of(checks.size(), "invariant");
  if (held < checks.size()) return fmt::format("holds {} of {} (the rest unchecked)", held, all);
  return (held > 2 ? "holds all " : "holds ") + all;
}

using Method = std::pair<const std::string, Coverage>;

std::uint64_t size_of(const Method* method) {
  std::uint64_t largest = 0;
  for (const auto& total : method->second.totals) largest = std::max(largest, total.second);
  return largest;
}

// As many of the methods' brief bounds as fit on the invariant's line, the largest method first.
std::string brief_bounds(std::vector<const Method*> methods) {
  constexpr std::size_t room = 46;
  if (methods.empty()) return "";
  std::ranges::stable_sort(methods, std::greater{}, size_of);
  std::string text;
  for (const Method* method : methods) {
    const std::string& brief = method->second.brief;
    if (brief.empty() || text.find(brief) != std::string::npos) continue;
    const std::string longer = text.empty() ? brief : fmt::format("{}; {}", text, brief);
    if (longer.size() <= room) text = longer;
  }
  return text.empty() ? methods.front()->first : text;
}

// In the gate's result, a proof covers the cutoff, and the cases cover all else.
void mark_proof(Check& check, const RunInfo& run) {
  if (check.verdict == Verdict::fail) return;
  const bool is_proved = std::ranges::any_of(
      check.methods, [](const std::string& method) { return method.starts_with("proof that"); });
  if (run.command == "prove") {
    check.status = is_proved ? "proved" : "not proved";
  } else if (is_proved) {
    check.bounds = "cutoff proved for all zones; the rest tested";
  }
}

Text links_to_defects(Invariant invariant, const std::vector<Defect>& defects) {
  Text links;
  std::size_t number = 0;
  for (const Defect& defect : defects) {
    ++number;
    if (defect.finding.invariant != invariant &&
        std::ranges::count(defect.also_breaks, invariant) == 0) {
      continue;
    }
    links +=
        Span{.text = std::to_string(number), .link = number, .tooltip = cause_of(defect.finding)};
    links += " ";
  }
  return links;
}

Section invariants_section(const Result& result, const std::vector<Defect>& defects) {
  Table table{.columns = {{"Verdict"},
                          {"Invariant", Column::Kind::name},
                          {"Checked on", Column::Kind::number},
                          {"Bounds"},
                          {defects.empty() ? "" : "Broken by", Column::Kind::links}},
              .layout = Table::Layout::records};
  for (const Check& check : checks_of(result)) {
    const Span name{.text = std::string{name_of(check.invariant)},
                    .tooltip = std::string{statement_of(check.invariant)}};
    table.rows.push_back({badge(check.verdict, check.status), name, count_of(check.cases, "case"),
                          Span{check.bounds, Style::faint},
                          links_to_defects(check.invariant, defects)});
  }
  return {"Invariants", blocks_of(std::move(table)), Section::Importance::essential};
}

Card replay_card(const Replay& replay) {
  return {.noun = "scenario",
          .badge = badge(replay.verdict),
          .title = printable(replay.file),
          .headline = replay.title,
          .label = "What happened",
          .blocks = blocks_of(Figure{replay.trace}, folded_steps(replay.trace),
                              List{{replay.outcomes.begin(), replay.outcomes.end()}})};
}

}  // namespace

Blocks result_blocks(const Result& result, const std::string& output_folder, Detail detail) {
  const std::vector<Defect> defects = defects_of(result);
  const bool is_long = !defects.empty() || !result.replays.empty() || detail == Detail::full;
  Blocks blocks = blocks_of(Banner{.badge = badge(verdict_of(result)),
                                   .sentence = summary_of(result),
                                   .repeated_at_end = is_long},
                            page_only(Paragraph{Span{settings_of(result.run), Style::faint}}),
                            overview_section(defects), obstacle_sections(result));
  if (defects.empty()) append(blocks, invariants_section(result, defects));
  for (const Replay& replay : result.replays) append(blocks, replay_card(replay));
  std::size_t number = 0;
  for (const Defect& defect : defects) {
    // On a terminal, the trace of a replay has just shown the steps.
    append(blocks,
           defect_card(result.run, defect, ++number,
                       {.commands = short_commands(result.run, defect.finding, output_folder),
                        .omits_steps = !result.replays.empty()}));
  }
  if (!defects.empty()) append(blocks, invariants_section(result, defects));
  append(blocks, ready_waivers(result));
  append(blocks, scope_sections(result, detail));
  return blocks;
}

std::string summary_of(const Result& result) {
  const std::vector<Check> checks = checks_of(result);
  const Verdict verdict = verdict_of(result);
  std::string text = result.run.subject + declined_text(result) + ' ';
  if (verdict == Verdict::fail) text += what_fails(result, checks);
  if (verdict == Verdict::pass) {
    text += result.run.command == "prove"
                ? "is proved: " + count_of(result.coverage.size(), "claim") + " hold"
                : what_holds(checks);
  }
  if (verdict == Verdict::unknown) text += "gets no verdict: checking is incomplete";

  const auto waived = std::ranges::count_if(
      result.findings, [](const Finding& finding) { return !finding.waiver.empty(); });
  if (waived > 0) {
    text += fmt::format(" ({} waived)", count_of(static_cast<std::size_t>(waived), "finding"));
  }
  if (!result.replays.empty()) text += " in " + count_of(result.replays.size(), "scenario");
  if (result.shard.count > 1) {
    text += fmt::format(" in shard {} of {}", result.shard.index, result.shard.count);
  }
  return text + '.';
}

std::string settings_of(const RunInfo& run) {
  const std::string cases =
      run.effort.empty() ? "no seed" : fmt::format("seed {}, effort {}", run.seed, run.effort);
  return fmt::format("retsim {}, tzdata {}, {}", run.retsim_version, run.tzdata_version, cases);
}

Check check_of(const Result& result, Invariant invariant) {
  Check check{.invariant = invariant, .verdict = verdict_of(result, invariant)};
  if (const auto found = result.cases.find(invariant); found != result.cases.end()) {
    check.cases = found->second;
  }
  std::vector<const Method*> methods;
  for (const Method& method : result.coverage) {
    if (method.second.invariants.has(invariant)) methods.push_back(&method);
  }
  // Saved results have them in this order.
  std::ranges::stable_sort(methods, {},
                           [](const Method* method) { return method->second.invariants.list(); });
  for (const Method* method : methods) check.methods.push_back(method->first);
  check.bounds = brief_bounds(methods);
  if (check.verdict == Verdict::fail) {
    check.status = "FAIL";
  } else if (std::ranges::count(result.findings, invariant, &Finding::invariant) > 0) {
    check.status = "waived";
  } else {
    check.status = check.cases == 0 ? "not checked" : name_of(check.verdict);
  }
  mark_proof(check, result.run);
  return check;
}

std::vector<Check> checks_of(const Result& result) {
  std::vector<Check> checks;
  for (const Invariant invariant : result.run.selected.list()) {
    checks.push_back(check_of(result, invariant));
  }
  return checks;
}

Blocks obstacle_sections(const Result& result) {
  const auto section = [](const char* title, const std::vector<std::string>& items) {
    return Section{title, blocks_of(List{{items.begin(), items.end()}})};
  };
  return blocks_of(section("Objections", objections_of(result)),
                   section("Incomplete", gaps_of(result)));
}

}  // namespace retsim::reports
