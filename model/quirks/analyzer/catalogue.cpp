// Where analyzers depart from the reference, one stage at a time.

#include <algorithm>
#include <mutex>
#include <set>
#include <tuple>

#include "base/error.hpp"
#include "model/analyzer/row_source.hpp"
#include "model/quirks/quirk.hpp"

namespace retsim {
namespace {

using enum OperationStatus;

// Gives the operations that `applies` picks a fixed standing, and leaves the rest as they were.
void fix_standing(Rules& rules, Standing fixed,
                  bool (*applies)(const TableFacts&, const OperationFacts&)) {
  rules.analyzer.standing = [=, otherwise = rules.analyzer.standing](
                                const Strategy& strategy, const TableFacts& table,
                                const OperationFacts& operation) {
    return applies(table, operation) ? fixed : otherwise(strategy, table, operation);
  };
}

// Upstream leaves a tie to the database's row order. Here the operation that blocks longest wins.
std::span<const OperationFacts> newest_operation(const TableFacts& table) {
  if (table.operations.empty()) return {};
  return {&*std::ranges::max_element(
              table.operations, {},
              [](const OperationFacts& operation) {
                return std::tuple{operation.created_at, -static_cast<int>(operation.status),
                                  !operation.reported, operation.scheduled_at};
              }),
          1};
}

void running_job_duplicated(Rules& rules) {
  fix_standing(rules, Standing::finished,
               [](const TableFacts& table, const OperationFacts& operation) {
                 return operation.status == scheduled && table.latest.has_value();
               });
}

void scheduling_stuck_forever(Rules& rules) {
  fix_standing(rules, Standing::held, [](const TableFacts&, const OperationFacts& operation) {
    return operation.status == scheduling;
  });
}

void breaker_never_resets(Rules& rules) {
  rules.analyzer.breaker_end = [](const Strategy&, const TableFacts&) { return std::nullopt; };
}

void completed_never_rescheduled(Rules& rules) {
  fix_standing(rules, Standing::held, [](const TableFacts&, const OperationFacts& operation) {
    return operation.status == scheduled && operation.reported;
  });
}

void lost_job_never_retried(Rules& rules) {
  fix_standing(rules, Standing::held, [](const TableFacts&, const OperationFacts& operation) {
    return operation.status == scheduled && !operation.reported;
  });
}

// It costs one query.
std::vector<std::string> databases_in(RowSource& source) {
  std::mutex mutex;
  std::set<std::string, std::less<>> names;
  source.read_tables({}, "", [&](std::span<const StatsRecord> rows) {
    const std::lock_guard lock{mutex};
    for (const StatsRecord& row : rows) {
      if (!names.contains(row.names.database)) names.emplace(row.names.database);
    }
  });
  return {names.begin(), names.end()};
}

void history_read_per_database(Rules& rules) {
  rules.analyzer.passes = [](RowSource& source, const Filter& run) {
    if (run.database) return std::vector{run};
    std::vector<Filter> passes;
    for (const std::string& database : databases_in(source))
      passes.emplace_back(run).database = database;
    return passes;
  };
  rules.analyzer.pass_of = [](Filter run, const TableNames& table) {
    run.database = table.database;
    return run;
  };
}

void concurrent_analyzers_both_insert(Rules& rules) {
  rules.analyzer.insert = [](const AnalyzerRules&, const ScheduleRequest&,
                             const ScheduleReply& planned) { return planned; };
}

void canceled_hides_live_operation(Rules& rules) {
  rules.analyzer.operations_that_count = newest_operation;
}

void canceled_skips_wait(Rules& rules) {
  rules.analyzer.wait_end = [otherwise = rules.analyzer.wait_end](const Strategy& strategy,
                                                                  const TableFacts& table) {
    const std::span<const OperationFacts> newest = newest_operation(table);
    const bool skips =
        !newest.empty() && (newest[0].status == canceled || newest[0].status == unknown);
    return skips ? std::nullopt : otherwise(strategy, table);
  };
}

void stale_name_hides_operation(Rules& rules) {
  rules.analyzer.sees_operation = [](const Filter& pass, const TableNames& operation) {
    return pass.admits(operation);
  };
}

void unknown_status_ends_pass(Rules& rules) {
  rules.analyzer.admit = [](const TableFacts& table) {
    if (std::ranges::count(table.operations, unknown, &OperationFacts::status) > 0 ||
        (table.latest && table.latest->status == ResultStatus::unknown)) {
      throw Error{
          "a row has an unknown status, which ends this analyzer's pass. Correct the row, or use "
          "a variant without unknown-status-ends-pass."};
    }
  };
}

void table_filter_forgotten(Rules& rules) {
  rules.analyzer.passes = [](RowSource&, Filter run) {
    run.table.reset();
    return std::vector{run};
  };
}

std::vector<Quirk> quirks() {
  return {
      {"running-job-duplicated", "A1",
       "Once a table has any history, a SCHEDULED operation no longer blocks a new one.",
       "one-live-operation", false, running_job_duplicated},
      {"scheduling-stuck-forever", "A2",
       "An operation left in SCHEDULING never times out, so its table is never maintained again.",
       "eventually-maintained", false, scheduling_stuck_forever},
      {"breaker-never-resets", "A3", "An open breaker lets no attempt through, however old it is.",
       "eventually-maintained", false, breaker_never_resets},
      {"completed-never-rescheduled", "A4",
       "A SCHEDULED operation still blocks after its result, so a table is maintained only once.",
       "eventually-maintained", false, completed_never_rescheduled},
      {"lost-job-never-retried", "A5", "A SCHEDULED operation with no result never times out.",
       "eventually-maintained", false, lost_job_never_retried},
      {"history-read-per-database", "A6",
       "Each database gets its own queries, and each time the whole fleet's history is read.",
       "constant-queries", false, history_read_per_database},
      {"concurrent-analyzers-both-insert", "A7",
       "An insert checks nothing, so two analyzers that read the same rows both insert.",
       "one-live-operation", true, concurrent_analyzers_both_insert},
      {"canceled-hides-live-operation", "A8",
       "Only the newest operation counts, so a cancelled one hides an older one that is live.",
       "one-live-operation", false, canceled_hides_live_operation},
      {"canceled-skips-wait", "A9",
       "When the newest operation is cancelled, the wait after the latest result is ignored.",
       "cadence-respected", false, canceled_skips_wait},
      {"stale-name-hides-operation", "A10",
       "Operations are filtered by the names they carry, so a rename hides a live one.",
       "one-live-operation", false, stale_name_hides_operation},
      {"unknown-status-ends-pass", "",
       "One row with an unknown status ends the pass, so other tables are not maintained.",
       "eventually-maintained", false, unknown_status_ends_pass},
      {"table-filter-forgotten", "", "A run for one table's name analyzes the others too.",
       "bulk-equals-single", false, table_filter_forgotten},
  };
}

std::vector<Setting> settings() {
  return {
      {"success-wait-16h", "Orphan files are removed again 16 hours after a success, not 24.",
       [](Rules& rules) {
         rules.analyzer.strategies.front().success_wait = std::chrono::hours{16};
       }},
      {"no-breaker", "No run of failures opens a breaker.",
       [](Rules& rules) { rules.analyzer.strategies.front().strikes = 0; }},
      {"pending-always-blocks", "A PENDING operation blocks even if a result is recorded for it.",
       [](Rules& rules) {
         fix_standing(rules, Standing::held,
                      [](const TableFacts&, const OperationFacts& operation) {
                        return operation.status == pending;
                      });
       }},
      {"timed-out-rows-stay", "An operation that timed out is replaced without being cancelled.",
       [](Rules& rules) { rules.analyzer.cancels_timed_out = false; }},
  };
}

std::vector<Revision> revisions() {
  return {
      {"analyzer-proposed",
       "linkedin/openhouse pull request 533",
       {"pending-always-blocks", "timed-out-rows-stay"},
       {"stale-name-hides-operation", "running-job-duplicated", "scheduling-stuck-forever",
        "breaker-never-resets", "concurrent-analyzers-both-insert", "canceled-hides-live-operation",
        "canceled-skips-wait"},
       "63b0768b",
       "The analyzer as first proposed, with a timeout and a breaker."},
      {"analyzer-merged",
       "linkedin/openhouse",
       {"success-wait-16h", "no-breaker", "pending-always-blocks", "timed-out-rows-stay"},
       {"stale-name-hides-operation", "scheduling-stuck-forever", "completed-never-rescheduled",
        "lost-job-never-retried", "history-read-per-database", "concurrent-analyzers-both-insert",
        "canceled-hides-live-operation", "unknown-status-ends-pass"},
       "47690701",
       "It works one database at a time, and has no timeout and no breaker.",
       true},
  };
}

}  // namespace

const Catalogue& analyzer_catalogue() {
  static const Catalogue catalogue{"analyzer", quirks(), settings(), revisions()};
  return catalogue;
}

}  // namespace retsim
