#include <fmt/core.h>

#include "cli/explain.hpp"
#include "cli/formula.hpp"
#include "cli/options.hpp"
#include "model/retention/set_policy.hpp"

namespace retsim::cli {
namespace {

void refuse_together(const Arguments& arguments, std::string_view given,
                     std::initializer_list<std::string_view> others) {
  for (const std::string_view other : others) {
    if (arguments.has(given) && arguments.has(other)) {
      throw Error{fmt::format("{} and {} cannot both be given. Keep one.", given, other)};
    }
  }
}

RetentionColumn column_from(const Arguments& arguments) {
  const bool names_labels = arguments.has("--pattern") || arguments.has("--label");
  RetentionColumn column{.kind = names_labels ? ColumnKind::label : ColumnKind::instant};
  if (arguments.has("--column")) column.kind = column_kind_named(arguments.text("--column"));
  if (names_labels && column.kind != ColumnKind::label) {
    throw Error{"--pattern and --label describe a label column. Remove them, or --column."};
  }
  if (arguments.has("--partition")) {
    if (column.kind == ColumnKind::label) {
      throw Error{"--partition: a label's pattern gives its width. Remove --partition."};
    }
    column.width = granularity_named(arguments.text("--partition"));
  }
  return column;
}

StoredRetention policy_from(const Arguments& arguments, ColumnKind kind) {
  if (arguments.has("--statement")) return arguments.parse("--statement", parse_set_policy);
  if (arguments.has("--policies")) {
    if (const auto stored = arguments.parse("--policies", read_retention)) return *stored;
    throw Error{"--policies: there is no \"retention\" in it. Give the whole property."};
  }
  if (!arguments.has("--keep")) {
    throw Error{"--keep is missing. Say how much to keep, as in --keep 30d."};
  }
  StoredRetention stored{.policy = arguments.parse("--keep", parse_keep)};
  if (arguments.has("--zone")) stored.policy.zone = zone_of(arguments, "--zone");
  if (kind == ColumnKind::label) {
    stored.labels = {.pattern = arguments.has("--pattern") ? arguments.text("--pattern") : ""};
  }
  return stored;
}

// A stored policy says for itself whether it is on a label column.
void require_agreement(const Arguments& arguments, const StoredRetention& stored, ColumnKind kind) {
  if (kind == ColumnKind::label && !stored.labels) {
    throw Error{
        "the policy is on a timestamp. Name the label column in it, or remove --label and "
        "--column."};
  }
  for (const char* flag : {"--column", "--partition"}) {
    if (kind != ColumnKind::label && stored.labels && arguments.has(flag)) {
      throw Error{fmt::format("{0}: the policy is on a label column. Remove {0}.", flag)};
    }
  }
}

// --unit is accepted so that a formula's flags can be pasted whole.
void require_unit(const Arguments& arguments, Unit unit) {
  if (!arguments.has("--unit") || granularity_named(arguments.text("--unit")) == unit) return;
  throw Error{fmt::format("--unit: the policy is in {}s. Remove --unit.", name_of(unit))};
}

Exit run_explain_retention(const Arguments& arguments) {
  refuse_together(arguments, "--statement", {"--policies", "--keep", "--zone", "--pattern"});
  refuse_together(arguments, "--policies", {"--keep", "--zone", "--pattern"});
  RetentionRequest request{.now = now_of(arguments),
                           .column = column_from(arguments),
                           .session_zone = zone_of(arguments, "--session-zone"),
                           .labels = uses_of(arguments, "--label")};
  const StoredRetention stored = policy_from(arguments, request.column.kind);
  require_agreement(arguments, stored, request.column.kind);
  request.policy = stored.policy;
  if (stored.labels) request.column = column_of(stored, request.column.kind);
  require_unit(arguments, request.policy.granularity);
  const Explain explain_for = [&](const Subject& subject) {
    if (!arguments.has("--statement")) return explain(request, subject);
    return explain(SetPolicyRequest{arguments.text("--statement")}, request, subject);
  };
  if (!arguments.has("--formula")) return show("retention", explain_for, arguments);
  check_formula_options(arguments);
  // The formula is for the very policy and column that are being explained.
  return show(explain_for(formula_variant(formula_of(arguments), layout_of(request))), arguments);
}

Command describe_explain_retention() {
  return {
      .name = "explain retention",
      .summary = "Derive what a retention policy deletes at one moment, and judge it",
      .details = R"help(Exits 1 if the decision breaks an invariant.

Examples:
  retsim explain retention --keep 30d --zone America/Los_Angeles --now 2024-02-01T02:00Z
  retsim explain retention --variant openhouse --keep 1h --zone America/Los_Angeles \
      --pattern yyyy-MM-dd-HH --now 2024-03-10T10:00Z
  retsim explain retention --revisions --keep 1h --zone Asia/Kolkata --now 2024-06-01T12:00Z
  retsim explain retention --statement "SET POLICY (RETENTION=7d WITH TIMEZONE 'Asia/Tokyo')")help",
      .options = explain_options({
          {"--keep", "PERIOD", "How much to keep: 36h, 30d, 6m (months) or 1y"},
          {"--zone", "ZONE", "The policy's zone: an IANA name or an offset. Default: none, so UTC"},
          {"--column",
           "KIND",
           "What the column holds. Default: label with --pattern, else instant",
           "",
           {"instant", "wall-clock", "label"}},
          {"--pattern", "PATTERN", "The java.time pattern of a label column"},
          {.name = "--label", .value = "TEXT", .help = "A label in the table", .repeatable = true},
          {"--partition",
           "UNIT",
           "The width of a timestamp partition, if it is not the policy's unit",
           "",
           {"hour", "day", "month", "year"}},
          {"--session-zone", "ZONE", "The zone of the engine's session. Default: UTC"},
          {"--statement", "SQL", "The policy as SET POLICY (RETENTION=...), in place of --keep"},
          {"--policies", "JSON", "The policy as the table property `policies`, in place of --keep"},
          formula_option(),
          unit_option(),
      }),
      .run = run_explain_retention};
}

const Registration explain_retention_command{describe_explain_retention};

}  // namespace
}  // namespace retsim::cli
