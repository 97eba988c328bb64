#include "model/time/zone.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <map>
#include <mutex>

#include "base/error.hpp"
#include "base/text.hpp"
#include "model/time/time_text.hpp"
#include "model/time/zone_database.hpp"

namespace retsim {
namespace {

using namespace std::chrono_literals;
using std::chrono::seconds;

std::optional<ZoneRules> fixed_rules(std::string_view text) {
  for (const std::string prefix : {"UTC", "GMT", "UT", ""}) {
    if (!text.starts_with(prefix)) continue;
    const bool bare = !prefix.empty() && text == prefix;
    const auto offset = bare ? 0s : parse_offset(text.substr(prefix.size()));
    if (!offset) continue;
    const std::string id = prefix + (*offset == 0s ? "" : offset_text(*offset));
    return ZoneRules{.id = id.empty() ? "Z" : id, .first_offset = *offset};
  }
  return {};
}

const ZoneRules& utc_rules() {
  static const ZoneRules rules{.id = "Z"};
  return rules;
}

// Rules live as long as the process, which is what lets a Zone be a plain pointer.
std::map<std::string, ZoneRules, std::less<>>& known_rules() {
  static std::map<std::string, ZoneRules, std::less<>> known;
  return known;
}

std::mutex& known_mutex() {
  static std::mutex mutex;
  return mutex;
}

const ZoneRules* interned_rules(std::string_view text) {
  const std::scoped_lock lock{known_mutex()};
  auto& known = known_rules();
  if (const auto found = known.find(text); found != known.end()) return &found->second;
  std::optional<ZoneRules> rules = text == "Z" ? utc_rules() : fixed_rules(text);
  if (!rules) rules = load_zone_rules(text);
  if (!rules) return nullptr;
  if (rules->id == "Z") return &utc_rules();
  const std::string id = rules->id;
  return &known.try_emplace(id, std::move(*rules)).first->second;
}

// The gate asks about the same few days many times in a row, so this looks there first.
auto first_change_after(Instant at, const std::vector<OffsetChange>& changes) {
  thread_local std::ptrdiff_t last = 0;
  auto first = changes.begin();
  auto end = changes.end();
  if (last >= 2 && last + 1 < std::ssize(changes) && first[last - 2].at <= at &&
      at < first[last + 1].at) {
    end = first + last + 1;
    first += last - 1;
  }
  const auto next = std::ranges::upper_bound(first, end, at, {}, &OffsetChange::at);
  last = next - changes.begin();
  return next;
}

// An abbreviation is spelt much like many unrelated names, so the common ones are listed.
std::string suggestion_for(std::string_view text) {
  static constexpr std::array<std::pair<std::string_view, std::string_view>, 14> abbreviations{{
      {"pst pdt pt", "'America/Los_Angeles'"},
      {"mst mdt mt", "'America/Denver' or 'America/Phoenix'"},
      {"cst cdt ct", "'America/Chicago' or 'Asia/Shanghai'"},
      {"est edt et", "'America/New_York'"},
      {"hst", "'Pacific/Honolulu'"},
      {"bst", "'Europe/London'"},
      {"cest", "'Europe/Paris'"},
      {"eest", "'Europe/Athens'"},
      {"ist", "'Asia/Kolkata', 'Europe/Dublin' or 'Asia/Jerusalem'"},
      {"sgt", "'Asia/Singapore'"},
      {"jst", "'Asia/Tokyo'"},
      {"kst", "'Asia/Seoul'"},
      {"aest aedt", "'Australia/Sydney'"},
      {"nzst nzdt", "'Pacific/Auckland'"},
  }};
  const std::string typed = lower_case(text);
  for (const auto& [spellings, names] : abbreviations) {
    if (std::ranges::count(split(spellings, ' '), typed) > 0) {
      return fmt::format("Did you mean {}? ", names);
    }
  }
  for (const std::string& name : zone_names()) {
    if (equal_ignoring_case(name, typed)) return did_you_mean(text, {name});
  }
  const bool is_abbreviation = typed.size() <= 4 && typed.ends_with('t');
  return is_abbreviation ? "" : did_you_mean(text, zone_names());
}

}  // namespace

Zone::Zone() : rules_(&utc_rules()) {}

std::optional<Zone> Zone::find(std::string_view text) {
  const ZoneRules* rules = interned_rules(text);
  if (rules == nullptr) return {};
  return Zone{*rules};
}

Zone Zone::named(std::string_view text) {
  if (const auto zone = find(text)) return *zone;
  if (constexpr std::size_t fewest = 300; zone_names().size() < fewest) {
    throw Error{fmt::format(
        "time zone {} is not in the zone database, which has only {}. Install the tzdata package, "
        "or set TZDIR to a whole database.",
        in_quotes(text), count_of(zone_names().size(), "zone"))};
  }
  if (is_indexed_link(text)) {
    throw Error{
        fmt::format("time zone {} is an older name, and its file is not installed. Install the "
                    "tzdata-legacy package.",
                    in_quotes(text))};
  }
  throw Error{fmt::format(
      "unknown time zone {}. {}Use an IANA name such as 'America/Los_Angeles', or an offset such "
      "as '+05:30'; letter case matters.",
      in_quotes(text), suggestion_for(text))};
}

const std::string& Zone::id() const { return rules_->id; }

std::span<const OffsetChange> Zone::changes() const { return rules_->changes; }

bool Zone::is_always_utc() const { return rules_->changes.empty() && rules_->first_offset == 0s; }

OffsetSpan Zone::span_at(Instant at) const {
  const std::vector<OffsetChange>& changes = rules_->changes;
  if (rules_->repeats && at >= changes.back().at) {
    constexpr Duration cycle = 146'097 * 24h;
    const Duration shift = ((at - changes.back().at) / cycle + 1) * cycle;
    const OffsetSpan span = span_at(at - shift);
    return {span.begin + shift, span.end + shift, span.offset};
  }
  const auto next = first_change_after(at, changes);
  const Instant end = next == changes.end() ? Instant::max() : next->at;
  if (next == changes.begin()) return {Instant::min(), end, rules_->first_offset};
  return {std::prev(next)->at, end, std::prev(next)->after};
}

Zone invented_zone(std::chrono::seconds first_offset, std::vector<OffsetChange> changes) {
  static std::atomic<std::uint64_t> count = 0;
  const std::string id = fmt::format("Invented/{}", ++count);
  {
    const std::scoped_lock lock{known_mutex()};
    known_rules().try_emplace(id, ZoneRules{id, first_offset, std::move(changes)});
  }
  return Zone::named(id);
}

}  // namespace retsim
