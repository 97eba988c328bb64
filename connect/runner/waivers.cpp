#include "connect/runner/waivers.hpp"

#include <absl/strings/str_replace.h>
#include <fmt/core.h>

#include <algorithm>

#include "base/text.hpp"
#include "base/tree/fields.hpp"
#include "base/tree/yaml.hpp"
#include "model/time/time_text.hpp"

namespace retsim {
namespace {

constexpr std::int64_t file_version = 1;
constexpr std::string_view conditions_lead = ", where ";

std::string read_nonblank(Cursor node) {
  std::string text{trim(node.text())};
  if (text.empty()) node.fail("this is blank. Fill it in.");
  return text;
}

WallClock parse_day(std::string_view text) {
  const TypedTime typed = parse_time(text);
  if (typed.offset || typed.reading != round_down(typed.reading, Unit::day)) {
    throw Error{in_quotes(text) + " has a time of day. Give only a date, such as 2027-03-01."};
  }
  return typed.reading;
}

std::string parse_zone(std::string_view text) {
  return equal_ignoring_case(text, "none") ? "none" : Zone::named(text).id();
}

// As traits_of() spells it. A value that no case can have is refused, or it would silently waive
// nothing.
std::string read_trait(const std::string& name, const std::vector<std::string_view>& choices,
                       Cursor node) {
  if (name == "zone") return node.parse(parse_zone);
  if (name == "pattern") return node.text();
  if (choices.empty()) return std::to_string(node.integer());
  if (choices.front() == "yes") return node.boolean() ? "yes" : "no";
  return std::string{choices[node.choice(choices)]};
}

std::map<std::string, std::vector<std::string>> read_where(Cursor map) {
  std::map<std::string, std::vector<std::string>> where;
  Fields fields{map, "`where`"};
  for (const auto& [name, choices] : trait_words()) {
    const std::optional<Cursor> values = fields.find(name);
    if (!values) continue;
    if (values->items().empty()) values->fail("the value is missing. Give one, or remove the key.");
    for (const Cursor value : values->items()) {
      where[name].push_back(read_trait(name, choices, value));
    }
  }
  fields.refuse_others();
  return where;
}

Duration parse_earliness(std::string_view text) {
  const Duration early = parse_duration(text);
  if (early < Duration{}) throw Error{in_quotes(text) + " is negative. Give a length such as 1h."};
  return early;
}

// A bound that is left out allows anything.
std::optional<Loss> read_bounds(Fields& fields) {
  const std::optional<Cursor> early = fields.find("at_most_early");
  const std::optional<Cursor> things = fields.find("loses");
  if (!early && !things) return {};
  Loss bounds{.early = early ? early->parse(parse_earliness) : Duration::max()};
  if (!things) return Loss{bounds.early, {lost::all.begin(), lost::all.end()}};
  for (const Cursor thing : things->items()) {
    bounds.things.emplace(lost::all.at(thing.choice(lost::all)));
  }
  return bounds;
}

Waiver read_waiver(Cursor node, const std::string& file, Instant now) {
  Fields fields{node, "a waiver"};
  Waiver waiver{.place = fmt::format("{}:{}", file, node.line())};
  waiver.invariant = fields.require("invariant").parse(invariant_named);
  waiver.cause = read_nonblank(fields.require("cause"));
  if (const auto where = fields.find("where")) waiver.where = read_where(*where);
  waiver.bounds = read_bounds(fields);
  waiver.reason = read_nonblank(fields.require("reason"));
  const WallClock last_day = fields.require("expires").parse(parse_day);
  waiver.last_day = to_text(last_day).substr(0, 10);
  waiver.expired = now >= as_if_utc(last_day) + std::chrono::days{1};
  fields.refuse_others();
  return waiver;
}

bool allows(const Waiver& waiver, const Traits& traits) {
  return std::ranges::all_of(waiver.where, [&](const auto& condition) {
    const auto trait = traits.find(condition.first);
    return trait != traits.end() && std::ranges::count(condition.second, trait->second) > 0;
  });
}

bool allows(const Waiver& waiver, const std::optional<Loss>& loss) {
  return !waiver.bounds || (loss && loss->is_within(*waiver.bounds));
}

bool matches(const Waiver& waiver, Invariant invariant, std::string_view cause) {
  return waiver.invariant == invariant && equal_ignoring_case(waiver.cause, cause);
}

// A variant's finding is already narrowed to one quirk. Of its traits, it records only the zones
// and the years.
bool allows_every_place(const Waiver& waiver, const Finding& finding) {
  if (finding.years_by_zone.empty()) return waiver.where.empty();
  for (const auto& [zone, years] : finding.years_by_zone) {
    for (const int year : years) {
      if (!allows(waiver, Traits{{"zone", zone}, {"year", std::to_string(year)}})) return false;
    }
  }
  return true;
}

bool covers(const Waiver& waiver, const Finding& finding) {
  if (waiver.invariant == finding.invariant && finding.cause == cause_under(waiver)) return true;
  return (matches(waiver, finding.invariant, finding.cause) ||
          matches(waiver, finding.invariant, finding.defect)) &&
         allows_every_place(waiver, finding) && allows(waiver, finding.draft.loss);
}

std::string title_of(const Waiver& waiver) {
  return fmt::format("the waiver at {} ({}: {})", waiver.place, name_of(waiver.invariant),
                     printable(waiver.cause));
}

// To the next whole day, hour, minute or second, so that another seed seldom goes past it.
Duration rounded_up(Duration early) {
  using namespace std::chrono;
  if (early > days{2}) return ceil<days>(early);
  if (early > hours{1}) return ceil<hours>(early);
  return early > minutes{1} ? ceil<minutes>(early) : ceil<seconds>(early);
}

void add_bounds(Value& waiver, const Loss& loss) {
  waiver.add("at_most_early", compact_text(rounded_up(loss.early))).add("loses", loss.things);
}

std::string note_on_unbounded(const Waiver& waiver, const Loss& found) {
  Value bounds = Value::Map{};
  add_bounds(bounds, found);
  return fmt::format("Unbounded: {} accepts any loss. To accept only what was found, add {}.",
                     title_of(waiver), to_yaml(bounds));
}

std::string note_on_unused(const Waiver& waiver, const Result& result) {
  const std::string subject = title_of(waiver);
  if (waiver.expired) {
    return fmt::format("Expired and unused: {} ended on {}. Remove it.", subject, waiver.last_day);
  }
  if (verdict_of(result, waiver.invariant) == Verdict::unknown) {
    return fmt::format("Not tested: {} is for an invariant that this run did not check.", subject);
  }
  return fmt::format("No longer needed: {} matched no finding. Remove it, or correct it.", subject);
}

}  // namespace

std::vector<Waiver> read_waivers(const std::string& text, const std::string& file, Instant now) {
  const Tree tree = parse_yaml(text, file);
  Fields fields{Cursor{tree}, "a waiver file"};
  fields.check_version(file_version);
  std::vector<Waiver> waivers = fields.require("waivers").each(
      [&](Cursor node) { return read_waiver(node, printable(file), now); });
  fields.refuse_others();
  return waivers;
}

const Waiver* waiver_for(const std::vector<Waiver>& waivers, const Violation& violation,
                         const Traits& traits) {
  const Waiver* found = nullptr;
  for (const Waiver& waiver : waivers) {
    if (!matches(waiver, violation.invariant, violation.kind) || !allows(waiver, traits) ||
        !allows(waiver, violation.loss)) {
      continue;
    }
    if (found == nullptr || (found->expired && !waiver.expired)) found = &waiver;
  }
  return found;
}

std::string cause_under(const Waiver& waiver) {
  std::vector<std::string> conditions;
  conditions.reserve(waiver.where.size());
  for (const auto& [name, values] : waiver.where) {
    conditions.push_back(name + " is " + join(values, " or "));
  }
  const std::optional<Loss>& bounds = waiver.bounds;
  if (bounds && bounds->early < Duration::max()) {
    conditions.push_back("it is at most " + to_text(bounds->early) + " early");
  }
  if (bounds && bounds->things.size() < lost::all.size()) {
    const std::string things = join({bounds->things.begin(), bounds->things.end()}, " or ");
    conditions.push_back(things.empty() ? "nothing is lost" : "only " + things + " is lost");
  }
  if (conditions.empty()) return waiver.cause;
  return fmt::format("{}{}{}", waiver.cause, conditions_lead, join(conditions, " and "));
}

void apply_waivers(const std::vector<Waiver>& waivers, Result& result) {
  for (const Waiver& waiver : waivers) {
    bool used = false;
    for (Finding& finding : result.findings) {
      if (!covers(waiver, finding)) continue;
      used = true;
      if (waiver.expired) {
        result.notes.insert(
            fmt::format("Expired: {} ended on {}.", title_of(waiver), waiver.last_day));
        continue;
      }
      finding.waiver = fmt::format("{} (until {})", waiver.reason, waiver.last_day);
      if (!waiver.bounds && finding.draft.loss) {
        result.notes.insert(note_on_unbounded(waiver, *finding.draft.loss));
      }
    }
    // Another shard may be the one that needs it.
    if (!used && result.shard.count == 1) result.notes.insert(note_on_unused(waiver, result));
  }
  for (const Finding& finding : result.findings) {
    if (std::ranges::any_of(waivers, [&](const Waiver& each) { return covers(each, finding); })) {
      continue;
    }
    result.notes.insert(
        fmt::format("New: no waiver covers {}: {}.", name_of(finding.invariant), finding.cause));
  }
}

// Always the first of a month, so that a report does not change from one day to the next.
void offer_waivers(Result& result, Instant now) {
  const WallClock last_day = add_periods(round_down(utc_reading(now), Unit::month), 3, Unit::month);
  for (Finding& finding : result.findings) finding.draft.last_day = to_text(last_day).substr(0, 10);
}

std::string ready_waiver(const Finding& finding) {
  const WaiverDraft& draft = finding.draft;
  if (!finding.waiver.empty() || draft.last_day.empty()) return "";
  Value waiver{{"invariant", name_of(finding.invariant)},
               {"cause", finding.cause.substr(0, finding.cause.find(conditions_lead))}};
  waiver.add_unless_empty("where", draft.where);
  if (draft.loss) add_bounds(waiver, *draft.loss);
  waiver.add("reason", "Say why this is accepted.").add("expires", draft.last_day);
  return "  - " + absl::StrReplaceAll(to_yaml(std::move(waiver).as_block()), {{"\n", "\n    "}});
}

}  // namespace retsim
