#include "analyze/loop/benchmark_fleet.hpp"

#include <array>

#include "model/analyzer/strategy.hpp"

namespace retsim {
namespace {

using namespace std::chrono_literals;

// Each column draws from a stream of its own. A UUID takes two.
enum Stream : std::uint8_t {
  table_uuid = 1,
  table_database = 3,
  table_opt_in = 4,
  result_table = 5,
  result_age = 6,
  result_status = 7,
  result_id = 8,
  operation_table = 10,
  operation_age = 11,
  operation_status = 12,
  operation_id = 13,
};

// The first output of SplitMix64.
std::uint64_t draw(std::uint64_t stream, std::uint64_t index) {
  std::uint64_t z = (stream << 40) + index + 0x9e3779b97f4a7c15;
  z = (z ^ (z >> 30)) * 0xbf58476d1ce4e5b9;
  z = (z ^ (z >> 27)) * 0x94d049bb133111eb;
  return z ^ (z >> 31);
}

Duration draw_below(Duration limit, Stream stream, std::uint64_t index) {
  return Duration{draw(stream, index) % limit.count()};
}

std::string draw_uuid(Stream stream, std::uint64_t index) {
  const std::array halves{draw(stream, index), draw(stream + 1, index)};
  std::string text = "xxxxxxxx-xxxx-xxxx-xxxx-xxxxxxxxxxxx";
  int digit = 0;
  for (char& c : text) {
    if (c == '-') continue;
    c = "0123456789abcdef"[halves[digit / 16] >> (60 - 4 * (digit % 16)) & 0xf];
    ++digit;
  }
  return text;
}

const Strategy& strategy() {
  static const Strategy orphans = orphan_files_deletion();
  return orphans;
}

}  // namespace

std::string BenchmarkFleet::database_of(std::uint64_t table) const {
  return "db" + std::to_string(draw(table_database, table) % databases);
}

FleetTable BenchmarkFleet::table(std::uint64_t index) const {
  return {draw_uuid(table_uuid, index),
          database_of(index),
          name_of(index),
          {{"write.format.default", "orc"},
           {strategy().opt_in_property, draw(table_opt_in, index) % 10 < 8 ? "true" : "false"}}};
}

FleetOperation BenchmarkFleet::operation(std::uint64_t index) const {
  using enum OperationStatus;
  constexpr std::array statuses{pending,   pending,   scheduling, scheduled, scheduled,
                                scheduled, scheduled, scheduled,  scheduled, canceled};
  Operation row{draw_uuid(operation_id, index), statuses[draw(operation_status, index) % 10],
                now - 1min - draw_below(12h, operation_age, index)};
  if (row.status == scheduling || row.status == scheduled) row.scheduled_at = row.created_at + 1min;
  const std::uint64_t table = draw(operation_table, index) % tables;
  return {draw_uuid(table_uuid, table), database_of(table), name_of(table),
          strategy().operation_type, std::move(row)};
}

std::uint64_t BenchmarkFleet::table_of_result(std::uint64_t index) const {
  return draw(result_table, index) % tables;
}

FleetResult BenchmarkFleet::result(std::uint64_t index) const {
  const bool failed = draw(result_status, index) % 10 < 2;
  return {draw_uuid(table_uuid, table_of_result(index)),
          strategy().operation_type,
          {draw_uuid(result_id, index), failed ? ResultStatus::failed : ResultStatus::success,
           now - draw_below(240h, result_age, index)}};
}

FleetRequest BenchmarkFleet::in_memory() const {
  FleetRequest fleet{.now = now};
  fleet.tables.reserve(tables);
  fleet.operations.reserve(operations());
  fleet.history.reserve(results());
  for (std::uint64_t i = 0; i < tables; ++i) fleet.tables.push_back(table(i));
  for (std::uint64_t i = 0; i < operations(); ++i) fleet.operations.push_back(operation(i));
  for (std::uint64_t i = 0; i < results(); ++i) fleet.history.push_back(result(i));
  return fleet;
}

}  // namespace retsim
