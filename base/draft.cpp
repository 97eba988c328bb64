#include "base/draft.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <atomic>
#include <cassert>
#include <cerrno>
#include <csignal>
#include <cstring>
#include <fstream>

#include "base/deadline.hpp"
#include "base/error.hpp"
#include "base/text.hpp"

namespace retsim {

namespace fs = std::filesystem;

struct Drafts::File {
  fs::path destination;
  fs::path draft;
  const File* older = nullptr;
};

namespace {

// A signal handler may run on any thread and take no lock, so it shares only these.
std::atomic<const Drafts::File*> newest_file = nullptr;
constexpr int writing = 0;
constexpr int committing = -1;
std::atomic<int> state = writing;  // Or the signal that is ending the process.

[[noreturn]] void die_of(int signal_number) {
  for (const Drafts::File* file = newest_file; file != nullptr; file = file->older) {
    unlink(file->draft.c_str());
  }
  exit_with_signal(signal_number);
}

void on_signal(int signal_number) {
  if (state.exchange(signal_number) == writing) die_of(signal_number);
}

// Delays a signal's effect until it is destroyed.
struct Uninterrupted {
  Uninterrupted() {
    int before = writing;
    if (!state.compare_exchange_strong(before, committing)) die_of(before);
  }
  ~Uninterrupted() {
    int during = committing;
    if (!state.compare_exchange_strong(during, writing)) die_of(during);
  }
};

// A pipe or a device must be written to and not replaced, and so must the file behind /dev/stdout.
bool is_stream(const fs::path& path) {
  std::error_code ignored;
  const bool names_a_descriptor =
      path.native().starts_with("/dev/") || path.native().starts_with("/proc/");
  return fs::is_other(path, ignored) || (names_a_descriptor && fs::is_symlink(path, ignored));
}

}  // namespace

Drafts::Drafts() {
  assert(newest_file == nullptr && "one set of drafts at a time");
  for (const int number : {SIGINT, SIGTERM, SIGHUP}) install_signal_handler(number, on_signal);
}

Drafts::~Drafts() {
  const Uninterrupted whole;
  for (const File& file : files_) unlink(file.draft.c_str());
  newest_file = nullptr;
}

fs::path Drafts::add(const fs::path& destination) {
  std::error_code error;
  const fs::path real = fs::weakly_canonical(destination, error);  // Writes through a symlink.
  if (error) cannot_write(destination, error.message());
  if (fs::is_directory(real, error)) cannot_write(destination, "it is a folder");
  if (real.has_parent_path()) fs::create_directories(real.parent_path(), error);
  files_.push_back({real, fmt::format("{}.{}.part", real.string(), getpid()), newest_file});
  newest_file = &files_.back();
  return files_.back().draft;
}

void Drafts::write(const fs::path& destination, std::string_view bytes) {
  std::ofstream file{is_stream(destination) ? destination : add(destination), std::ios::binary};
  file << bytes;
  file.close();
  if (!file) cannot_write(destination, std::strerror(errno));
}

void Drafts::commit() {
  const Uninterrupted whole;
  for (const File& file : files_) {
    std::error_code error;
    fs::rename(file.draft, file.destination, error);
    if (error) cannot_write(file.destination, error.message());
  }
}

void cannot_write(const fs::path& destination, std::string_view cause) {
  throw Error{fmt::format("{}: cannot write it: {}. Free some space, or choose another path.",
                          printable(destination.string()), cause)};
}

void write_file(const fs::path& destination, std::string_view bytes) {
  Drafts drafts;
  drafts.write(destination, bytes);
  drafts.commit();
}

}  // namespace retsim
