#include "model/variant.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "base/error.hpp"
#include "base/text.hpp"
#include "model/vacuum/wording.hpp"

namespace retsim {
namespace {

struct Alias {
  std::string_view name;
  std::vector<std::string_view> revisions;
  std::string_view caveat;
};

const std::array<Alias, 4>& aliases() {
  static const std::array<Alias, 4> all{{
      {"reference", {}},
      {"openhouse", {"wall-clock-column", "vacuum-policy-cutoffs", "analyzer-proposed"}},
      {merged_variant, {"utc-only", "jobs-only", "analyzer-merged"}},
      {"openhouse-merged",
       {"wall-clock-column", "vacuum-policy-cutoffs", "analyzer-merged"},
       "Of openhouse-merged, only the analyzer was merged: its time zones and VACUUM were not. "
       "openhouse-main is exactly what OpenHouse has merged."},
  }};
  return all;
}

template <typename Entries>
auto find_named(const Entries& entries, std::string_view name) {
  const auto found = std::ranges::find(entries, name, &Entries::value_type::name);
  return found == entries.end() ? nullptr : &*found;
}

template <typename Entry>
void add_once(std::vector<const Entry*>& entries, const Entry* entry) {
  if (std::ranges::find(entries, entry) == entries.end()) entries.push_back(entry);
}

Error unknown_variant(std::string_view name) {
  std::vector<std::string> names = variant_names();
  for (const Catalogue* catalogue : catalogues()) {
    for (const Quirk& quirk : catalogue->quirks) names.emplace_back(quirk.name);
    for (const Setting& setting : catalogue->settings) names.emplace_back(setting.name);
  }
  return Error{fmt::format("unknown variant {}. {}`retsim list` shows them all.", in_quotes(name),
                           did_you_mean(name, names))};
}

struct Answerer {
  const Rules& rules;

  Reply operator()(const RetentionRequest& asked) const { return decide(rules.retention, asked); }
  Reply operator()(const SetPolicyRequest& asked) const { return decide(rules.retention, asked); }
  Reply operator()(const VacuumRequest& asked) const {
    if (asked.runner == Runner::command && !rules.vacuum.has_command) {
      return Unsupported{refusal::no_command};
    }
    return decide(rules.vacuum, asked);
  }
  Reply operator()(const ScheduleRequest& asked) const { return decide(rules.analyzer, asked); }
  Reply operator()(const FleetRequest& asked) const { return decide(rules.analyzer, asked); }
  Reply operator()(const ZoneRequest& asked) const {
    return ZoneReply{Zone::find(asked.text).has_value()};
  }
  Reply operator()(const FormatRequest& asked) const {
    if (!asked.pattern.flaw().empty()) return FormatReply{};
    return FormatReply{asked.pattern.format(asked.at, asked.zone)};
  }
};

}  // namespace

std::vector<const Catalogue*> catalogues() {
  return {&retention_catalogue(), &vacuum_catalogue(), &analyzer_catalogue()};
}

std::string_view feature_of(const Quirk& quirk) {
  for (const Catalogue* catalogue : catalogues()) {
    if (find_named(catalogue->quirks, quirk.name) != nullptr) return catalogue->feature;
  }
  return {};
}

std::vector<std::string> variant_names() {
  std::vector<std::string> names;
  for (const Alias& alias : aliases()) names.emplace_back(alias.name);
  for (const Catalogue* catalogue : catalogues()) {
    for (const Revision& revision : catalogue->revisions) names.emplace_back(revision.name);
  }
  return names;
}

const Quirk* find_quirk(std::string_view name) {
  for (const Catalogue* catalogue : catalogues()) {
    if (const Quirk* quirk = find_named(catalogue->quirks, name)) return quirk;
  }
  return nullptr;
}

const Revision* find_revision(std::string_view name) {
  for (const Catalogue* catalogue : catalogues()) {
    if (const Revision* revision = find_named(catalogue->revisions, name)) return revision;
  }
  return nullptr;
}

const std::vector<Revision>& revisions_of(std::string_view feature) {
  for (const Catalogue* catalogue : catalogues()) {
    if (catalogue->feature == feature) return catalogue->revisions;
  }
  throw Error{
      fmt::format("unknown feature {}. Use retention, vacuum or analyzer.", in_quotes(feature))};
}

std::string source_of(const Revision& revision) {
  if (revision.commit.empty()) return std::string{revision.origin};
  return fmt::format("{} at {}", revision.origin, revision.commit);
}

std::string source_and_status_of(const Revision& revision) {
  return source_of(revision) + (revision.is_merged ? ", merged" : ", not merged");
}

Variant::Variant(std::string_view name) : name_(lower_case(name)), flag_("--variant " + name_) {
  for (const std::string_view part : split(name_, '+')) add(part);
  for (const Setting* setting : settings_) setting->apply(rules_);
  for (const Quirk* quirk : quirks_) quirk->apply(rules_);
}

Variant::Variant(std::string name, std::string flag, Rules rules)
    : name_(std::move(name)), flag_(std::move(flag)), rules_(std::move(rules)) {}

void Variant::add(std::string_view part) {
  if (const Alias* alias = find_named(aliases(), part)) {
    for (const std::string_view revision : alias->revisions) add(revision);
    if (!alias->caveat.empty()) caveat_ = alias->caveat;
    return;
  }
  for (const Catalogue* catalogue : catalogues()) {
    if (const Quirk* quirk = find_named(catalogue->quirks, part)) return add_once(quirks_, quirk);
    if (const Setting* setting = find_named(catalogue->settings, part)) {
      return add_once(settings_, setting);
    }
    if (const Revision* revision = find_named(catalogue->revisions, part)) {
      add_once(revisions_, revision);
      for (const std::string_view setting : revision->settings) add(setting);
      for (const std::string_view quirk : revision->quirks) add(quirk);
      return;
    }
  }
  throw unknown_variant(part);
}

Variant Variant::with_quirks(const std::vector<const Quirk*>& quirks) const {
  std::vector<std::string> parts;
  parts.reserve(settings_.size() + quirks.size());
  for (const Setting* setting : settings_) parts.emplace_back(setting->name);
  for (const Quirk* quirk : quirks) parts.emplace_back(quirk->name);
  return Variant{parts.empty() ? "reference" : join(parts, "+")};
}

Reply Variant::answer(const Request& request) const {
  try {
    return std::visit(Answerer{rules_}, request);
  } catch (const Error& error) {
    return Refused{error.what()};
  }
}

std::vector<Reply> Variant::ask(std::span<const Request> requests) const {
  std::vector<Reply> replies;
  replies.reserve(requests.size());
  for (const Request& request : requests) replies.push_back(answer(request));
  return replies;
}

std::string Variant::flag() const { return flag_; }

}  // namespace retsim
