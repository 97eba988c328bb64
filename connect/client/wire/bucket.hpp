#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "sim/world.hpp"

namespace retsim::client {

// The storage of a world's one table, with what a world does not keep: the bytes of its files.
// Unlike the simulator, it knows a file by one spelling only, as S3 does.
class Bucket {
 public:
  // Clients read the real clock, so every time is shown to them later by `lead`.
  Bucket(sim::World& world, Duration lead);

  // "s3://lake/"
  [[nodiscard]] const std::string& root() const { return root_; }
  [[nodiscard]] Duration lead() const { return lead_; }
  [[nodiscard]] const std::vector<ListedFile>& listing() const;
  // Null if there is no such file.
  [[nodiscard]] const ListedFile* find(const std::string& path) const;
  // A file that only the simulator wrote holds a few bytes that stand for its rows.
  [[nodiscard]] std::string_view bytes_of(const std::string& path) const;

  // By default it is written now.
  void put(const std::string& path, std::string bytes, std::optional<Instant> at = {});
  std::optional<ListedFile> take(const std::string& path);

 private:
  sim::World& world_;
  Duration lead_;
  std::string root_;
  std::map<std::string, std::string> bytes_;
};

}  // namespace retsim::client
