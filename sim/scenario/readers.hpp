#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/tree/fields.hpp"
#include "sim/scenario/scenario.hpp"

// The readers of the parts of a scenario file. All of them throw Error, naming the line.
namespace retsim::sim {

// A location is copied into every path, a label into its file's, and a path into every snapshot.
inline constexpr std::size_t max_location_bytes = 1'024;
inline constexpr std::size_t max_path_bytes = 4'096;

// Reads the three spellings of a time: with an offset, local, and relative ("+1h", "3d ago").
struct TimeReader {
  std::optional<Zone> zone;
  std::optional<Instant> origin;

  [[nodiscard]] Instant operator()(Cursor node) const;
};

// read_values.cpp: what both tables and events state.

// From `least` to 1,000 years.
Duration read_duration(Cursor node, Duration least = {});
Zone read_zone(Cursor node);
// A name that is safe as a part of a path.
std::string read_name(Cursor node);
std::string read_short_text(Cursor node, std::size_t most_bytes);
Settings read_settings(Fields& fields);
// The keys `rows` and `labels`.
std::vector<RowSpec> read_rows(Fields& fields, const TimeReader& time);
// Refuses labels whose rows cannot be placed in time.
void check_labels(const std::vector<RowSpec>& rows, const TableSpec& table, Cursor place);
// Refuses more rows, files or the like than one table may state.
void check_count(Cursor place, std::size_t count, std::string_view noun);

// read_table.cpp

TableSpec read_table(Cursor node, const TimeReader& time);

// read_event.cpp: the keys of an event that do not depend on the other events or on the tables.

// Returns where the event's statement is written, if it is.
std::optional<Cursor> read_verb_and_statement(Fields& fields, Event& event);
void read_arguments(Fields& fields, const TimeReader& time, Event& event);
// The keys `until`, `fault` and `skew`.
void read_disturbances(Fields& fields, Event& event);
std::optional<Recurrence> read_recurrence(Fields& fields, const TimeReader& time, Instant first);
// The key `expect`.
std::vector<Expectation> read_expectations(std::optional<Cursor> node, const TimeReader& time);

}  // namespace retsim::sim
