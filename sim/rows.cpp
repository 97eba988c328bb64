#include "sim/rows.hpp"

#include <absl/container/flat_hash_map.h>
#include <absl/container/flat_hash_set.h>
#include <fmt/format.h>

#include <cassert>

#include "base/text.hpp"
#include "model/vacuum/path.hpp"
#include "sim/fingerprint.hpp"

namespace retsim::sim {
namespace {

// As Iceberg names it: 2024, 2024-06, 2024-06-01, 2024-06-01-13.
std::string timestamp_partition(Instant timestamp, Unit width) {
  assert(width >= Unit::hour);
  const Civil civil = civil_of(utc_reading(timestamp));
  std::string name = fmt::format("{:04}", civil.year);
  const auto add = [&](int number) {
    name += {'-', static_cast<char>('0' + number / 10), static_cast<char>('0' + number % 10)};
  };
  if (width <= Unit::month) add(civil.month);
  if (width <= Unit::day) add(civil.day);
  if (width <= Unit::hour) add(civil.hour);
  return name;
}

std::string folder_name(std::string_view partition) {
  std::string name;
  for (const char c : partition) {
    const bool is_plain = (c >= '0' && c <= '9') || (c >= 'a' && c <= 'z') ||
                          (c >= 'A' && c <= 'Z') || c == '-' || c == '.' || c == '_';
    if (is_plain) {
      name += c;
    } else {
      name += fmt::format("%{:02X}", static_cast<unsigned char>(c));
    }
  }
  return name;
}

// A label stands for the newest row that its partition can hold.
std::optional<Instant> last_row_of(std::string_view label, const Pattern& pattern,
                                   const Zone& zone) {
  const std::optional<WallClock> start = pattern.parse(label);
  if (!start) return {};
  const auto last = resolve(zone, add_periods(*start, 1, pattern.unit()) - Duration{1});
  if (const auto* repeated = std::get_if<Repeated>(&last)) return repeated->second;
  if (const auto* skipped = std::get_if<Skipped>(&last)) return skipped->gap_end - Duration{1};
  return std::get<Unique>(last).at;
}

}  // namespace

Row make_row(const TableSpec& spec, const TableState& table, const RowSpec& row,
             std::string_view name) {
  static const Zone utc = Zone::named("UTC");
  const Zone zone = table.zone.value_or(utc);
  const bool has_labels = spec.column == ColumnKind::label;
  Row made{.id = Fingerprint{}.add(name).value(),
           .width = has_labels ? spec.pattern.unit() : row.width.value_or(table.width()),
           .is_null = row.is_null,
           .happened_at = row.at};
  if (row.is_null) {
    made.partition = "null";
  } else if (has_labels) {
    made.partition = row.at ? spec.pattern.format(*row.at, zone) : row.label;
    if (!row.at) made.happened_at = last_row_of(row.label, spec.pattern, zone);
  } else {
    assert(row.at);  // Only a label column has rows that are known by their label.
    const Instant at = row.at.value_or(Instant{});
    made.timestamp = spec.column == ColumnKind::wall_clock ? as_if_utc(zone.wall(at)) : at;
    made.partition = timestamp_partition(made.timestamp, made.width);
  }
  made.file = absolute_path(concatenated({"data/p=", folder_name(made.partition), "/", name}),
                            table.metadata.location);
  return made;
}

std::vector<Row> make_rows(const TableSpec& spec, const TableState& table,
                           std::span<const RowSpec> rows, const std::string& name) {
  struct OpenFile {
    std::string path;
    std::int64_t rows = 0;
  };
  absl::flat_hash_map<std::pair<std::string, bool>, OpenFile> open;  // For each partition.
  std::vector<Row> made;
  made.reserve(rows.size());
  for (const RowSpec& spec_of_row : rows) {
    Row row = make_row(spec, table, spec_of_row, name + '-' + std::to_string(made.size() + 1));
    row.id = Fingerprint{}.add(name, made.size()).value();  // Not that of a writer named `name`-1.
    OpenFile& file = open[{row.partition, row.is_null}];
    if (file.rows++ % spec.rows_per_file == 0) file.path = row.file;
    row.file = file.path;
    made.push_back(std::move(row));
  }
  return made;
}

std::vector<std::string> files_holding(std::span<const Row> rows) {
  std::vector<std::string> files;
  absl::flat_hash_set<std::string_view> seen;
  for (const Row& row : rows) {
    if (seen.insert(row.file).second) files.push_back(row.file);
  }
  return files;
}

std::string file_beside(std::string_view file, std::string_view name) {
  return fmt::format("{}/{}", folder_of(file), name);
}

}  // namespace retsim::sim
