#include "base/error.hpp"
#include "model/quirks/quirk.hpp"
#include "model/quirks/retention/quirks.hpp"
#include "model/retention/validator.hpp"

namespace retsim {
namespace {

using Names = std::vector<std::string_view>;

void zone_needs_labels(Rules& rules) {
  rules.retention.admit_zone = [](const RetentionRequest& request) {
    if (request.policy.zone && request.column.kind != ColumnKind::label) {
      throw Error{
          "this revision allows no time zone on a table that is partitioned by time. Remove the "
          "zone, or use a label column."};
    }
    require_one_zone(request);
  };
}

// Every revision checks a pattern, stores it and compares labels in the same way, on one engine.
Names quirks(std::initializer_list<Names> groups) {
  Names all{"unsortable-pattern", "labels-never-parsed", "stored-pattern-quotes",
            "partition-width-ignored", "null-partition-dropped"};
  for (const Names& group : groups) all.insert(all.end(), group.begin(), group.end());
  return all;
}

std::vector<Quirk> all_quirks() {
  std::vector<Quirk> all = openhouse::retention_quirks();
  for (const Quirk& quirk : retention_quirks_seen_elsewhere()) all.push_back(quirk);
  return all;
}

std::vector<Revision> revisions() {
  const Names sql_pattern{"engine-rejects-pattern", "pattern-quote-unescaped"};
  const Names sql{"zoned-instant-early", "spring-forward-short", "session-zone-leak"};
  // With a zone these revisions replace the timestamp cutoff, so R1 does not apply.
  const Names sql_for_labels{"spring-forward-short", "session-zone-leak"};
  const Names java_backup{"backup-era-dropped", "backup-calendar-throws", "backup-calendar-drift",
                          "backup-dst-drift", "backup-zoned-instant"};
  const Names snapped_in_session{"snapped-unsettled", "snapped-through-session"};
  const Names two_zones{"zoned-pattern-accepted"};
  constexpr std::string_view in_review = "linkedin/openhouse pull request 732";
  return {
      {.name = "utc-only",
       .origin = "linkedin/openhouse",
       .quirks = quirks(
           {{"session-zone-leak"}, sql_pattern, java_backup, {"policy-zone-ignored"}, two_zones}),
       .commit = "47690701",
       .change = "There are no zones. Spark SQL computes the delete's cutoff, and java.time the "
                 "backup's.",
       .is_merged = true},
      {.name = "snapped-literal",
       .origin = in_review,
       .quirks = quirks({sql_for_labels,
                         sql_pattern,
                         java_backup,
                         snapped_in_session,
                         {"backup-stepped-apart"},
                         two_zones}),
       .change = "Zones arrive. A timestamp cutoff is rounded to a UTC boundary, but read in the "
                 "session's zone."},
      {.name = "shared-label",
       .origin = in_review,
       .quirks = quirks({sql_for_labels,
                         sql_pattern,
                         java_backup,
                         snapped_in_session,
                         {"plain-zoned-label", "backup-plain-with-zone"},
                         two_zones}),
       .change = "In a zone, the delete and the backup use one label: the local time minus N "
                 "periods."},
      {.name = "snapped-instant",
       .origin = in_review,
       .quirks = quirks({sql_for_labels,
                         sql_pattern,
                         java_backup,
                         {"snapped-unsettled", "plain-zoned-label", "backup-plain-with-zone"},
                         two_zones}),
       .change = "In a zone, a timestamp cutoff no longer depends on the session."},
      {.name = "single-shape",
       .origin = in_review,
       .quirks = quirks({{"snapped-unsettled", "plain-everywhere"}, two_zones}),
       .change = "The delete and the backup share every cutoff, and none is computed in SQL."},
      {.name = "templates-restored",
       .origin = in_review,
       .quirks = quirks({sql_for_labels,
                         sql_pattern,
                         {"snapped-unsettled", "backup-era-dropped", "backup-plain"},
                         two_zones}),
       .change = "The delete's cutoff is computed in SQL again."},
      {.name = "labels-only",
       .origin = in_review,
       .settings = {"zone-needs-labels"},
       .quirks = quirks({sql, sql_pattern, java_backup}),
       .change = "A zone is refused on timestamps, and on a pattern with an offset. The backup is "
                 "as in utc-only."},
      {.name = "wall-clock-column",
       .origin = in_review,
       .quirks = quirks({sql, sql_pattern, java_backup}),
       .change = "A zone is allowed on timestamps, whose cutoff is the local time taken as UTC."},
  };
}

}  // namespace

const Catalogue& retention_catalogue() {
  static const Catalogue catalogue{
      .feature = "retention",
      .quirks = all_quirks(),
      .settings = {{"zone-needs-labels", "A zone is refused on a table partitioned by time.",
                    zone_needs_labels}},
      .revisions = revisions()};
  return catalogue;
}

}  // namespace retsim
