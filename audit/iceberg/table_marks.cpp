#include "audit/iceberg/table_marks.hpp"

#include <fnmatch.h>

#include <algorithm>
#include <string>

#include "audit/iceberg/metadata.hpp"

namespace retsim::iceberg {
namespace {

namespace fs = std::filesystem;

// In the glob, UUID stands for any.
bool is_named_like(const fs::path& path, std::string glob) {
  if (const std::size_t at = glob.find("UUID"); at != std::string::npos)
    glob.replace(at, 4, R"(????????-????-????-????-????????????)");
  return fnmatch(glob.c_str(), path.filename().c_str(), 0) == 0;
}

bool is_table_part(const fs::path& folder) {
  return folder.filename() == "data" || folder.filename() == "metadata";
}

// A manifest list, a manifest, a version hint, or Hadoop's checksum of a metadata file.
bool is_named_as_metadata(const fs::path& file) {
  const auto globs = {"snap-[0-9]*-UUID.avro", "UUID-m[0-9]*.avro", "version-hint.text",
                      ".*.metadata.json.crc"};
  return is_metadata_name(file.filename().native()) ||
         std::ranges::any_of(globs, [&](const char* glob) { return is_named_like(file, glob); });
}

}  // namespace

std::optional<fs::path> table_part_around(const fs::path& file) {
  const auto endings = {".avro", ".parquet", ".orc", ".puffin", ".stats"};
  if (std::ranges::count(endings, file.extension().native()) == 0) return {};
  for (fs::path folder = file.parent_path(); folder.has_parent_path();
       folder = folder.parent_path()) {
    if (is_table_part(folder)) return folder;
  }
  return {};
}

std::optional<fs::path> table_part_named_by(const fs::path& file) {
  if (is_named_like(file, "[0-9][0-9][0-9][0-9][0-9]-*-UUID*"))
    if (auto part = table_part_around(file)) return part;
  if (!is_named_as_metadata(file)) return {};
  const fs::path folder = file.parent_path();
  const fs::path part = folder.filename() == "metadata" ? folder : folder / "metadata";
  return part.has_parent_path() ? std::optional{part} : std::nullopt;
}

std::optional<fs::path> emptied_table_part(const fs::path& top, const fs::path& folder) {
  const bool is_part = folder.filename() == "metadata" && folder.has_parent_path();
  if (!is_part && !is_named_like(folder, "?*-UUID")) return {};
  std::error_code error;
  for (fs::directory_iterator entry{top / folder, error};
       !error && entry != fs::directory_iterator{}; entry.increment(error)) {
    if (!is_named_like(entry->path(), ".*") && !is_table_part(entry->path())) return {};
  }
  return is_part ? folder : folder / "metadata";
}

}  // namespace retsim::iceberg
