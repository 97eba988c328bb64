#include "model/quirks/retention/quirks.hpp"

#include "model/quirks/retention/formulas.hpp"

// Most of these replace a cutoff for one kind of request and leave the rest to the stage before.
namespace retsim::openhouse {
namespace {

using Request = RetentionRequest;
using Scope = bool (*)(const Request&);
using Formula = Cutoff (*)(const Request&, Derivation*);

bool is_label(const Request& request) { return request.column.kind == ColumnKind::label; }
bool is_instant(const Request& request) { return request.column.kind == ColumnKind::instant; }
bool is_zoned(const Request& request) { return request.policy.zone.has_value(); }
bool is_monthly(const Request& request) { return request.policy.granularity > Unit::day; }
bool is_zoned_label(const Request& request) { return is_zoned(request) && is_label(request); }
bool is_zoned_timestamp(const Request& request) { return is_zoned(request) && !is_label(request); }

bool is_label_before_year_1(const Request& request) {
  const RetentionPolicy& policy = request.policy;
  return is_label(request) &&
         policy.count > (request.now - start_of_year_1) / average_length(policy.granularity);
}
bool is_label_from_year_1(const Request& request) {
  return is_label(request) && !is_label_before_year_1(request);
}

void replace_delete(Rules& rules, Scope scope, Formula formula) {
  rules.retention.delete_cutoff = [scope, formula, before = rules.retention.delete_cutoff](
                                      const Request& request, Derivation* derivation) {
    return scope(request) ? formula(request, derivation) : before(request, derivation);
  };
}

void replace_backup(Rules& rules, Scope scope, Formula formula) {
  rules.retention.backup_cutoff = [scope, formula, before = rules.retention.backup_cutoff](
                                      const Request& request, const Cutoff& deleted,
                                      Derivation* derivation) {
    return scope(request) ? formula(request, derivation) : before(request, deleted, derivation);
  };
}

Cutoff sql_in_utc(const Request& request, Derivation* derivation) {
  static const Zone utc = Zone::named("UTC");
  return sql_cutoff(request, request.session_zone.is_always_utc() ? request.session_zone : utc,
                    derivation);
}

Cutoff snapped(const Request& request, Derivation* derivation) {
  return {.value = snapped_instant(request, derivation)};
}

Cutoff java_only(const Request& request, Derivation* derivation) {
  return is_label(request) ? plain_label(request, derivation) : snapped(request, derivation);
}

// Two revisions print a LocalDateTime, which has no offset to print.
Cutoff java_without_offset(const Request& request, Derivation* derivation) {
  if (is_label(request) && request.column.pattern.carries_zone()) {
    return {.failure = "java.time cannot print an offset for a local time"};
  }
  return java_only(request, derivation);
}

LabelVerdict compare_as_text(const Pattern& /*pattern*/, std::string_view label,
                             std::string_view cutoff) {
  return label < cutoff ? LabelVerdict::drop : LabelVerdict::keep_recent;
}

void zoned_instant_early(Rules& rules) { replace_delete(rules, is_instant, sql_in_utc); }

void spring_forward_short(Rules& rules) {
  replace_delete(rules, [](const Request& request) { return !is_instant(request); }, sql_in_utc);
}

void unsortable_pattern(Rules& rules) {
  rules.retention.admit_pattern = [](const Request& /*request*/) {};
}

void zoned_pattern_accepted(Rules& rules) {
  rules.retention.admit_zone = [](const Request& /*request*/) {};
  rules.retention.judge_label = [before = rules.retention.judge_label](const Pattern& pattern,
                                                                       std::string_view label,
                                                                       std::string_view cutoff) {
    return pattern.carries_zone() ? compare_as_text(pattern, label, cutoff)
                                  : before(pattern, label, cutoff);
  };
}

void session_zone_leak(Rules& rules) {
  replace_delete(
      rules, [](const Request& request) { return !request.session_zone.is_always_utc(); },
      [](const Request& request, Derivation* derivation) {
        return sql_cutoff(request, request.session_zone, derivation);
      });
}

void backup_calendar_throws(Rules& rules) {
  replace_backup(
      rules, [](const Request& request) { return !is_label(request) && is_monthly(request); },
      fixed_length_cutoff);
}

void backup_calendar_drift(Rules& rules) {
  replace_backup(
      rules,
      [](const Request& request) { return is_label_from_year_1(request) && is_monthly(request); },
      fixed_length_cutoff);
}

void backup_dst_drift(Rules& rules) {
  replace_backup(
      rules,
      [](const Request& request) { return is_label_from_year_1(request) && !is_monthly(request); },
      fixed_length_cutoff);
}

void backup_zoned_instant(Rules& rules) {
  replace_backup(
      rules, [](const Request& request) { return !is_label(request) && !is_monthly(request); },
      fixed_length_cutoff);
}

void backup_era_dropped(Rules& rules) {
  replace_backup(rules, is_label_before_year_1, fixed_length_cutoff);
}

void engine_rejects_pattern(Rules& rules) {
  replace_delete(
      rules,
      [](const Request& request) {
        return is_label(request) && !rejected_field(request.column.pattern).empty();
      },
      [](const Request& request, Derivation* /*derivation*/) {
        return Cutoff{.failure = rejected_field(request.column.pattern)};
      });
}

void pattern_quote_unescaped(Rules& rules) {
  rules.retention.delete_cutoff = [before = rules.retention.delete_cutoff](const Request& request,
                                                                           Derivation* derivation) {
    if (!is_label(request) ||
        request.column.pattern.text().find_first_of("'\\") == std::string::npos) {
      return before(request, derivation);
    }
    const auto pasted = pasted_into_sql(request.column.pattern);
    if (const auto* failed = std::get_if<Cutoff>(&pasted)) return *failed;
    Request as_read = request;
    as_read.column.pattern = std::get<Pattern>(pasted);
    return before(as_read, derivation);
  };
}

void stored_pattern_quotes(Rules& rules) {
  rules.retention.store_pattern = [](const std::string& pattern, bool with_zone) {
    return with_zone || pattern.empty() ? pattern : "'" + pattern + "'";
  };
}

void labels_never_parsed(Rules& rules) { rules.retention.judge_label = compare_as_text; }

void partition_width_ignored(Rules& rules) {
  rules.retention.delete_cutoff = [before = rules.retention.delete_cutoff](Request request,
                                                                           Derivation* derivation) {
    request.column.width.reset();
    return before(request, derivation);
  };
}

void policy_zone_ignored(Rules& rules) {
  const auto without_zone = [](Request request) {
    request.policy.zone.reset();
    return request;
  };
  RetentionRules& stages = rules.retention;
  stages.delete_cutoff = [=, before = stages.delete_cutoff](const Request& request,
                                                            Derivation* derivation) {
    if (derivation != nullptr && is_zoned(request)) {
      derivation->push_back({"policy's zone", "ignored", "this revision has no time zones"});
    }
    return before(without_zone(request), derivation);
  };
  stages.backup_cutoff = [=, before = stages.backup_cutoff](const Request& request,
                                                            const Cutoff& deleted,
                                                            Derivation* derivation) {
    return before(without_zone(request), deleted, derivation);
  };
}

void snapped_unsettled(Rules& rules) { replace_delete(rules, is_zoned_timestamp, snapped); }

void snapped_through_session(Rules& rules) {
  replace_delete(rules, is_zoned_timestamp, [](const Request& request, Derivation* derivation) {
    const WallClock literal = utc_reading(snapped_instant(request, derivation));
    return Cutoff{.value = resolve_as_java(request.session_zone, literal)};
  });
}

void backup_stepped_apart(Rules& rules) {
  replace_backup(rules, is_zoned, [](const Request& request, Derivation* derivation) {
    return is_label(request) ? stepped_label(request, derivation) : snapped(request, nullptr);
  });
}

void plain_zoned_label(Rules& rules) { replace_delete(rules, is_zoned_label, java_without_offset); }

void plain_everywhere(Rules& rules) {
  replace_delete(rules, [](const Request& /*request*/) { return true; }, java_only);
}

void backup_plain_with_zone(Rules& rules) {
  replace_backup(rules, is_zoned, [](const Request& request, Derivation* /*derivation*/) {
    return java_without_offset(request, nullptr);
  });
}

void backup_plain(Rules& rules) {
  replace_backup(
      rules, [](const Request& /*request*/) { return true; },
      [](const Request& request, Derivation* /*derivation*/) {
        return java_only(request, nullptr);
      });
}

// Iceberg 1.5.2 takes a NULL partition value to be below every cutoff, in a manifest that it opens.
void null_partition_dropped(Rules& rules) {
  rules.retention.drops_null = [](const Request& request, const RetentionReply& reply) {
    return !is_label(request) || !reply.dropped.empty();
  };
}

}  // namespace

std::vector<Quirk> retention_quirks() {
  constexpr std::string_view early = "never-delete-early";
  constexpr std::string_view late = "bounded-over-retention";
  constexpr std::string_view backup = "backup-covers-delete";
  constexpr std::string_view session = "session-zone-independent";
  return {
      {"zoned-instant-early", "R1",
       "The local time is taken for UTC, and compared with true instants.", early, false,
       zoned_instant_early},
      {"spring-forward-short", "R2",
       "Periods are subtracted from the local time, so an hour that was skipped counts as kept.",
       "dst-consistency", false, spring_forward_short},
      {"unsortable-pattern", "R3", "Nothing checks that labels sort in time order.", early, false,
       unsortable_pattern},
      {"session-zone-leak", "R5",
       "The cutoff is written with no offset, so Spark reads it in the session's zone.", session,
       false, session_zone_leak},
      {"backup-calendar-throws", "R6",
       "The backup cannot round a timestamp to a month or a year, and throws.", backup, false,
       backup_calendar_throws},
      {"backup-calendar-drift", "R7", "The backup counts months and years of average length.",
       backup, false, backup_calendar_drift},
      {"backup-dst-drift", "R8",
       "The backup counts elapsed time, and the delete counts local time.", backup, false,
       backup_dst_drift},
      {"backup-zoned-instant", "R9",
       "The backup cuts at a local boundary, and the delete at a UTC one.", backup, false,
       backup_zoned_instant},
      {"engine-rejects-pattern", "R10", "The validator accepts patterns on which Spark throws.",
       late, false, engine_rejects_pattern},
      {"pattern-quote-unescaped", "R11",
       "The pattern is pasted into SQL with its quotes and backslashes unescaped.", late, false,
       pattern_quote_unescaped},
      {"stored-pattern-quotes", "R12",
       "Without a zone, SET POLICY stores the pattern inside its SQL quotes.", late, false,
       stored_pattern_quotes},
      {"labels-never-parsed", "", "Labels are compared as text, so a malformed one can be deleted.",
       early, false, labels_never_parsed},
      {"partition-width-ignored", "",
       "The cutoff is rounded to the policy's unit, however wide the table's older partitions are.",
       "whole-partitions", false, partition_width_ignored},
      {"policy-zone-ignored", "",
       "Policies have no zone, so labels in local time are aged as if they were UTC.", early, false,
       policy_zone_ignored},
      {"zoned-pattern-accepted", "",
       "A policy may have a zone though its labels end in an offset, and these do not sort in time "
       "order.",
       early, false, zoned_pattern_accepted},
      {"backup-era-dropped", "",
       "The backup prints a year before 1 without 'BC', so its cutoff can land in the future.",
       backup, false, backup_era_dropped},
      {"snapped-unsettled", "",
       "A timestamp cutoff is always a true instant, even for a column of local times.", early,
       false, snapped_unsettled},
      {"snapped-through-session", "",
       "In a zone, a timestamp cutoff has no offset, so Spark reads it in the session's zone.",
       session, false, snapped_through_session},
      {"plain-zoned-label", "R2",
       "In a zone, a label is the local time minus N periods, so a skipped hour counts as kept.",
       "dst-consistency", false, plain_zoned_label},
      {"plain-everywhere", "R2",
       "Every label is the local time minus N periods, so a skipped hour counts as kept.",
       "dst-consistency", false, plain_everywhere},
      {"backup-stepped-apart", "",
       "In a zone, the backup counts elapsed hours, and the delete does not.", backup, false,
       backup_stepped_apart},
      {"backup-plain-with-zone", "",
       "In a zone, the backup subtracts N periods from the local time, whatever the delete does.",
       backup, false, backup_plain_with_zone},
      {"backup-plain", "",
       "The backup always subtracts N periods from the local time, whatever the delete does.",
       backup, false, backup_plain},
      {"null-partition-dropped", "E1",
       "A delete of whole files also drops the NULL partition that shares a manifest with them.",
       early, false, null_partition_dropped},
  };
}

}  // namespace retsim::openhouse
