#include "model/vacuum/statement.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <limits>

#include "base/sql.hpp"
#include "base/text.hpp"

namespace retsim {

VacuumStatement parse_vacuum(std::string_view text) {
  SqlReader sql{text,
                "Write VACUUM table [REMOVE ORPHAN FILES] [RETAIN n HOURS], in that order and with "
                "no semicolon."};
  sql.expect("VACUUM");
  VacuumStatement statement{.table = sql.name()};
  statement.remove_orphans = sql.accept("REMOVE");
  if (statement.remove_orphans) sql.expect("ORPHAN FILES");
  if (sql.accept("RETAIN")) {
    statement.retain_hours = parse_integer(sql.peek());
    if (!statement.retain_hours ||
        *statement.retain_hours > std::numeric_limits<std::int32_t>::max()) {
      sql.fail("a whole number from 0 to 2147483647");
    }
    sql.skip();
    sql.expect("HOURS");
  }
  sql.expect_end();
  return statement;
}

std::string to_text(const VacuumStatement& statement) {
  std::vector<std::string> names;
  std::ranges::transform(statement.table, std::back_inserter(names), sql_name);
  std::string text = "VACUUM " + join(names, ".");
  if (statement.remove_orphans) text += " REMOVE ORPHAN FILES";
  if (statement.retain_hours) text += fmt::format(" RETAIN {} HOURS", *statement.retain_hours);
  return text;
}

}  // namespace retsim
