#include "cli/explain.hpp"
#include "cli/flags/vacuum.hpp"
#include "cli/options.hpp"
#include "model/vacuum/statement.hpp"
#include "reports/stories/commands.hpp"
#include "reports/stories/explanation.hpp"
#include "sim/scenario/request_fields.hpp"

namespace retsim::cli {
namespace {

Exit run_explain_vacuum(const Arguments& arguments) {
  const VacuumRequest request = request_from_flags(
      [&](std::string_view flag) { return uses_of(arguments, flag); }, now_of(arguments));
  const auto explain = [&](const Subject& subject) {
    Explanation explanation = explain_vacuum(subject, request);
    // A syntax error is bad input, unless the subject wrongly ran the statement: that is a finding.
    if (arguments.has("--statement") && explanation.judgement.violations.empty()) {
      arguments.parse("--statement", parse_vacuum);
    }
    return explanation;
  };
  return show("vacuum", explain, arguments);
}

Option repeatable(std::string name, std::string value, std::string help) {
  return {.name = std::move(name),
          .value = std::move(value),
          .help = std::move(help),
          .repeatable = true};
}

std::vector<Option> vacuum_options() {
  std::vector<Option> options{
      repeatable("--snapshot", "[ID@]WHEN",
                 "A snapshot, oldest first. Add ,file=PATH ,parent=ID ,staged or ,unreadable"),
      repeatable("--branch", "NAME=ID",
                 "A branch. Add ,min-snapshots=N ,max-snapshot-age=AGE or ,max-ref-age=AGE"),
      repeatable("--tag", "NAME=ID", "A tag. Add ,max-ref-age=AGE"),
      repeatable("--file", "PATH@WHEN", "A file in storage. WHEN may also be unknown or missing"),
      {"--statement", "SQL", std::string{"The statement (default: "} + usual_statement + ")"},
      {"--history", "AGE", "The history policy's age, such as 3d or 36h"},
      {"--versions", "N", "The history policy's count of versions"},
      repeatable("--property", "KEY=VALUE", "A table property"),
      repeatable("--unset", "KEY", "A property that the table lacks"),
      {"--session-zone", "ZONE",
       "The Spark session's zone (default: UTC). If given, a WHEN without an offset is in it"},
      {"--out-of-quota", "", "Every commit fails"},
      {"--location", "URI", "The table's location", usual_location},
      repeatable("--alias", "A=B", "Two authorities that name one store"),
      repeatable("--metadata-file", "PATH", "The current metadata file, or one in its log"),
      repeatable("--partition-field", "NAME", "A partition field, whose folders are never hidden"),
      repeatable("--neighbour", "NAME", "Another table in this location. Add ,file=PATH"),
      {"--runner", "NAME", "What runs", "command", runner_names()},
  };
  for_each_runner_argument([&](const RunnerArgument& argument) {
    options.push_back({argument.flag, argument.placeholder, argument.help});
  });
  return options;
}

Command describe_explain_vacuum() {
  return {
      .name = "explain vacuum",
      .summary = "Derive what VACUUM removes from a small table, and how the jobs would differ",
      .details =
          R"(WHEN is an age (10d, 36h, 1d1ms) or a time (2026-08-01T00:00Z). A PATH may be relative to the
location. Snapshots are s1, s2 and so on; each is the child of the one before, and the last is the
head of main. A ref's AGE without a unit is in milliseconds. The table starts as an OpenHouse table
that has opted in.

Examples:
  retsim explain vacuum --snapshot 10d --snapshot 4d --snapshot 1h --file data/stray@4d
  retsim explain vacuum --snapshot 1d --snapshot 1m,staged --versions 5 --variant openhouse
  retsim explain vacuum --snapshot 9d,file=data/a --snapshot 8d --tag v1=s1,max-ref-age=7d)",
      .options = explain_options(vacuum_options()),
      .run = run_explain_vacuum};
}

const Registration explain_vacuum_command{describe_explain_vacuum};

}  // namespace
}  // namespace retsim::cli
