#pragma once

#include <filesystem>
#include <set>
#include <string>
#include <vector>

#include "connect/client/sandbox/environment.hpp"

// Finds the host's paths that the sandbox treats specially. Unreadable paths are skipped.
namespace retsim::client {

using Paths = std::vector<std::filesystem::path>;

// The existing paths that occur in `command` or in a value of `environment`, as absolute paths with
// `~` and $HOME expanded. A program's name counts as its path on the PATH.
std::set<std::filesystem::path> find_referenced_paths(const std::string& command,
                                                      const Variables& environment);

// The checkouts, source projects and language environments a few levels below `root`.
Paths find_code_directories(const std::filesystem::path& root);

struct LocalTables {
  Paths paths;
  bool is_complete = true;  // False if the search reached a limit, and so may have missed some.
};

// The Iceberg table directories and SQLite catalog files at or below `root`, nearest first. The
// search stops after about `max_entry_count` directory entries.
LocalTables find_local_tables(const std::filesystem::path& root, std::size_t max_entry_count);

// The Unix sockets that are now bound to a path in retsim's network namespace, or are mount points.
Paths find_unix_sockets();

}  // namespace retsim::client
