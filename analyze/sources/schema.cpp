#include "analyze/sources/schema.hpp"

#include <fmt/format.h>

#include "base/error.hpp"
#include "base/text.hpp"

namespace retsim::optimizer {
namespace {

std::string letters_of(std::string_view title) {
  std::string letters = lower_case(title.substr(title.rfind('.') + 1));
  std::erase_if(letters, [](char c) { return (c < 'a' || c > 'z') && (c < '0' || c > '9'); });
  return letters;
}

// The first of the column's names that the header has decides.
Layout matches_of(const Column& column, const std::vector<std::string>& header) {
  Layout matches;
  for (const std::string& name : column.names) {
    for (std::size_t i = 0; i < header.size(); ++i) {
      if (is_column_named(header[i], name)) matches.push_back({column.field, i, header[i]});
    }
    if (!matches.empty()) break;
  }
  return matches;
}

}  // namespace

const Schema& stats_schema() {
  static const Schema schema{"table_stats",
                             {{uuid_field, {"table_uuid"}},
                              {database_field, {"database_name", "database_id"}},
                              {table_field, {"table_name"}},
                              {properties_field, {"table_properties"}},
                              {time_field, {"updated_at"}, false}}};
  return schema;
}

const Schema& operations_schema() {
  static const Schema schema{"table_operations",
                             {{id_field, {"id"}, false},
                              {uuid_field, {"table_uuid"}},
                              {database_field, {"database_name", "database_id"}},
                              {table_field, {"table_name"}},
                              {type_field, {"operation_type"}},
                              {status_field, {"status"}},
                              {time_field, {"created_at"}},
                              {scheduled_field, {"scheduled_at"}}}};
  return schema;
}

const Schema& history_schema() {
  static const Schema schema{"table_operations_history",
                             {{id_field, {"id"}, false},
                              {uuid_field, {"table_uuid"}},
                              {type_field, {"operation_type"}},
                              {status_field, {"status"}},
                              {time_field, {"completed_at", "submitted_at"}}}};
  return schema;
}

std::array<const Schema*, 3> all_schemas() {
  return {&stats_schema(), &operations_schema(), &history_schema()};
}

bool is_column_named(std::string_view title, std::string_view name) {
  return letters_of(title) == letters_of(name);
}

Layout find_columns(const Schema& schema, const std::vector<std::string>& header,
                    std::string_view place) {
  Layout layout;
  for (const Column& column : schema.columns) {
    const Layout matches = matches_of(column, header);
    if (matches.size() > 1) {
      throw Error{fmt::format("{}: two columns are named {}. Keep one of them.", place,
                              in_quotes(matches[0].name))};
    }
    if (matches.empty() && column.required) {
      throw Error{fmt::format("{}: there is no column {} among {}. Include every column of {}.",
                              place, join(column.names, " or "), in_quotes(join(header, ", ")),
                              schema.table)};
    }
    layout.insert(layout.end(), matches.begin(), matches.end());
  }
  return layout;
}

}  // namespace retsim::optimizer
