#pragma once

#include <filesystem>
#include <list>
#include <string_view>

namespace retsim {

// Files that take their real names together, once all are complete. Until then each lies beside its
// destination, and is removed if an exception, SIGINT, SIGTERM or SIGHUP ends the work.
// Every failure is an Error.
class Drafts {
 public:
  Drafts();
  ~Drafts();

  // Where to write what is meant for `destination`. Creates missing folders.
  std::filesystem::path add(const std::filesystem::path& destination);
  void write(const std::filesystem::path& destination, std::string_view bytes);
  // A signal that comes meanwhile waits for it.
  void commit();

  struct File;

 private:
  std::list<File> files_;
};

[[noreturn]] void cannot_write(const std::filesystem::path& destination, std::string_view cause);

void write_file(const std::filesystem::path& destination, std::string_view bytes);

}  // namespace retsim
