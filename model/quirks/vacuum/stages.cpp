#include "model/quirks/vacuum/stages.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/error.hpp"
#include "model/time/calendar.hpp"
#include "model/vacuum/path.hpp"
#include "model/vacuum/plan.hpp"
#include "model/vacuum/properties.hpp"

// A quirk that shares its stage with another wraps the stage it finds, so that both apply.
namespace retsim::vacuum_quirks {
namespace {

// Spark's own limit is year 294247. Ages saturate a little sooner, and are then refused here too.
constexpr std::int64_t last_year_spark_reads = 255'000;

bool has_four_digit_year(Instant at) { return at >= start_of_year_1 && at < end_of_year_9999; }

// The pattern `yyyy` prints the year of the era, and nothing prints the era.
Instant without_era(Instant cutoff, const Zone& session) {
  const auto offset = session.offset_at(start_of_year_1);
  if (cutoff + offset >= start_of_year_1) return cutoff;
  Civil printed = civil_of(utc_reading(cutoff + offset));
  printed.year = 1 - printed.year;
  if (printed.year > last_year_spark_reads) throw Error{"The cutoff is out of Spark's range."};
  if (!is_valid(printed)) {
    throw Error{fmt::format("The cutoff is printed as {}-02-29, which is no date.", printed.year)};
  }
  const WallClock reading = reading_of(printed);
  return has_four_digit_year(as_if_utc(reading)) ? resolve_as_java(session, reading)
                                                 : as_if_utc(reading);
}

// Treats a match of this kind as no match.
void unmatch(Rules& rules, PathMatch kind) {
  rules.vacuum.match = [kind, match = rules.vacuum.match](const StoredPath& referenced,
                                                          const StoredPath& listed,
                                                          const Aliases& aliases) {
    const PathMatch found = match(referenced, listed, aliases);
    return found == kind ? PathMatch::different : found;
  };
}

}  // namespace

void fall_back_cutoff_shift(Rules& rules) {
  rules.vacuum.pass_cutoff = [pass = rules.vacuum.pass_cutoff](Instant cutoff,
                                                               const Zone& session) {
    if (!has_four_digit_year(cutoff)) return pass(cutoff, session);
    const WallClock printed = std::chrono::floor<std::chrono::milliseconds>(session.wall(cutoff));
    return pass(resolve_as_java(session, printed), session);
  };
}

void huge_retain_flips_era(Rules& rules) {
  rules.vacuum.pass_cutoff = [pass = rules.vacuum.pass_cutoff](Instant cutoff,
                                                               const Zone& session) {
    return pass(without_era(cutoff, session), session);
  };
}

void cutoff_read_as_utc(Rules& rules) {
  rules.vacuum.pass_cutoff = [pass = rules.vacuum.pass_cutoff](Instant cutoff,
                                                               const Zone& session) {
    return pass(has_four_digit_year(cutoff) ? as_if_utc(session.wall(cutoff)) : cutoff, session);
  };
}

void versions_only_zero_age(Rules& rules) {
  rules.vacuum.history = [history = rules.vacuum.history](const TableProperties& properties) {
    HistoryLimits limits = history(properties);
    limits.loose_age.reset();
    return limits;
  };
}

void history_policy_ignored(Rules& rules) {
  rules.vacuum.history = [](const TableProperties&) { return HistoryLimits{}; };
}

void one_day_ttl_ignored(Rules& rules) {
  rules.vacuum.grace = [](const TableProperties&, Duration) { return std::optional<Duration>{}; };
}

void replica_grace_ignored(Rules& rules) {
  rules.vacuum.least_grace = [](const TableProperties&) { return std::optional<Duration>{}; };
}

void opt_in_key_reserved(Rules& rules) {
  rules.vacuum.admit_opt_in = [] {
    throw Error{fmt::format(
        "The service lets no client set an 'openhouse.' property, so the owner cannot set '{}'.",
        property::vacuum_enabled)};
  };
}

void no_opt_in_gate(Rules& rules) {
  rules.vacuum.require_opt_in = [](const TableProperties&) {};
}

void late_refusal(Rules& rules) {
  rules.vacuum.refuse_early = [](const std::vector<Phase>& phases) {
    if (!phases.front().refusal.empty()) throw Error{phases.front().refusal};
  };
}

void expiry_before_orphans(Rules& rules) {
  rules.vacuum.order_phases = [](std::vector<Phase>& phases) {
    std::ranges::sort(phases, std::ranges::greater{}, &Phase::kind);
  };
}

void backup_bypassed(Rules& rules) {
  rules.vacuum.honours_backup = [](Runner runner) { return runner == Runner::orphan_job; };
}

void unknown_age_is_old(Rules& rules) {
  rules.vacuum.modified_at = [](const ListedFile& file) {
    return std::optional{file.modified_at.value_or(Instant{})};
  };
}

void shared_location_ignored(Rules& rules) {
  rules.vacuum.owns_location = [](const TableMetadata&) { return true; };
}

void location_is_a_prefix(Rules& rules) {
  rules.vacuum.is_inside = [](std::string_view location, std::string_view path) {
    return path.starts_with(location);
  };
}

void escaped_path_unmatched(Rules& rules) { unmatch(rules, PathMatch::other_escaping); }

void mismatch_deleted(Rules& rules) { unmatch(rules, PathMatch::other_store); }

void aliases_ignored(Rules& rules) {
  rules.vacuum.match = [match = rules.vacuum.match](const StoredPath& referenced,
                                                    const StoredPath& listed, const Aliases&) {
    return match(referenced, listed, {});
  };
}

void expiry_compares_text(Rules& rules) {
  rules.vacuum.protects = std::equal_to<std::string_view>{};
}

void unread_means_unreferenced(Rules& rules) {
  rules.vacuum.read = [](const Snapshot& snapshot) {
    return snapshot.unreadable ? Reading::skipped : Reading::complete;
  };
}

void stale_expiry_retried(Rules& rules) { rules.vacuum.rechooses_after_conflict = false; }

void cleanup_after_unknown_commit(Rules& rules) {
  rules.vacuum.writer_may_clean_up = [](CommitOutcome) { return true; };
}

void unknown_commit_retried(Rules& rules) { rules.vacuum.retries_unknown_commit = true; }

void compaction_unvalidated(Rules& rules) { rules.vacuum.validates_compaction = false; }

void cleanup_ignores_failed_read(Rules& rules) { rules.vacuum.stops_at_failed_read = false; }

void catalog_drops_new_ref(Rules& rules) {
  rules.vacuum.catalog_guards = [guards = rules.vacuum.catalog_guards](std::string_view ref) {
    return ref == main_branch && guards(ref);
  };
}

// Only a catalog that does not guard main lets this do harm, and Iceberg's own does not.
void expiry_asserts_nothing(Rules& rules) {
  rules.vacuum.expiry_asserts_refs = false;
  rules.vacuum.catalog_guards = [guards = rules.vacuum.catalog_guards](std::string_view ref) {
    return ref != main_branch && guards(ref);
  };
}

void publish_asserts_only_main(Rules& rules) { rules.vacuum.publish_asserts_source = false; }

}  // namespace retsim::vacuum_quirks
