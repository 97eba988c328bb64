#pragma once

#include <array>
#include <cstdint>
#include <cstring>
#include <deque>
#include <optional>
#include <string_view>
#include <vector>

#include "analyze/loop/zeroed_array.hpp"
#include "base/short_text.hpp"
#include "model/analyzer/row_source.hpp"

namespace retsim {

using TableIndex = std::uint32_t;
inline constexpr TableIndex no_table = UINT32_MAX;

// The part of a table's state that most history rows need, in one cache line.
struct alignas(64) Account {
  std::array<char, uuid_size> short_id;  // The id, unless it is longer.
  std::uint32_t operation_bits;          // A Bloom filter of its operations' ids.
  std::uint64_t last_success;
  const char* text;  // The database, the name, and then the id if it is long.
  std::uint16_t database_size;
  std::uint16_t name_size;
  std::uint16_t id_size;
  bool opted_in;

  [[nodiscard]] std::string_view id() const {
    return {id_size <= uuid_size ? short_id.data() : text + database_size + name_size, id_size};
  }
  [[nodiscard]] TableNames names() const {
    return {id(), {text, database_size}, {text + database_size, name_size}};
  }
  // A comparison of constant length is inlined.
  [[nodiscard]] bool has_id(std::string_view other) const {
    if (other.size() != uuid_size) return id() == other;
    return id_size == uuid_size && std::memcmp(short_id.data(), other.data(), uuid_size) == 0;
  }
};
static_assert(sizeof(Account) == 64);

// The tables of one pass, found by the exact text of their ids.
//
// A lookup takes two dependent cache misses. A general hash map would wait for each in turn; this
// one splits a lookup into `first_slot`, `guess` and `confirm`, so that a batch can overlap them
// all.
class Roster {
 public:
  // One thread at a time. Throws Error if a name is too long to keep.
  void add(const StatsRecord& row);
  // Call once, after the last add. Returns a table whose id another also has, if there is one.
  [[nodiscard]] std::optional<TableIndex> build_index();

  [[nodiscard]] TableIndex size() const { return size_; }
  Account& operator[](TableIndex table) const {
    return blocks_[table / block_size][table % block_size];
  }

  [[nodiscard]] std::optional<Instant> updated_at(TableIndex table) const {
    return updated_at_[table] == Instant::min() ? std::nullopt : std::optional{updated_at_[table]};
  }

  [[nodiscard]] const void* first_slot(std::uint64_t hash) const { return &slots_[home_of(hash)]; }
  // `no_table` is certain; any other result needs confirming.
  [[nodiscard]] TableIndex guess(std::uint64_t hash) const {
    return table_in(slots_[next_candidate(home_of(hash), hash)]);
  }
  [[nodiscard]] TableIndex confirm(TableIndex guessed, std::string_view id) const {
    return guessed == no_table || (*this)[guessed].has_id(id) ? guessed : find(id);
  }

 private:
  // The table's index plus one, and bits of the id's hash in whatever room that leaves. 0 if empty.
  using Slot = std::uint32_t;
  static constexpr TableIndex block_size = 1 << 15;

  [[nodiscard]] TableIndex table_in(Slot slot) const { return (slot & ~hash_bits_) - 1; }
  [[nodiscard]] bool may_hold(Slot slot, std::uint64_t hash) const {
    return ((slot ^ hash) & hash_bits_) == 0;
  }
  [[nodiscard]] std::size_t home_of(std::uint64_t hash) const {
    return ((hash >> 32) * slot_count_) >> 32;
  }
  [[nodiscard]] std::size_t after(std::size_t slot) const {
    return slot + 1 == slot_count_ ? 0 : slot + 1;
  }
  // The first slot from `slot` on that is empty or may hold the hash.
  [[nodiscard]] std::size_t next_candidate(std::size_t slot, std::uint64_t hash) const {
    while (!may_hold(slots_[slot], hash) && slots_[slot] != 0) slot = after(slot);
    return slot;
  }
  [[nodiscard]] TableIndex find(std::string_view id) const;
  void make_room();
  bool claim_slot(TableIndex table, std::uint64_t hash);

  std::vector<ZeroedArray<Account>> blocks_;  // Blocks, so that growing copies little.
  std::deque<Instant> updated_at_;            // Instant::min() for null.
  TableIndex size_ = 0;
  TableIndex capacity_ = 0;
  Arena text_;
  ZeroedArray<Slot> slots_;
  std::size_t slot_count_ = 0;
  Slot hash_bits_ = 0;
};

// These throw Error if a name or an id is longer than 65,535 bytes.
[[noreturn]] void refuse_long(std::string_view name);
inline void require_short(std::string_view name) {
  if (name.size() > UINT16_MAX) refuse_long(name);
}
inline void require_short(const TableNames& names) {
  for (const std::string_view name : {names.uuid, names.database, names.table}) require_short(name);
}

}  // namespace retsim
