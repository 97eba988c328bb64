#include "cli/flags/schedule.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "base/error.hpp"
#include "base/text.hpp"
#include "model/time/time_text.hpp"
#include "reports/stories/commands.hpp"

namespace retsim::cli {
namespace {

constexpr std::int64_t most_repeats = 1000;

// "STATUS,WHEN,key=value,...".
struct RowParts {
  std::string_view status;
  std::string_view when;
  std::map<std::string, std::string_view> named;
};

RowParts row_parts(std::string_view text, const std::vector<std::string>& keys,
                   std::string_view example) {
  const std::vector<std::string_view> parts = split(text, ',');
  if (parts.size() < 2) {
    throw Error{
        fmt::format("{} needs a status and a time. Write it like {}.", in_quotes(text), example)};
  }
  RowParts row{trim(parts[0]), trim(parts[1])};
  for (std::size_t i = 2; i < parts.size(); ++i) {
    const std::size_t equals = parts[i].find('=');
    const std::string key = lower_case(trim(parts[i].substr(0, equals)));
    if (equals == std::string_view::npos || std::ranges::count(keys, key) == 0 ||
        !row.named.emplace(key, trim(parts[i].substr(equals + 1))).second) {
      throw Error{fmt::format("{} is not expected here. {}After the time come {}=..., once each.",
                              in_quotes(parts[i]), did_you_mean(key, keys),
                              join(keys, "=... and "))};
    }
  }
  return row;
}

template <typename Status>
Status parse_status(std::string_view text) {
  std::vector<std::string> names;
  for (int i = 0; i <= static_cast<int>(Status::unknown); ++i) {
    names.emplace_back(name_of(static_cast<Status>(i)));
    if (equal_ignoring_case(text, names.back())) return static_cast<Status>(i);
  }
  throw Error{fmt::format("{} is not a status. {}Use one of {}.", in_quotes(text),
                          did_you_mean(text, names), join(names, ", "))};
}

std::optional<std::string> id_in(const RowParts& row) {
  const auto id = row.named.find("id");
  if (id == row.named.end() || id->second.empty()) return std::nullopt;
  return std::string{id->second};
}

}  // namespace

Operation parse_operation(std::string_view text, const RowClock& clock) {
  const RowParts row = row_parts(text, {"scheduled", "id"}, "SCHEDULED,7h");
  Operation operation{id_in(row), parse_status<OperationStatus>(row.status),
                      parse_when(row.when, clock.now, clock.zone)};
  const auto scheduled = row.named.find("scheduled");
  if (scheduled == row.named.end()) {
    operation.scheduled_at = usual_scheduled_at(operation);
  } else if (!equal_ignoring_case(scheduled->second, "none")) {
    operation.scheduled_at = parse_when(scheduled->second, clock.now, clock.zone);
  }
  return operation;
}

std::vector<HistoryRow> parse_results(std::string_view text, const RowClock& clock) {
  const RowParts row = row_parts(text, {"id", "times"}, "SUCCESS,25h");
  const auto times = row.named.find("times");
  const std::int64_t count =
      times == row.named.end() ? 1 : parse_integer(times->second).value_or(0);
  if (count < 1 || count > most_repeats)
    throw Error{fmt::format("times must be a whole number from 1 to {}.", most_repeats)};
  const HistoryRow result{id_in(row), parse_status<ResultStatus>(row.status),
                          parse_when(row.when, clock.now, clock.zone)};
  std::vector<HistoryRow> rows(count, result);
  return rows;
}

}  // namespace retsim::cli
