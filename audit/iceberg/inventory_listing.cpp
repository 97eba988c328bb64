#include "audit/iceberg/inventory_listing.hpp"

#include <absl/container/flat_hash_map.h>
#include <fmt/core.h>

#include <algorithm>

#include "model/time/time_text.hpp"
#include "model/vacuum/path.hpp"

namespace retsim::iceberg {
namespace {

using namespace std::chrono_literals;
using QuarterHours = std::chrono::duration<std::int64_t, std::ratio<900>>;

bool is_relative(const StoredPath& path) {
  return path.store().empty() && !path.path().starts_with('/');
}

// A manifest list is written as its snapshot is made, so the gap between the two times is the
// listing's offset. If they do not agree on one, as after a copy, nothing is learnt.
std::optional<std::chrono::seconds> offset_shown(const Inventory& share,
                                                 const TableMetadata& table) {
  absl::flat_hash_map<std::string_view, Instant> made_at;
  for (const Snapshot& snapshot : table.snapshots) {
    if (!snapshot.files.empty()) made_at[file_name_of(snapshot.files[0])] = snapshot.at;
  }
  std::vector<QuarterHours> offsets;
  for (const InventoryEntry& entry : share) {
    const auto snapshot = made_at.find(file_name_of(entry.path));
    if (entry.has_offset || !entry.modified_at || snapshot == made_at.end()) continue;
    const Duration gap = *entry.modified_at - snapshot->second;
    offsets.push_back(std::chrono::round<QuarterHours>(gap));
    if (abs(gap - offsets.back()) > 2min || gap < -12h - 2min || gap > 14h + 2min) return {};
  }
  if (offsets.size() < 2) return {};
  const auto [least, most] = std::ranges::minmax(offsets);
  if (most - least > 1h) return {};
  return least;  // Across a clock change, the one that makes files younger.
}

Instant latest_showing(const Zone& zone, WallClock reading) {
  const auto resolved = resolve(zone, reading);
  const auto* repeated = std::get_if<Repeated>(&resolved);
  return repeated != nullptr ? repeated->second : resolve_as_java(zone, reading);
}

Instant find_earliest_instant(const Zone& zone, WallClock reading) {
  return std::min(resolve_as_java(zone, reading), first_reaching(zone, reading));
}

// Requires an entry whose time has not been given an offset yet. An offset that the manifest lists
// suggest does not narrow the range, because a replica or a restore shifts their times too.
audit::TimeRange get_time_range(const InventoryEntry& entry, const std::optional<Zone>& zone) {
  using enum audit::TimeSource;
  audit::TimeRange range{.source = omitted};
  if (entry.modified_at) {
    range = {*entry.modified_at - entry.time_precision, *entry.modified_at};
  } else if (!entry.is_time_omitted) {
    range = {Instant{}, Instant{}};
  }
  if (entry.modified_at && !entry.has_offset) {
    range = zone ? audit::TimeRange{find_earliest_instant(*zone, utc_reading(range.earliest)),
                                    latest_showing(*zone, utc_reading(range.latest))}
                 : audit::TimeRange{range.earliest - 14h, range.latest + 12h, no_offset};
  }
  range.latest = std::max(range.earliest, range.latest);
  return entry.is_local_copy ? get_original_time_range(range.latest) : range;
}

void give_offsets(Inventory& share, const TableMetadata& table, const std::optional<Zone>& zone,
                  std::vector<std::string>& notes) {
  if (std::ranges::all_of(share, &InventoryEntry::has_offset)) return;
  const auto shown = zone ? std::nullopt : offset_shown(share, table);
  const std::chrono::seconds offset = shown.value_or(-12h);
  if (!zone) {
    notes.push_back(fmt::format(
        "The inventory's times have no offset. They are read as {}, {}. To be exact, pass "
        "--inventory-zone.",
        offset_text(offset),
        shown ? "which makes the manifest lists as old as their snapshots"
              : "which makes each file as young as any zone could"));
  }
  for (InventoryEntry& entry : share) {
    if (entry.has_offset || !entry.modified_at) continue;
    const Instant reading = *entry.modified_at;
    entry.modified_at = zone ? latest_showing(*zone, utc_reading(reading)) : reading - offset;
  }
}

}  // namespace

Share::Share(const LocalCopy& copy) : location_(copy.location) {
  const StoredPath location{location_};
  store_ = location.store();
  path_ = location.path();
  key_ = path_.substr(path_.starts_with('/') ? 1 : 0);
  if (copy.root) local_root_ = StoredPath{std::filesystem::absolute(*copy.root).native()}.path();
  is_in_place_ = copy.root && is_in_place(*copy.root, location_);
}

std::vector<std::string> Share::folders() const {
  return {path_, key_, local_root_.value_or(path_)};
}

bool Share::holds(std::string_view path) const {
  const StoredPath listed{path};
  return below(is_relative(listed) ? key_ : path_, listed.path()).has_value();
}

void Share::add(InventoryEntry entry) {
  const StoredPath listed{entry.path};
  if (is_relative(listed)) {
    if (!key_.empty() && !below(key_, listed.path())) {
      if (!starts_at_bucket_) undecided_.push_back(std::move(entry));
      return;
    }
    starts_at_bucket_ = true;
    undecided_.clear();
    entry.path = fmt::format("{}/{}", store_, entry.path);
  } else if (below(path_, listed.path())) {
    if (listed.store().empty()) entry.path.insert(0, store_);
  } else if (const auto rest = local_root_ ? below(*local_root_, listed.path()) : std::nullopt) {
    entry.path = fmt::format("{}/{}", location_, *rest);
    entry.is_local_copy = !is_in_place_;
  } else {
    return;
  }
  entries_.push_back(std::move(entry));
}

// They do if none starts at the bucket, and metadata/ is at their top.
bool Share::starts_at_table() const {
  return std::ranges::any_of(undecided_, [](const InventoryEntry& entry) {
    return StoredPath{entry.path}.path().starts_with("metadata/");
  });
}

Inventory Share::entries() && {
  if (starts_at_table()) {
    for (InventoryEntry& entry : undecided_) {
      entry.path = fmt::format("{}/{}", location_, StoredPath{entry.path}.path());
      entries_.push_back(std::move(entry));
    }
  }
  return std::move(entries_);
}

Listing listing_of(Inventory share, const TableMetadata& table, const std::optional<Zone>& zone) {
  Listing listing;
  listing.time_ranges.reserve(share.size());
  for (const InventoryEntry& entry : share)
    listing.time_ranges.push_back(get_time_range(entry, zone));
  give_offsets(share, table, zone, listing.notes);
  listing.has_guessed_times = !listing.notes.empty();
  listing.files.reserve(share.size());  // So that the map's views stay valid.
  // As in a PathSet, the files of one folder share a small map, which stays in the cache.
  using Positions = absl::flat_hash_map<std::string_view, std::size_t>;
  std::vector<Positions> by_folder(share.size() / 1024 + 1);
  for (std::size_t index = 0; index < share.size(); ++index) {
    InventoryEntry& entry = share[index];
    const audit::TimeRange range = listing.time_ranges[index];
    const std::size_t folder = std::hash<std::string_view>{}(folder_of(entry.path));
    listing.files.push_back({std::move(entry.path), entry.modified_at});
    const auto [first, is_new] = by_folder[folder % by_folder.size()].try_emplace(
        listing.files.back().path, listing.sizes.size());
    if (is_new) {
      listing.time_ranges[listing.sizes.size()] = range;
      listing.sizes.push_back(entry.size);
      continue;
    }
    // A file that is listed twice gets the later time.
    listing.files.pop_back();
    auto& time = listing.files[first->second].modified_at;
    time = time && entry.modified_at ? std::max(time, entry.modified_at) : std::nullopt;
    audit::TimeRange& merged = listing.time_ranges[first->second];
    merged = {std::min(merged.earliest, range.earliest), std::max(merged.latest, range.latest),
              std::max(merged.source, range.source)};
  }
  listing.time_ranges.resize(listing.files.size());
  return listing;
}

}  // namespace retsim::iceberg
