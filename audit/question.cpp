#include "audit/question.hpp"

#include "audit/history.hpp"
#include "audit/runners.hpp"
#include "audit/time_column.hpp"
#include "base/error.hpp"
#include "base/tree/json.hpp"
#include "model/vacuum/path.hpp"
#include "model/vacuum/properties.hpp"
#include "model/vacuum/statement.hpp"

namespace retsim::audit {
namespace {

std::string usual_statement(const TableProperties& properties, const std::string& name) {
  VacuumStatement statement{.remove_orphans = true};
  for (const char* key : {"openhouse.databaseId", property::table_id}) {
    const std::string_view part = property::text(properties, key);
    if (!part.empty()) statement.table.emplace_back(part);
  }
  if (statement.table.empty()) statement.table.emplace_back(file_name_of(name));
  return to_text(statement);
}

std::optional<StoredRetention> retention_asked(const Question& question, std::string_view stored) {
  std::optional<StoredRetention> retention;
  try {
    retention = read_retention(stored);
  } catch (const Error&) {
    if (!question.keep) throw;
  }
  if (question.keep) {
    retention = retention.value_or(StoredRetention{});
    retention->policy = {question.keep->count, question.keep->granularity, retention->policy.zone};
  }
  if (!question.zone && !question.column && !question.pattern) return retention;
  if (!retention) throw Error{"The table has no retention policy to change. Add --keep."};
  if (question.zone) retention->policy.zone = question.zone;
  if (question.column) retention->labels = ColumnPattern{*question.column};
  if (question.pattern) {
    if (!retention->labels) throw Error{"A pattern needs a column of labels. Add --column."};
    retention->labels->pattern = *question.pattern;
  }
  return retention;
}

void change_policies(const Question& question, TableProperties& properties) {
  if (!question.history && !question.versions && !question.keep && !question.zone &&
      !question.column && !question.pattern) {
    return;
  }
  const bool has_history = question.history || question.versions || has_history_policy(properties);
  std::string& policies = properties[std::string{policies_property}];
  HistoryPolicy history = read_history(policies);
  if (question.history) {
    history = {question.history->max_age, question.history->granularity, history.versions};
  }
  history.versions = question.versions.value_or(history.versions);
  policies = write_policies(retention_asked(question, policies),
                            has_history ? std::optional{history} : std::nullopt);
}

std::optional<std::int64_t> retention_column_of(const Table& table) {
  try {
    const auto policy =
        read_retention(property::text(table.state.table.properties, policies_property));
    return policy ? std::optional{time_column(table, *policy).column.id} : std::nullopt;
  } catch (const Error&) {
    return {};  // The audit of retention will report it.
  }
}

}  // namespace

void pose(const Question& question, const std::string& name, Table& table) {
  VacuumRequest& request = table.state;
  TableProperties& properties = request.table.properties;
  request.now = question.now;
  request.session_zone = question.session_zone;
  request.older_than = question.older_than;
  request.retain_last = question.retain_last;
  request.job_ttl = question.job_ttl;
  request.aliases = question.aliases;
  table.iceberg = question.iceberg;
  table.has_valid_labels = question.has_valid_labels;
  table.may_run_merged_variant =
      question.is_default_variant && properties.contains(property::table_id);
  const std::string statement = question.statement.value_or(usual_statement(properties, name));
  if (question.opts_in || question.history || question.versions) {
    properties.emplace(property::table_id, file_name_of(name));
    properties[property::vacuum_enabled] = "true";
  }
  for (const auto& [key, value] : question.properties) properties[key] = value;
  table.runners = question.runner ? std::vector{*question.runner}
                                  : select_runners(question.vacuum_rules, properties);
  request.runner = table.runners.front();
  if (request.runner == Runner::command) {
    request.statement = statement;
    parse_vacuum(statement);
  }
  // Changing the policies writes them again, without their flaws.
  for (std::string& flaw : history_flaws(property::text(properties, policies_property), question))
    table.doubts.push_back({.cause = std::move(flaw)});
  change_policies(question, properties);
  table.retention_column = retention_column_of(table);
}

bool has_history_policy(const TableProperties& properties) {
  return unparsed_member(property::text(properties, policies_property), "history").starts_with('{');
}

}  // namespace retsim::audit
