#pragma once

#include <sys/types.h>

#include <chrono>
#include <functional>
#include <map>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace retsim {

// Owns a file descriptor.
class Descriptor {
 public:
  explicit Descriptor(int number = -1) : number_(number) {}
  Descriptor(Descriptor&& other) noexcept : number_(std::exchange(other.number_, -1)) {}
  Descriptor& operator=(Descriptor&& other) noexcept {
    std::swap(number_, other.number_);
    return *this;
  }
  ~Descriptor() { close(); }

  [[nodiscard]] int number() const { return number_; }
  [[nodiscard]] bool is_open() const { return number_ >= 0; }
  void close();

 private:
  int number_;
};

// If retsim was started with a standard stream closed, a new descriptor could have its number.
Descriptor move_above_standard_streams(Descriptor descriptor);

// A shell command with pipes to its three streams. Neither it nor anything that it starts outlives
// this object or this program, however the program ends.
class Process {
 public:
  using Clock = std::chrono::steady_clock;

  // `shell_arguments` follow `/bin/sh -c`. A null `environment` means retsim's own. `before_exec`
  // runs in the child, and must be async-signal-safe.
  // Throws SubjectFailure if the system cannot start a process.
  explicit Process(std::vector<std::string> shell_arguments,
                   const std::map<std::string, std::string>* environment = nullptr,
                   const std::function<void()>& before_exec = {});
  Process(const Process&) = delete;
  Process& operator=(const Process&) = delete;
  ~Process() { stop(); }

  // Writes what the pipe takes of `input`, removing that from it, until some output arrives; so
  // neither side waits on a full pipe. Empty if the output ended or the deadline passed.
  std::string exchange(std::string_view& input, Clock::time_point deadline);
  [[nodiscard]] bool output_ended() const { return !output_.is_open(); }
  void end_input() { input_.close(); }

  // Gives it until `deadline` to exit, then stops it. Says how it ended: "exited with status 1".
  std::string stop(Clock::time_point deadline = {});
  // The last few kilobytes of its standard error.
  [[nodiscard]] const std::string& error_tail() const { return error_tail_; }

 private:
  void read_errors();

  pid_t keeper_ = -1;
  Descriptor lifeline_;
  Descriptor input_;
  Descriptor output_;
  Descriptor errors_;
  std::string error_tail_;
};

}  // namespace retsim
