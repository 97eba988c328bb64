#include "properties/invariants/judge/vacuum_terms.hpp"

#include <algorithm>
#include <map>

#include "base/error.hpp"
#include "base/text.hpp"
#include "model/vacuum/properties.hpp"

namespace retsim {
namespace {

using std::chrono::days;
using std::chrono::hours;
using std::chrono::milliseconds;
using std::chrono::seconds;

std::string_view property_text(const TableMetadata& table, std::string_view key) {
  const auto found = table.properties.find(key);
  return found == table.properties.end() ? std::string_view{} : found->second;
}

// Any age that reaches outside the calendar gives an instant just outside it.
Instant ago(Instant now, std::int64_t count, Duration unit) {
  if (count > (now - start_of_year_1) / unit) return start_of_year_1 - seconds{1};
  if (count < (now - end_of_year_9999) / unit) return end_of_year_9999;
  return now - count * unit;
}

Instant policy_cutoff(Instant now, const HistoryPolicy& policy) {
  static const std::map<Unit, seconds> lengths{{Unit::hour, seconds{3'600}},
                                               {Unit::day, seconds{86'400}},
                                               {Unit::month, seconds{2'629'746}},
                                               {Unit::year, seconds{31'556'952}}};
  return ago(now, policy.max_age, lengths.at(policy.granularity));
}

class TermsReader {
 public:
  TermsReader(const VacuumRequest& request, const VacuumIntent& intent)
      : request_(request), intent_(intent), now_(request.now) {}

  VacuumTerms read(const VacuumSettings& settings) && {
    terms_.spares_old_metadata = settings.spares_old_metadata;
    terms_.may_remove_hidden = settings.removes_hidden_files;
    if (request_.runner == Runner::command) command(settings);
    if (request_.runner == Runner::expiry_job) expiry_job();
    if (request_.runner == Runner::orphan_job) orphan_job();
    if (request_.runner == Runner::expiry_call) expiry_call();
    if (request_.runner == Runner::orphan_call) orphan_call();
    forbid_if(has(property::gc_enabled) && !is_on(property::gc_enabled), "gc.enabled is not true");
    if (terms_.history && settings.expiry_leaves_files) terms_.history->frees_files = false;
    return std::move(terms_);
  }

 private:
  void command(const VacuumSettings& settings) {
    forbid_if(!settings.has_command, "there is no VACUUM statement");
    forbid_if(!intent_.statement, "the statement breaks the grammar");
    forbid_if(!has(property::table_id), "it is not an OpenHouse table");
    forbid_if(!is_on(property::vacuum_enabled) && !request_.owner_opts_in,
              "the table has not opted in");
    if (!intent_.statement) return;
    const auto retain = intent_.statement->retain_hours;
    const HistoryPolicy& policy = intent_.history;
    HistoryTerms& history =
        expire_before(retain ? ago(now_, *retain, hours{1}) : policy_cutoff(now_, policy));
    if (!retain && policy.versions > 0) {
      history.floor = policy.versions;
      if (policy.max_age == 0) history.loose_cutoff = now_ - days{3};
    } else {
      history.floor = number(property::min_snapshots).value_or(1);
    }
    terms_.may_refuse = history.cutoff < start_of_year_1;
    if (!intent_.statement->remove_orphans) return;

    const Duration usual = is_on(property::one_day_ttl) ? days{1} : settings.default_grace;
    const Instant asked = retain ? history.cutoff : now_ - usual;
    const bool too_short = asked > now_ - least_grace;
    forbid_if(too_short && !is_replica(), "orphans would get less than 24 hours");
    terms_.may_refuse = terms_.may_refuse || too_short;
    terms_.orphan_cutoff = is_replica() ? std::min(asked, now_ - days{3}) : asked;
  }

  void expiry_job() {
    forbid_if_disabled(property::expiry_job_disabled);
    forbid_if(is_replica(), "the table is a replica");
    const HistoryPolicy& policy = intent_.history;
    HistoryTerms& history =
        expire_before(policy.max_age == 0 ? now_ - days{3} : policy_cutoff(now_, policy));
    history.floor = number(property::min_snapshots).value_or(1);
    history.cap = std::max<std::int64_t>(policy.versions, 0);
    history.frees_files = false;
  }

  void orphan_job() {
    forbid_if_disabled(property::orphan_job_disabled);
    const Duration ttl =
        is_on(property::one_day_ttl) ? days{1} : request_.job_ttl.value_or(days{7});
    const Duration least = is_replica() ? days{3} : days{1};
    terms_.orphan_cutoff = ago(now_, std::max(ttl, least).count(), Duration{1});
    terms_.spares_old_metadata = true;
  }

  void expiry_call() {
    const auto age_ms = number(property::max_snapshot_age);
    const Instant usual = age_ms ? ago(now_, *age_ms, milliseconds{1}) : now_ - days{5};
    expire_before(request_.older_than.value_or(usual)).floor =
        request_.retain_last.value_or(number(property::min_snapshots).value_or(1));
    forbid_if(request_.retain_last.value_or(1) < 1, "retain_last is less than 1");
  }

  void orphan_call() {
    terms_.orphan_cutoff = request_.older_than.value_or(now_ - days{3});
    forbid_if(terms_.orphan_cutoff > now_ - least_grace, "orphans would get less than 24 hours");
  }

  HistoryTerms& expire_before(Instant cutoff) {
    for (const char* key :
         {property::max_snapshot_age, property::min_snapshots, property::max_ref_age}) {
      forbid_if(has(key) && !number(key), "one of the history.expire.* properties is not a number");
    }
    return terms_.history.emplace(HistoryTerms{
        .cutoff = cutoff, .loose_cutoff = cutoff, .max_ref_age_ms = number(property::max_ref_age)});
  }

  void forbid_if(bool condition, const char* why) {
    if (condition && terms_.forbidden.empty()) terms_.forbidden = why;
  }

  void forbid_if_disabled(const char* own_switch) {
    forbid_if(is_on(property::maintenance_disabled) || is_on(own_switch), "the job is disabled");
  }

  [[nodiscard]] bool has(const char* key) const { return request_.table.properties.contains(key); }
  [[nodiscard]] bool is_on(const char* key) const {
    return equal_ignoring_case(property_text(request_.table, key), "true");
  }
  [[nodiscard]] bool is_replica() const { return is_replica_table(request_.table); }
  // As Java reads a long, which may have a plus sign.
  [[nodiscard]] std::optional<std::int64_t> number(const char* key) const {
    std::string_view text = property_text(request_.table, key);
    if (text.starts_with('+') && !text.starts_with("+-")) text.remove_prefix(1);
    return parse_integer(text);
  }

  const VacuumRequest& request_;
  const VacuumIntent& intent_;
  Instant now_;
  VacuumTerms terms_;
};

using Snapshots = std::vector<const Snapshot*>;  // Sorted by id.

// Their positions, the head first.
std::vector<std::size_t> lineage(const Snapshots& snapshots, const std::string& head) {
  std::vector<std::size_t> line;
  for (const std::string* id = &head; id != nullptr && line.size() < snapshots.size();) {
    const auto found = std::ranges::lower_bound(snapshots, *id, {}, &Snapshot::id);
    if (found == snapshots.end() || (*found)->id != *id) break;
    line.push_back(static_cast<std::size_t>(found - snapshots.begin()));
    const std::optional<std::string>& parent = (*found)->parent;
    id = parent ? &*parent : nullptr;
  }
  return line;
}

KeptHistory kept_of(const Snapshots& snapshots, const std::map<std::string, Ref>& refs, Instant now,
                    const HistoryTerms& terms) {
  now = std::chrono::floor<milliseconds>(now);  // A ref's ages count whole milliseconds.
  KeptHistory kept;
  struct Marks {
    bool is_kept = false;
    bool is_on_a_branch = false;
  };
  std::vector<Marks> marks(snapshots.size());
  for (const auto& [name, ref] : refs) {
    const std::vector<std::size_t> line = lineage(snapshots, ref.snapshot);
    const auto life_ms = ref.max_ref_age_ms ? ref.max_ref_age_ms : terms.max_ref_age_ms;
    if (line.empty()) continue;
    const Instant head_at = snapshots[line[0]]->at;
    if (name != main_branch && life_ms && head_at < ago(now, *life_ms, milliseconds{1})) continue;
    kept.refs.insert(name);
    marks[line[0]].is_kept = true;
    if (ref.type == RefType::tag) continue;

    const Instant cutoff = ref.max_snapshot_age_ms
                               ? ago(now, *ref.max_snapshot_age_ms, milliseconds{1})
                               : terms.cutoff;
    bool unbroken = true;
    for (std::int64_t depth = 0; const std::size_t at : line) {
      const bool wanted = depth++ - terms.spare < ref.min_snapshots_to_keep.value_or(terms.floor) ||
                          snapshots[at]->at >= cutoff;
      unbroken = unbroken && wanted;
      if (unbroken) marks[at].is_kept = true;
      if (wanted && !unbroken) kept.optional.insert(snapshots[at]->id);
      marks[at].is_on_a_branch = true;
    }
  }
  for (std::size_t at = 0; at < snapshots.size(); ++at) {
    const bool is_recent_loose =
        !marks[at].is_on_a_branch && snapshots[at]->at >= terms.loose_cutoff;
    if (marks[at].is_kept || is_recent_loose) {
      kept.snapshots.insert(kept.snapshots.end(), snapshots[at]->id);
    }
  }
  return kept;
}

}  // namespace

VacuumIntent intent_of(const VacuumRequest& request) {
  const HistoryPolicy history = read_history(property_text(request.table, policies_property));
  if (request.runner != Runner::command) return {.history = history};
  try {
    return {parse_vacuum(request.statement), history};
  } catch (const Error&) {
    return {.history = history};
  }
}

bool is_replica_table(const TableMetadata& table) {
  return equal_ignoring_case(property_text(table, property::table_type), "REPLICA_TABLE");
}

std::string backup_folder(const TableMetadata& table) {
  const std::string_view folder = trim(property_text(table, property::backup_dir));
  return std::string{folder.empty() ? ".backup" : folder};
}

VacuumTerms terms_of(const VacuumRequest& request, const VacuumIntent& intent,
                     const VacuumSettings& settings) {
  return TermsReader{request, intent}.read(settings);
}

VacuumTerms with_slack(VacuumTerms terms) {
  if (terms.orphan_cutoff) *terms.orphan_cutoff -= caution_slack;
  if (terms.history) {
    terms.history->cutoff -= caution_slack;
    terms.history->loose_cutoff -= caution_slack;
    terms.history->spare = 1;
  }
  return terms;
}

KeptHistory kept_history(const TableMetadata& table, Instant now, const VacuumTerms& terms) {
  if (!terms.history || !terms.forbidden.empty() || table.snapshots.empty()) {
    KeptHistory all;
    for (const auto& named : table.refs) all.refs.insert(named.first);
    for (const Snapshot& snapshot : table.snapshots) all.snapshots.insert(snapshot.id);
    return all;
  }
  Snapshots snapshots;
  snapshots.reserve(table.snapshots.size());
  for (const Snapshot& snapshot : table.snapshots) snapshots.push_back(&snapshot);
  std::ranges::stable_sort(snapshots, {}, &Snapshot::id);
  KeptHistory by_age = kept_of(snapshots, table.refs, now, *terms.history);
  const std::int64_t cap = terms.history->cap;
  if (cap == 0 || std::ssize(by_age.snapshots) <= cap) return by_age;

  std::erase_if(snapshots,
                [&](const Snapshot* one) { return !by_age.snapshots.contains(one->id); });
  return kept_of(snapshots, table.refs, now, terms.history->cap_pass(now));
}

}  // namespace retsim
