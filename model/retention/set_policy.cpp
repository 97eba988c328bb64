#include "model/retention/set_policy.hpp"

#include <fmt/core.h>

#include "base/sql.hpp"
#include "base/text.hpp"

namespace retsim {
namespace {

constexpr std::string_view remedy =
    "Write it like SET POLICY (RETENTION=30d WITH TIMEZONE 'Asia/Tokyo' ON COLUMN dt WHERE "
    "PATTERN='yyyy-MM-dd').";

// The grammar has only the short spelling.
RetentionPolicy take_period(SqlReader& sql) {
  const std::string_view word = sql.peek();
  const std::optional<RetentionPolicy> policy = find_keep(word);
  if (!policy || word.find_first_not_of("0123456789") != word.size() - 1) {
    sql.fail("a count with its unit h, d, m or y, as in 30d");
  }
  sql.skip();
  return *policy;
}

std::string take_table(SqlReader& sql) {
  if (!sql.accept("ALTER")) return "";
  sql.expect("TABLE");
  return join(sql.name(), ".");
}

}  // namespace

std::string altered_table(std::string_view statement) {
  SqlReader sql{statement, remedy};
  return take_table(sql);
}

StoredRetention parse_set_policy(std::string_view statement) {
  SqlReader sql{statement, remedy};
  take_table(sql);
  sql.expect("SET POLICY ( RETENTION =");
  StoredRetention stored{.policy = take_period(sql)};
  if (sql.accept("WITH")) {
    sql.expect("TIMEZONE");
    if (const std::string zone = sql.text(); !zone.empty()) stored.policy.zone = Zone::named(zone);
  }
  if (sql.accept("ON")) {
    sql.expect("COLUMN");
    ColumnPattern labels{.column = join(sql.name(), ".")};
    if (sql.accept("WHERE")) {
      sql.expect("PATTERN =");
      labels.pattern = sql.text();
    }
    stored.labels = std::move(labels);
  }
  sql.expect(")");
  sql.accept(";");
  sql.expect_end();
  return stored;
}

std::string set_policy_text(const StoredRetention& stored) {
  std::string clauses = keep_text(stored.policy);
  if (stored.policy.zone) clauses += " WITH TIMEZONE " + sql_text(stored.policy.zone->id());
  if (const auto& labels = stored.labels) {
    clauses += " ON COLUMN " + sql_name(labels->column);
    if (!labels->pattern.empty()) clauses += " WHERE PATTERN=" + sql_text(labels->pattern);
  }
  return fmt::format("ALTER TABLE db.t SET POLICY (RETENTION={})", clauses);
}

}  // namespace retsim
