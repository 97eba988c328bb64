#include "base/tree/json.hpp"
#include "model/variant.hpp"
#include "properties/gate/attribution.hpp"
#include "properties/invariant.hpp"
#include "reports/compose/compose.hpp"
#include "reports/json.hpp"

namespace retsim::reports {
namespace {

Value variant_json(const std::string& name) {
  const Variant variant{name};
  const Revision* revision = find_revision(name);
  return {{"name", name},
          {"summary", summary_of(variant)},
          {"commit", revision != nullptr ? revision->commit : ""},
          {"merged", name == merged_variant || (revision != nullptr && revision->is_merged)},
          {"revisions", list_of(variant.revisions(), &Revision::name)},
          {"quirks", list_of(variant.quirks(), &Quirk::name)}};
}

Value defect_json(const KnownDefect& defect) {
  return {{"name", defect.quirk->name},
          {"feature", feature_of(*defect.quirk)},
          {"defect", defect.quirk->defect},
          {"merged", defect.attribution.is_merged},
          {"revisions", defect.attribution.revisions}};
}

Value invariant_json(Invariant invariant) {
  return {{"name", name_of(invariant)},
          {"summary", statement_of(invariant)},
          {"kinds", kinds_of(invariant)}};
}

}  // namespace

std::string catalogue_json(std::string_view topic) {
  Value::List quirks;
  Value::List settings;
  for (const Catalogue* catalogue : catalogues()) {
    for (const Quirk& quirk : catalogue->quirks) {
      quirks.push_back({{"name", quirk.name},
                        {"feature", catalogue->feature},
                        {"defect", quirk.defect},
                        {"summary", quirk.summary},
                        {"invariant", quirk.invariant},
                        {"needs_simulator", quirk.needs_world}});
    }
    for (const Setting& setting : catalogue->settings) {
      settings.push_back(
          {{"name", setting.name}, {"feature", catalogue->feature}, {"summary", setting.summary}});
    }
  }
  Value::Map sections{{"variants", list_of(variant_names(), variant_json)},
                      {"quirks", quirks},
                      {"settings", settings},
                      {"invariants", list_of(all_invariants(), invariant_json)}};
  if (topic == "all" || topic == "defects") {
    sections.push_back({"defects", list_of(defects_of_openhouse(), defect_json)});
  }
  if (topic != "all")
    std::erase_if(sections, [&](const auto& section) { return section.key != topic; });
  return indented_json(sections);
}

}  // namespace retsim::reports
