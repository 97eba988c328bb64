#pragma once

#include <sys/types.h>

#include <filesystem>
#include <string>
#include <vector>

#include "connect/adapter/process.hpp"
#include "connect/client/sandbox/mount_plan.hpp"

namespace retsim::client {

// The port on which retsim listens in every sandbox. It is below the range of ephemeral ports.
inline constexpr int sandbox_port = 28181;

// Moves one child process into new namespaces. The child and retsim each have a part in that.
class Isolation {
 public:
  explicit Isolation(MountPlan plan);

  // Runs in the child, between fork and exec, so it neither allocates nor locks. If a step fails,
  // it reports that to retsim and exits.
  void isolate_child();
  // Runs in retsim, after the fork. Returns a socket that listens on sandbox_port in the child's
  // network namespace. Throws Error if the child could not be isolated.
  Descriptor wait_for_listener();

 private:
  // Exits the child unless `result`, which a system call returned, is at least 0.
  int check_call(long result, const char* operation, const char* path = "") const;
  void enter_namespaces() const;
  void apply_mounts();
  void apply_mount(const Mount& mount, Descriptor source) const;
  [[nodiscard]] Descriptor clone_tree(const char* path, bool is_read_only) const;
  [[nodiscard]] Descriptor open_listener() const;
  void drop_privileges() const;

  MountPlan plan_;
  std::vector<Descriptor> sources_;  // By index in plan_.mounts.
  Descriptor parent_socket_;
  Descriptor child_socket_;
};

}  // namespace retsim::client
