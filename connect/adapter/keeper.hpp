#pragma once

#include <functional>

namespace retsim {

// The pipe ends that a keeper is given.
struct KeeperPipes {
  int input;
  int output;
  int errors;
  int lifeline;  // Only the parent holds the other end, so it closes however the parent ends.
};

struct ShellInvocation {
  char* const* arguments;  // As for execve().
  char* const* environment;
  const std::function<void()>& before_exec;  // May be empty.
};

// The body of a freshly forked process. It runs the shell, waits until that exits or the
// lifeline closes, and then ends everything that the command started. A signal handler could not do
// this job: none runs on SIGKILL. Exits with the command's status, or 128 plus its signal.
[[noreturn]] void keep(const ShellInvocation& invocation, const KeeperPipes& pipes);

}  // namespace retsim
