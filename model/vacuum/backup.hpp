#pragma once

#include <optional>
#include <set>
#include <span>
#include <string>
#include <string_view>

#include "model/vacuum/request.hpp"

namespace retsim {

// Retention copies nothing. It marks the partition folder LOCATION/data/P by writing a file named
// data_manifest* into BACKUP/data/P, and relies on whoever removes P's files to move them there.
class Backup {
 public:
  // Knows of the marks that are in the listing.
  explicit Backup(const TableMetadata& table, std::span<const ListedFile> listing = {});

  // Whether the file is inside the backup folder.
  [[nodiscard]] bool holds(std::string_view path) const;
  // The file's place in the backup, marked or not. Only files below LOCATION/data have one.
  [[nodiscard]] std::optional<std::string> place_for(std::string_view path) const;
  // Its place, if it is marked.
  [[nodiscard]] std::optional<std::string> destination(std::string_view path) const;

  // The mark that retention writes at `now` for a file with this place.
  static std::string mark_beside(std::string_view place, Instant now);

 private:
  std::string location_;  // These are resolved paths, without scheme and authority.
  std::string folder_;
  std::set<std::string> marked_;  // The folders that hold a mark.
};

}  // namespace retsim
