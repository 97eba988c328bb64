#pragma once

#include <chrono>
#include <stdexcept>

// How long work is stopped early: by a deadline, or by SIGINT or SIGTERM.
namespace retsim {

using Deadline = std::chrono::steady_clock::time_point;

// Whether an InterruptScope has caught a signal.
bool is_interrupted();
// Whether `deadline` has passed or is_interrupted(). Long work polls this, on any thread.
bool should_stop(Deadline deadline);

// Thrown by a wait for another process that should_stop() ended. The process is not at fault.
class WaitCancelled : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

// While it exists, the first SIGINT or SIGTERM only sets is_interrupted(), and the destructor then
// terminates the process with that signal. A second signal terminates the process immediately.
class InterruptScope {
 public:
  InterruptScope();
  InterruptScope(const InterruptScope&) = delete;
  InterruptScope& operator=(const InterruptScope&) = delete;
  ~InterruptScope();
};

// Installs `handler`, unless the signal is ignored, as under nohup.
void install_signal_handler(int signal_number, void (*handler)(int));
// Terminates the process with the signal's default action. Async-signal-safe.
[[noreturn]] void exit_with_signal(int signal_number);

}  // namespace retsim
