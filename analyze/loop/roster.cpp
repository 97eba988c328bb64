#include "analyze/loop/roster.hpp"

#include <algorithm>
#include <atomic>
#include <bit>

#include "base/error.hpp"
#include "base/parallel.hpp"
#include "base/text.hpp"
#include "model/analyzer/strategy.hpp"

namespace retsim {
namespace {

constexpr TableIndex most_tables = 1'000'000'000;

}  // namespace

// The first block grows by doubling, so that a small fleet stays small.
void Roster::make_room() {
  if (size_ < capacity_) return;
  if (size_ >= block_size) {
    blocks_.emplace_back(block_size);
    capacity_ += block_size;
    return;
  }
  capacity_ = std::max<TableIndex>(16, 2 * capacity_);
  ZeroedArray<Account> larger{capacity_};
  for (TableIndex table = 0; table < size_; ++table) larger[table] = (*this)[table];
  blocks_.clear();
  blocks_.push_back(std::move(larger));
}

void Roster::add(const StatsRecord& row) {
  if (size_ == most_tables)
    throw Error{"there are more than a billion tables. Analyze one database at a time."};
  require_short(row.names);
  make_room();
  const auto [id, database, name] = row.names;
  Account& account = (*this)[size_];
  account.id_size = static_cast<std::uint16_t>(id.size());
  account.database_size = static_cast<std::uint16_t>(database.size());
  account.name_size = static_cast<std::uint16_t>(name.size());
  account.opted_in = row.opt_in == opted_in_value;

  const bool is_long = id.size() > uuid_size;
  char* text =
      static_cast<char*>(text_.take(database.size() + name.size() + (is_long ? id.size() : 0)));
  account.text = text;
  copy_text(database, text);
  copy_text(name, text);
  id.copy(is_long ? text : account.short_id.data(), id.size());
  updated_at_.push_back(row.updated_at.value_or(Instant::min()));
  ++size_;
}

std::optional<TableIndex> Roster::build_index() {
  // A sparse table has few collisions, and so few mispredicted branches. Its slots are small.
  slot_count_ = std::size_t{3} * size_ + 1;
  hash_bits_ = ~Slot{0} << std::bit_width(size_);
  slots_ = ZeroedArray<Slot>{slot_count_};
  std::atomic<TableIndex> duplicate = no_table;
  constexpr TableIndex batch = 256;
  parallel::for_each_piece(size_, batch, [&](TableIndex first, TableIndex end) {
    const TableIndex count = end - first;
    std::array<std::uint64_t, batch> hashes;
    for (TableIndex i = 0; i < count; ++i) {
      hashes[i] = hash_of_id((*this)[first + i].id());
      __builtin_prefetch(first_slot(hashes[i]));
    }
    for (TableIndex i = 0; i < count; ++i) {
      if (!claim_slot(first + i, hashes[i])) duplicate = first + i;
    }
  });
  return duplicate == no_table ? std::nullopt : std::optional{duplicate.load()};
}

bool Roster::claim_slot(TableIndex table, std::uint64_t hash) {
  for (std::size_t slot = home_of(hash);; slot = after(slot)) {
    Slot holder = 0;
    if (std::atomic_ref{slots_[slot]}.compare_exchange_strong(
            holder, (hash & hash_bits_) | (table + 1), std::memory_order_relaxed))
      return true;
    if (may_hold(holder, hash) && (*this)[table_in(holder)].has_id((*this)[table].id()))
      return false;
  }
}

TableIndex Roster::find(std::string_view id) const {
  const std::uint64_t hash = hash_of_id(id);
  for (std::size_t slot = next_candidate(home_of(hash), hash);;
       slot = next_candidate(after(slot), hash)) {
    const TableIndex table = table_in(slots_[slot]);
    if (table == no_table || (*this)[table].has_id(id)) return table;
  }
}

void refuse_long(std::string_view name) {
  throw Error{in_quotes(name) + " is longer than 65,535 bytes. Correct the row."};
}

}  // namespace retsim
