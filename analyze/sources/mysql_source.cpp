#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>

#include "analyze/sources/backends.hpp"
#include "analyze/sources/mysql_connection.hpp"
#include "analyze/sources/sql_source.hpp"
#include "base/error.hpp"
#include "base/text.hpp"

namespace retsim::optimizer {
namespace {

class MysqlSource final : public SqlSource {
 public:
  MysqlSource(const MysqlUrl& url, const SourceOptions& options)
      : SqlSource(options),
        connection_(url, options.option_file),
        address_(address_of(url)),
        datetime_zone_(options.zone) {
    // A server-wide sql_select_limit would truncate each result without an error.
    execute(
        fmt::format("SET NAMES utf8mb4, time_zone = '+00:00', sql_select_limit = {}", UINT64_MAX));
    learn_tables();
    validate_datetime_zone();
    initial_checksums_ = compute_checksums();
    execute("SET SESSION TRANSACTION ISOLATION LEVEL REPEATABLE READ");
    execute("START TRANSACTION WITH CONSISTENT SNAPSHOT, READ ONLY");
  }

  [[nodiscard]] std::string description() const override { return address_; }
  [[nodiscard]] std::uint64_t queries() const override { return result_sets_; }
  [[nodiscard]] std::vector<std::string> notes() const override {
    std::vector<std::string> notes{"All tables were read in one snapshot."};
    if (!datetime_columns_.empty()) {
      notes.push_back(datetime_zone_
                          ? fmt::format("DATETIME columns were read in {}.", datetime_zone_->id())
                          : "DATETIME columns were read as UTC, the server's zone. If they are "
                            "not, give --export-zone.");
    }
    notes.emplace_back(mysql_get_ssl_cipher(connection_.get_handle()) != nullptr
                           ? "The connection used TLS."
                           : "The connection did not use TLS. To insist on it, set ssl-mode.");
    return notes;
  }

 private:
  using QualifiedColumn = std::pair<std::string, std::string>;  // Table name and column name.

  void learn_tables() {
    std::map<std::string, std::vector<std::string>, std::less<>> columns;
    std::map<QualifiedColumn, std::string> types;
    std::map<std::string, std::string> engines;
    fetch_rows(
        "SELECT c.table_name, c.column_name, c.data_type, t.engine, "
        "IF(@@global.time_zone = 'SYSTEM', @@system_time_zone, @@global.time_zone) "
        "FROM information_schema.columns c JOIN information_schema.tables t USING (table_name) "
        "WHERE c.table_schema = DATABASE() AND t.table_schema = DATABASE() "
        "AND c.table_name LIKE 'table%' ORDER BY c.ordinal_position",
        [&](std::span<const std::string_view> row) {
          const std::string table{row[0]};
          columns[table].emplace_back(row[1]);
          types[{table, std::string{row[1]}}] = lower_case(row[2]);
          engines[table] = lower_case(row[3]);
          server_zone_ = row[4];
        });
    for (const Schema* schema : all_schemas()) {
      learn_table(*schema, columns[schema->table]);
      // A view has no engine.
      if (const std::string& engine = engines[schema->table]; !engine.empty() && engine != "innodb")
        non_innodb_tables_.push_back(schema->table);
      for (const FoundColumn& column : get_layout(*schema)) {
        const QualifiedColumn name{schema->table, column.name};
        if (types[name] == "datetime") datetime_columns_.insert(name);
        if (types[name] == "timestamp") timestamp_columns_.insert(name);
      }
    }
  }

  // A DATETIME has no zone. UTC is the default only on a server whose own zone is UTC.
  void validate_datetime_zone() const {
    if (datetime_zone_ && datetime_columns_.empty()) {
      throw Error{
          "--export-zone: the database has no DATETIME column to apply it to. Leave it out."};
    }
    constexpr std::array<std::string_view, 3> utc_names{"UTC", "ETC/UTC", "+00:00"};
    if (datetime_zone_ || datetime_columns_.empty() ||
        std::ranges::contains(utc_names, upper_case(server_zone_)))
      return;
    const auto& [table, column] = *datetime_columns_.begin();
    throw Error{
        fmt::format("{}: {}.{} is a DATETIME, which has no zone, and the server's zone is {}. Give "
                    "--export-zone with the zone in which it was written, such as UTC.",
                    printable(address_), table, printable(column), in_quotes(server_zone_))};
  }

  // The session's zone is UTC. The suffix keeps --export-zone from applying to a TIMESTAMP.
  [[nodiscard]] std::string format_column(const Schema& schema,
                                          const FoundColumn& column) const override {
    const std::string name = SqlSource::format_column(schema, column);
    const bool needs_suffix =
        datetime_zone_ && timestamp_columns_.contains({schema.table, column.name});
    return needs_suffix ? fmt::format("CONCAT({}, 'Z')", name) : name;
  }

  // The transaction's snapshot covers only InnoDB tables. Any other must not change during the run.
  std::vector<std::string> compute_checksums() {
    std::vector<std::string> checksums;
    if (non_innodb_tables_.empty()) return checksums;
    fetch_rows("CHECKSUM TABLE " + join(non_innodb_tables_, ", "),
               [&](std::span<const std::string_view> row) { checksums.emplace_back(row[1]); });
    return checksums;
  }

  void select(const std::string& sql, const RowReader& read) override {
    fetch_rows(sql, read);
    if (compute_checksums() == initial_checksums_) return;
    throw Error{fmt::format(
        "{}: a table changed while it was read, and the snapshot does not cover {}. Run again, or "
        "convert to ENGINE=InnoDB.",
        printable(address_), join(non_innodb_tables_, ", "))};
  }

  // In hexadecimal a value cannot be mistaken for SQL, whatever the mode makes of backslashes.
  [[nodiscard]] std::string literal(Field /*field*/, const std::string& text) const override {
    std::string hexadecimal;
    for (const unsigned char c : text) hexadecimal += fmt::format("{:02x}", c);
    return fmt::format("_utf8mb4 x'{}'", hexadecimal);
  }

  void execute(const std::string& sql) {
    if (mysql_real_query(connection_.get_handle(), sql.data(), sql.size()) != 0)
      fail("Check that the user may SELECT from the optimizer's tables");
  }

  // Rows are taken from the socket as they come, and never stored.
  void fetch_rows(const std::string& sql, const RowReader& read) {
    execute(sql);
    const std::unique_ptr<MYSQL_RES, decltype(&mysql_free_result)> rows{
        mysql_use_result(connection_.get_handle()), mysql_free_result};
    if (!rows) fail("Run it again");
    ++result_sets_;
    std::vector<std::string_view> cells(mysql_num_fields(rows.get()));
    while (MYSQL_ROW row = mysql_fetch_row(rows.get())) {
      const unsigned long* sizes = mysql_fetch_lengths(rows.get());
      for (std::size_t i = 0; i < cells.size(); ++i) cells[i] = {row[i], sizes[i]};
      read(cells);
    }
    if (mysql_errno(connection_.get_handle()) != 0)
      fail("Run it again, and check that no row is over 16 MiB");
  }

  [[noreturn]] void fail(std::string_view remedy) const { throw connection_.make_error(remedy); }

  MysqlConnection connection_;
  std::string address_;
  std::optional<Zone> datetime_zone_;
  std::string server_zone_;
  std::set<QualifiedColumn> datetime_columns_;
  std::set<QualifiedColumn> timestamp_columns_;
  std::vector<std::string> non_innodb_tables_;
  std::vector<std::string> initial_checksums_;
  std::uint64_t result_sets_ = 0;
};

}  // namespace

std::unique_ptr<Source> open_mysql(const MysqlUrl& url, const SourceOptions& options) {
  return std::make_unique<MysqlSource>(url, options);
}

}  // namespace retsim::optimizer
