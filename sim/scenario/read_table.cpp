#include <algorithm>
#include <array>
#include <map>

#include "base/text.hpp"
#include "model/policies.hpp"
#include "model/vacuum/path.hpp"
#include "sim/scenario/readers.hpp"
#include "sim/scenario/request_fields.hpp"

namespace retsim::sim {
namespace {

constexpr std::size_t max_snapshots = 1'000;

void read_column(Fields& fields, TableSpec& table) {
  const std::optional<Cursor> pattern = fields.find("pattern");
  const std::optional<Cursor> column = fields.find("column");
  const bool has_labels = pattern || fields.find("labels");
  if (has_labels) table.column = ColumnKind::label;
  if (column) table.column = column->parse(column_kind_named);
  if (table.column != ColumnKind::label) {
    if (has_labels) column->fail("only a label column has a pattern or labels. Remove this key.");
    return;
  }
  const bool hourly = table.settings.keep && table.settings.keep->granularity == Unit::hour;
  table.pattern = default_pattern(hourly ? Unit::hour : Unit::day);
  if (!pattern) return;
  table.pattern = Pattern{pattern->text()};
  if (!table.pattern.flaw().empty()) {
    pattern->fail("labels cannot be printed with this pattern: " + table.pattern.flaw());
  }
}

// A table may state its retention as a real one does, in the property `policies`.
void adopt_stored_policy(TableSpec& table) {
  const auto found = table.settings.properties.find(std::string{policies_property});
  if (table.settings.keep || found == table.settings.properties.end()) return;
  std::optional<StoredRetention> stored;
  try {
    stored = read_retention(found->second.value_or(""));
  } catch (const Error&) {
    return;  // VACUUM ignores a malformed policy, and a scenario may show that.
  }
  if (!stored) return;
  table.settings.keep = Keep{stored->policy.count, stored->policy.granularity};
  if (!table.settings.zone) table.settings.zone = stored->policy.zone;
  const RetentionColumn column = column_of(*stored, table.column);
  if (!column.pattern.flaw().empty()) return;
  table.column = column.kind;
  table.pattern = column.pattern;
}

std::vector<std::string> read_paths(const std::vector<Cursor>& nodes, const std::string& location) {
  std::vector<std::string> paths;
  if (!nodes.empty()) check_count(nodes[0], nodes.size(), "file");
  paths.reserve(nodes.size());
  for (const Cursor node : nodes) {
    paths.push_back(absolute_path(read_short_text(node, max_path_bytes), location));
  }
  return paths;
}

// Each snapshot's parent, by id.
using Parents = std::map<std::string, std::optional<std::string>>;

bool is_own_ancestor(const Snapshot& snapshot, const Parents& earlier) {
  std::optional<std::string> ancestor = snapshot.parent;
  while (ancestor && *ancestor != snapshot.id && earlier.contains(*ancestor)) {
    ancestor = earlier.at(*ancestor);
  }
  return ancestor == snapshot.id;
}

void read_snapshots(const std::vector<Cursor>& nodes, const TimeReader& time,
                    TableMetadata& table) {
  if (nodes.size() > max_snapshots) nodes[0].fail("the limit is 1,000 snapshots. State fewer.");
  Parents parents;
  for (const Cursor node : nodes) {
    Fields fields{node, "a snapshot"};
    Snapshot snapshot{.id = fields.require("id").text()};
    if (parents.contains(snapshot.id)) node.fail("two snapshots have this id. Rename one.");
    snapshot.at = time(fields.require("at"));
    if (const auto parent = fields.find("parent")) {
      if (!parent->is_null()) snapshot.parent = parent->text();
    } else if (!table.snapshots.empty()) {
      snapshot.parent = table.snapshots.back().id;
    }
    if (is_own_ancestor(snapshot, parents))
      node.fail("it is its own ancestor. Correct a 'parent'.");
    parents.emplace(snapshot.id, snapshot.parent);
    snapshot.files = read_paths(fields.items("files"), table.location);
    if (const auto flag = fields.find("unreadable")) snapshot.unreadable = flag->boolean();
    fields.refuse_others();
    table.snapshots.push_back(std::move(snapshot));
  }
  if (!table.snapshots.empty()) table.refs[main_branch] = {.snapshot = table.snapshots.back().id};
}

Ref read_ref(Cursor node) {
  Ref ref{.type = node.key() == main_branch ? RefType::branch : RefType::tag};
  if (!node.is_map()) {
    ref.snapshot = node.text();
    return ref;
  }
  static constexpr std::array<std::string_view, 2> types{"branch", "tag"};
  Fields fields{node, "a ref"};
  ref.snapshot = fields.require("snapshot").text();
  if (const auto type = fields.find("type")) ref.type = static_cast<RefType>(type->choice(types));
  for (const RefLimit& limit : ref_limits)
    ref.*limit.field = fields.find(limit.key, &Cursor::integer);
  fields.refuse_others();
  return ref;
}

void read_refs(Cursor refs, TableMetadata& table) {
  for (const Cursor node : refs.members()) {
    if (node.is_null()) {
      table.refs.erase(node.key());
      continue;
    }
    const Ref& ref = table.refs[node.key()] = read_ref(node);
    if (std::ranges::find(table.snapshots, ref.snapshot, &Snapshot::id) == table.snapshots.end()) {
      node.fail("the table has no snapshot " + in_quotes(ref.snapshot) + ". List it first.");
    }
  }
}

void read_storage(Fields& fields, const TimeReader& time, TableSpec& table) {
  TableMetadata& metadata = table.metadata;
  const std::optional<Cursor> location = fields.find("location");
  metadata.location =
      location ? read_short_text(*location, max_location_bytes) : default_location(table);
  if (location && metadata.location.empty()) {
    location->fail("this is empty. Give a path, or leave it out.");
  }
  if (const auto spelling = fields.find("listed_as")) {
    table.listed_as = read_short_text(*spelling, max_location_bytes);
  }
  const std::string& listed = table.listed_location();
  if (const auto catalog = fields.find("catalog")) {
    table.catalog = static_cast<CatalogKind>(catalog->choice(catalog_names));
  }
  if (const auto size = fields.find("page_size")) table.page_size = size->integer_in(1, INT32_MAX);
  if (const auto rows = fields.find("rows_per_file")) {
    table.rows_per_file = rows->integer_in(1, INT32_MAX);
  }

  read_snapshots(fields.items("snapshots"), time, metadata);
  if (const auto refs = fields.find("refs")) read_refs(*refs, metadata);
  if (const auto files = fields.find("files")) {
    check_count(*files, files->members().size(), "file");
    for (const Cursor file : files->members()) {
      table.files.push_back({.path = absolute_path(file.key(), listed)});
      if (!file.is_null()) table.files.back().modified_at = time(file);
    }
  }
  for (const Cursor alias : fields.members("aliases")) table.aliases[alias.key()] = alias.text();
  metadata.metadata_files = read_paths(fields.items("metadata_files"), metadata.location);
  for (const Cursor field : fields.items("partition_fields")) {
    metadata.partition_fields.push_back(field.text());
  }
  for (const Cursor neighbour : fields.members("neighbours")) {
    metadata.neighbours.push_back({neighbour.key(), read_paths(neighbour.items(), listed)});
  }
}

template <typename Status>
Status read_status(Fields& fields) {
  std::vector<std::string_view> names;
  for (int index = 0; index <= static_cast<int>(Status::unknown); ++index) {
    names.push_back(name_of(static_cast<Status>(index)));
  }
  return static_cast<Status>(fields.require("status").choice(names));
}

OperationRow read_operation(Cursor node, const TimeReader& time) {
  Fields fields{node, "an operation"};
  OperationRow row;
  Operation& operation = row.operation;
  operation.id = fields.text("id");
  operation.status = read_status<OperationStatus>(fields);
  operation.created_at = time(fields.require("created_at"));
  const bool is_claimed = operation.status == OperationStatus::scheduling ||
                          operation.status == OperationStatus::scheduled;
  if (const auto scheduled_at = fields.find("scheduled_at")) {
    if (!scheduled_at->is_null()) operation.scheduled_at = time(*scheduled_at);
  } else if (is_claimed) {
    operation.scheduled_at = operation.created_at;
  }
  row.database = fields.text("database");
  row.table_name = fields.text("table_name");
  fields.refuse_others();
  return row;
}

HistoryRow read_result(Cursor node, const TimeReader& time) {
  Fields fields{node, "a result"};
  HistoryRow row{.id = fields.text("id")};
  row.status = read_status<ResultStatus>(fields);
  row.at = time(fields.require("at"));
  fields.refuse_others();
  return row;
}

}  // namespace

TableSpec read_table(Cursor node, const TimeReader& time) {
  Fields fields{node, "a table"};
  TableSpec table;
  if (const auto name = fields.find("name")) table.name = read_name(*name);
  if (const auto database = fields.find("database")) table.database = read_name(*database);
  if (const auto uuid = fields.find("uuid")) table.uuid = uuid->is_null() ? "" : uuid->text();
  table.settings = read_settings(fields);
  read_column(fields, table);
  adopt_stored_policy(table);
  table.rows = read_rows(fields, time);
  read_storage(fields, time, table);
  for (const Cursor row : fields.items("operations")) {
    check_count(row, table.operations.size() + 1, "operation");
    table.operations.push_back(read_operation(row, time));
  }
  for (const Cursor row : fields.items("history")) {
    check_count(row, table.history.size() + 1, "result");
    table.history.push_back(read_result(row, time));
  }
  fields.refuse_others();
  check_labels(table.rows, table, node);
  return table;
}

}  // namespace retsim::sim
