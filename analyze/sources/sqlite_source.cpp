#include <fmt/format.h>

#include <fstream>

#include "analyze/sources/backends.hpp"
#include "analyze/sources/sql_source.hpp"
#include "analyze/sources/sqlite.hpp"
#include "base/error.hpp"
#include "base/text.hpp"

namespace retsim::optimizer {
namespace {

// Even to read a database in WAL mode, SQLite makes two files beside it and leaves them there, and
// fails if the folder is read-only. One that has no log is whole, so it can be read without them.
bool is_idle_in_wal_mode(const std::filesystem::path& file) {
  constexpr std::streamoff journal_mode_offset = 18;
  constexpr int wal_mode = 2;
  std::error_code error;
  return std::ifstream{file, std::ios::binary}.seekg(journal_mode_offset).get() == wal_mode &&
         !std::filesystem::exists(std::filesystem::canonical(file, error) += "-wal", error);
}

class SqliteSource final : public SqlSource {
 public:
  SqliteSource(const std::filesystem::path& file, const SourceOptions& options)
      : SqlSource(options),
        file_(file),
        written_at_(last_written()),
        unlocked_(is_idle_in_wal_mode(file)),
        database_(file, SQLITE_OPEN_READONLY, unlocked_ ? "immutable=1" : "") {
    // A view or a virtual table runs a query of its own, which may never end.
    sqlite3_db_config(database_.handle(), SQLITE_DBCONFIG_ENABLE_VIEW, 0, nullptr);
    sqlite3_drop_modules(database_.handle(), nullptr);
    sqlite3_limit(database_.handle(), SQLITE_LIMIT_LENGTH, static_cast<int>(longest_row));
    // One transaction, so that all three tables are read as they were at one moment.
    database_.execute("PRAGMA trusted_schema = OFF; BEGIN");
    for (const Schema* schema : all_schemas()) learn_table(*schema, columns_of(*schema));
    sqlite3_trace_v2(database_.handle(), SQLITE_TRACE_STMT, count_statement, &statements_);
  }

  [[nodiscard]] std::string description() const override { return file_.string(); }
  [[nodiscard]] std::uint64_t queries() const override { return statements_; }

 private:
  static int count_statement(unsigned /*event*/, void* count, void* /*statement*/, void* /*sql*/) {
    ++*static_cast<std::uint64_t*>(count);
    return 0;
  }

  static std::string_view text_in(const Sqlite::Statement& row, int column) {
    sqlite3_value* value = sqlite3_column_value(row.get(), column);
    const auto* text = reinterpret_cast<const char*>(sqlite3_value_text(value));
    return {text, static_cast<std::size_t>(sqlite3_value_bytes(value))};
  }

  [[nodiscard]] std::vector<std::string> columns_of(const Schema& schema) const {
    const auto rows = database_.prepare(fmt::format("PRAGMA table_info({})", schema.table));
    std::vector<std::string> names;
    while (database_.step(rows)) names.emplace_back(text_in(rows, 1));
    return names;
  }

  // Most rows have the wanted type, and reading them by way of an index is slower than a scan.
  [[nodiscard]] std::string literal(Field field, const std::string& text) const override {
    return field == type_field ? "" : enclosed(text, '\'');
  }

  void select(const std::string& sql, const RowReader& read) override {
    const Sqlite::Statement rows = database_.prepare(sql);
    std::vector<std::string_view> cells(sqlite3_column_count(rows.get()));
    while (database_.step(rows)) {
      for (int i = 0; i < std::ssize(cells); ++i) cells[i] = text_in(rows, i);
      read(cells);
    }
    if (unlocked_ && last_written() != written_at_) {
      throw Error{
          fmt::format("{}: it changed while it was read. Run again.", printable(file_.string()))};
    }
  }

  [[nodiscard]] std::filesystem::file_time_type last_written() const {
    std::error_code gone;
    return std::filesystem::last_write_time(file_, gone);
  }

  std::filesystem::path file_;
  std::filesystem::file_time_type written_at_;
  bool unlocked_;
  std::uint64_t statements_ = 0;
  Sqlite database_;
};

}  // namespace

std::unique_ptr<Source> open_sqlite(const std::filesystem::path& file,
                                    const SourceOptions& options) {
  if (std::filesystem::file_size(file) == 0) {
    throw Error{fmt::format("{}: the file is empty. Check that it was saved completely.",
                            printable(file.string()))};
  }
  return std::make_unique<SqliteSource>(file, options);
}

}  // namespace retsim::optimizer
