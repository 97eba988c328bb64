#pragma once

#include <sqlite3.h>

#include <filesystem>
#include <memory>
#include <string>

namespace retsim::optimizer {

// A connection for one thread. Everything here throws Error, naming the file.
class Sqlite {
 public:
  struct Closer {
    void operator()(sqlite3* connection) const { sqlite3_close(connection); }
    void operator()(sqlite3_stmt* statement) const { sqlite3_finalize(statement); }
  };
  using Statement = std::unique_ptr<sqlite3_stmt, Closer>;

  // `parameters` are those of SQLite's URIs, such as "immutable=1".
  Sqlite(const std::filesystem::path& file, int open_flags, const std::string& parameters = "");

  [[nodiscard]] sqlite3* handle() const { return connection_.get(); }
  void execute(const std::string& sql) const;
  [[nodiscard]] Statement prepare(const std::string& sql) const;
  // Whether there is another row.
  [[nodiscard]] bool step(const Statement& statement) const {
    const int code = sqlite3_step(statement.get());
    if (code != SQLITE_ROW && code != SQLITE_DONE) fail();
    return code == SQLITE_ROW;
  }

 private:
  [[noreturn]] void fail() const;

  std::string place_;
  std::unique_ptr<sqlite3, Closer> connection_;
};

}  // namespace retsim::optimizer
