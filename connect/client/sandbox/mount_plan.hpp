#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

#include "connect/client/sandbox/environment.hpp"

namespace retsim::client {

struct Mount {
  enum class Kind : std::uint8_t {
    // The target is created if it lies in an empty directory.
    empty_directory,  // A private tmpfs.
    read_only,        // The host's file or directory at this path.
    writable,
    // These restrict what the others left visible, and are skipped if the target does not exist.
    write_protected,
    masked,  // An empty directory, or /dev/null in place of a file.
  };

  std::filesystem::path path;
  Kind kind{};
  bool is_directory = true;
};

// The sandbox's view of the file system: the host's, read-only, with `mounts` applied in order.
struct MountPlan {
  std::vector<Mount> mounts;
  std::filesystem::path working_directory;
  std::string home;  // The value of HOME.
};

// `job_environment` is what the job inherits of retsim's own environment.
MountPlan plan_mounts(const std::string& command, const Variables& job_environment);

}  // namespace retsim::client
