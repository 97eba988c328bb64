#include "model/time/zone_database.hpp"

#include <absl/time/time.h>
#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <utility>

#include "base/error.hpp"
#include "base/text.hpp"
#include "model/time/readings.hpp"

// Rules come through the cctz inside Abseil. date ignores the rule that ends a TZif file, and so is
// wrong after 2037; Debian's own cctz 2.3 misreads or rejects about ten zones in slim files.
namespace retsim {
namespace {

constexpr std::uintmax_t largest_zone_file = 1 << 20;
constexpr std::size_t most_entries = 20'000;

std::filesystem::path database_folder() {
  const char* folder = std::getenv("TZDIR");
  return folder != nullptr && *folder != '\0' ? folder : "/usr/share/zoneinfo";
}

Error unusable_database(std::string_view cause) {
  return Error{fmt::format(
      "{}: {}. Install the tzdata package, or set TZDIR to a folder that holds a zone database.",
      database_folder().string(), cause)};
}

// "America/Lima" is a zone whatever its file now holds, so that damage is not taken for absence.
bool is_zone(std::string_view name, const std::filesystem::path& path) {
  const std::string_view city = name.substr(name.rfind('/') + 1);
  if (city != name && city[0] >= 'A' && city[0] <= 'Z' && city.find('.') == city.npos) return true;
  std::array<char, 4> magic{};
  std::ifstream{path, std::ios::binary}.read(magic.data(), magic.size());
  return std::string_view{magic.data(), magic.size()} == "TZif";
}

// The times, in seconds, that a TZif file lists before its closing rule takes over (RFC 8536).
// Nothing if it is too large, or shorter than its headers say: cctz would allocate what they claim.
std::optional<std::vector<std::int64_t>> listed_times(const std::filesystem::path& path) {
  std::error_code ignored;
  const std::uintmax_t size = std::filesystem::file_size(path, ignored);
  if (size > largest_zone_file) return {};
  std::ifstream file{path, std::ios::binary};
  const auto number = [&](int bytes) {
    std::uint64_t value = 0;
    while (bytes-- > 0) value = value << 8 | static_cast<unsigned char>(file.get());
    return static_cast<std::int64_t>(value);
  };
  // A block of 32-bit times comes first and, from version 2 on, one of 64-bit times.
  std::vector<std::int64_t> times;
  for (const int width : {4, 8}) {
    file.ignore(4);
    const bool has_one_block = number(1) == 0;
    file.ignore(15);
    const std::int64_t other_bytes = number(4) + number(4);
    const std::int64_t leap_bytes = number(4) * (width + 4);
    const std::int64_t count = number(4);
    const std::int64_t type_bytes = number(4) * 6;
    const std::int64_t rest = other_bytes + leap_bytes + count + type_bytes + number(4);
    if (!file || std::cmp_greater(std::streamoff{file.tellg()} + count * width + rest, size))
      return {};
    if (width == 4 && has_one_block) break;
    if (width == 4) file.ignore(count * width + rest);
    while (width == 8 && std::ssize(times) < count) times.push_back(number(8));
  }
  return times;
}

// java.time leaves out the first five; the rest are files, not zones.
bool is_excluded(std::string_view name) {
  constexpr std::array<std::string_view, 7> excluded{"EST",     "MST",        "HST",      "ROC",
                                                     "Factory", "posixrules", "localtime"};
  return std::ranges::find(excluded, name) != excluded.end() || name.starts_with("posix/") ||
         name.starts_with("right/");
}

std::vector<std::string> list_names() {
  std::vector<std::string> names;
  const std::filesystem::path folder = database_folder();
  std::error_code error;
  std::size_t entries = 0;
  for (std::filesystem::recursive_directory_iterator entry{folder, error}, end; entry != end;
       entry.increment(error)) {
    if (++entries > most_entries) throw unusable_database("it holds over 20,000 files");
    std::string name = entry->path().lexically_relative(folder).generic_string();
    std::error_code ignored;
    if (!is_excluded(name) && entry->is_regular_file(ignored) && is_zone(name, entry->path())) {
      names.push_back(std::move(name));
    }
  }
  if (error) throw unusable_database("it cannot be listed: " + error.message());
  if (names.empty()) throw unusable_database("there are no time zones here");
  std::ranges::sort(names);
  return names;
}

std::string read_version() {
  constexpr std::string_view prefix = "# version ";
  std::array<char, 64> start{};
  std::ifstream{database_folder() / "tzdata.zi"}.getline(start.data(), start.size());
  const std::string_view line = start.data();
  return line.starts_with(prefix) ? printable(trim(line.substr(prefix.size()))) : "unknown";
}

// Clocks that go back repeat some readings, and another change must not fall among those.
bool overlap(const OffsetChange& one, const OffsetChange& next) {
  return next.at - one.at < std::max(one.before - one.after, next.before - next.after);
}

// Why retention could not be trusted in the zone, or "". No real zone comes close.
std::string_view flaw_of(const ZoneRules& rules) {
  if (std::ranges::adjacent_find(rules.changes, overlap) != rules.changes.end()) {
    return "changes its clocks again while they repeat a time";
  }
  // Skipped dates are counted only among the changes that are listed.
  const auto skips_late = [](const OffsetChange& change) {
    return change.after - change.before >= offset_limit &&
           civil_of(utc_reading(change.at)).year >= 2300;
  };
  return std::ranges::any_of(rules.changes, skips_late) ? "skips whole days for ever" : "";
}

}  // namespace

const std::vector<std::string>& zone_names() {
  static const std::vector<std::string> names = list_names();
  return names;
}

const std::string& tzdata_version() {
  static const std::string version = read_version();
  return version;
}

bool is_indexed_link(std::string_view name) {
  std::ifstream index{database_folder() / "tzdata.zi"};
  for (std::array<char, 256> line{}; index.getline(line.data(), line.size());) {
    const std::vector<std::string_view> words = split(line.data(), ' ');
    if (words.size() == 3 && words[0] == "L" && words[2] == name) return !is_excluded(name);
  }
  return false;
}

std::optional<ZoneRules> load_zone_rules(std::string_view name) {
  if (!std::ranges::binary_search(zone_names(), name)) return {};
  const std::filesystem::path path = std::filesystem::absolute(database_folder() / name);
  const auto damaged = [&] {
    return unusable_database(fmt::format("the file of zone {} is damaged", in_quotes(name)));
  };
  const auto listed = listed_times(path);
  absl::TimeZone zone;
  if (!listed || !absl::LoadTimeZone(path.string(), &zone)) throw damaged();
  const auto offset_at = [&](absl::Time at) { return std::chrono::seconds{zone.At(at).offset}; };

  // cctz drops a last listed time that changes nothing, and so starts the closing rule too soon: in
  // a slim file, Macquarie Island would gain a winter in 2010.
  const auto is_invented = [&](std::int64_t time) {
    return !listed->empty() && time < listed->back() && !std::ranges::binary_search(*listed, time);
  };

  absl::Time at = absl::FromUnixMicros(start_of_year_1.time_since_epoch().count());
  ZoneRules rules{.id = std::string{name}, .first_offset = offset_at(at)};
  std::chrono::seconds before = rules.first_offset;
  for (absl::TimeZone::CivilTransition next; zone.NextTransition(at, &next);) {
    at = std::max(zone.At(next.to).trans, at + absl::Seconds(1));
    if (is_invented(absl::ToUnixSeconds(at))) continue;
    const std::chrono::seconds after = offset_at(at);
    if (after == before) continue;
    if (next.to.year() > 9999 || std::chrono::abs(after) >= offset_limit) throw damaged();
    rules.changes.push_back({Instant{Duration{absl::ToUnixMicros(at)}}, before, after});
    before = after;
    // cctz writes out a rule that never ends for one whole cycle of the calendar.
    rules.repeats = next.to.year() >= 2300;
  }
  if (const std::string_view flaw = flaw_of(rules); !flaw.empty()) {
    throw unusable_database(fmt::format("zone {} {}", in_quotes(name), flaw));
  }
  return rules;
}

}  // namespace retsim
