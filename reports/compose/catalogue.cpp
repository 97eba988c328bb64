#include <fmt/core.h>

#include "base/text.hpp"
#include "model/variant.hpp"
#include "properties/gate/attribution.hpp"
#include "properties/invariant.hpp"
#include "reports/compose/compose.hpp"
#include "reports/compose/defect.hpp"

namespace retsim::reports {
namespace {

Table variants_table() {
  Table table{.columns = {{"variant"}, {"what it is"}}};
  for (const std::string& name : variant_names()) {
    table.rows.push_back({name, summary_of(Variant{name})});
  }
  return table;
}

Table defects_table() {
  Table table{.columns = {{"defect"}, {"id"}, {"merged"}, {"the revisions that have it"}}};
  for (const auto& [quirk, attribution] : defects_of_openhouse()) {
    table.rows.push_back({quirk->name, quirk->defect, attribution.is_merged ? "yes" : "no",
                          revisions_text(attribution.revisions)});
  }
  return table;
}

Table quirks_table() {
  Table table{.columns = {{"quirk"}, {"id"}, {"what it does, and what catches it"}}};
  for (const Catalogue* catalogue : catalogues()) {
    for (const Quirk& quirk : catalogue->quirks) {
      table.rows.push_back(
          {quirk.name, quirk.defect, fmt::format("{} ({})", quirk.summary, quirk.invariant)});
    }
  }
  return table;
}

Table settings_table() {
  Table table{.columns = {{"setting"}, {"the harmless difference"}}};
  for (const Catalogue* catalogue : catalogues()) {
    for (const Setting& setting : catalogue->settings) {
      table.rows.push_back({setting.name, setting.summary});
    }
  }
  return table;
}

Table invariants_table() {
  Table table{.columns = {{"invariant"}, {"holds when"}}};
  for (const Invariant invariant : all_invariants()) {
    table.rows.push_back({name_of(invariant), statement_of(invariant)});
  }
  return table;
}

}  // namespace

std::string summary_of(const Variant& variant) {
  if (variant.revisions().empty()) return "The rules that retsim holds to be right.";
  if (variant.revisions().size() == 1) {
    const Revision& revision = *variant.revisions().front();
    return fmt::format("{}. {}", source_and_status_of(revision), revision.change);
  }
  std::vector<std::string> names;
  for (const Revision* revision : variant.revisions()) names.emplace_back(revision->name);
  const std::string_view remark = variant.name() == merged_variant
                                      ? "Exactly what OpenHouse has merged."
                                  : variant.caveat().empty() ? "The three pull requests."
                                                             : variant.caveat();
  return fmt::format("{}. {}", join(names, " + "), remark);
}

Document compose_catalogue(std::string_view topic) {
  const auto wanted = [&](std::string_view section) { return topic == "all" || topic == section; };
  Document document{"retsim list"};
  if (wanted("variants")) append(document.blocks, variants_table());
  if (wanted("defects")) append(document.blocks, defects_table());
  if (wanted("quirks")) append(document.blocks, quirks_table());
  if (wanted("settings")) append(document.blocks, settings_table());
  if (wanted("invariants")) append(document.blocks, invariants_table());
  return document;
}

}  // namespace retsim::reports
