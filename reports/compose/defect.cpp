#include "reports/compose/defect.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <span>
#include <tuple>
#include <utility>

#include "base/text.hpp"
#include "model/variant.hpp"

namespace retsim::reports {
namespace {

// Among equal harms, the invariant that a quirk names shows its defect best.
bool breaks_the_invariant_of_its_quirk(const Finding& finding) {
  const Quirk* quirk = find_quirk(finding.cause);
  return quirk != nullptr && quirk->invariant == name_of(finding.invariant);
}

Defect defect_of(std::vector<const Finding*> findings) {
  std::ranges::stable_sort(findings, {}, [](const Finding* finding) {
    return std::pair{harm_of(*finding), !breaks_the_invariant_of_its_quirk(*finding)};
  });
  Defect defect{*findings.front()};
  for (const Finding* other : std::span{findings}.subspan(1)) {
    defect.also_breaks.push_back(other->invariant);
    // One case may break several invariants, so their counts cannot be added.
    defect.finding.failures = std::max(defect.finding.failures, other->failures);
    for (const auto& [zone, years] : other->years_by_zone) {
      defect.finding.years_by_zone[zone].insert(years.begin(), years.end());
    }
  }
  return defect;
}

}  // namespace

std::vector<Defect> defects_of(const Result& result) {
  std::map<std::pair<std::string, std::string>, std::vector<const Finding*>> by_cause_and_waiver;
  for (const Finding& finding : result.findings) {
    by_cause_and_waiver[{cause_of(finding), finding.waiver}].push_back(&finding);
  }
  std::vector<Defect> defects;
  defects.reserve(by_cause_and_waiver.size());
  for (auto& entry : by_cause_and_waiver) defects.push_back(defect_of(std::move(entry.second)));
  std::ranges::stable_sort(defects, is_worse, &Defect::finding);
  return defects;
}

// Ties go to the defects that have an id, and then to the one that failed more often.
bool is_worse(const Finding& one, const Finding& other) {
  const auto rank = [](const Finding& finding) {
    return std::tuple{!finding.waiver.empty(), harm_of(finding), !finding.is_merged.value_or(false),
                      finding.defect.empty()};
  };
  return std::pair{rank(one), other.failures} < std::pair{rank(other), one.failures};
}

std::string cause_of(const Finding& finding) {
  if (finding.defect.empty()) return finding.cause;
  return fmt::format("{} ({})", finding.cause, finding.defect);
}

std::string revisions_text(const std::vector<std::string>& revisions) {
  for (const Catalogue* catalogue : catalogues()) {
    std::vector<std::string> spared;
    for (const Revision& revision : catalogue->revisions) {
      if (std::ranges::count(revisions, revision.name) == 0) spared.emplace_back(revision.name);
    }
    const bool is_this_feature = spared.size() + revisions.size() == catalogue->revisions.size();
    if (!is_this_feature || spared.size() >= revisions.size()) continue;
    return spared.empty() ? "all" : "all but " + join(spared, ", ");
  }
  return join(revisions, ", ");
}

}  // namespace retsim::reports
