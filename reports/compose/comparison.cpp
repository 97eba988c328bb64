#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <utility>

#include "base/text.hpp"
#include "model/variant.hpp"
#include "reports/compose/finding.hpp"
#include "reports/compose/result.hpp"

namespace retsim::reports {
namespace {

enum class State : std::uint8_t { absent, present, introduced, fixed, not_checked };

// One defect from run to run, whichever invariants it breaks and whatever its quirks are called.
struct DefectRow {
  Defect defect;  // As the last run that found it tells it.
  const RunInfo* run;
  std::vector<State> states;  // One for each run.
};

bool is_same_defect(const Finding& one, const Finding& other) {
  return one.defect.empty() ? one.cause == other.cause : one.defect == other.defect;
}

void add_once(std::vector<std::string>& items, std::string item) {
  if (std::ranges::find(items, item) == items.end()) items.push_back(std::move(item));
}

// A revision also has the defect if its witness does the same harm there, though the gate blamed
// another quirk. A run shows a fix only if it was complete, and checked what the defect last broke.
std::vector<State> states_of(const Finding& defect, const std::vector<Run>& runs) {
  std::vector<State> states;
  std::vector<Invariant> last_broken;
  bool was_present = false;
  for (const Run& run : runs) {
    std::vector<Invariant> broken;
    for (const Finding& finding : run.result.findings) {
      if (is_same_defect(finding, defect)) broken.push_back(finding.invariant);
    }
    if (broken.empty() && std::ranges::count(defect.revisions, run.result.run.subject) > 0) {
      broken.push_back(defect.invariant);
    }
    const auto unchecked = [&](Invariant invariant) {
      return !run.result.gaps.empty() ||
             retsim::verdict_of(run.result, invariant) == Verdict::unknown;
    };
    if (!broken.empty()) {
      states.push_back(was_present || states.empty() ? State::present : State::introduced);
      last_broken = broken;
      was_present = true;
    } else if (was_present && std::ranges::any_of(last_broken, unchecked)) {
      states.push_back(State::not_checked);
    } else {
      states.push_back(was_present ? State::fixed : State::absent);
      was_present = false;
    }
  }
  return states;
}

// Worst first.
std::vector<DefectRow> defect_rows(const std::vector<Run>& runs) {
  std::vector<DefectRow> rows;
  for (std::size_t left = runs.size(); left > 0; --left) {
    const Result& result = runs[left - 1].result;
    for (const Defect& defect : defects_of(result)) {
      const auto has_it = [&](const DefectRow& row) {
        return is_same_defect(row.defect.finding, defect.finding);
      };
      if (std::ranges::any_of(rows, has_it)) continue;
      rows.push_back({defect, &result.run, states_of(defect.finding, runs)});
    }
  }
  std::ranges::stable_sort(rows, [](const DefectRow& one, const DefectRow& other) {
    return is_worse(one.defect.finding, other.defect.finding);
  });
  return rows;
}

std::vector<std::string> causes_that(State state, const std::vector<DefectRow>& rows,
                                     std::size_t run) {
  std::vector<std::string> causes;
  for (const DefectRow& row : rows) {
    if (row.states[run] == state) causes.push_back(cause_of(row.defect.finding));
  }
  return causes;
}

// "8 runs compared: 7 failing, 1 passing."
std::string comparison_summary(const std::vector<Run>& runs) {
  const auto count = [&](Verdict verdict) {
    return std::ranges::count(runs, verdict,
                              [](const Run& run) { return retsim::verdict_of(run.result); });
  };
  const auto unknown = count(Verdict::unknown);
  return fmt::format("{} compared: {} failing, {} passing{}.", count_of(runs.size(), "run"),
                     count(Verdict::fail), count(Verdict::pass),
                     unknown == 0 ? "" : fmt::format(", {} without a verdict", unknown));
}

// Its verdict, and what it fixed and broke since the run before.
Fact change_fact(const Run& run, std::size_t index, const std::vector<DefectRow>& rows) {
  const std::vector<std::string> fixed = causes_that(State::fixed, rows, index);
  const std::vector<std::string> introduced = causes_that(State::introduced, rows, index);
  const std::size_t defects = introduced.size() + causes_that(State::present, rows, index).size();
  std::vector<std::string> lines{fmt::format(
      "{}: {}, {}", run.label, badge(verdict_of(run.result)).text, count_of(defects, "defect"))};
  if (const Revision* revision = find_revision(run.result.run.subject)) {
    lines.push_back(fmt::format("{}. {}", source_and_status_of(*revision), revision->change));
  }
  std::vector<std::string> effects;
  if (!fixed.empty()) effects.push_back("fixes " + join(fixed, ", "));
  if (!introduced.empty()) effects.push_back("introduces " + join(introduced, ", "));
  return {std::to_string(index + 1), join(lines, "\n"), join(effects, "\n")};
}

Section changes_section(const std::vector<Run>& runs, const std::vector<DefectRow>& rows) {
  Derivation changes;
  for (const Run& run : runs) changes.push_back(change_fact(run, changes.size(), rows));
  return {"What each changed", blocks_of(Facts{changes}), Section::Importance::essential};
}

Row invariant_row(const std::vector<Run>& runs, Invariant invariant) {
  Row row{name_of(invariant)};
  for (const Run& run : runs) {
    const Check check = check_of(run.result, invariant);
    Span cell = badge(check.verdict, check.status);
    if (check.verdict == Verdict::unknown) cell.abbreviation = "?";
    row.emplace_back(cell);
  }
  return row;
}

Span state_cell(State state) {
  switch (state) {
    case State::present:
      return {.text = "✗", .style = Style::bad, .abbreviation = "x"};
    case State::introduced:
      return {.text = "✗ new", .style = Style::bad, .abbreviation = "new"};
    case State::fixed:
      return {"fixed", Style::good};
    case State::not_checked:
      return {"?", Style::faint};
    case State::absent:
      break;
  }
  return {};
}

// The defects by harm and then the invariants down the side, and the runs along the top.
Section matrix_section(const std::vector<Run>& runs, const std::vector<DefectRow>& rows) {
  Table table{.columns = {{"", Column::Kind::name}}, .layout = Table::Layout::matrix};
  for (const Run& run : runs) {
    const Span title{.text = run.label, .abbreviation = std::to_string(table.columns.size())};
    table.columns.push_back({title, Column::Kind::number});
  }
  std::string group;
  const auto start_group = [&](const std::string& title) {
    if (std::exchange(group, title) == title) return;
    if (table.rows.empty()) {
      table.columns.front().title = title;
    } else {
      table.rows.push_back({title});
    }
  };
  std::size_t card = 0;
  for (const DefectRow& row : rows) {
    const Finding& finding = row.defect.finding;
    start_group(finding.waiver.empty() ? fmt::format("Harm: {}", name_of(harm_of(finding)))
                                       : "Waived");
    Row& cells = table.rows.emplace_back(
        Row{Span{.text = cause_of(finding), .link = ++card, .tooltip = finding.summary}});
    for (const State state : row.states) cells.emplace_back(state_cell(state));
  }
  for (const Invariant invariant : all_invariants()) {
    const auto selects = [&](const Run& run) { return run.result.run.selected.has(invariant); };
    if (std::ranges::none_of(runs, selects)) continue;
    start_group("Invariants");
    table.rows.push_back(invariant_row(runs, invariant));
  }
  return {"Defects and invariants, run by run", blocks_of(std::move(table))};
}

// The obstacles, bounds, assumptions, seeds and versions of all the runs, each said once.
Blocks shared_scope_sections(const std::vector<Run>& runs, Detail detail) {
  std::map<std::string, std::vector<std::string>> runs_by_obstacle;
  std::vector<std::string> bounds;
  std::vector<std::string> assumptions;
  std::vector<std::string> settings;
  for (const auto& [label, result] : runs) {
    for (const std::string& item : objections_of(result)) runs_by_obstacle[item].push_back(label);
    for (const std::string& item : gaps_of(result)) runs_by_obstacle[item].push_back(label);
    for (const auto& [method, coverage] : result.coverage) {
      add_once(bounds, fmt::format("{}: {}", method, coverage.bounds));
    }
    for (const std::string& item : result.assumptions) add_once(assumptions, item);
    add_once(settings, settings_of(result.run));
  }
  std::vector<std::string> obstacles;
  obstacles.reserve(runs_by_obstacle.size());
  for (const auto& [item, labels] : runs_by_obstacle) {
    obstacles.push_back(fmt::format("{} ({})", item, join(labels, ", ")));
  }
  if (detail == Detail::brief) {
    return blocks_of(small_print("Objections and gaps", obstacles),
                     bounds_reminder(assumptions.size()),
                     Paragraph{Span{join(settings, "\n"), Style::faint}});
  }
  return blocks_of(small_print("Objections and gaps", obstacles), small_print("Bounds", bounds),
                   small_print("Assumptions", assumptions), small_print("These runs", settings));
}

}  // namespace

Blocks comparison_blocks(const std::vector<Run>& runs, Verdict verdict, Detail detail) {
  const std::vector<DefectRow> rows = defect_rows(runs);
  Blocks cards;
  for (const DefectRow& row : rows) {
    append(cards, page_only(defect_card(*row.run, row.defect, cards.size() + 1)));
  }
  return blocks_of(Banner{badge(verdict), comparison_summary(runs)}, changes_section(runs, rows),
                   matrix_section(runs, rows), std::move(cards),
                   shared_scope_sections(runs, detail));
}

}  // namespace retsim::reports
