#include "connect/runner/failures.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <limits>

#include "base/text.hpp"
#include "connect/runner/compare.hpp"

namespace retsim {
namespace {

// Telling a failure costs far more than finding it, so only the first few compete to be smallest.
constexpr std::uint64_t failures_compared = 20;
// Fewer failures than this share many traits by chance.
constexpr std::uint64_t failures_for_a_pattern = 5;

bool answers_alike(const Variant& variant, const FailingCase& failing) {
  return std::ranges::equal(try_case(failing.one(), variant).replies, failing.replies(),
                            [](const Reply& ours, const Reply& theirs) {
                              return is_unsupported(theirs) || disagreement(ours, theirs).empty();
                            });
}

bool harms_merged_code_alike(const FailingCase& failing) {
  const Judgement merged = try_case(failing.one(), Variant{merged_variant}).judgement;
  const Violation* harm = find_like(failing.violation(), merged);
  return harm != nullptr && harm->what == failing.violation().what;
}

// The known quirks that give the very same replies: a hint at where to look, and no more.
std::vector<std::string> lookalikes(const FailingCase& failing) {
  if (answers_alike(Variant{}, failing)) return {};
  std::vector<std::string> names;
  for (const Catalogue* catalogue : catalogues()) {
    for (const Quirk& quirk : catalogue->quirks) {
      if (!answers_alike(Variant{quirk.name}, failing)) continue;
      names.push_back(quirk.defect.empty() ? std::string{quirk.name}
                                           : fmt::format("{} ({})", quirk.name, quirk.defect));
    }
  }
  return names;
}

}  // namespace

Failures::Failures(const std::vector<Waiver>& waivers, ZoneRuleCheck& zone_rules)
    : waivers_(&waivers),
      zone_rules_(&zone_rules),
      findings_([this](const FailingCase& failing) { return blame(failing); },
                [this](const FailingCase& failing) {
                  return zone_rules_->excuse_for(failing.one().requests()) == Excuse::none;
                }) {}

Failures::Cause Failures::cause_of(const Violation& violation, const Traits& traits) const {
  const Waiver* waiver = waiver_for(*waivers_, violation, traits);
  return {violation.invariant, waiver != nullptr ? cause_under(*waiver) : violation.kind};
}

Failures::Summary& Failures::summarise(const Violation& violation, const Traits& traits) {
  const WaiverDraft own{traits, violation.loss};
  Summary& summary =
      summaries_.try_emplace(cause_of(violation, traits), Summary{own}).first->second;
  summary.draft.widen(own);
  return summary;
}

// Every failure passes through here, those met while shrinking too.
Finding Failures::blame(const FailingCase& failing) {
  const Traits traits = traits_of(failing.one().requests());
  const Cause cause = cause_of(failing.violation(), traits);
  summarise(failing.violation(), traits);
  return {.invariant = cause.first, .cause = cause.second};
}

bool Failures::add(const std::shared_ptr<TriedCase>& tried) {
  const std::vector<Violation>& violations = tried->trial.judgement.violations;
  if (violations.empty()) return true;
  const std::vector<Request> requests = tried->drawn.value->requests();
  const Traits traits = traits_of(requests);
  // Comparing zone rules is slow. Once a bug is established, one more such failure needs no proof.
  const bool is_established = std::ranges::all_of(violations, [&](const Violation& violation) {
    return summaries_.contains(cause_of(violation, traits));
  });
  if ((!is_established || zone_rules_->suspects(requests)) && zone_rules_->sets_aside(requests)) {
    return false;
  }
  for (const Violation& violation : violations) {
    const FailingCase failing{tried, violation};
    Summary& summary = summarise(violation, traits);
    Occurrences once{.size = ++summary.failures <= failures_compared
                                 ? failing.witness().size
                                 : std::numeric_limits<std::uint64_t>::max()};
    once.add(failing.one().place());
    findings_.record(failing, once);
  }
  return true;
}

void Failures::report(Result& result) const {
  findings_.report(result, [&](Finding& finding, const FailingCase& failing) {
    finding.is_merged = harms_merged_code_alike(failing);
    Derivation& story = finding.witness.story;
    finding.draft = summaries_.at({finding.invariant, finding.cause}).draft;
    const Traits& shared = finding.draft.where;
    if (finding.failures >= failures_for_a_pattern && !shared.empty()) {
      story.push_back({"every failure has", to_text(shared), ""});
    }
    if (const std::vector<std::string> names = lookalikes(failing); !names.empty()) {
      story.push_back({"resembles", join(names, ", "), "which answers this case in the same way"});
    }
  });
}

}  // namespace retsim
