#include "audit/iceberg/inventory.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "audit/iceberg/inventory_formats.hpp"
#include "base/error.hpp"
#include "base/text.hpp"
#include "base/tree/json.hpp"
#include "model/vacuum/path.hpp"

namespace retsim::iceberg {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t largest_s3_manifest = std::size_t{16} << 20U;

// S3 puts the parts in a folder data/ beside the manifest's own; people often flatten that.
fs::path find_part(const fs::path& manifest, const std::string& key) {
  const fs::path folder = fs::absolute(manifest).parent_path();
  const std::string_view name = file_name_of(key);
  for (const fs::path& place : {folder / name, folder / "data" / name,
                                folder.parent_path() / "data" / name, folder / key}) {
    std::error_code error;
    if (fs::is_regular_file(place, error)) return place;
  }
  throw Error{fmt::format("its part {} is not beside it or in ../data. Download every part.",
                          in_quotes(name))};
}

struct S3Manifest {
  std::string columns;
  std::set<fs::path> parts;
  std::optional<Instant> taken_at;
};

// S3 writes the milliseconds as text.
Instant creation_time(Cursor value) {
  const auto milliseconds = value.is_text() ? parse_integer(value.text()) : value.integer();
  constexpr std::int64_t last = end_of_year_9999.time_since_epoch() / std::chrono::milliseconds{1};
  if (!milliseconds || *milliseconds < 0 || *milliseconds >= last)
    value.fail("it is not a time in milliseconds.");
  return Instant{std::chrono::milliseconds{*milliseconds}};
}

S3Manifest s3_manifest(const fs::path& file, const std::string& text) {
  try {
    const Tree tree =
        parse_json(text, {.remedy = "Name the manifest.json of an S3 Inventory, or a CSV listing.",
                          .max_depth = 1024});
    const Cursor json{tree};
    const std::string format = json["fileFormat"].text();
    if (!equal_ignoring_case(format, "CSV")) {
      const bool is_orc = equal_ignoring_case(format, "ORC");
      throw Error{
          fmt::format("its parts are {}, which retsim does not read. Make a CSV listing from their "
                      "folder, data/, with:\n  "
                      "python3 -c 'import pyarrow.dataset as d; d.dataset(\"data\", "
                      "format=\"{}\").to_table().to_pandas().to_csv(\"listing.csv\")'",
                      in_quotes(format), is_orc ? "orc" : "parquet")};
    }
    S3Manifest manifest{.columns = json["fileSchema"].text(),
                        .taken_at = json.find("creationTimestamp", creation_time)};
    for (const Cursor part : json["files"].items())
      manifest.parts.insert(find_part(file, part["key"].text()));
    return manifest;
  } catch (const Error& error) {
    throw Error{fmt::format("{}: {}", printable(file.string()), error.what())};
  }
}

bool is_s3_manifest(std::string_view start) {
  const auto keys = {"\"fileFormat\"", "\"sourceBucket\"", "\"MD5checksum\""};
  const auto has = [&](const char* key) { return start.find(key) != std::string_view::npos; };
  return std::ranges::any_of(keys, has) || !has("\":");
}

std::optional<Instant> read_s3_inventory(const fs::path& file, InventoryLines& lines,
                                         DateOrder order, const TakeEntry& take) {
  const S3Manifest manifest = s3_manifest(file, lines.whole(largest_s3_manifest));
  for (const fs::path& part : manifest.parts) {
    InventoryLines rows{part};
    if (!read_csv_inventory(rows, manifest.columns, order, take)) {
      throw Error{lines.place() +
                  ": its fileSchema lacks Key or LastModifiedDate. Add them to the inventory."};
    }
  }
  return manifest.taken_at;
}

std::optional<Instant> read_one_file(const fs::path& file, bool is_part, DateOrder order,
                                     const TakeEntry& take) {
  InventoryLines lines{file};
  const bool is_object = trim(lines.start()).starts_with('{');
  if (is_object && is_s3_manifest(lines.start()))
    return read_s3_inventory(file, lines, order, take);
  refuse_other_formats(file, is_part, lines.start());
  if (read_command_output(lines, take) || read_csv_inventory(lines, "", order, take)) return {};
  throw Error{
      lines.place() +
      ": it is not a listing that retsim knows. Give CSV with the header path,size,modified_at; an "
      "S3 Inventory; or the output of `aws s3 ls --recursive` or `hdfs dfs -ls -R`."};
}

// Spark writes an empty file for a task that had no rows.
std::set<fs::path> part_files_in(const fs::path& folder) {
  std::set<fs::path> parts;
  std::error_code error;
  for (const fs::directory_entry& entry : fs::directory_iterator{folder, error}) {
    const std::string name = entry.path().filename();
    if (name == "_temporary") {
      throw Error{printable(folder.string()) +
                  ": Spark has not finished writing it. Wait, or list again."};
    }
    if (name.starts_with("part-") && entry.file_size(error) > 0) parts.insert(entry.path());
  }
  if (!parts.empty()) return parts;
  throw Error{printable(folder.string()) +
              ": it is a folder without Spark's part-* files. Name the listing's file."};
}

}  // namespace

std::optional<Instant> read_inventory(const fs::path& file, DateOrder order,
                                      const TakeEntry& take) {
  std::error_code error;
  if (!fs::is_directory(file, error)) return read_one_file(file, false, order, take);
  for (const fs::path& part : part_files_in(file)) read_one_file(part, true, order, take);
  return {};
}

}  // namespace retsim::iceberg
