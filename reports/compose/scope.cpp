// What a result covers, and what it rests on.

#include <fmt/core.h>

#include <algorithm>

#include "base/text.hpp"
#include "reports/compose/result.hpp"

namespace retsim::reports {
namespace {

// "1 dead end", "1 case declined": the name of a total is plural.
std::string total_text(std::uint64_t total, std::string name) {
  const std::size_t plural = (name + ' ').find("s ");
  if (total == 1 && plural != std::string::npos) name.erase(plural, 1);
  return fmt::format("{} {}", with_commas(total), name);
}

Fact method_fact(const std::string& method, const Coverage& coverage) {
  std::vector<std::string> counts;
  counts.reserve(coverage.totals.size() + coverage.highest.size());
  for (const auto& [name, total] : coverage.totals) counts.push_back(total_text(total, name));
  for (const auto& [name, most] : coverage.highest) {
    counts.push_back(fmt::format("{} up to {}", name, with_commas(most)));
  }
  std::vector<std::string> invariants;
  for (const Invariant invariant : coverage.invariants.list()) {
    invariants.emplace_back(name_of(invariant));
  }
  return {method, counts.empty() ? coverage.bounds : join(counts, ", ") + ". " + coverage.bounds,
          invariants.empty() ? "" : "Checks " + join(invariants, ", ") + '.'};
}

Section bounds_section(const Result& result) {
  Derivation bounds;
  for (const auto& [method, coverage] : result.coverage)
    bounds.push_back(method_fact(method, coverage));
  Table situations{.columns = {{"Rare situation"}, {"Times reached", Column::Kind::number}}};
  for (const auto& [name, count] : result.probes) {
    situations.rows.push_back({name, with_commas(count)});
  }
  return {"Bounds",
          blocks_of(Facts{bounds},
                    page_only(Folded{"Rare situations", blocks_of(std::move(situations))})),
          Section::Importance::small_print};
}

// "The gate caught 57 of 57 planted defects, and reached 42 of 42 rare situations.", or "".
std::string self_test_sentence(const Result& result) {
  std::vector<std::string> parts;
  if (!result.self_tests.empty()) {
    const auto caught = std::ranges::count_if(
        result.self_tests, [](const auto& entry) { return entry.second.caught; });
    parts.push_back(fmt::format("caught {} of {}", caught,
                                count_of(result.self_tests.size(), "planted defect")));
  }
  if (!result.probes.empty()) {
    const auto reached =
        std::ranges::count_if(result.probes, [](const auto& entry) { return entry.second > 0; });
    parts.push_back(
        fmt::format("reached {} of {}", reached, count_of(result.probes.size(), "rare situation")));
  }
  return parts.empty() ? "" : fmt::format("The gate {}.", join(parts, ", and "));
}

Section run_section(const RunInfo& run) {
  Derivation facts{{"subject", run.subject_flag.empty() ? run.subject : run.subject_flag}};
  if (!run.revisions.empty()) facts.push_back({"revisions", join(run.revisions, "\n")});
  facts.push_back({"run with", settings_of(run)});
  return {"This run", blocks_of(Facts{facts}), Section::Importance::essential};
}

Blocks closing_lines(const Result& result) {
  return blocks_of(Paragraph{self_test_sentence(result)},
                   bounds_reminder(result.assumptions.size()),
                   Paragraph{Span{settings_of(result.run), Style::faint}});
}

}  // namespace

Paragraph bounds_reminder(std::size_t assumptions) {
  if (assumptions == 0) return {"--bounds prints the bounds in full."};
  return {fmt::format("This rests on {}. --bounds prints {}, and the bounds in full.",
                      count_of(assumptions, "assumption"), assumptions == 1 ? "it" : "them")};
}

Blocks scope_sections(const Result& result, Detail detail) {
  std::vector<std::string> not_checked;
  not_checked.reserve(result.not_checked.size());
  for (const auto& [why, cases] : result.not_checked) {
    not_checked.push_back(cases == 0 ? why : fmt::format("{} ({})", why, count_of(cases, "case")));
  }
  Blocks caveats =
      blocks_of(small_print("Not checked", not_checked), small_print("Notes", result.notes));
  if (detail == Detail::brief) return blocks_of(std::move(caveats), closing_lines(result));
  return blocks_of(bounds_section(result), std::move(caveats),
                   Section{"Self-test", blocks_of(Paragraph{self_test_sentence(result)}),
                           Section::Importance::small_print},
                   small_print("Assumptions", result.assumptions), run_section(result.run));
}

}  // namespace retsim::reports
