#pragma once

#include <set>
#include <string>

#include "sim/scenario/scenario.hpp"

// What events refer to by name. A misspelt name would replay without complaint, and earn a verdict
// that nobody meant, so the reader checks these.
namespace retsim::sim {

// Why the event's statement does not parse, or "".
std::string syntax_error_in(const Event& event);
// The table that its statement names, if it parses: "db.t". Otherwise "".
std::string table_in_statement(const Event& event);
// The snapshot or ref that the event needs to exist, or "".
const std::string& snapshot_named_by(const Event& event);

// The snapshots and refs that a scenario has named so far. Reading a snapshot that has expired is a
// violation, and reading a misspelt one would look the same.
class SnapshotNames {
 public:
  void add(const TableSpec& table);
  void add(const Event& event);
  [[nodiscard]] bool has(const std::string& name) const;
  // "Did you mean 'initial'? ", or "".
  [[nodiscard]] std::string hint_for(const std::string& name) const;

 private:
  std::set<std::string> names_{main_branch};
  std::set<std::string> prefixes_;  // A job without a name is numbered: "write-1".
};

}  // namespace retsim::sim
