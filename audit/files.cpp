#include "audit/files.hpp"

#include <absl/container/flat_hash_map.h>
#include <absl/container/flat_hash_set.h>
#include <fmt/core.h>

#include <algorithm>
#include <numeric>
#include <utility>

#include "base/text.hpp"
#include "model/vacuum/path_set.hpp"

namespace retsim::audit {
namespace {

using Paths = std::vector<std::string_view>;
using PathTexts = absl::flat_hash_set<std::string_view>;

PathTexts current_files(const Table& table) {
  const Paths needed = files_needed(table.state.table, current_snapshot(table));
  return {needed.begin(), needed.end()};
}

// Looks for files in the listing, and wherever else the table's source can look.
class Search {
 public:
  explicit Search(const Table& table)
      : table_(table),
        location_(table.state.table.location),
        listed_(paths_of(table.state.listing)) {}

  void look_for(const Paths& paths) {
    for (const std::string_view path : paths) {
      const StoredPath file{path};
      const auto alike = listed_.like(path);
      const auto is_it = [&](std::string_view spelling) {
        return spelling == path || in_store_of(file, StoredPath{spelling}, table_.state.aliases);
      };
      if (std::ranges::any_of(alike, is_it)) continue;
      if (!alike.empty()) {
        in_other_store_.emplace_back(path, alike[0]);
        continue;
      }
      // A listing of metadata that is kept apart may not reach the location at all.
      const auto relative = find_relative_path(file);
      Presence presence = Presence::not_listed;
      if (!relative || table_.state.listing.empty()) {
        presence = table_.look_elsewhere(path);
      } else if (table_.listed_directories.covers(*relative)) {
        presence = Presence::absent;
      }
      if (presence == Presence::absent) lost_.push_back(path);
      if (presence == Presence::not_listed) not_listed_.push_back(path);
    }
  }

  // An incomplete listing proves no absence. One that lacks most of the data files cannot be told
  // from a filtered or truncated one, unless its coverage was declared.
  void check_completeness() {
    if (lost_.empty() || table_.listed_directories.covers_location()) return;
    if (lacks_read_file()) return not_listed_.append_range(std::exchange(lost_, {}));
    const auto unproved = std::ranges::stable_partition(lost_, [&](std::string_view path) {
      const StoredPath file{path};
      const auto relative = find_relative_path(file);
      return !relative || table_.listed_directories.is_in_declared_directory(*relative);
    });
    if (unproved.size() <= std::max(table_.state.table.pool.size() / 2, 1UZ)) return;
    not_listed_.append_range(unproved);
    lost_.erase(unproved.begin(), unproved.end());
  }

  [[nodiscard]] const Paths& lost() const { return lost_; }
  [[nodiscard]] const Paths& not_listed() const { return not_listed_; }

  // Not if the listing may be of another store, nor by a file that is itself in doubt.
  [[nodiscard]] bool proves_a_loss() const {
    const auto is_inside = [&](const auto& spellings) {
      return below(location_.path(), StoredPath{spellings.first}.path()).has_value();
    };
    PathTexts in_doubt;
    for (const Doubt& doubt : table_.doubts) in_doubt.insert(doubt.file);
    const auto is_proof = [&](std::string_view path) { return !in_doubt.contains(path); };
    return std::ranges::none_of(in_other_store_, is_inside) && std::ranges::any_of(lost_, is_proof);
  }

  [[nodiscard]] std::vector<Doubt> doubts() const {
    std::vector<Doubt> doubts;
    if (!not_listed_.empty()) {
      const std::string_view path = std::ranges::min(not_listed_);
      const std::string_view directory =
          find_relative_path(StoredPath{path}) ? table_.state.table.location : folder_of(path);
      const std::string hint =
          table_.has_inventory
              ? fmt::format(
                    "Pass an --inventory of {} too. If the one that you passed does cover "
                    "it, add {}.",
                    printable(directory), printable(shell_flag("--inventory-covers", directory)))
              : fmt::format("Pass an --inventory of {}.", printable(directory));
      doubts.push_back(
          {std::string{path},
           fmt::format("the listing does not cover it, so {} could not be looked for. {}",
                       count_of(not_listed_.size(), "needed file"), hint)});
    }
    if (!in_other_store_.empty()) {
      const StoredPath needed{in_other_store_[0].first};
      const StoredPath listed{in_other_store_[0].second};
      doubts.push_back(
          {std::string{in_other_store_[0].first},
           fmt::format("the listing has it in {}, but the table needs it in {}, as with {} in all. "
                       "List the table's own store or, if the two are one, add {}.",
                       printable(listed.store()), printable(needed.store()),
                       count_of(in_other_store_.size(), "file"),
                       printable(shell_flag("--alias", fmt::format("{}={}", listed.authority(),
                                                                   needed.authority()))))});
    }
    return doubts;
  }

 private:
  // Whether the listing lacks a manifest or manifest list that was just read.
  [[nodiscard]] bool lacks_read_file() const {
    const TableMetadata& metadata = table_.state.table;
    PathTexts read_files;
    for (const Manifest& manifest : metadata.manifests) read_files.insert(manifest.files[0]);
    for (std::size_t index = 0; index < metadata.snapshots.size(); ++index) {
      if (table_.snapshot_lineage[index].has_manifest_list)
        read_files.insert(metadata.snapshots[index].files[0]);
    }
    for (const Doubt& doubt : table_.doubts) read_files.erase(doubt.file);
    return std::ranges::any_of(lost_, [&](auto path) { return read_files.contains(path); });
  }

  // The same path in another bucket is not inside the location.
  [[nodiscard]] std::optional<std::string_view> find_relative_path(const StoredPath& file) const {
    const Aliases& aliases = table_.state.aliases;
    if (!in_store_of(file, location_, aliases) && !in_store_of(location_, file, aliases)) return {};
    return below(location_.path(), file.path());
  }

  const Table& table_;
  StoredPath location_;
  PathSet listed_;
  Paths lost_;
  Paths not_listed_;
  std::vector<std::pair<std::string_view, std::string_view>>
      in_other_store_;  // Needed, and listed.
};

// The files that were not found, indexed by what a renamed copy would share with them.
class Lookalikes {
 public:
  explicit Lookalikes(const Missing& missing) {
    constexpr std::size_t most_compared = 64;  // Keeps it linear when many files are alike.
    for (const FileFate& file : missing.outside) {
      unfound_.insert(file.path);
      by_name_[{file_name_of(file.path), file.bytes}] = file.path;
    }
    for (const FileFate& file : missing.files) {
      unfound_.insert(file.path);
      const bool is_outside = absolute_path(file.path, "") == file.path;
      if (is_outside) by_name_[{file_name_of(file.path), file.bytes}] = file.path;
      Paths& alike = by_length_[{file.path.size(), file.bytes}];
      if (alike.size() < most_compared) alike.emplace_back(file.path);
    }
  }

  // One of the same size: elsewhere with the same name, or here with nearly the same path.
  [[nodiscard]] std::string_view lookalike_of(const FileFate& file, std::size_t tolerance) const {
    if (unfound_.contains(file.path)) return {};
    const auto named = by_name_.find({file_name_of(file.path), file.bytes});
    if (named != by_name_.end()) return named->second;
    const auto alike = by_length_.find({file.path.size(), file.bytes});
    if (alike == by_length_.end()) return {};
    for (const std::string_view path : alike->second) {
      const std::size_t different =
          std::transform_reduce(path.begin(), path.end(), file.path.begin(), std::size_t{0},
                                std::plus{}, std::not_equal_to{});
      if (different <= tolerance) return path;
    }
    return {};
  }

 private:
  PathTexts unfound_;
  absl::flat_hash_map<std::pair<std::string_view, std::uint64_t>, std::string_view> by_name_;
  absl::flat_hash_map<std::pair<std::size_t, std::uint64_t>, Paths> by_length_;
};

}  // namespace

std::vector<FileFate> measure(const Table& table, const std::vector<std::string_view>& paths) {
  if (paths.empty()) return {};
  const TableMetadata& metadata = table.state.table;
  absl::flat_hash_map<std::string, Totals> sizes;
  for (const std::string_view path : paths) sizes[std::string{StoredPath{path}.path()}];
  const auto sought = [&](std::string_view path) {
    const StoredPath stored{path};
    const auto found = sizes.find(absl::string_view{stored.path().data(), stored.path().size()});
    return found == sizes.end() ? nullptr : &found->second;
  };
  for (std::size_t at = 0; at < metadata.pool.size(); ++at) {
    const ContentFile& file = table.contents[at];
    if (Totals* size = sought(metadata.pool[at])) *size = {1, file.rows, file.bytes};
  }
  for (std::size_t at = 0; at < table.sizes.size(); ++at) {
    Totals* size = sought(table.state.listing[at].path);
    if (size != nullptr && table.sizes[at] > 0) size->bytes = table.sizes[at];
  }
  std::vector<FileFate> fates;
  fates.reserve(paths.size());
  for (const std::string_view path : paths) {
    const Totals& size = *sought(path);
    fates.push_back({path_within(metadata.location, path), "", size.rows, size.bytes});
  }
  return fates;
}

Missing missing_files(const Table& table) {
  if (table.coverage != Coverage::complete) return {};
  const TableMetadata& metadata = table.state.table;
  Search search{table};
  search.look_for(files_of(metadata, std::vector<bool>(metadata.snapshots.size(), true)));
  search.check_completeness();
  const Paths& lost = search.lost();
  const std::size_t lost_by_snapshots = lost.size();
  Missing missing{.breaks_a_snapshot = search.proves_a_loss(),
                  .outside = measure(table, search.not_listed()),
                  .doubts = search.doubts()};
  search.look_for({metadata.metadata_files.begin(), metadata.metadata_files.end()});

  missing.files = measure(table, lost);
  const auto needed_now = lost.empty() ? PathTexts{} : current_files(table);
  for (std::size_t at = 0; at < lost.size(); ++at) {
    missing.files[at].reason =
        at >= lost_by_snapshots         ? "the metadata names it, but no snapshot needs it"
        : needed_now.contains(lost[at]) ? "the current snapshot needs it"
                                        : "a snapshot other than the current one needs it";
  }
  sort_by_path(missing.files);
  const auto same_path = [](const FileFate& left, const FileFate& right) {
    return left.path == right.path;
  };
  missing.files.erase(std::unique(missing.files.begin(), missing.files.end(), same_path),
                      missing.files.end());
  return missing;
}

std::optional<Doubt> mistaken_identity(const Table& table, const VacuumOutcome& outcome,
                                       const Missing& missing) {
  if (missing.files.empty() && missing.outside.empty()) return {};
  const Lookalikes unfound{missing};
  // Files of one write differ in a digit or two, and an expired file may well be such a sibling.
  for (const auto& [removals, tolerance] :
       {std::pair{&outcome.orphans, std::size_t{8}}, std::pair{&outcome.freed, std::size_t{1}}}) {
    Paths paths;
    for (const Removal& removal : *removals) paths.emplace_back(removal.path);
    for (const FileFate& file : measure(table, paths)) {
      const std::string_view lookalike = unfound.lookalike_of(file, tolerance);
      if (lookalike.empty()) continue;
      return Doubt{file.path,
                   fmt::format("it would go, but it looks like {}, which the table needs and the "
                               "listing lacks. Check for a damaged manifest or a moved table.",
                               printable(lookalike)),
                   true};
    }
  }
  return {};
}

}  // namespace retsim::audit
