#pragma once

#include <cstddef>
#include <map>
#include <string>
#include <vector>

#include "audit/table.hpp"
#include "model/vacuum/path.hpp"

namespace retsim::iceberg {

// What one inventory shows beyond a table's location, where a table may also keep files. It covers
// the deepest folder that holds all of its entries. Of a path, it keeps only a hash.
class Survey {
 public:
  // A path that ends in a slash is a folder. Only a file that is `remembered` can be found again.
  void add(std::string_view path, bool remembered);
  // Call it after the last add(). Relative paths say nothing unless they start at the bucket.
  void finish(bool starts_at_bucket);

  // An entry that names no store is taken to be in that of the table's location. The inventory also
  // covers the folders in `covered`.
  [[nodiscard]] audit::Presence look_for(const StoredPath& file, const StoredPath& location,
                                         const Aliases& aliases,
                                         const std::vector<std::string>& covered) const;

 private:
  struct Store {
    std::string folder;  // Without a leading slash.
    std::vector<std::size_t> hashes;
    bool has_only_metadata = true;  // If so, it says nothing about other directories.
  };

  std::map<std::string, Store, std::less<>> stores_;
  std::size_t remembered_ = 0;
  bool is_incomplete_ = false;
};

}  // namespace retsim::iceberg
