#include "analyze/sources/fleet_writer.hpp"

#include <fmt/compile.h>
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cstring>
#include <fstream>

#include "analyze/sources/sqlite.hpp"
#include "base/draft.hpp"
#include "base/error.hpp"
#include "base/parallel.hpp"
#include "base/text.hpp"

namespace retsim::optimizer {
namespace {

namespace fs = std::filesystem;

using Row = std::vector<std::string>;  // An empty cell is null.

std::string mysql_text(Instant at) {
  const auto day = std::chrono::floor<std::chrono::days>(at);
  const std::chrono::year_month_day date{day};
  const std::chrono::hh_mm_ss time{at - day};
  return fmt::format(FMT_COMPILE("{:04}-{:02}-{:02} {:02}:{:02}:{:02}.{:06}"), int{date.year()},
                     unsigned{date.month()}, unsigned{date.day()}, time.hours().count(),
                     time.minutes().count(), time.seconds().count(), time.subseconds().count());
}

Row stats_row(const BenchmarkFleet& fleet, std::uint64_t index) {
  const FleetTable table = fleet.table(index);
  // Keys are written in descending order, so that the fleet's bytes stay the same in every release.
  std::vector<std::string> pairs;
  for (const auto& [key, value] : table.properties)
    pairs.insert(pairs.begin(), fmt::format(R"("{}":"{}")", key, value));
  const std::string json = fmt::format("{{{}}}", join(pairs, ","));
  return {table.uuid, table.database, table.name, "", json, mysql_text(BenchmarkFleet::now)};
}

Row operation_row(const BenchmarkFleet& fleet, std::uint64_t index) {
  const FleetOperation operation = fleet.operation(index);
  const Operation& row = operation.row;
  return {row.id.value(),
          operation.table_uuid,
          operation.database,
          operation.table,
          operation.operation_type,
          std::string{name_of(row.status)},
          mysql_text(row.created_at),
          row.scheduled_at ? mysql_text(*row.scheduled_at) : "",
          ""};
}

Row history_row(const BenchmarkFleet& fleet, std::uint64_t index) {
  const FleetResult result = fleet.result(index);
  const std::uint64_t table = fleet.table_of_result(index);
  return {result.row.id.value(),
          result.table_uuid,
          fleet.database_of(table),
          BenchmarkFleet::name_of(table),
          result.operation_type,
          mysql_text(result.row.at),
          std::string{name_of(result.row.status)}};
}

struct Part {
  std::string table;
  std::string columns;
  std::uint64_t rows;
  Row (*row)(const BenchmarkFleet&, std::uint64_t);
};

std::vector<Part> parts_of(const BenchmarkFleet& fleet) {
  return {
      {"table_stats", "table_uuid,database_name,table_name,snapshot,table_properties,updated_at",
       fleet.tables, stats_row},
      {"table_operations",
       "id,table_uuid,database_name,table_name,operation_type,status,created_at,scheduled_at,"
       "job_id",
       fleet.operations(), operation_row},
      {"table_operations_history",
       "id,table_uuid,database_name,table_name,operation_type,completed_at,status", fleet.results(),
       history_row}};
}

fs::path draft_of_new_file(Drafts& drafts, const fs::path& file) {
  std::error_code ignored;
  if (!fs::exists(fs::symlink_status(file, ignored))) return drafts.add(file);
  throw Error{fmt::format("{}: it already exists. Remove it, or choose another path.",
                          printable(file.string()))};
}

// A mistyped size should fail at once, and not after filling the disk.
void require_room(const BenchmarkFleet& fleet, const fs::path& path) {
  constexpr std::uint64_t least_row_bytes = 130;
  std::error_code error;
  fs::path folder = fs::absolute(path, error);
  while (folder.has_relative_path() && !fs::exists(folder, error)) folder = folder.parent_path();
  const std::uint64_t room = fs::space(folder, error).available;
  if (fleet.rows() * least_row_bytes <= room) return;
  throw Error{
      fmt::format("{}: this fleet needs over {} MB, and the disk has {} MB free. Ask for fewer "
                  "tables or results.",
                  printable(path.string()), with_commas(fleet.rows() * least_row_bytes / 1'000'000),
                  with_commas(room / 1'000'000))};
}

constexpr std::uint64_t rows_at_a_time = 4096;

std::string csv_lines(const BenchmarkFleet& fleet, const Part& part, std::uint64_t first) {
  std::string text;
  for (std::uint64_t i = first; i < std::min(first + rows_at_a_time, part.rows); ++i) {
    for (const std::string& cell : part.row(fleet, i)) {
      if (cell.starts_with('{')) {
        text += '"';
        for (const char c : cell) text.append(c == '"' ? 2 : 1, c);
        text += '"';
      } else {
        text += cell;
      }
      text += ',';
    }
    text.back() = '\n';
  }
  return text;
}

void write_csv(const BenchmarkFleet& fleet, const Part& part, const fs::path& draft,
               const std::function<void()>& advance) {
  std::ofstream file{draft, std::ios::binary};
  const auto write = [&](const std::string& text) {
    if (!(file << text << std::flush)) cannot_write(draft, std::strerror(errno));
    advance();
  };
  write(part.columns + "\n");
  parallel::in_order(
      (part.rows + rows_at_a_time - 1) / rows_at_a_time,
      [&](std::size_t piece) { return csv_lines(fleet, part, piece * rows_at_a_time); },
      [&](std::size_t /*piece*/, const std::string& text) { write(text); });
}

void write_table(const BenchmarkFleet& fleet, const Part& part, const Sqlite& database,
                 const std::function<void()>& advance) {
  const std::vector<std::string_view> columns = split(part.columns, ',');
  database.execute(
      fmt::format("CREATE TABLE {} ({} TEXT)", part.table, fmt::join(columns, " TEXT, ")));
  const auto insert = database.prepare(
      fmt::format("INSERT INTO {} VALUES ({})", part.table, join(Row(columns.size(), "?"), ", ")));
  for (std::uint64_t i = 0; i < part.rows; ++i) {
    const Row row = part.row(fleet, i);
    for (int at = 0; at < std::ssize(row); ++at) {
      sqlite3_bind_text(insert.get(), at + 1, row[at].empty() ? nullptr : row[at].data(),
                        static_cast<int>(row[at].size()), SQLITE_STATIC);
    }
    std::ignore = database.step(insert);
    sqlite3_reset(insert.get());
    if (i % rows_at_a_time == 0) advance();
  }
}

// Each call stands for `rows_at_a_time` more rows.
std::function<void()> counter(const BenchmarkFleet& fleet, const Progress& progress) {
  return [&progress, done = std::uint64_t{0}, total = fleet.rows()]() mutable {
    progress(done += rows_at_a_time, total);
  };
}

}  // namespace

std::uint64_t write_fleet_csv(const BenchmarkFleet& fleet, const fs::path& folder,
                              const Progress& progress) {
  require_room(fleet, folder);
  const std::vector<Part> parts = parts_of(fleet);
  Drafts drafts;
  std::vector<fs::path> files;
  files.reserve(parts.size());
  for (const Part& part : parts)
    files.push_back(draft_of_new_file(drafts, folder / (part.table + ".csv")));
  const std::function<void()> advance = counter(fleet, progress);
  std::uint64_t bytes = 0;
  for (std::size_t i = 0; i < parts.size(); ++i) {
    write_csv(fleet, parts[i], files[i], advance);
    bytes += fs::file_size(files[i]);
  }
  drafts.commit();
  return bytes;
}

std::uint64_t write_fleet_sqlite(const BenchmarkFleet& fleet, const fs::path& file,
                                 const Progress& progress) {
  require_room(fleet, file);
  Drafts drafts;
  {
    const Sqlite database{draft_of_new_file(drafts, file),
                          SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE};
    database.execute("PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF; BEGIN");
    const std::function<void()> advance = counter(fleet, progress);
    for (const Part& part : parts_of(fleet)) write_table(fleet, part, database, advance);
    // Upstream's index for finding a table's latest result.
    database.execute(
        "CREATE INDEX history_by_table ON table_operations_history "
        "(operation_type, table_uuid, completed_at); COMMIT");
  }
  drafts.commit();
  return fs::file_size(file);
}

}  // namespace retsim::optimizer
