#include "analyze/sources/text_source.hpp"

#include <fmt/format.h>

#include "base/text.hpp"

namespace retsim::optimizer {
namespace {

using Conditions = std::vector<Scan::Condition>;

void require(Conditions& conditions, Field field, const std::optional<std::string>& value) {
  if (value) conditions.push_back({field, *value});
}

Conditions by_type_and_uuid(const Filter& filter) {
  Conditions conditions;
  require(conditions, type_field, filter.operation_type);
  require(conditions, uuid_field, filter.uuid);
  return conditions;
}

}  // namespace

template <typename Record>
void TextSource::read(const Schema& schema, Conditions conditions, const std::string& wanted,
                      const Sink<Record>& sink) {
  std::vector<std::unique_ptr<Batch>> batches;
  scan({schema, std::move(conditions),
        [&]() -> Batch& { return *batches.emplace_back(make_batch(options_, wanted, sink)); }});

  Oddities all;
  for (const auto& batch : batches) {
    const Oddities found = batch->oddities();
    all.unknown_status.add(found.unknown_status);
    all.repeated_time.add(found.repeated_time);
    met_time_without_offset_ |= found.time_without_offset;
  }
  warn(
      schema, all.unknown_status,
      "an unknown status. Such an operation counts as cancelled, and such a result starts no wait");
  warn(
      schema, all.repeated_time,
      "a time that the clocks showed twice. The later instant is taken; export in UTC to be exact");
}

void TextSource::warn(const Schema& schema, const Tally& tally, std::string_view what) {
  if (tally.rows == 0) return;
  const std::string rows =
      tally.rows == 1 ? "this row has"
                      : fmt::format("this row and {} more have", with_commas(tally.rows - 1));
  warnings_.insert(fmt::format("{}: {} {}.", place_of(schema, tally.first), rows, what));
}

void TextSource::read_tables(const Filter& filter, const std::string& opt_in_property,
                             const Sink<StatsRecord>& sink) {
  Conditions conditions;
  require(conditions, uuid_field, filter.uuid);
  require(conditions, database_field, filter.database);
  require(conditions, table_field, filter.table);
  read(stats_schema(), std::move(conditions), opt_in_property, sink);
}

void TextSource::read_operations(const Filter& filter, const Sink<OperationRecord>& sink) {
  read(operations_schema(), by_type_and_uuid(filter), filter.operation_type.value(), sink);
}

void TextSource::read_history(const Filter& filter, const Sink<HistoryRecord>& sink) {
  read(history_schema(), by_type_and_uuid(filter), filter.operation_type.value(), sink);
}

std::vector<std::string> TextSource::notes() const {
  if (!met_time_without_offset_) return {};
  if (options_.zone)
    return {fmt::format("Times without an offset were read in {}.", options_.zone->id())};
  return {"Times without an offset were read as UTC. If they are not, give --export-zone."};
}

}  // namespace retsim::optimizer
