#pragma once

#include <map>
#include <set>
#include <string>
#include <string_view>

namespace retsim::audit {

// The parts of a table's location in which listings prove that an unlisted file is absent. Paths
// are resolved, and relative to the location.
//
// In each top-level directory, such as data/, one listing covers the deepest directory that holds
// all of its files there. Hidden files such as _SUCCESS do not count, because they also appear in
// filtered and non-recursive listings.
class ListedDirectories {
 public:
  void add_file(std::string_view path);
  // Call it after the last add_file() of each listing.
  void finish_listing();
  // One that is known to be listed in full. "" is the whole location.
  void add_directory(std::string_view directory) { declared_.emplace(directory); }

  [[nodiscard]] bool covers(std::string_view path) const;
  [[nodiscard]] bool is_in_declared_directory(std::string_view path) const;
  [[nodiscard]] bool covers_location() const { return declared_.contains(""); }

 private:
  std::set<std::string, std::less<>> declared_;
  std::set<std::string, std::less<>> inferred_;
  std::map<std::string, std::string, std::less<>> common_by_top_level_;  // Of the current listing.
  bool covers_top_level_files_ = false;
};

}  // namespace retsim::audit
