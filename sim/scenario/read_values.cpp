#include <algorithm>
#include <array>

#include "base/text.hpp"
#include "model/policies.hpp"
#include "model/time/time_text.hpp"
#include "sim/scenario/readers.hpp"

namespace retsim::sim {
namespace {

constexpr Duration longest = std::chrono::days{365'250};
// Deleting a file looks at all the others, so the cost of a table grows as their square.
constexpr std::size_t max_items = 10'000;

Unit read_unit(Cursor node) {
  static constexpr std::array<std::string_view, 4> names{"hour", "day", "month", "year"};
  return std::array{Unit::hour, Unit::day, Unit::month, Unit::year}.at(node.choice(names));
}

// A count may be one that no policy allows, so that a scenario can show how that is refused.
Keep read_keep(Cursor node) {
  return node.parse([](std::string_view text) {
    const bool is_negative = text.starts_with('-');
    const RetentionPolicy policy = parse_keep(text.substr(is_negative ? 1 : 0));
    return Keep{is_negative ? -policy.count : policy.count, policy.granularity};
  });
}

// The keys `max_age` and `versions` stand for the property that SET POLICY (HISTORY ...) stores.
void read_history_policy(Fields& fields, Settings& settings) {
  const std::optional<Cursor> max_age = fields.find("max_age");
  const std::optional<Cursor> versions = fields.find("versions");
  if (!max_age && !versions) return;
  const Keep age = max_age ? read_keep(*max_age) : Keep{.count = 0};
  const HistoryPolicy history{age.count, age.granularity,
                              versions ? versions->integer_in(0, INT64_MAX) : 0};
  if (!settings.properties.emplace(policies_property, write_policies({}, history)).second) {
    (max_age ? max_age : versions)
        ->fail("the property 'policies' is given too. State the history in one place.");
  }
}

void read_row_range(Cursor node, const TimeReader& time, std::vector<RowSpec>& rows) {
  Fields fields{node, "a range of rows"};
  const Instant from = time(fields.require("from"));
  const std::optional<Cursor> to = fields.find("to");
  const std::optional<Cursor> every = fields.find("every");
  const std::optional<Cursor> width = fields.find("width");
  fields.refuse_others();
  const Instant last = to ? time(*to) : from;
  const Duration gap = every ? read_duration(*every, Duration{1}) : std::chrono::hours{1};
  if (last < from) node.fail("'to' precedes 'from'. Swap them.");
  check_count(node, static_cast<std::size_t>((last - from) / gap) + 1 + rows.size(), "row");
  for (Instant at = from; at <= last; at += gap) {
    rows.push_back({.at = at});
    if (width) rows.back().width = read_unit(*width);
  }
}

}  // namespace

void check_count(Cursor place, std::size_t count, std::string_view noun) {
  if (count <= max_items) return;
  place.fail("that is more than " + count_of(max_items, noun) + ". State fewer.");
}

std::string read_short_text(Cursor node, std::size_t most_bytes) {
  if (node.text().size() <= most_bytes) return node.text();
  node.fail("this is longer than " + count_of(most_bytes, "byte") + ". Shorten it.");
}

Instant TimeReader::operator()(Cursor node) const {
  return node.parse([this](const std::string& typed) {
    const std::string text = lower_case(trim(typed));
    const bool is_past = text.ends_with("ago");
    if (!is_past && !text.starts_with('+')) {
      if (zone) return parse_instant(typed, *zone);
      if (parse_time(typed).offset) return parse_instant(typed);
      throw Error{in_quotes(typed) + " has no offset. Add Z or one such as -08:00, or give the " +
                  "scenario a top-level 'zone'."};
    }
    if (!origin) throw Error{"the first event needs a date, such as 2024-06-01T12:00Z."};
    const Duration length =
        parse_duration(trim(is_past ? text.substr(0, text.size() - 3) : text.substr(1)));
    const Duration room = is_past ? *origin - start_of_year_1 : end_of_year_9999 - *origin;
    if (length < Duration{} || length >= room) {
      throw Error{in_quotes(typed) + " is negative, or leaves the years 1 to 9999."};
    }
    return is_past ? *origin - length : *origin + length;
  });
}

Duration read_duration(Cursor node, Duration least) {
  const Duration length = node.parse(parse_duration);
  if (length < least || length > longest) {
    node.fail("the length must be from " + to_text(least) + " to 1,000 years.");
  }
  return length;
}

Zone read_zone(Cursor node) { return node.parse(Zone::named); }

std::string read_name(Cursor node) {
  std::string name = node.text();
  const bool has_symbols = lower_case(name).find_first_not_of(
                               "abcdefghijklmnopqrstuvwxyz0123456789_-.") != std::string::npos;
  if (name.empty() || name.size() > 128 || has_symbols || name[0] == '.' || name[0] == '_') {
    node.fail(in_quotes(name) + " is no name. Use up to 128 letters, digits, '_', '-' and '.', " +
              "and start with a letter or a digit.");
  }
  return name;
}

Settings read_settings(Fields& fields) {
  Settings settings{.keep = fields.find("keep", read_keep),
                    .zone = fields.find("zone", read_zone),
                    .width = fields.find("width", read_unit)};
  if (const auto quota = fields.find("quota")) {
    settings.quota = quota->is_null() ? no_quota : quota->integer_in(0, INT64_MAX);
  }
  for (const Cursor property : fields.members("properties")) {
    std::optional<std::string>& value = settings.properties[property.key()];
    if (!property.is_null()) value = property.text();
  }
  if (const auto backup = fields.find("backup")) {
    settings.properties[backup_enabled_property] = backup->boolean() ? "true" : "false";
  }
  read_history_policy(fields, settings);
  return settings;
}

std::vector<RowSpec> read_rows(Fields& fields, const TimeReader& time) {
  std::vector<RowSpec> rows;
  for (const Cursor row : fields.items("rows")) {
    if (row.is_map()) {
      read_row_range(row, time, rows);
    } else {
      rows.push_back(row.is_null() ? RowSpec{.is_null = true} : RowSpec{.at = time(row)});
      check_count(row, rows.size(), "row");
    }
  }
  for (const Cursor label : fields.items("labels")) {
    rows.push_back(label.is_null() ? RowSpec{.is_null = true}
                                   : RowSpec{.label = read_short_text(label, max_path_bytes)});
    check_count(label, rows.size(), "row");
  }
  return rows;
}

void check_labels(const std::vector<RowSpec>& rows, const TableSpec& table, Cursor place) {
  if (std::ranges::none_of(rows, &RowSpec::is_label)) return;
  if (table.column != ColumnKind::label) {
    place.fail("table " + in_quotes(table.name) + " has no label column. Give it a 'pattern'.");
  }
  if (!table.pattern.disorder().empty()) {
    place.fail("labels by the pattern " + in_quotes(table.pattern.text()) +
               " cannot be placed in time. Give 'rows', with their times, for 'labels'.");
  }
}

}  // namespace retsim::sim
