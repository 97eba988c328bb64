#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>

namespace retsim::client {

// What a request asks for, whichever way the client spelt it.
struct Call {
  enum class Kind : std::uint8_t {
    // Of the catalog.
    config,
    load,
    commit,
    lookup,  // Any other, such as a report of metrics.
    // Of the store.
    read,
    list,
    list_more,
    write,
    remove,
    remove_several,
    prepare,  // Any other, such as the start of an upload.
  };
  static constexpr std::array<std::string_view, 11> kind_names{
      "config",    "load",  "commit", "lookup",      "read",   "list",
      "list-more", "write", "delete", "bulk-delete", "prepare"};

  Kind kind{};
  std::string path;  // Of the file, or the prefix that is listed. Otherwise "".

  [[nodiscard]] bool is_for_catalog() const { return kind <= Kind::lookup; }
};

constexpr std::string_view name_of(Call::Kind kind) {
  return Call::kind_names.at(static_cast<std::size_t>(kind));
}

}  // namespace retsim::client
