#include "analyze/sources/export_names.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "analyze/sources/sql_source.hpp"
#include "base/error.hpp"
#include "base/text.hpp"

namespace retsim::optimizer {
namespace {

namespace fs = std::filesystem;

// In a command, {from} and {to} are paths, and {copy} is a DuckDB statement from one to the other.
struct OtherFormat {
  std::string_view ending;
  std::string_view name;
  std::string_view command;
};

constexpr std::string_view by_duckdb = "duckdb -c {copy}";
constexpr std::array<OtherFormat, 14> other_formats{{
    {".parquet", "Parquet", by_duckdb},
    {".json", "JSON", by_duckdb},
    {".jsonl", "JSON", by_duckdb},
    {".ndjson", "JSON", by_duckdb},
    {".avro", "Avro", by_duckdb},
    {".xlsx", "an Excel workbook", by_duckdb},
    {".orc", "ORC",
     "python3 -c 'import sys, pandas; pandas.read_orc(sys.argv[1]).to_csv(sys.argv[2])' {whole} "
     "{to}"},
    {".sql", "an SQL dump, which a scratch database must load",
     "(cat {from}; echo 'SELECT * FROM {table}') | mysql --batch scratch >{to}"},
    {".zst", "compressed with zstd", "zstdcat {from} >{to}"},
    {".zstd", "compressed with zstd", "zstdcat {from} >{to}"},
    {".bz2", "compressed with bzip2", "bzcat {from} >{to}"},
    {".xz", "compressed with xz", "xzcat {from} >{to}"},
    {".lz4", "compressed with LZ4", "cat {from} | lz4cat >{to}"},
    {".zip", "a zip archive", "unzip -p {from} >{to}"},
}};

std::string file_name(const fs::path& path) { return path.filename().string(); }

const OtherFormat* other_format_of(const fs::path& file) {
  std::string name = lower_case(file_name(file));
  if (name.ends_with(".gz")) name.resize(name.size() - 3);
  const auto* found = std::ranges::find_if(
      other_formats, [&](const OtherFormat& format) { return name.ends_with(format.ending); });
  return found == other_formats.end() ? nullptr : found;
}

// "table_stats.csv", "TABLE_STATS.tsv.gz", "optimizer.table_stats_20260110.snappy.parquet".
bool is_named_after(const fs::path& path, const Schema& schema) {
  std::string name = lower_case(file_name(path));
  if (name.starts_with('.') || name.starts_with('~')) return false;
  if (const OtherFormat* format = other_format_of(path)) name.resize(name.rfind(format->ending));
  for (const std::string_view ending : {".gz", ".snappy", ".csv", ".tsv", ".tab", ".txt", ".out"}) {
    if (name.ends_with(ending)) name.resize(name.size() - ending.size());
  }
  name.resize(name.find_last_not_of("0123456789_-() ") + 1);
  return name == schema.table || name.ends_with("." + schema.table);
}

std::vector<fs::path> entries_of(const fs::path& folder) {
  std::error_code error;
  std::vector<fs::path> entries{fs::directory_iterator{folder, error}, {}};
  if (error) {
    throw Error{fmt::format("{}: cannot list it: {}. Check its permissions.",
                            printable(folder.string()), error.message())};
  }
  std::ranges::sort(entries);
  return entries;
}

bool is_folder(const fs::path& path) {
  std::error_code unreadable;
  return fs::is_directory(path, unreadable);
}

bool is_file(const fs::path& path) {
  std::error_code unreadable;
  return fs::is_regular_file(path, unreadable);
}

// As Spark reads a folder: every file but its own markers and checksums. It writes an empty file
// for a task that had no rows.
std::vector<fs::path> parts_in(const fs::path& folder) {
  std::vector<fs::path> parts;
  for (const fs::path& entry : entries_of(folder)) {
    const std::string name = file_name(entry);
    const std::string place = printable(entry.string());
    if (name == "_temporary")
      throw Error{place + ": Spark has not finished this export. Wait for it, or export again."};
    if (name.starts_with('_') || name.starts_with('.')) continue;
    if (!is_file(entry))
      throw Error{place + ": only files are read as parts. Export again, without partitionBy."};
    if (fs::file_size(entry) > 0) parts.push_back(entry);
  }
  if (parts.empty()) {
    throw Error{printable(folder.string()) +
                ": no part has a header or a row. Export again, with option(\"header\", true)."};
  }
  return parts;
}

[[noreturn]] void refuse_format(const fs::path& found, const fs::path& file, const Schema& schema) {
  const OtherFormat& format = *other_format_of(file);
  const std::string name = file_name(file);
  const std::string parts = found == file ? "" : "/*" + name.substr(name.find('.'));
  const std::string to = (found.parent_path() / (schema.table + ".csv")).string();
  // Properties that were saved as a nested object must become JSON text again.
  const std::string_view columns =
      &schema == &stats_schema() ? "* REPLACE (table_properties::JSON AS table_properties)" : "*";
  const std::string copy = fmt::format("COPY (SELECT {} FROM {}) TO {}", columns,
                                       enclosed(found.string() + parts, '\''), enclosed(to, '\''));
  const std::string whole = shell_word(found.string());
  const std::string command =
      fmt::format(fmt::runtime(format.command), fmt::arg("whole", whole),
                  fmt::arg("from", whole + parts), fmt::arg("to", shell_word(to)),
                  fmt::arg("copy", shell_word(copy)), fmt::arg("table", schema.table));
  throw Error{fmt::format("{}: this is {}, and retsim reads CSV. Convert it with:\n  {}",
                          printable(found.string()), format.name, printable(command))};
}

}  // namespace

std::vector<fs::path> find_export(const fs::path& folder, const Schema& schema) {
  std::vector<fs::path> found = entries_of(folder);
  std::erase_if(found, [&](const fs::path& path) {
    return !is_named_after(path, schema) || !(is_file(path) || is_folder(path));
  });
  const std::string place = printable(folder.string());
  if (found.empty()) {
    throw Error{
        fmt::format("{0}: there is no export of {1}. Add {1}.csv, .tsv or .txt, gzipped or not.",
                    place, schema.table)};
  }

  // A file that can be read may be the conversion of whatever else has the table's name.
  const auto is_csv = [](const fs::path& path) { return is_file(path) && !other_format_of(path); };
  if (std::ranges::any_of(found, is_csv)) std::erase_if(found, std::not_fn(is_csv));
  if (found.size() > 1) {
    throw Error{fmt::format("{}: {} and {} are both exports of {}. Keep one of them.", place,
                            in_quotes(file_name(found[0])), in_quotes(file_name(found[1])),
                            schema.table)};
  }
  std::vector<fs::path> files = is_folder(found[0]) ? parts_in(found[0]) : found;
  for (const fs::path& file : files) {
    if (!is_csv(file)) refuse_format(found[0], file, schema);
  }
  return files;
}

}  // namespace retsim::optimizer
