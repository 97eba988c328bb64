#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

// The columns that the analyzer reads, under the names of either revision.
namespace retsim::optimizer {

enum Field : std::uint8_t {
  id_field,
  uuid_field,
  database_field,
  table_field,
  type_field,
  status_field,
  time_field,
  scheduled_field,
  properties_field,
  field_count,
};

// Of an export, a SQLite file or a server.
inline constexpr std::size_t longest_row = std::size_t{16} << 20;

// One row's text by field. Empty where it is null or the table has no such column.
using Cells = std::array<std::string_view, field_count>;

struct Column {
  Field field;
  std::vector<std::string> names;
  bool required = true;
};

struct Schema {
  std::string table;
  std::vector<Column> columns;
};

const Schema& stats_schema();
const Schema& operations_schema();
const Schema& history_schema();
std::array<const Schema*, 3> all_schemas();

struct FoundColumn {
  Field field;
  std::size_t index;  // In the header.
  std::string name;   // As the header spells it.
};
using Layout = std::vector<FoundColumn>;

// Letter case, punctuation and a qualifier make no difference: "t.Table UUID" is "table_uuid".
bool is_column_named(std::string_view title, std::string_view name);
// Throws Error, starting with `place`, if a column is missing or appears twice.
Layout find_columns(const Schema& schema, const std::vector<std::string>& header,
                    std::string_view place);

}  // namespace retsim::optimizer
