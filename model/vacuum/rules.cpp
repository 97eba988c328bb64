// The stages of the reference VACUUM.

#include "model/vacuum/rules.hpp"

#include <algorithm>

#include "base/error.hpp"
#include "model/policies.hpp"
#include "model/vacuum/path_set.hpp"
#include "model/vacuum/plan.hpp"
#include "model/vacuum/properties.hpp"
#include "model/vacuum/wording.hpp"

namespace retsim {
namespace {

using std::chrono::days;

void require_opt_in_property(const TableProperties& properties) {
  if (!property::is_true(properties, property::vacuum_enabled))
    throw Error{refusal::not_opted_in()};
}

void refuse_for_any_phase(const std::vector<Phase>& phases) {
  for (const Phase& phase : phases) {
    if (!phase.refusal.empty()) throw Error{phase.refusal};
  }
}

std::optional<Duration> one_day_if_asked(const TableProperties& properties, Duration usual) {
  return property::is_true(properties, property::one_day_ttl) ? days{1} : usual;
}

// A replica's files are copied long before the commit that refers to them.
std::optional<Duration> three_days_for_a_replica(const TableProperties& properties) {
  if (!property::is_replica(properties)) return {};
  return days{3};
}

HistoryLimits history_policy(const TableProperties& properties) {
  const HistoryPolicy policy = read_history(property::text(properties, policies_property));
  HistoryLimits limits{.age = times(policy.max_age, average_length(policy.granularity))};
  if (policy.versions > 0) limits.retain_last = policy.versions;
  // The service stores an unset age as 0. `versions` counts only along branches, so a staged
  // snapshot would expire at once.
  if (policy.versions > 0 && policy.max_age == 0) limits.loose_age = days{3};
  return limits;
}

// Expiry must commit, which a table out of quota cannot; removing orphans needs no commit.
void orphans_first(std::vector<Phase>& phases) { std::ranges::sort(phases, {}, &Phase::kind); }

// Stores report the epoch for a time that they do not have.
std::optional<Instant> time_if_known(const ListedFile& file) {
  return file.modified_at > Instant{} ? file.modified_at : std::nullopt;
}

PathMatch match_any_spelling(const StoredPath& referenced, const StoredPath& listed,
                             const Aliases& aliases) {
  if (referenced.path() == listed.path()) {
    return in_store_of(referenced, listed, aliases) ? PathMatch::same : PathMatch::other_store;
  }
  return unescaped(referenced.path()) == unescaped(listed.path()) ? PathMatch::other_escaping
                                                                  : PathMatch::different;
}

bool might_be_one_file(std::string_view remaining, std::string_view expired) {
  return remaining == expired ||
         match_any_spelling(StoredPath{remaining}, StoredPath{expired}, {}) != PathMatch::different;
}

}  // namespace

VacuumRules::VacuumRules()
    : admit_opt_in([] {}),
      require_opt_in(require_opt_in_property),
      refuse_early(refuse_for_any_phase),
      grace(one_day_if_asked),
      least_grace(three_days_for_a_replica),
      history(history_policy),
      pass_cutoff([](Instant cutoff, const Zone&) { return cutoff; }),
      order_phases(orphans_first),
      honours_backup([](Runner) { return true; }),
      read([](const Snapshot& snapshot) {
        return snapshot.unreadable ? Reading::incomplete : Reading::complete;
      }),
      owns_location([](const TableMetadata& table) { return table.neighbours.empty(); }),
      is_inside([](std::string_view location, std::string_view path) {
        return below(location, path).has_value();
      }),
      modified_at(time_if_known),
      match(match_any_spelling),
      protects(might_be_one_file),
      writer_may_clean_up([](CommitOutcome outcome) { return outcome == CommitOutcome::rejected; }),
      catalog_guards([](std::string_view /*ref*/) { return true; }) {}

}  // namespace retsim
