#include "analyze/loop/memory_source.hpp"

#include <algorithm>

#include "analyze/loop/bulk.hpp"
#include "base/parallel.hpp"

namespace retsim {
namespace {

std::string_view text_of(const std::optional<std::string>& id) {
  return id ? std::string_view{*id} : std::string_view{};
}

template <typename Row, typename Record, typename View>
void deliver(const std::vector<Row>& rows, const Sink<Record>& sink, View view) {
  parallel::for_each_piece(rows.size(), 512, [&](std::size_t first, std::size_t end) {
    std::vector<Record> batch;
    batch.reserve(end - first);
    for (std::size_t i = first; i < end; ++i) batch.push_back(view(rows[i]));
    sink(batch);
  });
}

}  // namespace

void MemorySource::read_tables(const Filter&, const std::string& opt_in_property,
                               const Sink<StatsRecord>& sink) {
  ++queries_;
  deliver(fleet_.tables, sink, [&](const FleetTable& table) {
    const auto opt_in = table.properties.find(opt_in_property);
    return StatsRecord{
        table.names(),
        opt_in == table.properties.end() ? std::string_view{} : std::string_view{opt_in->second}, 0,
        updated_at_};
  });
}

void MemorySource::read_operations(const Filter&, const Sink<OperationRecord>& sink) {
  ++queries_;
  deliver(fleet_.operations, sink, [](const FleetOperation& operation) {
    const Operation& row = operation.row;
    return OperationRecord{text_of(row.id), operation.names(), operation.operation_type,
                           row.status,      row.created_at,    row.scheduled_at};
  });
}

void MemorySource::read_history(const Filter&, const Sink<HistoryRecord>& sink) {
  ++queries_;
  deliver(fleet_.history, sink, [](const FleetResult& result) {
    __builtin_prefetch(result.table_uuid.data());
    return HistoryRecord{text_of(result.row.id), result.table_uuid, result.operation_type,
                         result.row.status, result.row.at};
  });
}

FleetReply decide(const AnalyzerRules& rules, const FleetRequest& request) {
  MemorySource source{request};
  const Analysis analysis =
      analyze(rules, source, request.filter, request.now, QueryPlan::as_modelled);
  FleetReply reply{.queries = analysis.queries, .rows = analysis.rows};
  for (const StrategyOutcome& outcome : analysis.outcomes) {
    for (const ScheduledTable& table : outcome.scheduled)
      reply.scheduled.push_back({outcome.operation_type, std::string{table.names.uuid}});
  }
  std::ranges::sort(reply.scheduled);
  return reply;
}

}  // namespace retsim
