#include "analyze/loop/ledger.hpp"

#include <algorithm>
#include <atomic>
#include <memory>
#include <mutex>
#include <numeric>

#include "base/parallel.hpp"
#include "base/prefetch.hpp"

namespace retsim {
namespace {

// A time with an offset can fall a little before year 1.
constexpr Instant stamp_origin = start_of_year_1 - std::chrono::days{366};

std::uint64_t stamp_of(Instant at) { return (at - stamp_origin).count(); }
Instant instant_of(std::uint64_t stamp) { return stamp_origin + Duration{stamp}; }

std::uint64_t load(std::uint64_t& cell) {
  return std::atomic_ref{cell}.load(std::memory_order_relaxed);
}

// Leaves the greater of the two in `cell`, and returns the lesser.
inline std::uint64_t keep_greater(std::uint64_t& cell, std::uint64_t value) {
  std::uint64_t held = load(cell);
  while (held < value) {
    if (std::atomic_ref{cell}.compare_exchange_weak(held, value, std::memory_order_relaxed))
      return held;
  }
  return value;
}

std::uint32_t short_hash(std::string_view id) { return static_cast<std::uint32_t>(hash_of_id(id)); }
std::uint32_t bloom_bits(std::uint32_t hash) { return 1U << (hash % 32) | 1U << (hash / 32 % 32); }

std::string_view table_id_of(const OperationRecord& row) { return row.names.uuid; }
std::string_view table_id_of(const HistoryRecord& row) { return row.table_uuid; }

// Calls visit(table, row) for each row that has the type and names a table, and returns how many do
// not. Each step of the lookup is taken for a group of rows, so that their cache misses overlap.
template <typename Record, typename Visit>
std::size_t join(const Roster& roster, std::string_view type, std::span<const Record> rows,
                 Visit visit) {
  constexpr std::size_t group_size = 32;
  std::array<std::uint64_t, group_size> hashes{};
  std::array<TableIndex, group_size> guesses{};
  std::size_t unmatched = 0;
  while (!rows.empty()) {
    const std::span<const Record> group = rows.first(std::min(rows.size(), group_size));
    rows = rows.subspan(group.size());
    for (std::size_t i = 0; i < group.size(); ++i) {
      hashes[i] = hash_of_id(table_id_of(group[i]));
      __builtin_prefetch(roster.first_slot(hashes[i]));
    }
    for (std::size_t i = 0; i < group.size(); ++i) {
      guesses[i] = roster.guess(hashes[i]);
      if (guesses[i] != no_table) __builtin_prefetch(&roster[guesses[i]]);
    }
    for (std::size_t i = 0; i < group.size(); ++i) {
      const TableIndex table = roster.confirm(guesses[i], table_id_of(group[i]));
      if (table != no_table && same_text(group[i].operation_type, type)) {
        visit(table, group[i]);
      } else {
        ++unmatched;
      }
    }
  }
  return unmatched;
}

// Some rows of a batch. Which ones belong cannot be predicted, so they are added without a branch.
class Shortlist {
 public:
  struct Entry {
    const HistoryRecord* row;
    TableIndex table;
  };

  explicit Shortlist(std::size_t most) : entries_(new Entry[most + 1]), end_(entries_.get()) {}

  void add_if(bool belongs, Entry entry) {
    *end_ = entry;
    end_ += static_cast<std::ptrdiff_t>(belongs);
  }
  [[nodiscard]] const Entry* begin() const { return entries_.get(); }
  [[nodiscard]] const Entry* end() const { return end_; }

 private:
  std::unique_ptr<Entry[]> entries_;  // NOLINT(*-avoid-c-arrays): a vector would zero them.
  Entry* end_;
};

}  // namespace

Ledger::Ledger(const Roster& roster, const Strategy& strategy)
    : roster_(roster),
      strategy_(strategy),
      first_operation_(roster.size() + std::size_t{1}),
      failures_kept_(std::max(1, strategy.strikes)),
      failures_(roster.size() * failures_kept_),
      last_unknown_(roster.size()),
      last_without_id_(roster.size()) {}

std::size_t Ledger::add(std::span<const OperationRecord> rows, const Sees& sees) {
  std::vector<KeptOperation> batch;
  batch.reserve(rows.size());
  const std::size_t unmatched = join(
      roster_, strategy_.operation_type, rows, [&](TableIndex table, const OperationRecord& row) {
        if (!sees(roster_[table].names(), row.names)) return;

        batch.push_back(
            {table, short_hash(row.id), row.id, {row.created_at, row.scheduled_at, row.status}});
      });

  const std::lock_guard lock{operations_mutex_};
  for (KeptOperation& operation : batch) {
    char* id = static_cast<char*>(operation_ids_.take(operation.id.size()));
    operation.id = copy_text(operation.id, id);
    roster_[operation.table].operation_bits |= bloom_bits(operation.id_hash);
    operations_.push_back(new (operation_rows_.take(sizeof operation)) KeptOperation{operation});
  }
  return unmatched;
}

// A counting sort by table.
void Ledger::close_operations() {
  std::uint32_t* first = &first_operation_[0];
  for (const KeptOperation* operation : operations_) ++first[operation->table];
  std::partial_sum(first, first + roster_.size() + 1, first);
  std::vector<KeptOperation*> sorted(operations_.size());
  for (KeptOperation* operation : operations_) sorted[--first[operation->table]] = operation;
  operations_ = std::move(sorted);
  parallel::for_each_piece(roster_.size(), 1 << 14, [&](TableIndex begin, TableIndex end) {
    for (TableIndex table = begin; table < end; ++table) {
      if (operations_of(table).size() > 1)
        std::ranges::sort(operations_of(table), {}, &KeptOperation::id_hash);
    }
  });
}

std::size_t Ledger::add(std::span<const HistoryRecord> rows) {
  Shortlist with_operations{rows.size()};
  Shortlist successes{rows.size()};
  Shortlist others{rows.size()};
  const auto sift = [&](TableIndex table, const HistoryRecord& row) {
    Account& account = roster_[table];
    with_operations.add_if(account.operation_bits != 0, {&row, table});
    // Nothing at or before a success is the latest result, or part of a run of failures.
    const int is_later = static_cast<int>(stamp_of(row.at) > load(account.last_success));
    const int has_succeeded = static_cast<int>(row.status == ResultStatus::success);
    successes.add_if((is_later & has_succeeded) != 0, {&row, table});
    others.add_if((is_later & ~has_succeeded) != 0, {&row, table});
  };
  const std::size_t unmatched = join(roster_, strategy_.operation_type, rows, sift);

  // Failures are in another array, so they are stored last, once their cache lines have arrived.
  for (const auto [row, table] : others)
    prefetch(failures_of(table).data(), failures_of(table).size_bytes());
  for (const auto [row, table] : with_operations) note_id(table, *row);
  for (const auto [row, table] : successes)
    keep_greater(roster_[table].last_success, stamp_of(row->at));
  for (const auto [row, table] : others) note_other_result(table, *row);
  return unmatched;
}

inline void Ledger::note_other_result(TableIndex table, const HistoryRecord& row) {
  Stamp stamp = stamp_of(row.at);
  if (row.status != ResultStatus::failed) {
    keep_greater(last_unknown_[table], stamp);
    return;
  }
  // An insertion sort that needs no lock: each cell keeps the greatest that ever reaches it.
  for (Stamp& cell : failures_of(table)) {
    stamp = keep_greater(cell, stamp);
    if (stamp == 0) return;
  }
}

inline void Ledger::note_id(TableIndex table, const HistoryRecord& row) {
  const std::uint32_t known_bits = roster_[table].operation_bits;
  if (row.id.empty()) {
    keep_greater(last_without_id_[table], stamp_of(row.at));
    return;
  }
  const std::uint32_t hash = short_hash(row.id);
  if ((bloom_bits(hash) & ~known_bits) == 0) mark_reported(table, row.id, hash);
}

void Ledger::mark_reported(TableIndex table, std::string_view id, std::uint32_t id_hash) {
  const auto operations = operations_of(table);
  for (auto found = std::ranges::lower_bound(operations, id_hash, {}, &KeptOperation::id_hash);
       found != operations.end() && (*found)->id_hash == id_hash; ++found) {
    if ((*found)->id != id) continue;
    // The thread that marked it also marks the others with this id.
    if (std::atomic_ref{(*found)->facts.reported}.exchange(true, std::memory_order_relaxed)) return;
  }
}

bool Ledger::has_simultaneous_failures(TableIndex table) const {
  const std::span<const Stamp> failures = failures_of(table);
  return std::ranges::adjacent_find(failures) != failures.end();
}

bool Ledger::has_repeated_operation_id(TableIndex table) const {
  for (std::uint32_t i = first_operation_[table] + 1; i < first_operation_[table + 1]; ++i) {
    if (!operations_[i]->id.empty() && operations_[i]->id_hash == operations_[i - 1]->id_hash)
      return true;
  }
  return false;
}

TableFacts Ledger::facts_of(TableIndex table, Instant now,
                            std::vector<OperationFacts>& scratch) const {
  const Account& account = roster_[table];
  const std::span<const Stamp> failures = failures_of(table);
  const Stamp not_failed = std::max(account.last_success, last_unknown_[table]);
  const Stamp latest = std::max(not_failed, failures.front());

  scratch.clear();
  for (std::uint32_t i = first_operation_[table]; i < first_operation_[table + 1]; ++i) {
    constexpr std::uint32_t ahead = 8;
    if (i + ahead < operations_.size()) __builtin_prefetch(&operations_[i + ahead]->facts);
    const KeptOperation& operation = *operations_[i];
    const Stamp matched_by_time = operation.id.empty() ? latest : last_without_id_[table];
    scratch.push_back(operation.facts);
    scratch.back().reported |= matched_by_time >= stamp_of(operation.facts.created_at);
  }

  TableFacts facts{.now = now, .opted_in = account.opted_in, .operations = scratch};
  if (latest == 0) return facts;
  const ResultStatus status = latest == account.last_success ? ResultStatus::success
                              : latest == not_failed         ? ResultStatus::unknown
                                                             : ResultStatus::failed;
  facts.latest = {status, instant_of(latest)};
  for (const Stamp failure : failures.first(strategy_.strikes))
    facts.failures_in_a_row += failure > not_failed ? 1 : 0;
  return facts;
}

}  // namespace retsim
