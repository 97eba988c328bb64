// VACUUM and the scheduled jobs: which snapshots expire, and which files go. plan.cpp works out the
// cutoffs, orphans.cpp and expiry.cpp apply them, and backup.cpp says which files are moved
// instead.

#include "model/vacuum/decide.hpp"

#include <algorithm>
#include <cassert>

#include "base/error.hpp"
#include "model/vacuum/backup.hpp"
#include "model/vacuum/path_set.hpp"
#include "model/vacuum/wording.hpp"

namespace retsim {

VacuumReply decide(const VacuumRules& rules, const VacuumRequest& request, Derivation* derivation) {
  VacuumOutcome outcome = run_phases(rules, request, plan(rules, request, derivation));
  if (derivation != nullptr) explain_outcome(request, outcome, *derivation);
  if (outcome.refused) throw Error{outcome.error};
  return reply_to(request, std::move(outcome));
}

namespace {

class Run {
 public:
  Run(const VacuumRules& rules, const VacuumRequest& request, VacuumOutcome& outcome)
      : rules_(rules),
        request_(request),
        outcome_(outcome),
        backup_(request.table, request.listing) {}

  // Every phase reads the table as it was before the run. The result is the same, because no
  // snapshot needs an orphan, and the files that expiry frees are gone before orphan removal could
  // see them.
  void all_phases() {
    for (const Phase& phase : outcome_.phases) {
      if (!phase.refusal.empty()) throw Error{phase.refusal};
      if (phase.kind == Phase::Kind::remove_orphans) {
        remove_orphans(phase);
      } else if (!expire_snapshots(phase)) {
        outcome_.error = refusal::out_of_quota;
        return;
      }
    }
  }

 private:
  [[nodiscard]] Removal removal_of(const Phase& phase, std::string_view path) const {
    return {std::string{path}, phase.honours_backup ? backup_.destination(path) : std::nullopt};
  }

  // The one exception is an unreadable snapshot that has already expired. It no longer stops orphan
  // removal, and its files, which expiry could not find, are now orphans.
  [[nodiscard]] std::optional<TableMetadata> without_expired_unreadable() const {
    Expiry unread{outcome_.expiry.snapshots};
    for (std::size_t at = 0; at < unread.snapshots.size(); ++at) {
      if (!request_.table.snapshots[at].unreadable) unread.snapshots[at] = {};
    }
    if (unread.removals() == 0) return {};
    TableMetadata table = request_.table;
    remove_expired(unread, table);
    return table;
  }

  void remove_orphans(const Phase& phase) {
    expire(phase, request_.table);  // Only to refuse a broken history before anything is touched.
    const std::optional<TableMetadata> changed = without_expired_unreadable();
    outcome_.scan = scan_orphans(rules_, phase, changed ? *changed : request_.table,
                                 request_.listing, request_.aliases);
    if (!outcome_.scan.doubt.empty()) throw Error{outcome_.scan.doubt};
    for (std::size_t at = 0; at < request_.listing.size(); ++at) {
      if (outcome_.scan.verdicts[at] == OrphanVerdict::remove) {
        outcome_.orphans.push_back(removal_of(phase, request_.listing[at].path));
      }
    }
  }

  // False if it needs a commit and the table is out of quota.
  bool expire_snapshots(const Phase& phase) {
    Expiry expiry = expire(phase, request_.table, outcome_.expiry);
    if (request_.out_of_quota && expiry.removals() > 0) return false;
    if (phase.deletes_files) {
      auto freed = files_freed(rules_, request_.table, expiry);
      for (const auto path : as_listed(std::move(freed), request_.listing, request_.aliases)) {
        outcome_.freed.push_back(removal_of(phase, path));
      }
    }
    outcome_.expiry = std::move(expiry);
    return true;
  }

  const VacuumRules& rules_;
  const VacuumRequest& request_;
  VacuumOutcome& outcome_;
  Backup backup_;
};

void sort_and_dedupe(std::vector<std::string>& list) {
  std::ranges::sort(list);
  list.erase(std::unique(list.begin(), list.end()), list.end());
}

}  // namespace

VacuumOutcome run_phases(const VacuumRules& rules, const VacuumRequest& request,
                         std::vector<Phase> phases) {
  VacuumOutcome outcome{.phases = std::move(phases)};
  try {
    Run{rules, request, outcome}.all_phases();
  } catch (const Error& error) {
    outcome.error = error.what();
    outcome.refused = outcome.orphans.empty() && outcome.expiry.removals() == 0;
  }
  assert(!request.out_of_quota || outcome.expiry.removals() == 0);
  return outcome;
}

VacuumReply reply_to(const VacuumRequest& request, VacuumOutcome outcome) {
  VacuumReply reply{.removed_refs = std::move(outcome.expiry.removed_refs)};
  if (!outcome.error.empty()) reply.error = std::move(outcome.error);
  for (Removal& removal : outcome.orphans) {
    (removal.backup ? reply.moved : reply.orphans).push_back(std::move(removal.path));
  }
  for (Removal& removal : outcome.freed) {
    (removal.backup ? reply.moved : reply.expired_files).push_back(std::move(removal.path));
  }
  for (std::size_t at = 0; at < outcome.expiry.snapshots.size(); ++at) {
    if (outcome.expiry.snapshots[at].expires()) {
      reply.expired_snapshots.push_back(request.table.snapshots[at].id);
    }
  }
  for (auto* list :
       {&reply.orphans, &reply.expired_snapshots, &reply.expired_files, &reply.moved}) {
    sort_and_dedupe(*list);
  }
  return reply;
}

}  // namespace retsim
