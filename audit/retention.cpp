#include "audit/retention.hpp"

#include <fmt/core.h>

#include "audit/file_fates.hpp"
#include "audit/outlook.hpp"
#include "audit/suggestion.hpp"
#include "base/error.hpp"
#include "base/text.hpp"
#include "model/retention/validator.hpp"
#include "model/vacuum/properties.hpp"

namespace retsim::audit {
namespace {

std::string try_text(const std::string& flags) {
  return flags.empty() ? "" : " Try " + flags + ".";
}

// Why OpenHouse's scheduler never starts the job, or "".
std::string why_skipped(const TableProperties& properties) {
  for (const char* key : {property::maintenance_disabled, "maintenance.RETENTION.disabled"}) {
    if (!property::is_true(properties, key)) continue;
    return fmt::format(
        "The retention job skips this table, because '{0}' is true. To see what it "
        "would do, add --property {0}=false.",
        key);
  }
  if (!property::is_replica(properties)) return "";
  return "The retention job skips this table, because it is a replica. Audit its primary.";
}

class RetentionAudit {
 public:
  RetentionAudit(const Variant& variant, const Table& table, const StoredRetention& stored,
                 Findings& findings)
      : variant_(variant),
        table_(table),
        policy_(stored.policy),
        column_(time_column(table, stored)),
        deleter_(variant, column_, policy_, table.state.session_zone,
                 property::is_true(table.state.table.properties, "retention.backup.enabled")),
        findings_(findings),
        found_(findings.retention) {}

  void run(Outlook outlook) {
    const Instant now = table_.state.now;
    found_.column = column_.column.name;
    check_policy();
    found_.request = {now, policy_, column_.retention, table_.state.session_zone};
    const KeptRows kept{column_, policy_, now};
    found_.promise = kept.promise();
    const ValueReader values{table_, column_};
    check_labels(values, kept);

    found_.refusal = why_skipped(table_.state.table.properties);
    const bool is_skipped = !found_.refusal.empty();
    if (!is_skipped) describe(deleter_.at(now, column_.retention.width, &found_.steps), kept);
    judge_files({table_, column_, values, kept, deleter_}, findings_);
    if (outlook == Outlook::compute && !is_skipped && !variant_.quirks().empty()) {
      findings_.outlook = look_ahead(deleter_, column_, *found_.request);
    }
  }

 private:
  void doubt(std::string cause) {
    findings_.doubts.push_back({findings_.metadata_file, std::move(cause)});
  }

  // A policy that the reference refuses is not understood, whatever the variant makes of it.
  // Throws Error if it does not even say which rows to keep.
  void check_policy() {
    require_count_in_range(policy_);
    const Pattern& pattern = column_.stated.pattern;
    try {
      admit(RetentionRules{}, {table_.state.now, policy_, column_.stated});
    } catch (const Error& error) {
      const std::string flags =
          column_.holds_labels() ? suggested_flags(table_, column_.column) : "";
      const std::string cause =
          error.what() + (flags.empty() ? " Try another with --pattern." : try_text(flags));
      if (!pattern.flaw().empty()) throw Error{cause};
      doubt(cause);
    }
    if (column_.stated != column_.retention && !deleter_.runs_sql()) {
      findings_.notes.push_back(
          fmt::format("The pattern {} is not used, because {} holds times and not labels. "
                      "OpenHouse does use it: add --variant openhouse.",
                      in_quotes(pattern.text()), in_quotes(column_.column.name)));
    }
  }

  // One malformed label is a stray. If all are, the policy does not fit the column.
  void check_labels(const ValueReader& values, const KeptRows& kept) {
    if (!column_.holds_labels()) return;
    std::optional<Cell> example;
    std::string if_cut_short;
    for (const std::uint32_t index : current_data_files(table_)) {
      const FileValues file = values.of_file(table_.contents[index]);
      for (const Range* range : {&file.lowest, &file.highest}) {
        if (file.nulls == Nulls::all || range->most == column_.most()) continue;
        const bool may_be_whole = file.unexplained_length && !range->is_exact();
        if (!may_be_whole && !kept.is_malformed(*range)) return;
        example = range->least;
        if (!may_be_whole) continue;
        if_cut_short = " If its bounds were cut short, add " +
                       metrics_flag(column_.column, *file.unexplained_length) + ".";
      }
    }
    if (!example) return;
    const std::string flags = suggested_flags(table_, column_.column);
    doubt(fmt::format("no value of {}, such as {}, reads as a time with the pattern {}.{}{}",
                      in_quotes(column_.column.name),
                      in_quotes(to_text(column_.value_of(*example))),
                      in_quotes(column_.retention.pattern.text()),
                      flags.empty() ? " Give the right one with --pattern, or another --column."
                                    : try_text(flags),
                      if_cut_short));
  }

  void describe(const Deletion& deletion, const KeptRows& kept) {
    found_.refusal = deletion.doubt.empty() ? deletion.refusal : deletion.doubt;
    if (!deletion.doubt.empty()) doubt(deletion.doubt);
    if (!deletion.cast.empty()) {
      found_.steps.push_back(
          {"Spark casts it to", deletion.cast,
           fmt::format("the column's type is {}, and the cutoff is the text {}",
                       column_.column.type, in_quotes(to_text(*deletion.cutoff)))});
    }
    if (!deletion.before) return;
    found_.cutoff = instant_of(column_.value_of(*deletion.before), *found_.request);
    found_.early = kept.earliness_of(*deletion.before);
  }

  const Variant& variant_;
  const Table& table_;
  RetentionPolicy policy_;
  TimeColumn column_;
  Deleter deleter_;
  Findings& findings_;
  RetentionFindings& found_;
};

}  // namespace

void audit_retention(const Variant& variant, const Table& table, Findings& findings,
                     Outlook outlook) {
  try {
    const auto policy =
        read_retention(property::text(table.state.table.properties, policies_property));
    if (policy) return RetentionAudit{variant, table, *policy, findings}.run(outlook);
    const std::string flags = suggested_flags(table);
    findings.retention.refusal = "The table has no retention policy. Try one with --keep" +
                                 (flags.empty() ? "." : ", such as --keep 30d " + flags + ".");
  } catch (const Error& error) {
    findings.retention.refusal = error.what();
    findings.doubts.push_back({findings.metadata_file, error.what()});
  }
}

}  // namespace retsim::audit
