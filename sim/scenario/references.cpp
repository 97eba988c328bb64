#include "sim/scenario/references.hpp"

#include <fmt/core.h>

#include "base/error.hpp"
#include "base/text.hpp"
#include "model/retention/set_policy.hpp"
#include "model/vacuum/statement.hpp"

namespace retsim::sim {

std::string syntax_error_in(const Event& event) {
  try {
    if (event.verb == Verb::vacuum) parse_vacuum(event.statement);
    if (event.verb == Verb::alter) parse_set_policy(event.statement);
  } catch (const Error& error) {
    return error.what();
  }
  return "";
}

std::string table_in_statement(const Event& event) {
  const bool has_statement = event.verb == Verb::vacuum || event.verb == Verb::alter;
  if (!has_statement || !syntax_error_in(event).empty()) return "";
  if (event.verb == Verb::alter) return altered_table(event.statement);
  return join(parse_vacuum(event.statement).table, ".");
}

const std::string& snapshot_named_by(const Event& event) {
  return event.verb == Verb::write ? event.ref : event.snapshot;
}

void SnapshotNames::add(const TableSpec& table) {
  for (const Snapshot& snapshot : table.metadata.snapshots) names_.insert(snapshot.id);
  for (const auto& named : table.metadata.refs) names_.insert(named.first);
  if (table.rows.empty()) return;
  names_.insert(first_snapshot);
  names_.insert(fmt::format("{}-{}", first_snapshot, table.name));
}

void SnapshotNames::add(const Event& event) {
  if (event.verb == Verb::tag || event.verb == Verb::branch) names_.insert(event.ref);
  if (event.verb == Verb::settle) prefixes_.emplace(name_of(Verb::retention));
  const bool adds_snapshot =
      uploads_files(event.verb) || event.verb == Verb::retention || event.verb == Verb::publish;
  if (!adds_snapshot) return;
  if (event.job.empty()) {
    prefixes_.emplace(name_of(event.verb));
  } else {
    names_.insert(event.job);
  }
}

bool SnapshotNames::has(const std::string& name) const {
  const std::size_t dash = name.rfind('-');
  const bool is_numbered = dash != std::string::npos && prefixes_.contains(name.substr(0, dash)) &&
                           parse_integer(name.substr(dash + 1));
  return is_numbered || names_.contains(name);
}

std::string SnapshotNames::hint_for(const std::string& name) const {
  return did_you_mean(name, {names_.begin(), names_.end()});
}

}  // namespace retsim::sim
