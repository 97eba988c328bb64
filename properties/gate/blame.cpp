#include "properties/gate/blame.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "properties/gate/attribution.hpp"

namespace retsim {

Blame::Blame(Variant variant, std::optional<Invariant> sought, Deadline deadline)
    : variant_(std::move(variant)),
      without_quirks_(variant_.with_quirks({})),
      sought_(sought),
      deadline_(deadline) {
  const std::vector<const Quirk*>& all = variant_.quirks();
  std::set<const Quirk*> masked;
  for (const Quirk* quirk : all) {
    if (all.size() > 1 && !has_defect(variant_, *quirk)) masked.insert(quirk);
  }
  const auto without = [&](const auto& is_left_out) {
    std::vector<const Quirk*> quirks = all;
    std::erase_if(quirks, is_left_out);
    return variant_.with_quirks(quirks);
  };
  only_masked_ = without([&](const Quirk* other) { return !masked.contains(other); });
  for (const Quirk* quirk : all) {
    (masked.contains(quirk) ? masked_ : suspects_)
        .push_back({quirk, feature_of(*quirk), variant_.with_quirks({quirk}),
                    without([&](const Quirk* other) { return other == quirk; }),
                    without([&](const Quirk* other) {
                      return other != quirk && !masked.contains(other);
                    })});
  }
}

// The quirk that makes the case fail on its own or, failing that, one without which it passes.
const Quirk* Blame::culprit_among(const std::vector<Suspect>& suspects, Invariant invariant,
                                  const Fails& fails, std::string_view feature) {
  for (const bool on_its_own : {true, false}) {
    // Quirks that name this invariant are the likeliest, so they go first.
    for (const bool names_it : {true, false}) {
      for (const Suspect& suspect : suspects) {
        if (!feature.empty() && suspect.feature != feature) continue;
        if ((suspect.quirk->invariant == name_of(invariant)) != names_it) continue;
        if (on_its_own ? fails(suspect.alone) : !fails(suspect.without)) return suspect.quirk;
      }
    }
  }
  return nullptr;
}

const Quirk* Blame::culprit(Invariant invariant, const Fails& fails,
                            std::string_view feature) const {
  if (variant_.quirks().empty() || fails(without_quirks_)) return nullptr;
  if (const Quirk* quirk = culprit_among(suspects_, invariant, fails, feature)) return quirk;
  if (!masked_.empty() && !fails(only_masked_)) {
    for (const Suspect& suspect : suspects_) {
      if (fails(suspect.with_masked)) return suspect.quirk;
    }
  }
  if (const Quirk* quirk = culprit_among(masked_, invariant, fails, feature)) return quirk;
  // Several act together: blame the last one whose arrival brings the failure.
  std::vector<const Quirk*> earlier = variant_.quirks();
  while (true) {
    const Quirk* last = earlier.back();
    earlier.pop_back();
    if (earlier.empty() || !fails(variant_.with_quirks(earlier))) return last;
  }
}

Finding Blame::cause_of(const Violation& violation, const Fails& fails,
                        std::string_view feature) const {
  Finding finding{.invariant = violation.invariant, .cause = violation.kind};
  const Quirk* quirk = culprit(violation.invariant, fails, feature);
  if (quirk == nullptr) return finding;
  finding.cause = quirk->name;
  finding.kind = violation.kind;
  finding.defect = quirk->defect;
  finding.summary = quirk->summary;
  for (const Revision* revision : variant_.revisions()) {
    if (std::ranges::count(revision->quirks, quirk->name) > 0) {
      finding.revision = fmt::format("{} ({})", revision->name, source_of(*revision));
    }
  }
  return finding;
}

}  // namespace retsim
