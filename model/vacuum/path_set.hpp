#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "model/vacuum/path.hpp"

namespace retsim {

// Files' names, found by any spelling that might mean the same file. It views their text.
class PathSet {
 public:
  struct Spelling : std::string_view {
    std::uint64_t hash = 0;  // Of its path, resolved and unescaped.
  };

  explicit PathSet(std::span<const std::string_view> paths);

  // Each once, in no useful order.
  [[nodiscard]] std::span<const Spelling> members() const { return members_; }
  // Every member whose path, resolved and unescaped, equals that of `sought`, and very rarely
  // another: the caller compares them.
  [[nodiscard]] std::span<const Spelling> like(std::string_view sought) const;

 private:
  struct Place {
    std::size_t bucket = 0;
    std::uint64_t hash = 0;
  };

  [[nodiscard]] Place place_of(std::string_view text) const;
  void sort_and_dedupe_buckets();

  std::vector<Spelling> members_;      // By bucket, and then by hash.
  std::vector<std::uint32_t> starts_;  // Bucket i is from element i to element i + 1.
};

std::vector<std::string_view> paths_of(std::span<const ListedFile> listing);

// The paths, each spelt as the listing spells that file if the listing has it.
std::vector<std::string_view> as_listed(std::vector<std::string_view> paths,
                                        std::span<const ListedFile> listing,
                                        const Aliases& aliases);

// The path with every layer of escaping taken off, and '+' read as a space.
std::string unescaped(std::string_view path);

// The files that the chosen snapshots need, less the manifests and pooled paths that they share
// with the `except` snapshots. A path that the table spells out twice may come twice.
std::vector<std::string_view> files_of(const TableMetadata& table, const std::vector<bool>& chosen,
                                       const std::vector<bool>& except = {});

}  // namespace retsim
