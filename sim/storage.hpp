#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "sim/scenario/scenario.hpp"

namespace retsim::sim {

// A path as a store understands it. The model has its own reading of paths, which is under test.
struct PathParts {
  std::string scheme;     // In lower case, with "s3a" and "s3n" as "s3". It may be empty.
  std::string authority;  // In lower case. It may be empty.
  std::string path;       // A slash before each name, with "." and ".." resolved.
};
PathParts split_path(std::string_view text);

// The one file that a path names, whatever its scheme, authority and escaping.
std::string file_identity(std::string_view path);

// The files of one table, or of several whose locations overlap.
class Storage {
 public:
  [[nodiscard]] const std::vector<ListedFile>& listing() const { return files_; }
  // Null if the file does not exist under any spelling.
  [[nodiscard]] const ListedFile* find(std::string_view path) const;
  // Those that start with `prefix`, or all if files may be spelt in several ways.
  [[nodiscard]] std::span<const ListedFile> listing_below(std::string_view prefix) const;
  [[nodiscard]] bool has_spellings() const { return has_spellings_; }
  [[nodiscard]] bool is_same_file(std::string_view left, std::string_view right) const {
    return left == right || (has_spellings_ && file_identity(left) == file_identity(right));
  }
  // Whether a file may be created, which every upload and every commit needs.
  [[nodiscard]] bool has_room() const { return std::ssize(files_) < quota_; }
  [[nodiscard]] bool has_unreadable_files() const { return !unreadable_.empty(); }
  [[nodiscard]] bool is_readable(std::string_view path) const;

  // Throws Error if the storage outgrows the simulator.
  void put(ListedFile file);
  // `file` is one of listing().
  ListedFile take(const ListedFile& file);
  void set_quota(std::int64_t files);
  // Every read of the file fails, until faults stop.
  void make_unreadable(std::string path);
  // Lifts the quota, and makes every file readable.
  void stop_faults();
  // Call this with every path that a scenario states. Other spellings are looked for only once a
  // path has turned up that is not plain.
  void learn_spelling(std::string_view path);

  friend std::uint64_t fingerprint_of(const Storage& storage);

 private:
  std::vector<ListedFile> files_;    // Sorted by path.
  std::uint64_t sum_of_hashes_ = 0;  // Of the files, so that a step hashes only what it changes.
  std::vector<std::string> unreadable_;
  std::int64_t quota_ = no_quota;
  bool has_spellings_ = false;
};

}  // namespace retsim::sim
