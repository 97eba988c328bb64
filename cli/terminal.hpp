#pragma once

#include <chrono>
#include <cstdint>
#include <mutex>
#include <string>
#include <string_view>
#include <thread>

namespace retsim::cli {

// Writes to standard output, without any URL's credentials. Throws Error if that fails, so that a
// full disk never exits 0.
void print(std::string_view text);
// Whether standard output is a terminal and NO_COLOR is unset.
bool use_colour();

// Shows progress on standard error: a bar on a terminal, and otherwise a line at fixed intervals,
// which short work never reaches. Any thread may update it.
class ProgressBar {
 public:
  explicit ProgressBar(std::string activity);
  ProgressBar(const ProgressBar&) = delete;
  ProgressBar& operator=(const ProgressBar&) = delete;
  ~ProgressBar();

  // A total of 0 shows a count and no bar.
  void update(std::uint64_t done, std::uint64_t total);

 private:
  void log_periodically(const std::stop_token& stop);

  std::string activity_;
  bool visible_;
  std::mutex mutex_;
  std::chrono::steady_clock::time_point drawn_at_;
  std::uint64_t done_ = 0;
  std::uint64_t total_ = 0;
  std::jthread logger_;
};

}  // namespace retsim::cli
