#pragma once

#include <optional>
#include <string>

#include "audit/table.hpp"
#include "model/policies.hpp"
#include "model/vacuum/rules.hpp"

namespace retsim::audit {

// What to ask of a table. Whatever is absent comes from the table's own properties.
struct Question {
  Instant now;
  Zone session_zone;
  std::optional<Runner> runner;  // If absent, those that maintain the table under `vacuum_rules`.
  VacuumRules vacuum_rules;
  bool is_default_variant = false;  // The user did not say which code maintains the table.
  std::optional<IcebergImplementation> iceberg;
  std::optional<std::string> statement;
  std::optional<Instant> older_than;  // These three are as in a VacuumRequest.
  std::optional<std::int64_t> retain_last;
  std::optional<Duration> job_ttl;
  Aliases aliases;

  bool opts_in = false;  // As if it were an OpenHouse table that has opted in to VACUUM.
  TableProperties properties;
  std::optional<HistoryPolicy> history;
  std::optional<std::int64_t> versions;
  std::optional<RetentionPolicy> keep;
  std::optional<Zone> zone;
  std::optional<std::string> column;
  std::optional<std::string> pattern;
  bool has_valid_labels = false;  // Every value between two well-formed bounds is well formed.
};

// Completes the table's `state`, so that it is the request for VACUUM. A what-if changes its
// properties. Also sets its `retention_column`, and so comes before its manifests are read. Throws
// Error for a statement that breaks the grammar.
void pose(const Question& question, const std::string& name, Table& table);

// Whether the property `policies` states one. If not, OpenHouse's default applies.
bool has_history_policy(const TableProperties& properties);

}  // namespace retsim::audit
