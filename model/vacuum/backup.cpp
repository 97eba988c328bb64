#include "model/vacuum/backup.hpp"

#include <fmt/core.h>

#include "base/text.hpp"
#include "model/vacuum/path.hpp"
#include "model/vacuum/properties.hpp"

namespace retsim {
namespace {

constexpr std::string_view mark_name = "data_manifest";

// Retention records the folder's full name; a bare name is taken as below the location.
std::string backup_folder(const TableMetadata& table) {
  const std::string_view stated = trim(property::text(table.properties, property::backup_dir));
  const std::string folder = absolute_path(stated.empty() ? ".backup" : stated, table.location);
  return std::string{StoredPath{folder}.path()};
}

std::string folder_holding(std::string_view file) {
  return std::string{folder_of(StoredPath{file}.path())};
}

}  // namespace

Backup::Backup(const TableMetadata& table, std::span<const ListedFile> listing)
    : location_(StoredPath{table.location}.path()), folder_(backup_folder(table)) {
  for (const ListedFile& file : listing) {
    if (file_name_of(file.path).starts_with(mark_name)) marked_.insert(folder_holding(file.path));
  }
}

bool Backup::holds(std::string_view path) const {
  return below(folder_, StoredPath{path}.path()).has_value();
}

std::optional<std::string> Backup::place_for(std::string_view path) const {
  const StoredPath file{path};
  const auto rest = below(location_, file.path());
  if (!rest || !rest->starts_with("data/")) return {};
  return concatenated({file.store(), folder_, "/", *rest});
}

std::optional<std::string> Backup::destination(std::string_view path) const {
  if (marked_.empty()) return {};
  const std::optional<std::string> place = place_for(path);
  return place && marked_.contains(folder_holding(*place)) ? place : std::nullopt;
}

std::string Backup::mark_beside(std::string_view place, Instant now) {
  const auto now_ms = std::chrono::floor<std::chrono::milliseconds>(now).time_since_epoch();
  return fmt::format("{}/{}_{}.json", folder_of(place), mark_name, now_ms.count());
}

}  // namespace retsim
