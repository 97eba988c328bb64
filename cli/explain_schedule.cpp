#include "cli/explain.hpp"
#include "cli/flags/schedule.hpp"
#include "cli/options.hpp"
#include "reports/stories/explanation.hpp"

namespace retsim::cli {
namespace {

TableProperties properties_of(const Arguments& arguments) {
  if (arguments.has("--property") && arguments.has("--no-properties"))
    throw Error{"--property and --no-properties contradict each other. Give only one."};
  if (arguments.has("--property") || arguments.has("--no-properties"))
    return pairs_of(arguments, "--property");
  return {{orphan_files_deletion().opt_in_property, std::string{opted_in_value}}};
}

template <typename Read>
void read_each(const Arguments& arguments, const std::string& name, Read read) {
  for (const std::string& text : uses_of(arguments, name))
    Arguments{{{name, {text}}}}.parse(name, read);
}

Exit run_explain_schedule(const Arguments& arguments) {
  const Zone zone = zone_of(arguments, "--zone");
  ScheduleRequest request{.now = now_of(arguments), .properties = properties_of(arguments)};
  const RowClock clock{request.now, arguments.has("--zone") ? std::optional{zone} : std::nullopt};
  read_each(arguments, "--operation", [&](const std::string& text) {
    request.operations.push_back(parse_operation(text, clock));
  });
  read_each(arguments, "--history", [&](const std::string& text) {
    for (const HistoryRow& row : parse_results(text, clock)) request.history.push_back(row);
    if (request.history.size() > 10'000) throw Error{"that makes over 10,000 results. Give fewer."};
  });
  return show(
      "analyzer", [&](const Subject& subject) { return explain_schedule(subject, request, zone); },
      arguments);
}

Command describe_explain_schedule() {
  return {
      .name = "explain schedule",
      .summary = "Derive whether the analyzer gives one table an operation",
      .details = R"(WHEN is an age, such as 90m or 1d2h, or an instant, such as 2026-01-09T22:00Z.
A SCHEDULING or SCHEDULED operation was claimed when it was created, unless scheduled=WHEN or
scheduled=none says otherwise. The table is opted in unless you give its properties.

Examples:
  retsim explain schedule --history SUCCESS,24h
  retsim explain schedule --operation SCHEDULED,1m --history SUCCESS,25h --variant openhouse
  retsim explain schedule --history FAILED,365d,times=5 --zone Europe/Berlin)",
      .options = explain_options({
          {.name = "--operation",
           .value = "ROW",
           .help =
               "STATUS,WHEN[,scheduled=WHEN][,id=ID]: PENDING, SCHEDULING, SCHEDULED or CANCELED",
           .repeatable = true},
          {.name = "--history",
           .value = "ROW",
           .help = "STATUS,WHEN[,id=ID][,times=N]: SUCCESS or FAILED",
           .repeatable = true},
          {.name = "--property",
           .value = "KEY=VALUE",
           .help = "A table property",
           .repeatable = true},
          {.name = "--no-properties", .help = "The table has no properties, so it is not opted in"},
          {.name = "--zone",
           .value = "ZONE",
           .help = "Show local times in this zone, and read rows' times without an offset in it"},
      }),
      .run = run_explain_schedule};
}

const Registration explain_schedule_command{describe_explain_schedule};

}  // namespace
}  // namespace retsim::cli
