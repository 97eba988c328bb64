#include "base/deadline.hpp"

#include <unistd.h>

#include <atomic>
#include <csignal>

namespace retsim {
namespace {

// timeout(1) signals its child and then its process group, so one request can arrive twice.
constexpr std::chrono::milliseconds duplicate_signal_window{100};

std::atomic<int> caught_signal = 0;
std::atomic<Deadline> first_signal_time = Deadline{};

void record_interrupt(int signal_number) {
  const Deadline now = Deadline::clock::now();
  Deadline first{};
  if (first_signal_time.compare_exchange_strong(first, now)) {
    caught_signal = signal_number;
  } else if (now - first > duplicate_signal_window) {
    exit_with_signal(signal_number);
  }
}

}  // namespace

bool is_interrupted() { return caught_signal != 0; }

bool should_stop(Deadline deadline) {
  return is_interrupted() || (deadline != Deadline::max() && Deadline::clock::now() >= deadline);
}

InterruptScope::InterruptScope() {
  for (const int number : {SIGINT, SIGTERM}) install_signal_handler(number, record_interrupt);
}

InterruptScope::~InterruptScope() {
  for (const int number : {SIGINT, SIGTERM}) install_signal_handler(number, exit_with_signal);
  if (is_interrupted()) exit_with_signal(caught_signal);
}

void install_signal_handler(int signal_number, void (*handler)(int)) {
  struct sigaction action{};
  sigaction(signal_number, nullptr, &action);
  if (action.sa_handler == SIG_IGN) return;
  action.sa_handler = handler;
  action.sa_flags = SA_RESTART;
  sigaction(signal_number, &action, nullptr);
}

void exit_with_signal(int signal_number) {
  std::signal(signal_number, SIG_DFL);
  sigset_t signals;
  sigemptyset(&signals);
  sigaddset(&signals, signal_number);
  pthread_sigmask(SIG_UNBLOCK, &signals, nullptr);
  raise(signal_number);
  _exit(128 + signal_number);  // A default action does not terminate PID 1 of a container.
}

}  // namespace retsim
