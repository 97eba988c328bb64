#include "model/vacuum/path_set.hpp"

#include <algorithm>
#include <bit>
#include <numeric>

#include "base/short_text.hpp"
#include "base/text.hpp"

namespace retsim {
namespace {

// A snapshot mostly repeats the one before it, in order, so a short look ahead finds the repeats.
void add_new(const std::vector<std::string>& paths, std::span<const std::string> previous,
             std::vector<std::string_view>& files) {
  constexpr std::size_t look_ahead = 4;
  for (const std::string& path : paths) {
    const auto next = previous.first(std::min(look_ahead, previous.size()));
    const auto repeat = std::ranges::find(next, path);
    if (repeat == next.end()) {
      files.emplace_back(path);
    } else {
      previous = previous.subspan(static_cast<std::size_t>(repeat - next.begin()) + 1);
    }
  }
}

// Which of the snapshots need a manifest, or a pooled path.
enum class NeededBy : std::uint8_t { none, chosen, excepted };

}  // namespace

// A counting sort by bucket.
PathSet::PathSet(std::span<const std::string_view> paths)
    : members_(paths.size()), starts_(std::bit_ceil(paths.size()) + 1) {
  std::vector<Place> places;
  places.reserve(paths.size());
  for (const std::string_view path : paths) {
    ++starts_[places.emplace_back(place_of(path)).bucket];
  }
  std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
  for (std::size_t at = 0; at < paths.size(); ++at) {
    members_[--starts_[places[at].bucket]] = {paths[at], places[at].hash};
  }
  sort_and_dedupe_buckets();
}

void PathSet::sort_and_dedupe_buckets() {
  std::uint32_t kept = 0;
  for (std::size_t bucket = 0; bucket + 1 < starts_.size(); ++bucket) {
    std::span<Spelling> members{members_.data() + starts_[bucket],
                                members_.data() + starts_[bucket + 1]};
    if (members.size() > 1) {
      std::ranges::sort(members, [](const Spelling& left, const Spelling& right) {
        return left.hash != right.hash ? left.hash < right.hash : left.compare(right) < 0;
      });
      members = {members.begin(), std::unique(members.begin(), members.end())};
    }
    starts_[bucket] = kept;
    for (const Spelling& member : members) members_[kept++] = member;
  }
  starts_.back() = kept;
  members_.resize(kept);
}

// Listings and manifests both go folder by folder. So a large set keeps each folder's files in one
// bucket, which stays in the cache for as long as they are sought.
PathSet::Place PathSet::place_of(std::string_view text) const {
  const auto of_plain = [buckets = starts_.size() - 1](std::string_view path) {
    constexpr std::size_t most_in_cache = 1 << 14;
    const std::uint64_t hash = hash_of_text(path);
    const std::uint64_t key = buckets > most_in_cache ? hash_of_text(folder_of(path)) : hash;
    return Place{key & (buckets - 1), hash};
  };
  if (is_surely_plain(text)) return of_plain(text);
  const StoredPath stored{text};
  const std::string_view path = stored.path();
  const bool has_escapes = path.find('%') != path.npos || path.find('+') != path.npos;
  return has_escapes ? of_plain(unescaped(path)) : of_plain(path);
}

std::span<const PathSet::Spelling> PathSet::like(std::string_view sought) const {
  const auto [bucket, hash] = place_of(sought);
  const auto [first, end] = std::equal_range(
      members_.data() + starts_[bucket], members_.data() + starts_[bucket + 1], Spelling{{}, hash},
      [](const Spelling& left, const Spelling& right) { return left.hash < right.hash; });
  return {first, end};
}

std::vector<std::string_view> paths_of(std::span<const ListedFile> listing) {
  std::vector<std::string_view> paths;
  paths.reserve(listing.size());
  for (const ListedFile& file : listing) paths.emplace_back(file.path);
  return paths;
}

std::vector<std::string_view> as_listed(std::vector<std::string_view> paths,
                                        std::span<const ListedFile> listing,
                                        const Aliases& aliases) {
  if (paths.empty()) return paths;
  const PathSet sought{paths};
  std::vector<std::string_view> alike = paths_of(listing);
  std::erase_if(alike, [&](std::string_view path) { return sought.like(path).empty(); });
  const PathSet candidates{alike};
  for (std::string_view& path : paths) {
    const StoredPath recorded{path};
    const auto spellings = candidates.like(path);
    const auto fits = [&](std::string_view spelling) {
      const StoredPath listed{spelling};
      return spellings.size() == 1
                 ? unescaped(listed.path()) == unescaped(recorded.path())
                 : listed.path() == recorded.path() && in_store_of(recorded, listed, aliases);
    };
    if (std::count(spellings.begin(), spellings.end(), path) > 0) continue;
    if (const auto found = std::ranges::find_if(spellings, fits); found != spellings.end())
      path = *found;
  }
  return paths;
}

std::string unescaped(std::string_view path) {
  constexpr int most_layers = 8;  // Keeps the cost linear in the length.
  std::string text{path};
  for (int layer = 0; layer < most_layers && text.find('%') != std::string::npos; ++layer) {
    text = percent_decoded(text);
  }
  std::ranges::replace(text, '+', ' ');
  return text;
}

std::vector<std::string_view> files_of(const TableMetadata& table, const std::vector<bool>& chosen,
                                       const std::vector<bool>& except) {
  std::vector<std::string_view> files;
  files.reserve(table.pool.size() + table.metadata_files.size() + 1);
  std::vector<NeededBy> manifests(table.manifests.size());
  std::span<const std::string> previous;
  for (std::size_t index = 0; index < chosen.size(); ++index) {
    const Snapshot& snapshot = table.snapshots[index];
    const bool is_excepted = index < except.size() && except[index];
    if (!chosen[index] && !is_excepted) continue;
    for (const std::uint32_t manifest : snapshot.manifests) {
      NeededBy& need = manifests.at(manifest);
      need = std::max(need, is_excepted ? NeededBy::excepted : NeededBy::chosen);
    }
    if (!chosen[index]) continue;
    add_new(snapshot.files, previous, files);
    previous = snapshot.files;
  }
  std::vector<NeededBy> pool(table.pool.size());
  for (std::size_t index = 0; index < manifests.size(); ++index) {
    const NeededBy need = manifests[index];
    const Manifest& manifest = table.manifests[index];
    if (need == NeededBy::none) continue;
    for (const std::uint32_t entry : manifest.pooled)
      pool.at(entry) = std::max(pool.at(entry), need);
    if (need == NeededBy::excepted) continue;
    files.insert(files.end(), manifest.files.begin(), manifest.files.end());
  }
  for (std::size_t index = 0; index < pool.size(); ++index) {
    if (pool[index] == NeededBy::chosen) files.emplace_back(table.pool[index]);
  }
  return files;
}

}  // namespace retsim
