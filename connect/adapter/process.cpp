#include "connect/adapter/process.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <poll.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <csignal>
#include <cstring>

#include "connect/adapter/keeper.hpp"
#include "model/subject.hpp"

namespace retsim {
namespace {

using namespace std::chrono_literals;

constexpr std::size_t error_tail_bytes = 4096;

SubjectFailure cannot_start() {
  return SubjectFailure{fmt::format("the adapter cannot be started: {}.", std::strerror(errno))};
}

struct Pipe {
  Pipe() {
    std::array<int, 2> ends{};
    if (pipe2(ends.data(), O_CLOEXEC) != 0) throw cannot_start();
    read_end = move_above_standard_streams(Descriptor{ends[0]});
    write_end = move_above_standard_streams(Descriptor{ends[1]});
  }

  Descriptor read_end;
  Descriptor write_end;
};

Descriptor without_blocking(Descriptor end) {
  fcntl(end.number(), F_SETFL, O_NONBLOCK);
  return end;
}

bool worth_retrying() { return errno == EAGAIN || errno == EINTR; }

// What is there to be read. Closes the pipe at its end.
std::string read_available(Descriptor& pipe) {
  std::array<char, 1U << 16U> bytes;
  const ssize_t count = read(pipe.number(), bytes.data(), bytes.size());
  if (count > 0) return {bytes.data(), static_cast<std::size_t>(count)};
  if (count == 0 || !worth_retrying()) pipe.close();
  return "";
}

void write_available(Descriptor& pipe, std::string_view& bytes) {
  const ssize_t count = write(pipe.number(), bytes.data(), bytes.size());
  if (count >= 0) {
    bytes.remove_prefix(static_cast<std::size_t>(count));
  } else if (!worth_retrying()) {
    pipe.close();  // It has stopped reading; its output will show why.
  }
}

int poll_timeout(Process::Clock::time_point deadline) {
  const auto left = std::chrono::ceil<std::chrono::milliseconds>(deadline - Process::Clock::now());
  return static_cast<int>(std::clamp<std::chrono::milliseconds>(left, 0ms, 1min).count());
}

std::string describe_exit(int status) {
  const int code = WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
  if (code == 126) return "could not be executed (status 126)";
  if (code == 127) return "was not found (status 127)";
  if (code > 128 && code < 128 + SIGRTMIN) {
    return fmt::format("was ended by signal {} ({})", code - 128, strsignal(code - 128));
  }
  return fmt::format("exited with status {}", code);
}

// Returns pointers into `strings`, followed by null.
std::vector<char*> make_exec_array(std::vector<std::string>& strings) {
  std::vector<char*> pointers;
  pointers.reserve(strings.size() + 1);
  for (std::string& text : strings) pointers.push_back(text.data());
  pointers.push_back(nullptr);
  return pointers;
}

}  // namespace

Descriptor move_above_standard_streams(Descriptor descriptor) {
  return Descriptor{fcntl(descriptor.number(), F_DUPFD_CLOEXEC, STDERR_FILENO + 1)};
}

void Descriptor::close() {
  if (is_open()) ::close(std::exchange(number_, -1));
}

Process::Process(std::vector<std::string> shell_arguments,
                 const std::map<std::string, std::string>* environment,
                 const std::function<void()>& before_exec) {
  shell_arguments.insert(shell_arguments.begin(), {"sh", "-c"});
  std::vector<std::string> assignments;
  if (environment != nullptr) {
    for (const auto& [name, value] : *environment) assignments.push_back(name + '=' += value);
  }
  const std::vector<char*> argument_array = make_exec_array(shell_arguments);
  const std::vector<char*> environment_array = make_exec_array(assignments);
  std::signal(SIGPIPE, SIG_IGN);  // Writing to a process that has died must not end this one.
  std::signal(SIGCHLD, SIG_DFL);  // If it were ignored, no exit status would reach us.
  Pipe input;
  Pipe output;
  Pipe errors;
  Pipe lifeline;
  keeper_ = fork();
  if (keeper_ < 0) throw cannot_start();
  if (keeper_ == 0) {
    keep({argument_array.data(), environment != nullptr ? environment_array.data() : environ,
          before_exec},
         {.input = input.read_end.number(),
          .output = output.write_end.number(),
          .errors = errors.write_end.number(),
          .lifeline = lifeline.read_end.number()});
  }
  lifeline_ = std::move(lifeline.write_end);
  input_ = without_blocking(std::move(input.write_end));
  output_ = without_blocking(std::move(output.read_end));
  errors_ = without_blocking(std::move(errors.read_end));
}

std::string Process::exchange(std::string_view& input, Clock::time_point deadline) {
  // Looks at least once, so that output which arrived in time is never missed.
  for (bool in_time = true; in_time && output_.is_open(); in_time = Clock::now() < deadline) {
    std::array pipes{pollfd{.fd = input.empty() ? -1 : input_.number(), .events = POLLOUT},
                     pollfd{.fd = errors_.number(), .events = POLLIN},
                     pollfd{.fd = output_.number(), .events = POLLIN}};
    poll(pipes.data(), pipes.size(), poll_timeout(deadline));
    if (pipes[0].revents != 0) write_available(input_, input);
    if (pipes[1].revents != 0) read_errors();
    if (pipes[2].revents == 0) continue;
    if (std::string bytes = read_available(output_); !bytes.empty()) return bytes;
  }
  return "";
}

void Process::read_errors() {
  error_tail_ += read_available(errors_);
  if (error_tail_.size() > error_tail_bytes) {
    // Cut between words, because part of a secret would not be recognised and redacted.
    error_tail_.erase(0, error_tail_.find_first_of(" \n", error_tail_.size() - error_tail_bytes));
  }
}

std::string Process::stop(Clock::time_point deadline) {
  if (keeper_ < 0) return "had been stopped";
  int status = 0;
  pid_t exited = 0;
  while ((exited = waitpid(keeper_, &status, WNOHANG)) == 0 && Clock::now() < deadline) {
    pollfd errors{.fd = errors_.number(), .events = POLLIN};
    if (poll(&errors, 1, 2) > 0) read_errors();
  }
  lifeline_.close();
  while (exited == 0 && waitpid(keeper_, &status, 0) < 0 && errno == EINTR) {
  }
  keeper_ = -1;
  if (errors_.is_open()) read_errors();
  return exited == 0 ? "was still running" : describe_exit(status);
}

}  // namespace retsim
