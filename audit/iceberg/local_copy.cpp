#include "audit/iceberg/local_copy.hpp"

#include <absl/container/flat_hash_map.h>
#include <dirent.h>
#include <fcntl.h>
#include <fmt/core.h>
#include <sys/stat.h>

#include <algorithm>
#include <map>
#include <memory>
#include <mutex>

#include "base/error.hpp"
#include "base/parallel.hpp"
#include "model/vacuum/path.hpp"

namespace retsim::iceberg {
namespace {

namespace fs = std::filesystem;

using KnownSizes = absl::flat_hash_map<std::string_view, std::uint64_t>;

struct Entry {
  std::string path;  // As below the recorded location.
  bool surely_a_file = false;
  enum class Kind : std::uint8_t { other, file, folder, linked_folder } kind = Kind::other;
  std::optional<Instant> modified_at;
  std::uint64_t size = 0;
};

// std::filesystem would ask the system once each for the type, the size and the time.
void inspect(int folder, const char* name, Entry& entry) {
  struct stat status{};
  if (fstatat(folder, name, &status, AT_SYMLINK_NOFOLLOW) != 0) {
    if (errno != ENOENT) entry.kind = Entry::Kind::file;  // There, but of unknown age.
    return;
  }
  const bool link = S_ISLNK(status.st_mode);
  if (link && fstatat(folder, name, &status, 0) != 0) return;
  if (S_ISDIR(status.st_mode)) entry.kind = link ? Entry::Kind::linked_folder : Entry::Kind::folder;
  if (!S_ISREG(status.st_mode)) return;
  entry.kind = Entry::Kind::file;
  entry.size = static_cast<std::uint64_t>(status.st_size);
  const std::chrono::sys_seconds second{std::chrono::seconds{status.st_mtim.tv_sec}};
  if (second > std::chrono::sys_seconds{} &&
      second < std::chrono::floor<std::chrono::seconds>(end_of_year_9999)) {
    entry.modified_at = second + Duration{status.st_mtim.tv_nsec / 1000};
  }
}

// Throws Error.
std::vector<Entry> entries_of(const fs::path& path, const std::string& lead,
                              const KnownSizes& known) {
  const std::unique_ptr<DIR, int (*)(DIR*)> folder{opendir(path.c_str()), closedir};
  std::vector<Entry> entries;
  while (folder) {
    errno = 0;
    const dirent* found = readdir(folder.get());
    if (found == nullptr) break;
    const std::string_view name = found->d_name;
    if (name != "." && name != "..")
      entries.push_back({fmt::format("{}{}", lead, name), found->d_type == DT_REG});
  }
  if (errno != 0) {
    throw Error{fmt::format("cannot list it: {}. Check its permissions, or pass --inventory.",
                            std::generic_category().message(errno))};
  }
  std::ranges::sort(entries, {}, &Entry::path);
  parallel::for_each_index(entries.size(), [&](std::size_t at) {
    Entry& entry = entries[at];
    const auto size = entry.surely_a_file ? known.find(std::string_view{entry.path}) : known.end();
    if (size == known.end()) return inspect(dirfd(folder.get()), &entry.path[lead.size()], entry);
    entry.kind = Entry::Kind::file;
    entry.size = size->second;
  });
  return entries;
}

using FolderSink = std::function<void(const std::string& relative)>;

Listing list_one(const fs::path& root, const std::string& location, const std::string& relative,
                 const KnownSizes& known, const FolderSink& list_later) {
  Listing listing;
  const std::string lead = location + "/" + relative;
  try {
    for (Entry& entry : entries_of(root / relative, lead, known)) {
      if (entry.kind == Entry::Kind::folder)
        list_later(entry.path.substr(location.size() + 1) + "/");
      if (entry.kind == Entry::Kind::linked_folder) {
        listing.gaps.push_back({entry.path,
                                "it links to a folder that may hold others' files, so it was not "
                                "listed. Pass --inventory."});
      }
      if (entry.kind != Entry::Kind::file) continue;
      listing.files.push_back({std::move(entry.path), entry.modified_at});
      listing.sizes.push_back(entry.size);
    }
  } catch (const Error& error) {
    listing.gaps.push_back({lead, error.what()});
  }
  return listing;
}

}  // namespace

fs::path plain_absolute(const fs::path& path) {
  const fs::path normal = fs::absolute(path).lexically_normal();
  return normal.has_filename() ? normal : normal.parent_path();
}

bool is_in_place(const fs::path& local, std::string_view recorded) {
  const StoredPath stored{recorded};
  std::error_code error;
  return local == stored.path() || fs::equivalent(local, stored.path(), error);
}

audit::TimeRange get_original_time_range(std::optional<Instant> copy_time) {
  audit::TimeRange range{.source = audit::TimeSource::local_copy};
  if (copy_time > range.earliest) range.latest = *copy_time;
  return range;
}

void Mounts::add(std::string_view recorded, const fs::path& folder) {
  const StoredPath stored{recorded};
  folders_[std::string{stored.path()}].emplace(std::string{stored.store()} + "/", folder);
}

std::optional<fs::path> Mounts::local_path(std::string_view recorded) const {
  const StoredPath file{recorded};
  for (std::string_view folder = file.path(); !folder.empty();) {
    folder = folder_of(folder);
    const auto found = folders_.find(folder);
    const auto rest = below(folder, file.path());
    if (found == folders_.end() || !rest) continue;
    for (const auto& [name, local] : found->second) {
      const StoredPath store{name};
      const bool is_local = name == "/" && file.scheme() == "file";
      if (is_local || in_store_of(file, store, {})) return local / *rest;
    }
  }
  return {};
}

audit::Presence Mounts::look_for(std::string_view recorded) const {
  const std::optional<fs::path> path = local_path(recorded);
  if (!path) return audit::Presence::not_listed;
  std::error_code error;
  if (fs::exists(*path, error)) return audit::Presence::present;
  if (error) return audit::Presence::not_listed;
  // A copy may have left out the whole directory.
  const bool is_covered =
      is_in_place(*path, recorded) || (!fs::is_empty(path->parent_path(), error) && !error);
  return is_covered ? audit::Presence::absent : audit::Presence::not_listed;
}

fs::path LocalCopy::find(std::string_view recorded) const {
  const StoredPath file{recorded};
  const auto rest = below(StoredPath{location}.path(), file.path());
  fs::path path;
  if (!root) {
    path = metadata_file.parent_path() / file_name_of(file.path());
  } else if (rest) {
    path = *root / *rest;
  } else if (const auto mounted = mounts != nullptr ? mounts->local_path(recorded) : std::nullopt) {
    path = *mounted;
  } else if (file.scheme().empty() || file.scheme() == "file") {
    path = file.path();
  } else {
    throw Error{
        "it is outside the table's location, so the folder has no copy of it. Audit the "
        "table where that path can be read."};
  }
  std::error_code error;
  if (!fs::is_regular_file(path, error)) {
    throw Error{"the folder has no such file. Copy the table's metadata again, or restore it."};
  }
  return path;
}

Listing list_folder(const fs::path& root, const std::string& location, const audit::Table& known) {
  KnownSizes sizes;
  sizes.reserve(known.contents.size());
  for (std::size_t at = 0; at < known.contents.size(); ++at) {
    sizes.emplace(known.state.table.pool[at], known.contents[at].bytes);
  }
  std::mutex mutex;
  std::map<std::string, Listing> folders;
  FolderSink list_later;
  parallel::Group listers;
  list_later = [&](const std::string& relative) {
    listers.run([&, relative] {
      Listing listing = list_one(root, location, relative, sizes, list_later);
      const std::scoped_lock lock{mutex};
      folders[relative] = std::move(listing);
    });
  };
  list_later("");
  listers.wait();
  std::size_t count = 0;
  for (const auto& folder : folders) count += folder.second.files.size();
  Listing all;
  all.files.reserve(count);
  all.sizes.reserve(count);
  for (auto& folder : folders) {
    Listing listing = std::move(folder.second);
    std::ranges::move(listing.files, std::back_inserter(all.files));
    std::ranges::move(listing.sizes, std::back_inserter(all.sizes));
    std::ranges::move(listing.gaps, std::back_inserter(all.gaps));
  }
  return all;
}

}  // namespace retsim::iceberg
