#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/tree/cursor.hpp"

namespace retsim {

// A YAML map with fixed keys, as a person types it. A key that nobody asks for is an error, and a
// misspelt one gets a suggestion. Keys are compared in key_style().
class Fields {
 public:
  // `what` names the map in errors: "a table".
  Fields(Cursor map, std::string what);

  // Unlike Cursor::find, this finds a key that holds null.
  std::optional<Cursor> find(std::string_view key);
  Cursor require(std::string_view key);
  std::optional<std::string> text(std::string_view key);
  // These two are empty if the key is absent.
  std::vector<Cursor> items(std::string_view key);
  std::vector<Cursor> members(std::string_view key);

  // read(the key's value), or nothing if the key is absent.
  template <typename Read>
  auto find(std::string_view key, Read read) {
    const std::optional<Cursor> found = find(key);
    return found ? std::optional{std::invoke(read, *found)} : std::nullopt;
  }

  // Call this first: the other keys of a newer file mean nothing yet.
  void check_version(std::int64_t newest);
  // Call this last.
  void refuse_others() const;

 private:
  struct Entry {
    std::string key;  // In key_style().
    Cursor value;
  };

  [[nodiscard]] bool was_asked_for(const Entry& entry) const;

  Cursor map_;
  std::string what_;
  std::vector<Entry> entries_;
  std::vector<std::string> asked_;
};

}  // namespace retsim
