#pragma once

#include <algorithm>
#include <array>
#include <set>
#include <string>
#include <string_view>

#include "model/time/instant.hpp"

namespace retsim {

// The harm that some violations did. A waiver can set bounds on it.
struct Loss {
  Duration early{};              // The furthest ahead of its time that anything happened.
  std::set<std::string> things;  // From lost::all.

  void add(const Loss& other) {
    early = std::max(early, other.early);
    things.insert(other.things.begin(), other.things.end());
  }
  [[nodiscard]] bool is_within(const Loss& bounds) const {
    return early <= bounds.early && std::ranges::includes(bounds.things, things);
  }
};

// The kinds of thing that can be lost. Users' waivers name them, so the words never change.
namespace lost {
inline constexpr std::string_view past_partition = "past-partition";
inline constexpr std::string_view current_partition = "current-partition";  // Still being written.
inline constexpr std::string_view malformed_label = "malformed-label";
// Past the cutoff, but kept by a count or by a branch's own age.
inline constexpr std::string_view old_snapshot = "old-snapshot";
inline constexpr std::string_view recent_snapshot = "recent-snapshot";
inline constexpr std::string_view ref = "ref";  // A branch or a tag, or the snapshot at it.
inline constexpr std::string_view ref_file = "ref-file";          // A file of that snapshot.
inline constexpr std::string_view history_file = "history-file";  // A file of any other.
inline constexpr std::string_view stray_file = "stray-file";      // A file of none.

inline constexpr std::array all{past_partition, current_partition, malformed_label,
                                old_snapshot,   recent_snapshot,   ref,
                                ref_file,       history_file,      stray_file};
}  // namespace lost

}  // namespace retsim
