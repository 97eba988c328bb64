// The first screen of a result that has defects.

#include <fmt/core.h>

#include <algorithm>
#include <span>

#include "reports/compose/result.hpp"

namespace retsim::reports {
namespace {

constexpr std::size_t worst_shown = 3;

// Waived defects have a row of their own, below the harms.
Table harms_table(const std::vector<Defect>& defects) {
  struct Count {
    std::string label;
    std::size_t all = 0;
    std::size_t merged = 0;
  };
  std::vector<Count> counts;
  for (const Defect& defect : defects) {
    const Finding& finding = defect.finding;
    const std::string label{finding.waiver.empty() ? name_of(harm_of(finding)) : "waived"};
    if (counts.empty() || counts.back().label != label) counts.push_back({label});
    ++counts.back().all;
    if (finding.is_merged.value_or(false)) ++counts.back().merged;
  }
  Table table{.columns = {{"Harm", Column::Kind::name}, {"Defects", Column::Kind::number}}};
  const bool shows_merged = std::ranges::any_of(
      defects, [](const Defect& defect) { return defect.finding.is_merged.has_value(); });
  if (shows_merged) table.columns.push_back({"In merged code", Column::Kind::number});
  for (const Count& count : counts) {
    Row& row = table.rows.emplace_back(Row{count.label, std::to_string(count.all)});
    if (shows_merged) row.emplace_back(std::to_string(count.merged));
  }
  return table;
}

// Numbered as the cards are, so it starts at the first defect.
List index_of(std::span<const Defect> defects) {
  List index{.numbered = true};
  for (const Defect& defect : defects) {
    const Finding& finding = defect.finding;
    const Span link{
        .text = cause_of(finding), .link = index.items.size() + 1, .tooltip = finding.summary};
    Text item{link};
    if (finding.is_merged.value_or(false)) item += Text{", "} + Span{"merged", Style::bad};
    index.items.push_back(item + ": " + finding.witness.headline);
  }
  return index;
}

}  // namespace

Section overview_section(const std::vector<Defect>& defects) {
  if (defects.size() < 2) return {};
  const std::size_t shown = std::min(defects.size(), worst_shown);
  Blocks blocks = blocks_of(harms_table(defects), Paragraph{Span{"Worst first:", Style::strong}},
                            index_of(std::span{defects}.first(shown)));
  if (shown < defects.size()) {
    append(blocks, page_only(Folded{fmt::format("All {} defects", defects.size()),
                                    blocks_of(index_of(defects))}));
  }
  return {"", std::move(blocks), Section::Importance::essential};
}

}  // namespace retsim::reports
