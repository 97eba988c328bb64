#include <fmt/core.h>

#include <algorithm>

#include "base/secrets.hpp"
#include "base/text.hpp"
#include "model/analyzer/strategy.hpp"
#include "model/time/time_text.hpp"
#include "reports/stories/commands.hpp"

namespace retsim {
namespace {

std::string age_text(Instant at, Instant now) { return compact_text(now - at); }

std::string id_text(const std::optional<std::string>& id) { return id ? ",id=" + *id : ""; }

std::string flag_value(const Operation& operation, Instant now) {
  std::string text =
      fmt::format("{},{}", name_of(operation.status), age_text(operation.created_at, now));
  if (operation.scheduled_at != usual_scheduled_at(operation))
    text +=
        ",scheduled=" + (operation.scheduled_at ? age_text(*operation.scheduled_at, now) : "none");
  return text + id_text(operation.id);
}

std::string property_flags(const TableProperties& properties) {
  if (properties.empty()) return " --no-properties";
  if (properties ==
      TableProperties{{orphan_files_deletion().opt_in_property, std::string{opted_in_value}}})
    return "";
  std::string flags;
  for (const auto& [key, value] : properties)
    flags += " " + shell_flag("--property", fmt::format("{}={}", key, redact_property(key, value)));
  return flags;
}

}  // namespace

std::optional<Instant> usual_scheduled_at(const Operation& operation) {
  const bool claimed = operation.status == OperationStatus::scheduling ||
                       operation.status == OperationStatus::scheduled;
  return claimed ? std::optional{operation.created_at} : std::nullopt;
}

std::string explain_command(const ScheduleRequest& request, std::string_view subject_flag) {
  std::string command = fmt::format("retsim explain schedule {} --now {}{}", subject_flag,
                                    to_text(request.now), property_flags(request.properties));
  for (const Operation& operation : request.operations)
    command += " --operation " + shell_word(flag_value(operation, request.now));
  for (auto row = request.history.begin(); row != request.history.end();) {
    const auto next = std::find_if(row, request.history.end(),
                                   [&](const HistoryRow& other) { return other != *row; });
    const std::string times = next - row > 1 ? fmt::format(",times={}", next - row) : "";
    command += " --history " +
               shell_word(fmt::format("{},{}{}{}", name_of(row->status),
                                      age_text(row->at, request.now), id_text(row->id), times));
    row = next;
  }
  return command;
}

}  // namespace retsim
