#pragma once

#include <memory>
#include <optional>
#include <string>

#include "connect/adapter/process.hpp"
#include "connect/client/sandbox/environment.hpp"
#include "connect/client/sandbox/mount_plan.hpp"

namespace retsim::client {

struct ClientProcess {
  std::unique_ptr<Process> process;
  Descriptor listener;         // The only socket outside itself that a sandboxed client can reach.
  Variables server_variables;  // The part of its environment that leads it to `listener`.
};

// Starts the processes of one client command. Any thread may use it.
class Spawner {
 public:
  // A warm client's standard input and output carry the protocol. A cold client has no input, and
  // all its output goes to Process::error_tail().
  Spawner(std::string command, bool is_warm, bool is_sandboxed);

  // Throws Error if the sandbox cannot be created, and SubjectFailure if the process cannot.
  [[nodiscard]] ClientProcess start_client(const Variables& job_variables) const;

 private:
  std::vector<std::string> shell_arguments_;
  Variables environment_ = get_inherited_environment();
  std::optional<MountPlan> mount_plan_;  // Absent without a sandbox.
};

}  // namespace retsim::client
