#include "analyze/sources/deduplicating_source.hpp"

#include <fmt/format.h>

#include <map>
#include <mutex>
#include <set>
#include <tuple>
#include <vector>

#include "base/error.hpp"
#include "base/text.hpp"

namespace retsim::optimizer {
namespace {

bool matches_filter(const Filter& filter, std::string_view uuid, std::string_view operation_type) {
  return filter.operation_type == operation_type && (!filter.uuid || filter.uuid == uuid);
}

}  // namespace

// The errors below are thrown after the read, because a sink runs on the parser's threads.
void DeduplicatingSource::read_operations(const Filter& filter, const Sink<OperationRecord>& sink) {
  using Key = std::pair<std::string, std::string>;  // table_uuid and id.
  std::mutex mutex;
  std::map<Key, std::tuple<OperationStatus, Instant, std::optional<Instant>>> states;
  std::set<Key> conflicts;
  source_.read_operations(filter, [&](std::span<const OperationRecord> rows) {
    sink(rows);
    const std::lock_guard lock{mutex};
    for (const OperationRecord& row : rows) {
      if (row.id.empty() || !matches_filter(filter, row.names.uuid, row.operation_type)) continue;
      const std::tuple state{row.status, row.created_at, row.scheduled_at};
      const auto entry = states.try_emplace(Key{row.names.uuid, row.id}, state).first;
      if (entry->second != state) conflicts.insert(entry->first);
    }
  });
  if (conflicts.empty()) return;
  throw Error{fmt::format(
      "{}: table_operations has different rows with the id {}, as when exports from different "
      "times are concatenated. It is the primary key, so keep only the newest export.",
      printable(description_), in_quotes(conflicts.begin()->second))};
}

void DeduplicatingSource::read_history(const Filter& filter, const Sink<HistoryRecord>& sink) {
  std::mutex mutex;
  std::set<std::tuple<Instant, std::string, std::string>> failures;
  std::set<std::string> ambiguous_uuids;
  source_.read_history(filter, [&](std::span<const HistoryRecord> rows) {
    std::vector<HistoryRecord> unique_rows;
    const std::lock_guard lock{mutex};
    for (const HistoryRecord& row : rows) {
      if (row.status != ResultStatus::failed ||
          !matches_filter(filter, row.table_uuid, row.operation_type) ||
          failures.emplace(row.at, row.table_uuid, row.id).second) {
        unique_rows.push_back(row);
      } else if (row.id.empty()) {
        ambiguous_uuids.emplace(row.table_uuid);
      }
    }
    sink(unique_rows);
  });
  if (ambiguous_uuids.empty()) return;
  throw Error{fmt::format(
      "{}: table_operations_history has two FAILED rows for table_uuid {} with the same time and "
      "no id, so they may be one result that was exported twice. Export it with its id column.",
      printable(description_), in_quotes(*ambiguous_uuids.begin()))};
}

}  // namespace retsim::optimizer
