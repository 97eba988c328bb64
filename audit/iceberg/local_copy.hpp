#pragma once

#include <filesystem>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "audit/table.hpp"
#include "model/vacuum/path.hpp"

namespace retsim::iceberg {

// Without "..", and without a slash at its end.
std::filesystem::path plain_absolute(const std::filesystem::path& path);

// Whether `local` is the recorded path itself, and not a copy of it.
bool is_in_place(const std::filesystem::path& local, std::string_view recorded);

// Folders on this machine that stand for folders in storage, beyond one table's own.
class Mounts {
 public:
  void add(std::string_view recorded, const std::filesystem::path& folder);
  // By the deepest folder that holds it.
  [[nodiscard]] std::optional<std::filesystem::path> local_path(std::string_view recorded) const;
  [[nodiscard]] audit::Presence look_for(std::string_view recorded) const;

 private:
  // By the recorded path, and then its store.
  std::map<std::string, std::map<std::string, std::filesystem::path>, std::less<>> folders_;
};

// A folder on this machine that stands for a table's recorded location.
struct LocalCopy {
  std::filesystem::path metadata_file;        // The one in use, as an absolute path.
  std::optional<std::filesystem::path> root;  // Absent for a metadata file on its own.
  std::string location;
  const Mounts* mounts = nullptr;

  // Where to read a file that the table refers to. Throws Error if it is not on this machine.
  [[nodiscard]] std::filesystem::path find(std::string_view recorded) const;
};

// What storage holds, spelt as below the recorded location.
struct Listing {
  std::vector<ListedFile> files;
  std::vector<std::uint64_t> sizes;
  std::vector<audit::TimeRange> time_ranges;  // Empty if every time is exact.
  audit::ListedDirectories directories;
  std::vector<audit::Doubt> gaps;  // Why it may lack files that exist.
  std::vector<std::string> notes;
  bool has_guessed_times = false;  // Their offset was not given.
  std::function<audit::Presence(std::string_view path)> look_elsewhere;
};

// Records the paths of one listing's `files` that are inside `location`.
void add_listed_files(const auto& files, const StoredPath& location,
                      audit::ListedDirectories& directories) {
  for (const auto& file : files) {
    const StoredPath stored{file.path};
    if (const auto relative = below(location.path(), stored.path()))
      directories.add_file(*relative);
  }
  directories.finish_listing();
}

// A copy of a file is written no earlier than the original. Its time says nothing more.
audit::TimeRange get_original_time_range(std::optional<Instant> copy_time);

// With the files' own times, in the same order on every run. Asking for a time and a size costs
// more than all else, so the files in `known`'s pool get no time, and the size that it records.
Listing list_folder(const std::filesystem::path& root, const std::string& location,
                    const audit::Table& known);

}  // namespace retsim::iceberg
