#include "cli/terminal.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <condition_variable>
#include <cstdio>
#include <cstdlib>
#include <cstring>

#include "base/error.hpp"
#include "base/secrets.hpp"
#include "base/text.hpp"

namespace retsim::cli {
namespace {

constexpr const char* clear_line = "\r\x1b[K";
constexpr std::chrono::seconds log_interval{15};

bool is_terminal(int descriptor) {
  const char* kind = std::getenv("TERM");
  return isatty(descriptor) == 1 && (kind == nullptr || std::string_view{kind} != "dumb");
}

}  // namespace

void print(std::string_view output) {
  const std::string text = redact_urls(output);
  if (std::fwrite(text.data(), 1, text.size(), stdout) != text.size() || std::fflush(stdout) != 0) {
    throw Error{fmt::format("cannot write to standard output: {}. The output is incomplete.",
                            std::strerror(errno))};
  }
}

bool use_colour() {
  const char* no_colour = std::getenv("NO_COLOR");
  return is_terminal(STDOUT_FILENO) && (no_colour == nullptr || *no_colour == '\0');
}

ProgressBar::ProgressBar(std::string activity)
    : activity_(std::move(activity)),
      visible_(is_terminal(STDERR_FILENO)),
      drawn_at_(std::chrono::steady_clock::now()) {
  if (visible_) return;
  logger_ = std::jthread{[this](const std::stop_token& stop) { log_periodically(stop); }};
}

// On a thread of its own, so that a log also shows life while one slow step runs.
void ProgressBar::log_periodically(const std::stop_token& stop) {
  std::condition_variable_any timer;
  std::unique_lock lock{mutex_};
  for (auto elapsed = log_interval;; elapsed += log_interval) {
    if (timer.wait_for(lock, stop, log_interval, [&] { return stop.stop_requested(); })) return;
    std::string state = done_ == 0 ? "in progress" : with_commas(done_) + " done";
    if (total_ > 0) state = fmt::format("{}% done", std::min(done_, total_) * 100 / total_);
    std::fputs(
        fmt::format("retsim: {}: {} after {} s\n", activity_, state, elapsed.count()).c_str(),
        stderr);
  }
}

ProgressBar::~ProgressBar() {
  if (visible_) std::fputs(clear_line, stderr);
}

void ProgressBar::update(std::uint64_t done, std::uint64_t total) {
  const std::scoped_lock lock{mutex_};
  done_ = done;
  total_ = total;
  if (!visible_) return;
  const auto now = std::chrono::steady_clock::now();
  if (now - drawn_at_ < std::chrono::milliseconds{100}) return;
  drawn_at_ = now;

  std::string state = with_commas(done);
  if (total > 0) {
    constexpr std::uint64_t width = 30;
    const std::uint64_t percent = std::min(done, total) * 100 / total;
    state = fmt::format("[{:<{}}] {:3}%", std::string(percent * width / 100, '#'), width, percent);
  }
  std::fputs(fmt::format("{}{} {}", clear_line, activity_, state).c_str(), stderr);
}

}  // namespace retsim::cli
