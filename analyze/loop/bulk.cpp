#include "analyze/loop/bulk.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <atomic>
#include <memory>
#include <mutex>

#include "analyze/loop/ledger.hpp"
#include "base/error.hpp"
#include "base/parallel.hpp"
#include "base/text.hpp"
#include "model/analyzer/reasons.hpp"

namespace retsim {
namespace {

// A table to be listed, with enough in it to be sorted without a look-up in the roster.
struct Pick {
  std::int64_t rank;  // The sort key. Ids break ties.
  TableIndex table;
  Reason reason;
  Instant since;
};

struct Picks {
  std::vector<Pick> scheduled;  // Ranked by the first bytes of the id.
  std::vector<Pick> stalled;    // Ranked by when the stall began.
};

std::int64_t prefix_of(std::string_view id) {
  std::int64_t prefix = 0;
  for (std::size_t i = 0; i < sizeof prefix - 1; ++i)
    prefix = prefix << 8 | (i < id.size() ? static_cast<unsigned char>(id[i]) : 0);
  return prefix;
}

template <typename Item>
void append(std::vector<Item>& to, const std::vector<Item>& more) {
  to.insert(to.end(), more.begin(), more.end());
}

// Copies the names of a few picks to one place, so that the list is quick to read and the roster
// can be freed.
template <typename Listed, typename Make>
ZeroedBytes copy_names(const Roster& roster, std::span<const Pick> picks, Listed* out, Make make) {
  std::size_t size = 0;
  for (const Pick& pick : picks) {
    const Account& account = roster[pick.table];
    __builtin_prefetch(account.text);
    size += std::size_t{account.id_size} + account.database_size + account.name_size;
  }
  ZeroedBytes text{size};
  char* next = static_cast<char*>(text.data());
  for (const Pick& pick : picks) {
    const auto [uuid, database, table] = roster[pick.table].names();
    *out++ = make({copy_text(uuid, next), copy_text(database, next), copy_text(table, next)}, pick);
  }
  return text;
}

template <typename Listed, typename Make>
void list(const Roster& roster, std::vector<Pick>& picks, std::vector<Listed>& listed,
          std::vector<ZeroedBytes>& text, Make make) {
  parallel::sort(std::span{picks}, [&](const Pick& left, const Pick& right) {
    if (left.rank != right.rank) return left.rank < right.rank;
    return roster[left.table].id() < roster[right.table].id();
  });
  constexpr std::size_t group = 1024;
  const std::size_t first_listed = listed.size();
  const std::size_t first_text = text.size();
  listed.resize(first_listed + picks.size());
  text.resize(first_text + (picks.size() + group - 1) / group);
  parallel::for_each_piece(picks.size(), group, [&](std::size_t first, std::size_t end) {
    text[first_text + first / group] =
        copy_names(roster, {&picks[first], end - first}, &listed[first_listed + first], make);
  });
}

// One strategy on the tables that one filter admits, in three queries.
class Pass {
 public:
  Pass(const AnalyzerRules& rules, const Strategy& strategy, RowSource& source, Filter filter)
      : rules_(rules), strategy_(strategy), source_(source), filter_(std::move(filter)) {
    filter_.operation_type = strategy.operation_type;
  }

  // Adds to the analysis, and to its last outcome.
  void run(Analysis& analysis) {
    StrategyOutcome& outcome = analysis.outcomes.back();
    read_tables(outcome);
    Picks picks = rule_on_all(*read_ledger(), analysis.now, outcome);
    list(roster_, picks.scheduled, outcome.scheduled, analysis.text,
         [](const TableNames& names, const Pick& pick) {
           return ScheduledTable{names, pick.reason, pick.since};
         });
    list(roster_, picks.stalled, outcome.stalled, analysis.text,
         [](const TableNames& names, const Pick& pick) {
           return StalledTable{names, pick.reason, pick.since};
         });
    analysis.rows += rows_;
    analysis.unmatched_rows += unmatched_rows_;
    analysis.may_have_duplicate_rows |= may_have_duplicate_rows_;
  }

 private:
  void read_tables(StrategyOutcome& outcome) {
    source_.read_tables(filter_, strategy_.opt_in_property, [&](std::span<const StatsRecord> rows) {
      rows_ += rows.size();
      const std::lock_guard lock{mutex_};
      for (const StatsRecord& row : rows) {
        if (!filter_.admits(row.names)) continue;
        if (row.names.uuid.empty()) {
          ++outcome.tables_by_reason[static_cast<std::size_t>(Reason::no_uuid)];
        } else {
          roster_.add(row);
        }
      }
    });
    if (const auto duplicate = roster_.build_index()) refuse_duplicate(roster_[*duplicate].id());
  }

  // Reads the tables again, because remembering where each came from would cost every run.
  [[noreturn]] void refuse_duplicate(std::string_view uuid) {
    std::vector<std::uint64_t> positions;
    source_.read_tables(filter_, "", [&](std::span<const StatsRecord> rows) {
      const std::lock_guard lock{mutex_};
      for (const StatsRecord& row : rows) {
        if (row.names.uuid == uuid) positions.push_back(row.position);
      }
    });
    throw Error{
        fmt::format("{}: an earlier row also has the table_uuid {}. It is the primary key, so keep "
                    "one of them.",
                    source_.place_of_table(positions.empty() ? 0 : std::ranges::max(positions)),
                    in_quotes(uuid))};
  }

  std::unique_ptr<Ledger> read_ledger() {
    auto ledger = std::make_unique<Ledger>(roster_, strategy_);
    Filter by_names = filter_;  // Without the type, so that a copy for each row allocates nothing.
    by_names.operation_type.reset();
    const Ledger::Sees sees = [&](const TableNames& table, const TableNames& operation) {
      return rules_.sees_operation(rules_.pass_of(by_names, table), operation);
    };
    source_.read_operations(filter_, [&](std::span<const OperationRecord> rows) {
      rows_ += rows.size();
      unmatched_rows_ += ledger->add(rows, sees);
    });
    ledger->close_operations();
    source_.read_history(filter_, [&](std::span<const HistoryRecord> rows) {
      rows_ += rows.size();
      unmatched_rows_ += ledger->add(rows);
    });
    return ledger;
  }

  Ruling rule_on_table(TableIndex table, const TableFacts& facts) const {
    try {
      return rule_on(rules_, strategy_, facts);
    } catch (const Error& error) {
      throw Error{fmt::format("table {}: {}", in_quotes(roster_[table].id()), error.what())};
    }
  }

  // A table that never ran has been opted in at least since its row was last written.
  [[nodiscard]] Instant first_due(TableIndex table, const TableFacts& facts, Reason reason) const {
    const std::optional<Instant> since = due_since(rules_, strategy_, facts, reason);
    return since ? *since : roster_.updated_at(table).value_or(facts.now);
  }

  Picks rule_on_all(const Ledger& ledger, Instant now, StrategyOutcome& outcome) {
    Picks all;
    all.scheduled.reserve(roster_.size());
    parallel::for_each_piece(roster_.size(), 4096, [&](TableIndex first, TableIndex end) {
      std::vector<OperationFacts> scratch;
      Picks picks;
      std::array<std::uint64_t, reason_count> counts{};
      for (TableIndex table = first; table < end; ++table) {
        const TableFacts facts = ledger.facts_of(table, now, scratch);
        const Ruling ruling = rule_on_table(table, facts);
        if ((facts.failures_in_a_row >= strategy_.strikes &&
             ledger.has_simultaneous_failures(table)) ||
            (facts.operations.size() > 1 && ledger.has_repeated_operation_id(table)))
          may_have_duplicate_rows_ = true;
        ++counts[static_cast<std::size_t>(ruling.reason)];
        if (schedules(ruling.reason)) {
          picks.scheduled.push_back({prefix_of(roster_[table].id()), table, ruling.reason,
                                     first_due(table, facts, ruling.reason)});
        }
        if (const auto since = ruling.stalled_since)
          picks.stalled.push_back(
              {since->time_since_epoch().count(), table, ruling.reason, *since});
      }
      const std::lock_guard lock{mutex_};
      append(all.scheduled, picks.scheduled);
      append(all.stalled, picks.stalled);
      for (std::size_t i = 0; i < reason_count; ++i) outcome.tables_by_reason[i] += counts[i];
    });
    return all;
  }

  const AnalyzerRules& rules_;
  const Strategy& strategy_;
  RowSource& source_;
  Filter filter_;
  Roster roster_;
  parallel::BriefMutex mutex_;
  std::atomic<std::uint64_t> rows_ = 0;
  std::atomic<std::uint64_t> unmatched_rows_ = 0;
  std::atomic<bool> may_have_duplicate_rows_ = false;
};

}  // namespace

Analysis analyze(const AnalyzerRules& rules, RowSource& source, const Filter& filter, Instant now,
                 QueryPlan plan) {
  Analysis analysis{.now = now};
  for (const Strategy& strategy : rules.strategies) {
    if (filter.operation_type && *filter.operation_type != strategy.operation_type) continue;
    StrategyOutcome& outcome = analysis.outcomes.emplace_back();
    outcome.operation_type = strategy.operation_type;
    const auto run_pass = [&](const Filter& part) {
      Pass{rules, strategy, source, part}.run(analysis);
    };
    if (plan == QueryPlan::one_pass) {
      run_pass(filter);
    } else {
      std::ranges::for_each(rules.passes(source, filter), run_pass);
    }

    analysis.tables = 0;
    for (const std::uint64_t count : outcome.tables_by_reason) analysis.tables += count;
  }
  analysis.queries = source.queries();
  return analysis;
}

}  // namespace retsim
