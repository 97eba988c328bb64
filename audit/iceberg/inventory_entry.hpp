#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>

#include "base/timestamp.hpp"
#include "model/time/instant.hpp"

// One file or folder of an inventory, whatever its format.
namespace retsim::iceberg {

struct InventoryEntry {
  std::string path;  // As the inventory has it: a URI, a bucket's key, or relative.
  std::uint64_t size = 0;
  // The latest moment that the printed time can stand for. Without an offset, it is a wall-clock
  // reading stored as if it were UTC.
  std::optional<Instant> modified_at;
  Duration time_precision{};  // How much earlier than `modified_at` the true time can be.
  bool has_offset = true;
  bool is_time_omitted = false;  // As opposed to the epoch, which a store reports for no time.
  bool is_local_copy = false;

  // Some tools list folders too, or mark one with an empty object.
  [[nodiscard]] bool is_folder() const { return path.ends_with('/'); }
};

using TakeEntry = std::function<void(InventoryEntry)>;

// The size is "1234", "1,234" or "1.2 KiB". Either it or the time may be blank, or a word such as
// "null". Throws Error, without naming the place.
InventoryEntry entry_of(std::string path, std::string_view size, std::string_view time,
                        DateOrder order);

// Whether it begins as a date does, year first.
bool looks_like_date(std::string_view text);

}  // namespace retsim::iceberg
