#include "connect/adapter/keeper.hpp"

#include <fcntl.h>
#include <poll.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <charconv>
#include <csignal>

// The parent may have had other threads when it forked, so nothing here allocates or takes a lock.
namespace retsim {
namespace {

constexpr int tick_ms = 10;
constexpr int ticks_before_sigkill = 50;

// The keeper has retsim's name, so a signal sent by name, or to a whole tree, reaches it too.
constexpr std::array outlived_signals{SIGHUP, SIGINT, SIGQUIT, SIGTERM};

[[noreturn]] void run_shell(const ShellInvocation& invocation, const KeeperPipes& pipes) {
  setpgid(0, 0);
  signal(SIGPIPE, SIG_DFL);
  for (const int number : outlived_signals) signal(number, SIG_DFL);
  dup2(pipes.input, STDIN_FILENO);
  dup2(pipes.output, STDOUT_FILENO);
  dup2(pipes.errors, STDERR_FILENO);
  if (invocation.before_exec) invocation.before_exec();
  execve("/bin/sh", invocation.arguments, invocation.environment);
  _exit(127);
}

// Reaches descendants that left the process group: each becomes our child when its parent dies.
void signal_children(int signal_number) {
  const int list = open("/proc/thread-self/children", O_RDONLY);
  if (list < 0) return;
  std::array<char, 4096> text{};
  const ssize_t size = read(list, text.data(), text.size());
  close(list);
  const char* const end = text.data() + (size > 0 ? size : 0);
  for (const char* at = text.data(); at < end; ++at) {
    pid_t child = 0;
    at = std::from_chars(at, end, child).ptr;
    // A number with no space after it was cut short, and names some other process.
    if (at < end && child > 0) kill(child, signal_number);
  }
}

class Family {
 public:
  explicit Family(pid_t shell) : shell_(shell) {}

  // Collects those that have exited, and says whether any is left.
  bool reap() {
    while (true) {
      int status = 0;
      const pid_t child = waitpid(-1, &status, WNOHANG);
      if (child <= 0) return child == 0;
      if (child != shell_) continue;
      shell_status_ = WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
    }
  }

  void send(int signal_number) const {
    kill(-shell_, signal_number);
    signal_children(signal_number);
  }

  // Negative while the shell runs.
  [[nodiscard]] int shell_status() const { return shell_status_; }

 private:
  pid_t shell_;
  int shell_status_ = -1;
};

void end(Family& family) {
  if (family.reap()) family.send(SIGTERM);
  for (int tick = 1; family.reap() && tick <= 3 * ticks_before_sigkill; ++tick) {
    if (tick > ticks_before_sigkill) family.send(SIGKILL);
    poll(nullptr, 0, tick_ms);
  }
}

}  // namespace

void keep(const ShellInvocation& invocation, const KeeperPipes& pipes) {
  for (const int number : outlived_signals) signal(number, SIG_IGN);
  setsid();  // A signal to the parent's group, such as Ctrl-C, must leave us to clean up.
  prctl(PR_SET_CHILD_SUBREAPER, 1);
  const pid_t shell = fork();
  if (shell == 0) run_shell(invocation, pipes);
  if (shell < 0) _exit(126);
  setpgid(shell, shell);

  // A copy of any other pipe would stop its reader from seeing it end.
  constexpr int lifeline = STDERR_FILENO + 1;
  dup2(pipes.lifeline, lifeline);
  closefrom(lifeline + 1);

  Family family{shell};
  pollfd parent{.fd = lifeline, .events = POLLIN};
  while (family.reap() && family.shell_status() < 0 && poll(&parent, 1, tick_ms) <= 0) {
  }
  end(family);
  _exit(family.shell_status());
}

}  // namespace retsim
