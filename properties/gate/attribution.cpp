#include "properties/gate/attribution.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "base/error.hpp"
#include "properties/gate/world_judge.hpp"
#include "sim/replay.hpp"
#include "sim/scenario/file_format.hpp"

namespace retsim {
namespace {

std::optional<Violation> first_violation(Invariant invariant, const sim::Scenario& scenario,
                                         const Variant& variant) {
  WorldJudge judge{variant, CheckLevel::all};
  sim::replay(scenario, variant.rules(), judge);
  const Violation* violation = judge.first_violation(invariant);
  return violation == nullptr ? std::nullopt : std::optional{*violation};
}

// A quirk's witness, and the harm that it does under that quirk alone.
class QuirkWitness {
 public:
  explicit QuirkWitness(const Quirk& quirk)
      : invariant_(invariant_named(quirk.invariant)),
        scenario_(sim::read_scenario(std::string{witness_text(quirk.name)},
                                     fmt::format("scenarios/quirks/{}.yaml", quirk.name))),
        harm_(first_violation(invariant_, scenario_, Variant{quirk.name})) {}

  [[nodiscard]] bool harms(const Variant& variant) const {
    const std::optional<Violation> harm = first_violation(invariant_, scenario_, variant);
    return harm && harm_ && harm->kind == harm_->kind;
  }

 private:
  Invariant invariant_;
  sim::Scenario scenario_;
  std::optional<Violation> harm_;
};

// The forms of one defect share the witness of the first.
const Quirk* first_form_of(const Quirk& quirk) {
  for (const Catalogue* catalogue : catalogues()) {
    const auto first = std::ranges::find(catalogue->quirks, quirk.defect, &Quirk::defect);
    if (!quirk.defect.empty() && first != catalogue->quirks.end()) return &*first;
  }
  return &quirk;
}

// For a finding that no quirk causes, whose own scenario is the only witness.
std::optional<bool> harms_merged_code_alike(const Finding& finding, const Variant& variant) {
  if (finding.witness.scenario.empty()) return {};
  const sim::Scenario scenario = sim::read_scenario(finding.witness.scenario, "witness");
  const auto harm = first_violation(finding.invariant, scenario, variant);
  if (!harm) return {};
  try {
    const auto merged = first_violation(finding.invariant, scenario, Variant{merged_variant});
    return merged && merged->what == harm->what;
  } catch (const Error&) {
    return {};  // Under other rules, a table can outgrow the simulator.
  }
}

void draw_steps_if_blank(Witness& witness, const Variant& variant) {
  const bool is_blank = std::holds_alternative<std::monostate>(witness.picture) && !witness.vacuum;
  if (!is_blank || witness.scenario.empty()) return;
  const sim::Scenario scenario = sim::read_scenario(witness.scenario, "witness");
  TracingJudge judge{scenario, variant, CheckLevel::all};
  sim::replay(scenario, variant.rules(), judge);
  witness.picture = judge.trace.lanes;
}

}  // namespace

bool has_defect(const Variant& variant, const Quirk& quirk) {
  return QuirkWitness{quirk}.harms(variant);
}

Attribution attribution_of(const Quirk& quirk) {
  const QuirkWitness witness{*first_form_of(quirk)};
  Attribution attribution;
  for (const Revision& revision : revisions_of(feature_of(quirk))) {
    if (!witness.harms(Variant{revision.name})) continue;
    attribution.revisions.emplace_back(revision.name);
    attribution.is_merged = attribution.is_merged || revision.is_merged;
  }
  return attribution;
}

std::vector<KnownDefect> defects_of_openhouse() {
  std::vector<KnownDefect> defects;
  for (const Catalogue* catalogue : catalogues()) {
    for (const Quirk& quirk : catalogue->quirks) {
      if (first_form_of(quirk) != &quirk) continue;
      Attribution attribution = attribution_of(quirk);
      if (!attribution.revisions.empty()) defects.push_back({&quirk, std::move(attribution)});
    }
  }
  return defects;
}

void attribute(Result& result, const Variant& variant) {
  for (const Revision* revision : variant.revisions()) {
    result.run.revisions.push_back(
        fmt::format("{} ({})", revision->name, source_and_status_of(*revision)));
  }
  if (!variant.caveat().empty()) result.notes.emplace(variant.caveat());

  std::map<const Quirk*, Attribution> measured;
  for (Finding& finding : result.findings) {
    draw_steps_if_blank(finding.witness, variant);
    const Quirk* quirk = find_quirk(finding.cause);
    if (quirk == nullptr) {
      finding.is_merged = harms_merged_code_alike(finding, variant);
      continue;
    }
    if (!measured.contains(quirk)) measured[quirk] = attribution_of(*quirk);
    finding.revisions = measured[quirk].revisions;
    finding.is_merged = measured[quirk].is_merged;
  }
}

}  // namespace retsim
