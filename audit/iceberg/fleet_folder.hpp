#pragma once

#include <filesystem>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "model/time/instant.hpp"

// Finds the tables in a folder without a catalog.
namespace retsim::iceberg {

struct FoundTable {
  std::string name;
  std::filesystem::path metadata_file;
  std::optional<std::filesystem::path> root;  // The folder that seems to stand for its location.
  std::string problem;                        // Why it cannot be audited at all.

  // In a fleet these are read ahead, to find tables that overlap and to read an inventory once.
  std::string uuid;
  std::string location;
  Instant last_updated;
};

struct Fleet {
  std::vector<FoundTable> tables;  // By name, and then those that only a listing shows.
  std::vector<std::string> views;
  std::set<std::string> claimed;  // Each data/ and metadata/ that a table's properties account for.
};

// Both pass over a table whose UUID is in `dropped`, where another shares its folder.

// The table that a metadata file or a table's folder stands for. Nothing for any other folder.
std::optional<FoundTable> find_table(const std::filesystem::path& path,
                                     const std::vector<std::string>& dropped);
// Also names each folder that looks like a table's but has no metadata file, and each link that
// it cannot follow. Throws Error.
Fleet find_fleet(const std::filesystem::path& top, const std::vector<std::string>& dropped);

}  // namespace retsim::iceberg
