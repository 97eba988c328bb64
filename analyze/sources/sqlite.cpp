#include "analyze/sources/sqlite.hpp"

#include <fmt/format.h>

#include "base/error.hpp"
#include "base/text.hpp"

namespace retsim::optimizer {
namespace {

std::string uri_of(const std::filesystem::path& file, const std::string& parameters) {
  std::string uri = "file://";
  for (const char c : std::filesystem::absolute(file).string())
    uri += c == '%' || c == '?' || c == '#' ? fmt::format("%{:02x}", int{c}) : std::string{c};
  return uri + "?" + parameters;
}

std::string_view remedy_for(int code) {
  switch (code) {
    case SQLITE_NOTADB:
      return "For exports, name the folder that holds all three";
    case SQLITE_TOOBIG:
      return "Shorten that cell to 16 MiB";
    case SQLITE_ERROR:
      return "Store the rows in ordinary tables";
    default:
      return "Check that the file is whole and not locked, and that the disk has room";
  }
}

}  // namespace

Sqlite::Sqlite(const std::filesystem::path& file, int open_flags, const std::string& parameters)
    : place_(printable(file.string())) {
  sqlite3* connection = nullptr;
  const int code = sqlite3_open_v2(uri_of(file, parameters).c_str(), &connection,
                                   open_flags | SQLITE_OPEN_URI | SQLITE_OPEN_NOMUTEX, nullptr);
  connection_.reset(connection);
  if (code != SQLITE_OK) fail();
  constexpr int patience_ms = 10'000;
  sqlite3_busy_timeout(connection, patience_ms);
}

void Sqlite::execute(const std::string& sql) const {
  if (sqlite3_exec(handle(), sql.c_str(), nullptr, nullptr, nullptr) != SQLITE_OK) fail();
}

Sqlite::Statement Sqlite::prepare(const std::string& sql) const {
  sqlite3_stmt* statement = nullptr;
  if (sqlite3_prepare_v2(handle(), sql.c_str(), -1, &statement, nullptr) != SQLITE_OK) fail();
  return Statement{statement};
}

void Sqlite::fail() const {
  throw Error{fmt::format("{}: SQLite says: {}. {}.", place_, printable(sqlite3_errmsg(handle())),
                          remedy_for(sqlite3_errcode(handle())))};
}

}  // namespace retsim::optimizer
