#include "analyze/loop/table_study.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <mutex>
#include <tuple>

#include "analyze/loop/memory_source.hpp"
#include "base/error.hpp"
#include "base/text.hpp"
#include "model/analyzer/wording.hpp"

namespace retsim {
namespace {

bool goes_by(const TableNames& names, std::string_view wanted) {
  return (wanted == names.uuid && !wanted.empty()) || wanted == names.table ||
         (wanted.size() == names.database.size() + 1 + names.table.size() &&
          wanted.starts_with(names.database) && wanted[names.database.size()] == '.' &&
          wanted.ends_with(names.table));
}

std::string full_name(const FleetTable& table) { return table.database + "." + table.name; }

std::optional<std::string> id_of(std::string_view id) {
  return id.empty() ? std::nullopt : std::optional{std::string{id}};
}

// Copies one table's rows out of a source.
class Excerpt {
 public:
  Excerpt(RowSource& source, std::string wanted) : source_(source), wanted_(std::move(wanted)) {}

  void add(const Strategy& strategy, Filter filter) {
    filter.operation_type = strategy.operation_type;
    find_table(strategy.opt_in_property, filter);
    filter.uuid = fleet.tables.front().uuid;
    source_.read_operations(
        filter, each<OperationRecord>([&](const OperationRecord& row) {
          const auto [uuid, database, table] = row.names;
          if (uuid != filter.uuid || row.operation_type != strategy.operation_type) return;
          fleet.operations.push_back(
              {*filter.uuid,
               std::string{database},
               std::string{table},
               strategy.operation_type,
               {id_of(row.id), row.status, row.created_at, row.scheduled_at}});
        }));
    source_.read_history(
        filter, each<HistoryRecord>([&](const HistoryRecord& row) {
          if (row.table_uuid != filter.uuid || row.operation_type != strategy.operation_type)
            return;
          fleet.history.push_back(
              {*filter.uuid, strategy.operation_type, {id_of(row.id), row.status, row.at}});
        }));
    std::ranges::sort(fleet.operations, {}, [](const FleetOperation& operation) {
      return std::tie(operation.row.created_at, operation.row.id);
    });
  }

  FleetRequest fleet;
  std::optional<Instant> updated_at;
  std::uint64_t rows_read = 0;

 private:
  template <typename Record, typename Visit>
  Sink<Record> each(Visit visit) {
    return [this, visit](std::span<const Record> rows) {
      const std::lock_guard lock{mutex_};
      rows_read += rows.size();
      for (const Record& row : rows) visit(row);
    };
  }

  void find_table(const std::string& property, const Filter& filter) {
    std::vector<FleetTable> found;
    source_.read_tables(filter, property, each<StatsRecord>([&](const StatsRecord& row) {
                          const auto [uuid, database, table] = row.names;
                          if (!filter.admits(row.names) || !goes_by(row.names, wanted_)) return;
                          updated_at = row.updated_at;
                          found.push_back({std::string{uuid},
                                           std::string{database},
                                           std::string{table},
                                           {{property, std::string{row.opt_in}}}});
                        }));
    if (found.empty()) {
      throw Error{
          fmt::format("--table: there is no table {}. Give DATABASE.TABLE or a UUID, in "
                      "exact letter case.",
                      in_quotes(wanted_))};
    }
    if (found.size() > 1) refuse_several(found);
    if (fleet.tables.empty()) fleet.tables = found;
    fleet.tables.front().properties.merge(found.front().properties);
  }

  [[noreturn]] void refuse_several(std::vector<FleetTable>& found) const {
    std::ranges::sort(found, {}, &FleetTable::uuid);
    throw Error{fmt::format(
        "--table: {} tables go by {}, such as {} ({}) and {} ({}). Give DATABASE.TABLE or a UUID.",
        with_commas(found.size()), in_quotes(wanted_), in_quotes(full_name(found[0])),
        printable(found[0].uuid), in_quotes(full_name(found[1])), printable(found[1].uuid))};
  }

  RowSource& source_;
  std::string wanted_;
  std::mutex mutex_;
};

Derivation derive_in_pass(const AnalyzerRules& rules, FleetRequest fleet, const Filter& filter,
                          const std::string& type) {
  const FleetTable& table = fleet.tables.front();
  if (table.uuid.empty()) return {{"UUID", "null", "no row can be joined to it"}};
  const Filter pass = rules.pass_of(filter, table.names());
  const std::size_t hidden = std::erase_if(fleet.operations, [&](const FleetOperation& operation) {
    return operation.operation_type == type && !rules.sees_operation(pass, operation.names());
  });
  Derivation steps{{"UUID", table.uuid}};
  if (hidden > 0)
    steps.push_back({"not seen", count_of(hidden, "operation"), "under the table's former name"});
  for (Fact& step : derive(rules, rows_of(fleet, table, type), Zone{}))
    steps.push_back(std::move(step));
  return steps;
}

}  // namespace

TableStudy study_table(const AnalyzerRules& rules, RowSource& source, const Filter& filter,
                       const std::string& wanted, Instant now) {
  Excerpt excerpt{source, wanted};
  excerpt.fleet.now = now;
  for (const Strategy& strategy : rules.strategies) {
    if (filter.operation_type.value_or(strategy.operation_type) == strategy.operation_type)
      excerpt.add(strategy, filter);
  }
  MemorySource rows{excerpt.fleet, excerpt.updated_at};
  TableStudy study{analyze(rules, rows, filter, now), full_name(excerpt.fleet.tables.at(0))};
  study.analysis.queries = source.queries();
  study.analysis.rows = excerpt.rows_read;
  for (const StrategyOutcome& outcome : study.analysis.outcomes)
    study.derivations.push_back(
        derive_in_pass(rules, excerpt.fleet, filter, outcome.operation_type));
  return study;
}

}  // namespace retsim
