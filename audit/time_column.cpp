#include "audit/time_column.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "audit/suggestion.hpp"
#include "base/error.hpp"
#include "base/text.hpp"
#include "model/time/time_text.hpp"

namespace retsim::audit {
namespace {

bool holds_time(const Column& column) {
  return column.type == "date" || column.type.starts_with("timestamp");
}

std::string how_to_choose(const Table& table, std::string_view otherwise) {
  const std::string flags = suggested_flags(table);
  return flags.empty() ? std::string{otherwise} : "Try " + flags + ".";
}

// The spec's finest field on the column.
std::optional<std::size_t> field_on(const PartitionSpec& spec, const Column& column) {
  std::optional<std::size_t> finest;
  for (std::size_t at = 0; at < spec.fields.size(); ++at) {
    const PartitionField& field = spec.fields[at];
    if (field.source_id == column.id && field.transform == "identity") return at;
    const auto width = width_of(field, column);
    if (width && (!finest || width < width_of(spec.fields[*finest], column))) finest = at;
  }
  return finest;
}

const Column& named_column(const Table& table, const std::string& name) {
  const Column* found = nullptr;
  std::vector<std::string> names;
  for (const Column& column : table.columns) {
    if (column.is_dropped) continue;
    if (column.name == name) return column;
    if (found == nullptr && equal_ignoring_case(column.name, name)) found = &column;
    names.push_back(column.name);
  }
  if (found != nullptr) return *found;
  throw Error{fmt::format("The table has no column {}. {}{}", in_quotes(name),
                          did_you_mean(name, names),
                          how_to_choose(table, "Name another with --column."))};
}

const Column& partitioned_time_column(const Table& table) {
  for (const PartitionSpec& spec : table.specs) {
    const Column* only = nullptr;
    for (const PartitionField& field : spec.fields) {
      const auto source = std::ranges::find(table.columns, field.source_id, &Column::id);
      if (source == table.columns.end() || source->is_dropped || !width_of(field, *source))
        continue;
      if (only != nullptr && only != &*source) {
        throw Error{fmt::format("Both {} and {} partition it by time. Choose one with --column.",
                                in_quotes(only->name), in_quotes(source->name))};
      }
      only = &*source;
    }
    if (only != nullptr) return *only;
  }
  throw Error{"The table has no time partition. " +
              how_to_choose(table, "Name a column with --column.")};
}

// As Iceberg names the folder.
std::string period_text(WallClock start, Unit width) {
  if (width < Unit::hour) return to_text(start);
  const Civil civil = civil_of(start);
  std::string text = fmt::format("{:04}", civil.year);
  if (width <= Unit::month) text += fmt::format("-{:02}", civil.month);
  if (width <= Unit::day) text += fmt::format("-{:02}", civil.day);
  if (width <= Unit::hour) text += fmt::format("-{:02}", civil.hour);
  return text;
}

}  // namespace

Cell TimeColumn::least() const { return type == ColumnType::text ? Cell{""} : Cell{INT64_MIN}; }
Cell TimeColumn::most() const { return type == ColumnType::text ? Cell{"\xff"} : Cell{INT64_MAX}; }

std::optional<Cell> TimeColumn::cell_of(const ColumnValue& value) const {
  if (const auto* time = std::get_if<Instant>(&value)) return time->time_since_epoch().count();
  const auto& label = std::get<std::string>(value);
  if (type == ColumnType::text) return label;
  return parse_integer(label);
}

ColumnValue TimeColumn::value_of(const Cell& cell) const {
  const auto* number = std::get_if<std::int64_t>(&cell);
  if (number == nullptr) return std::get<std::string>(cell);
  if (holds_labels()) return std::to_string(*number);
  return Instant{Duration{*number}};
}

std::optional<ColumnType> type_of(const Column& column) {
  if (column.type == "string") return ColumnType::text;
  if (column.type == "int") return ColumnType::int32;
  if (column.type == "long") return ColumnType::int64;
  if (column.type == "date") return ColumnType::date;
  if (!holds_time(column)) return {};
  return column.type.starts_with("timestamptz") ? ColumnType::instant : ColumnType::local_time;
}

TimeColumn time_column(const Table& table, const StoredRetention& policy) {
  const Column& column =
      policy.labels ? named_column(table, policy.labels->column) : partitioned_time_column(table);
  const std::optional<ColumnType> type = type_of(column);
  if (!type) {
    throw Error{fmt::format("The column {} is of type {}, which holds neither times nor labels. {}",
                            in_quotes(column.name), printable(column.type),
                            how_to_choose(table, "Name another with --column."))};
  }
  if (!holds_time(column)) {
    const RetentionColumn labels = column_of(policy, ColumnKind::label);
    return {column, *type, labels, labels};
  }
  RetentionColumn times{type == ColumnType::instant ? ColumnKind::instant : ColumnKind::wall_clock};
  for (const PartitionSpec& spec : table.specs) {
    const auto field = field_on(spec, column);
    if (field && !times.width) times.width = width_of(spec.fields[*field], column);
  }
  const bool has_pattern = policy.labels && !policy.labels->pattern.empty();
  return {column, *type, times, has_pattern ? column_of(policy, ColumnKind::label) : times};
}

std::optional<Unit> width_of(const PartitionField& field, const Column& column) {
  if (field.source_id != column.id || !holds_time(column)) return {};
  if (field.transform != "identity") return granularity_named(field.transform);
  return column.type == "date" ? Unit::day : Unit::microsecond;
}

WallClock start_of(std::int64_t value, Unit width, const Column& column) {
  if (width == Unit::microsecond && column.type.ends_with("_ns")) {
    value = std::chrono::floor<Duration>(std::chrono::nanoseconds{value}).count();
  }
  return add_periods(WallClock{}, value, width);
}

PartitionFate project(const Table& table, const TimeColumn& column, const Partition& partition) {
  const PartitionSpec& spec = table.specs.at(partition.spec);
  const auto at = field_on(spec, column.column);
  if (!at || !partition.is_read)
    return {fmt::format("all of spec {}", spec.id), PartitionVerdict::keep_unpartitioned};
  const std::string lead = spec.fields[*at].name + "=";
  const PartitionValue& value = partition.values.at(*at);
  if (std::holds_alternative<std::monostate>(value)) {
    return {lead + "null", PartitionVerdict::keep_null};
  }
  const auto* number = std::get_if<std::int64_t>(&value);
  const std::string text =
      number != nullptr ? std::to_string(*number) : std::get<std::string>(value);
  const auto width = width_of(spec.fields[*at], column.column);
  if (!width) return {.name = lead + text, .value = text};
  const WallClock start =
      number != nullptr ? start_of(*number, *width, column.column) : WallClock::max();
  if (as_if_utc(start) < start_of_year_1 || as_if_utc(start) >= end_of_year_9999) {
    return {lead + text, PartitionVerdict::keep_malformed};
  }
  return {.name = lead + period_text(start, *width), .value = as_if_utc(start), .width = width};
}

std::optional<Instant> instant_of(const ColumnValue& value, const RetentionRequest& request) {
  const Zone zone = request.policy.zone_or_utc();
  if (const auto* stored = std::get_if<Instant>(&value)) {
    if (*stored < start_of_year_1 || *stored > end_of_year_9999) return {};
    const bool is_true_instant = request.column.kind == ColumnKind::instant;
    return is_true_instant ? *stored : first_reaching(zone, utc_reading(*stored));
  }
  const Pattern& pattern = request.column.pattern;
  if (!pattern.flaw().empty() || !pattern.disorder().empty()) return {};
  const auto start = pattern.parse(std::get<std::string>(value));
  return start ? std::optional{first_reaching(zone, *start)} : std::nullopt;
}

}  // namespace retsim::audit
