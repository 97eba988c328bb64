#pragma once

#include <bit>
#include <bitset>
#include <cstdint>
#include <initializer_list>
#include <string_view>
#include <vector>

// Each has a file of its name in properties/invariants/. To register a new one, add it last.
// clang-format off
#define RETSIM_INVARIANTS   \
  never_delete_early,       \
  whole_partitions,         \
  bounded_over_retention,   \
  dst_consistency,          \
  backup_covers_delete,     \
  session_zone_independent, \
  utc_unchanged,            \
  idempotent,               \
  snapshots_readable,       \
  history_kept,             \
  frees_space_out_of_quota, \
  gated,                    \
  garbage_collected,        \
  one_live_operation,       \
  cadence_respected,        \
  eventually_maintained,    \
  bulk_equals_single,       \
  constant_queries,         \
  commits_kept
// clang-format on

namespace retsim {

enum class Invariant : std::uint8_t { RETSIM_INVARIANTS };
inline constexpr std::size_t invariant_count = [] {
  enum : std::uint8_t { RETSIM_INVARIANTS, count };
  return std::size_t{count};
}();

std::vector<Invariant> all_invariants();
// "never-delete-early"
std::string_view name_of(Invariant invariant);
// What it says, in one sentence.
std::string_view statement_of(Invariant invariant);
// The ways in which it can break, as Violation::kind and waivers spell them.
std::vector<std::string_view> kinds_of(Invariant invariant);
// Throws Error, with a suggestion, for an unknown name.
Invariant invariant_named(std::string_view name);

// What a violation costs, worst first.
enum class Harm : std::uint8_t { rows_lost, history_lost, stall, other };
// "rows lost", "history or backup lost", "maintenance stalls", "other"
std::string_view name_of(Harm harm);
// `kind` is one of kinds_of(). Any other text gives the invariant's usual harm.
Harm harm_of(Invariant invariant, std::string_view kind);

class InvariantSet {
 public:
  InvariantSet() = default;
  InvariantSet(std::initializer_list<Invariant> invariants) {
    for (const Invariant invariant : invariants) add(invariant);
  }
  static InvariantSet all();

  void add(Invariant invariant) { bits_.set(static_cast<std::size_t>(invariant)); }
  [[nodiscard]] bool has(Invariant invariant) const {
    return bits_.test(static_cast<std::size_t>(invariant));
  }
  [[nodiscard]] bool overlaps(const InvariantSet& other) const {
    return (bits_ & other.bits_).any();
  }
  [[nodiscard]] InvariantSet with(InvariantSet other) const {
    other.bits_ |= bits_;
    return other;
  }
  [[nodiscard]] InvariantSet without(InvariantSet other) const {
    other.bits_ = bits_ & ~other.bits_;
    return other;
  }
  [[nodiscard]] std::vector<Invariant> list() const;
  template <typename Visit>
  void for_each(Visit visit) const {
    for (auto bits = bits_.to_ullong(); bits != 0; bits &= bits - 1) {
      visit(static_cast<Invariant>(std::countr_zero(bits)));
    }
  }

  bool operator==(const InvariantSet&) const = default;

 private:
  std::bitset<invariant_count> bits_;
};

}  // namespace retsim
