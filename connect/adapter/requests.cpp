// Each request's reader, and then its writer.

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cassert>

#include "base/text.hpp"
#include "connect/adapter/codec.hpp"
#include "model/policies.hpp"
#include "model/time/time_text.hpp"
#include "properties/generators/iceberg_calls.hpp"
#include "sim/scenario/request_fields.hpp"

namespace retsim::protocol {
namespace {

Instant read_instant(Cursor field) {
  return field.parse([](std::string_view text) { return parse_instant(text); });
}

// As in a stored policy, empty text is no zone.
std::optional<Zone> find_zone(Cursor object, std::string_view key) {
  const std::optional<Cursor> field = object.find(key);
  if (!field || field->text().empty()) return {};
  return field->parse(Zone::named);
}

std::string session_zone_text(const Zone& zone) { return zone == Zone{} ? "UTC" : zone.id(); }

template <typename Texts>
Texts read_texts_by_key(Cursor line, std::string_view key) {
  Texts texts;
  for (const Cursor member : members_given(line, key)) texts[member.key()] = member.text();
  return texts;
}

Request read_zone(Cursor line) { return ZoneRequest{line["zone"].text()}; }

void write(Value& line, const ZoneRequest& request) { line.add("zone", request.text); }

Request read_format(Cursor line) {
  return FormatRequest{read_instant(line["at"]), line["zone"].parse(Zone::named),
                       Pattern{line["pattern"].text()}};
}

void write(Value& line, const FormatRequest& request) {
  line.add("at", to_text(request.at)).add("zone", request.zone.id());
  line.add("pattern", request.pattern.text());
}

Request read_set_policy(Cursor line) { return SetPolicyRequest{line["statement"].text()}; }

void write(Value& line, const SetPolicyRequest& request) {
  line.add("statement", request.statement);
}

Unit read_granularity(Cursor field) {
  return field.parse([](std::string_view text) {
    if (const std::optional<Unit> unit = granularity_named(text)) return *unit;
    throw Error{in_quotes(text) + " is not a granularity. Use HOUR, DAY, MONTH or YEAR."};
  });
}

RetentionColumn read_column(Cursor line, const RetentionPolicy& policy) {
  const ColumnKind kind = line["column"].parse(column_kind_named);
  if (kind != ColumnKind::label)
    return {.kind = kind, .width = line.find("width", read_granularity)};
  const ColumnPattern labels{.pattern = line.find("pattern", &Cursor::text).value_or("")};
  return column_of({policy, labels}, kind);
}

Request read_retention(Cursor line) {
  RetentionRequest request;
  request.now = read_instant(line["now"]);
  request.policy = {.count = line["count"].integer(),
                    .granularity = read_granularity(line["granularity"]),
                    .zone = find_zone(line, "zone")};
  request.column = read_column(line, request.policy);
  request.session_zone = find_zone(line, "session_zone").value_or(Zone{});
  request.labels = line.texts("labels");
  request.has_null_partition = line.find("null_partition", &Cursor::boolean).value_or(false);
  return request;
}

bool has_own_width(const RetentionRequest& request) {
  return request.column.width.value_or(request.policy.granularity) != request.policy.granularity;
}

void write(Value& line, const RetentionRequest& request) {
  line.add("now", to_text(request.now));
  if (request.policy.zone) line.add("zone", request.policy.zone->id());
  line.add("granularity", upper_case(name_of(request.policy.granularity)));
  line.add("count", request.policy.count).add("column", name_of(request.column.kind));
  if (request.column.kind == ColumnKind::label) line.add("pattern", request.column.pattern.text());
  if (has_own_width(request)) line.add("width", upper_case(name_of(request.partition_width())));
  line.add("session_zone", session_zone_text(request.session_zone));
  line.add_unless_empty("labels", request.labels);
  if (request.has_null_partition) line.add("null_partition", true);
}

std::vector<Cursor> rows_in(Cursor line, std::string_view key) {
  constexpr std::size_t most_rows = 10'000;  // Each operation is matched with every result.
  std::vector<Cursor> rows = line.items(key);
  if (rows.size() <= most_rows) return rows;
  line[key].fail(fmt::format("it has more than the limit of {}.", count_of(most_rows, "item")));
}

Request read_schedule(Cursor line) {
  ScheduleRequest request{.now = read_instant(line["now"]),
                          .properties = read_texts_by_key<TableProperties>(line, "properties"),
                          .operation_type = line.find("operation_type", read_id)};
  for (const Cursor row : rows_in(line, "operations")) {
    request.operations.push_back({.id = row.find("id", read_id),
                                  .status = operation_status_named(row["status"].text()),
                                  .created_at = read_instant(row["created_at"]),
                                  .scheduled_at = row.find("scheduled_at", read_instant)});
  }
  for (const Cursor row : rows_in(line, "history")) {
    request.history.push_back({.id = row.find("id", read_id),
                               .status = result_status_named(row["status"].text()),
                               .at = read_instant(row["at"])});
  }
  return request;
}

Value operation_value(const Operation& row) {
  Value value = Value::Map{};
  value.add_unless_empty("id", row.id).add("status", name_of(row.status));
  value.add("created_at", to_text(row.created_at));
  value.add("scheduled_at", field_value(row.scheduled_at));
  return value;
}

void write(Value& line, const ScheduleRequest& request) {
  line.add("now", to_text(request.now)).add("properties", request.properties);
  line.add_unless_empty("operation_type", request.operation_type);
  line.add("operations", list_of(request.operations, operation_value));
  line.add("history", list_of(request.history, history_value));
}

void read_field(Cursor given, std::optional<Instant>& at) { at = read_instant(given); }
void read_field(Cursor given, std::optional<Duration>& age) { age = given.parse(parse_duration); }
void read_field(Cursor given, std::optional<std::int64_t>& number) { number = given.integer(); }
void read_field(Cursor given, bool& is_set) { is_set = given.boolean(); }

Ref read_ref(Cursor given) {
  const auto type_named = [](std::string_view text) {
    if (equal_ignoring_case(text, "branch")) return RefType::branch;
    if (equal_ignoring_case(text, "tag")) return RefType::tag;
    throw Error{in_quotes(text) + " is not a type of ref. Use branch or tag."};
  };
  Ref ref{.snapshot = read_id(given["snapshot"]), .type = given["type"].parse(type_named)};
  for (const RefLimit& limit : ref_limits)
    ref.*limit.field = given.find(limit.key, &Cursor::integer);
  return ref;
}

// `snapshots`, their `files` and `refs` are required. If a misspelt key were read as an empty list,
// every file would look like an orphan.
TableMetadata read_table(Cursor line) {
  TableMetadata table{.location = line["location"].text(),
                      .properties = read_texts_by_key<TableProperties>(line, "properties"),
                      .metadata_files = line.texts("metadata_files"),
                      .partition_fields = line.texts("partition_fields")};
  for (const Cursor other : line.items("neighbours")) {
    table.neighbours.push_back({other["name"].text(), other.texts("files")});
  }
  table.snapshots = line["snapshots"].each([](Cursor snapshot) {
    return Snapshot{.id = read_id(snapshot["id"]),
                    .parent = snapshot.find("parent", read_id),
                    .at = read_instant(snapshot["at"]),
                    .files = snapshot["files"].each(&Cursor::text),
                    .unreadable = snapshot.find("unreadable", &Cursor::boolean).value_or(false)};
  });
  if (!table.snapshots.empty()) line.require("refs");
  for (const Cursor ref : members_given(line, "refs")) table.refs[ref.key()] = read_ref(ref);
  return table;
}

std::vector<ListedFile> read_listing(Cursor line) {
  std::vector<ListedFile> listing;
  for (const Cursor file : line.items("files")) {
    listing.push_back({file["path"].text(), file.find("modified_at", read_instant)});
  }
  return listing;
}

template <Runner call>
Request read_call(Cursor line) {
  VacuumRequest request{.now = read_instant(line["now"]),
                        .table = read_table(line),
                        .listing = read_listing(line),
                        .runner = call,
                        .older_than = read_instant(line["older_than"])};
  if (call == Runner::expiry_call) request.retain_last = line.find("retain_last", &Cursor::integer);
  return request;
}

Request read_vacuum(Cursor line) {
  VacuumRequest request{
      .now = read_instant(line["now"]),
      .session_zone = find_zone(line, "session_zone").value_or(Zone{}),
      .table = read_table(line),
      .listing = read_listing(line),
      .aliases = read_texts_by_key<Aliases>(line, "aliases"),
      .out_of_quota = line.find("out_of_quota", &Cursor::boolean).value_or(false)};
  if (const auto runner = line.find("runner")) request.runner = runner->parse(runner_named);
  if (request.runner == Runner::command) request.statement = line["statement"].text();
  for_each_runner_argument(
      [&](const RunnerArgument& argument, auto& field) {
        if (const auto given = line.find(argument.protocol_key)) read_field(*given, field);
      },
      request);
  return request;
}

// The keys of the extension `vacuum_context`.
void write_vacuum_context(Value& line, const VacuumRequest& request) {
  line.add("runner", name_of(request.runner));
  for_each_runner_argument(
      [&](const RunnerArgument& argument, const auto& field) {
        line.add_unless_empty(argument.protocol_key, field_value(field));
      },
      request);
  line.add("metadata_files", request.table.metadata_files);
  line.add("partition_fields", request.table.partition_fields);
  line.add("neighbours", list_of(request.table.neighbours, [](const Neighbour& other) {
             return Value{{"name", other.name}, {"files", other.files}};
           }));
}

void write_table_and_listing(Value& line, const VacuumRequest& request) {
  const TableMetadata& table = request.table;
  const auto snapshot_value = [&](const Snapshot& snapshot) {
    Value value{{"id", snapshot.id}};
    value.add_unless_empty("parent", snapshot.parent).add("at", to_text(snapshot.at));
    value.add("files", files_needed(table, snapshot));
    if (snapshot.unreadable) value.add("unreadable", true);
    return value;
  };
  const auto file_value = [](const ListedFile& file) {
    return Value{{"path", file.path}, {"modified_at", field_value(file.modified_at)}};
  };
  line.add("properties", table.properties).add("location", table.location);
  line.add("snapshots", list_of(table.snapshots, snapshot_value));
  line.add("refs", map_of(table.refs, ref_value));
  line.add("files", list_of(request.listing, file_value));
}

void write_call(Value& line, const VacuumRequest& request) {
  line.add("now", to_text(request.now)).add("older_than", field_value(request.older_than));
  line.add_unless_empty("retain_last", request.retain_last);
  write_table_and_listing(line, request);
}

void write(Value& line, const VacuumRequest& request) {
  line.add("now", to_text(request.now)).add("statement", request.statement);
  line.add("session_zone", session_zone_text(request.session_zone));
  write_table_and_listing(line, request);
  line.add_unless_empty("aliases", request.aliases);
  if (request.out_of_quota) line.add("out_of_quota", true);
  if (!fits_protocol(request)) write_vacuum_context(line, request);
}

void write(Value&, const FleetRequest&) { assert(false && "no op carries a fleet"); }

struct Op {
  std::string_view name;
  bool (*carries)(const Request&);
  Request (*read)(Cursor);
};

template <typename Kind>
bool is(const Request& request) {
  return std::holds_alternative<Kind>(request);
}

template <Runner call>
bool is_call(const Request& request) {
  const auto* run = std::get_if<VacuumRequest>(&request);
  return run != nullptr && run->runner == call && is_plain_call(*run);
}

bool is_other_vacuum(const Request& request) {
  const auto* run = std::get_if<VacuumRequest>(&request);
  return run != nullptr && !is_plain_call(*run);
}

constexpr std::array ops{
    Op{"zone", is<ZoneRequest>, read_zone},
    Op{"format", is<FormatRequest>, read_format},
    Op{"retention", is<RetentionRequest>, read_retention},
    Op{"schedule", is<ScheduleRequest>, read_schedule},
    Op{"vacuum", is_other_vacuum, read_vacuum},
    Op{"set_policy", is<SetPolicyRequest>, read_set_policy},
    Op{"expire", is_call<Runner::expiry_call>, read_call<Runner::expiry_call>},
    Op{"orphans", is_call<Runner::orphan_call>, read_call<Runner::orphan_call>}};

}  // namespace

std::string_view op_of(const Request& request) {
  const auto* op = std::ranges::find_if(ops, [&](const Op& each) { return each.carries(request); });
  return op == ops.end() ? "" : op->name;
}

std::vector<std::string> all_ops() {
  std::vector<std::string> names;
  names.reserve(ops.size());
  for (const Op& op : ops) names.emplace_back(op.name);
  return names;
}

std::vector<std::string> extensions_of(std::string_view op, const Request& request) {
  std::vector<std::string> used;
  const auto* retention = std::get_if<RetentionRequest>(&request);
  if (retention != nullptr && has_own_width(*retention)) used.emplace_back("width");
  if (retention != nullptr && retention->has_null_partition) used.emplace_back("null_partition");
  const auto* schedule = std::get_if<ScheduleRequest>(&request);
  if (schedule != nullptr && schedule->operation_type) used.emplace_back("operation_type");
  if (op == "vacuum" && !fits_protocol(std::get<VacuumRequest>(request))) {
    used.emplace_back("vacuum_context");
  }
  return used;
}

std::vector<std::string> all_extensions() {
  return {"width", "operation_type", "vacuum_context", "null_partition"};
}

Request read_request(std::string_view op, Cursor line) {
  const auto* found = std::ranges::find(ops, op, &Op::name);
  assert(found != ops.end());
  return found->read(line);
}

void write_request(Value& line, std::string_view op, const Request& request) {
  line.add("op", op);
  const auto* call = std::get_if<VacuumRequest>(&request);
  if (call != nullptr && op != "vacuum") return write_call(line, *call);
  std::visit([&](const auto& kind) { write(line, kind); }, request);
}

}  // namespace retsim::protocol
