#include "audit/audit.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "audit/iceberg/warehouse.hpp"
#include "audit/java_expiry.hpp"
#include "base/text.hpp"
#include "cli/date_order.hpp"
#include "cli/flags/vacuum.hpp"
#include "cli/options.hpp"
#include "cli/result_output.hpp"
#include "cli/terminal.hpp"
#include "model/vacuum/path.hpp"
#include "model/vacuum/statement.hpp"
#include "reports/compose/audit.hpp"
#include "reports/compose/compose.hpp"
#include "reports/json.hpp"

namespace retsim::cli {
namespace {

template <typename Read>
auto if_given(const Arguments& arguments, std::string_view name, Read read) {
  return arguments.has(name) ? std::optional{arguments.parse(name, read)} : std::nullopt;
}

// A path, or a file: URI as Hadoop prints it, or with its escapes.
std::filesystem::path local_path(const std::string& text) {
  const StoredPath uri{text};
  if (!equal_ignoring_case(uri.scheme(), "file")) return text;
  if (!uri.authority().empty() && uri.authority() != "localhost") {
    throw Error{
        fmt::format("{}: it names the host {}. For a folder on this machine, write file:///PATH.",
                    printable(text), in_quotes(uri.authority()))};
  }
  std::error_code error;
  return std::filesystem::exists(uri.path(), error) ? std::string{uri.path()}
                                                    : percent_decoded(uri.path());
}

// These are read as `explain vacuum` reads them.
VacuumRequest runner_arguments(const Arguments& arguments, Instant now) {
  const auto shared = {"--runner", "--session-zone", "--older-than", "--retain-last", "--ttl"};
  const auto values = [&](std::string_view flag) {
    return std::ranges::count(shared, flag) > 0 ? arguments.all(flag) : std::vector<std::string>{};
  };
  return request_from_flags(values, now);
}

audit::Question question_of(const Arguments& arguments, const Variant& variant) {
  const auto as_typed = [](const std::string& text) { return text; };
  const TableProperties aliases = pairs_of(arguments, "--alias");
  audit::Question question{
      .now = now_of(arguments),
      .session_zone = zone_of(arguments, "--session-zone"),
      .runner = if_given(arguments, "--runner", runner_named),
      .vacuum_rules = variant.rules().vacuum,
      .is_default_variant = !arguments.has("--variant"),
      .iceberg = if_given(arguments, "--iceberg", audit::parse_iceberg_implementation),
      .statement = if_given(arguments, "--statement", as_typed),
      .aliases = {aliases.begin(), aliases.end()},
      .opts_in = arguments.has("--opt-in"),
      .properties = pairs_of(arguments, "--property"),
      .history = if_given(arguments, "--history", parse_history_age),
      .keep = if_given(arguments, "--keep", parse_keep),
      .zone = if_given(arguments, "--zone", Zone::named),
      .column = if_given(arguments, "--column", as_typed),
      .pattern = if_given(arguments, "--pattern", as_typed),
      .has_valid_labels = arguments.has("--valid-labels")};
  const VacuumRequest run = runner_arguments(arguments, question.now);
  question.older_than = run.older_than;
  question.retain_last = run.retain_last;
  question.job_ttl = run.job_ttl;
  if (arguments.has("--versions"))
    question.versions = arguments.integer("--versions", 0, INT32_MAX);
  if (question.statement && !question.runner) question.runner = Runner::command;
  if (if_given(arguments, "--statement", parse_vacuum) && question.runner != Runner::command) {
    throw Error{
        "--statement: only the runner 'command' reads one. Leave out one of the two flags."};
  }
  return question;
}

Exit print_scenario(const Variant& variant, const audit::Question& question,
                    audit::TableSource& source) {
  if (source.is_fleet())
    throw Error{"--format: a scenario is of one table. Name that table's folder."};
  const std::string name = source.names().at(0);
  const audit::Table table = source.load(0, question);
  audit::Findings findings = examine(variant, name, table);
  check_last_commit(variant, question, source, 0, table, findings);
  print(reports::audit_scenario(table, findings));
  return exit_for(reports::verdict_of(safety_of(findings)));
}

Exit run_audit(const Arguments& arguments) {
  const Variant variant = variant_of(arguments);
  const audit::Question question = question_of(arguments, variant);
  std::vector<std::filesystem::path> inventories;
  std::ranges::transform(arguments.all("--inventory"), std::back_inserter(inventories), local_path);
  if (inventories.empty() && arguments.has("--inventory-covers")) {
    throw Error{"--inventory-covers: there is no listing for it to describe. Add --inventory."};
  }
  const std::string& format = arguments.text("--format");
  std::optional<ProgressBar> bar{"reading"};
  iceberg::Warehouse warehouse{
      local_path(arguments.text("TABLE")),
      {.inventory = {.files = inventories,
                     .zone = if_given(arguments, "--inventory-zone", Zone::named),
                     .date_order = date_order_of(arguments),
                     .covered = arguments.all("--inventory-covers")},
       .trust_metadata_file = arguments.has("--current"),
       .dropped = arguments.all("--dropped"),
       .time_every_file = format == "scenario",
       .progress = [&](std::uint64_t done, std::uint64_t total) {
         if (bar) bar->update(done, total);
       }}};

  if (format == "scenario") {
    bar.reset();
    return print_scenario(variant, question, warehouse);
  }
  reports::AuditReport report{examine_all(variant, question, warehouse), warehouse.is_fleet()};
  bar.reset();
  report.views = warehouse.views();
  if (arguments.has("--all")) report.most_rows = SIZE_MAX;
  report.shows_safe_tables = arguments.has("--all") || format == "html";  // A page folds them.
  if (format == "text") print_text(compose(report));
  if (format == "json") print(audit_json(report));
  if (format == "html") print(to_html(compose(report)));
  return exit_for(reports::verdict_of(safety_of(report.tables)));
}

Command describe_audit() {
  return {
      .name = "audit",
      .summary = "Say what maintenance would do to a real Iceberg table; read-only",
      .details =
          R"(Audits retention, and whatever expires the table's snapshots and removes its orphans: VACUUM if the
table has opted in and the variant has it, else OpenHouse's two jobs or, outside OpenHouse,
Iceberg's expire_snapshots and remove_orphan_files.
Exits 1 if that removes something that must be kept, if the cutoff is early, or if a snapshot's file
is already missing; 3 if the verdict depends on something that retsim had to infer.
Without --variant, an OpenHouse table with no policy zone is SAFE only if openhouse-main agrees.
--keep and the flags after it audit the table as if it had that setting. They change nothing.

Examples:
  retsim audit examples/table --inventory inventory.csv --now 2026-08-10T02:00Z
  retsim audit /lake/db/events --variant openhouse --format html > audit.html
  retsim audit /lake/db/plain --keep 30d --zone Europe/Berlin --history 5d
  retsim audit /lake --format json)",
      .options =
          {{.name = "TABLE",
            .help =
                "A table's folder, one metadata file, or a folder of tables; a path or a file: URI",
            .required = true},
           now_option(),
           variant_option(),
           format_option({"text", "json", "html", "scenario"}),
           {"--all", "", "Show every row of each list, and every table of a fleet"},
           {.name = "--inventory",
            .value = "FILE",
            .help =
                "The storage listing: CSV, S3 Inventory, or the output of aws s3 ls --recursive "
                "or hdfs dfs -ls -R. Default: the folder itself",
            .repeatable = true},
           {.name = "--inventory-covers",
            .value = "FOLDER",
            .help = "The listing covers this folder, though it shows nothing there",
            .repeatable = true},
           {"--inventory-zone", "ZONE", "The zone of the listing's times that have no offset"},
           date_order_option(),
           {.name = "--alias",
            .value = "A=B",
            .help = "Two authorities that name one store",
            .repeatable = true},
           {"--current", "", "Trust that the catalog points at this metadata file"},
           {.name = "--dropped",
            .value = "UUID",
            .help = "A table that was dropped, and left its files in this one's location",
            .repeatable = true},
           {"--statement", "SQL", "A VACUUM statement to audit. Default: with REMOVE ORPHAN FILES"},
           {"--runner", "NAME",
            "Audit only this: VACUUM (command), a job of OpenHouse, or Iceberg's expire_snapshots "
            "(expiry-call) or remove_orphan_files (orphan-call)",
            "", runner_names()},
           {"--iceberg", "spark|VERSION",
            "What runs expire_snapshots: Spark's procedure, or the API of that release of Iceberg "
            "Java"},
           {"--valid-labels", "",
            "Trust that every label between two well-formed bounds is well formed"},
           {"--older-than", "WHEN", "A direct call's older_than: a time, or an age such as 3d"},
           {"--retain-last", "N", "A direct expiry call's retain_last"},
           {"--ttl", "AGE", "The orphan job's grace period"},
           {"--session-zone", "ZONE", "The Spark session's time zone. Default: UTC"},
           {"--keep", "COUNT", "A retention policy, such as 30d"},
           {"--zone", "ZONE", "The retention policy's zone"},
           {"--column", "NAME", "The retention column. Default: that of the time partition"},
           {"--pattern", "PATTERN", "The pattern of that column's labels"},
           {"--history", "AGE", "The history policy's age, such as 3d. Implies --opt-in"},
           {"--versions", "N", "The history policy's count of versions. Implies --opt-in"},
           {"--opt-in", "", "Treat it as an OpenHouse table that has opted in to VACUUM"},
           {.name = "--property",
            .value = "KEY=VALUE",
            .help = "A table property",
            .repeatable = true}},
      .run = run_audit};
}

const Registration audit_command{describe_audit};

}  // namespace
}  // namespace retsim::cli
