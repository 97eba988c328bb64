#pragma once

#include <cstdint>
#include <limits>
#include <string>
#include <string_view>
#include <vector>

namespace retsim {

// A parsed JSON or YAML text, which a Cursor reads. Its values lie in one array in the order of the
// text, so that a large one takes little memory and a deep one needs no recursion.
struct Tree {
  // Who wrote a text decides how strictly it is read.
  enum class Dialect : std::uint8_t {
    // JSON that a program saved. It is read as that program would: of a repeated key, the last
    // counts.
    saved_json,
    // JSON from someone's own code, where a mistake must not change the meaning unnoticed. A key
    // that
    // is repeated, or spelt in another style (`sessionZone` for `session_zone`), is refused, and so
    // is an integer past 64 bits. 30.0 is a whole number, as some libraries write 30 that way.
    checked_json,
    // YAML that a person typed. Every scalar is text until it is asked for as something else, so
    // `NO`, `+10:30` and `2024-01-01` stay as typed. A single value counts as a list of one.
    yaml,
  };

  enum class Kind : std::uint8_t { null, boolean, integer, real, text, list, map };

  // A part of `characters`.
  struct Slice {
    std::uint32_t start = 0;
    std::uint32_t size = 0;
  };

  struct Node {
    Kind kind = Kind::null;
    std::uint32_t line = 1;  // Known only in YAML.
    std::uint32_t size = 1;  // The nodes that it spans: itself, and then all that is inside it.
    Slice key;               // If it is in a map.
    Slice scalar;            // Numbers too are kept as text.

    [[nodiscard]] const Node* end() const { return this + size; }
    [[nodiscard]] std::vector<const Node*> children() const {
      std::vector<const Node*> all;
      for (const Node* child = this + 1; child != end(); child = child->end()) all.push_back(child);
      return all;
    }
  };

  [[nodiscard]] std::string_view operator[](Slice slice) const {
    return {characters.data() + slice.start, slice.size};
  }

  Slice store(std::string_view text) {
    characters += text;
    return {static_cast<std::uint32_t>(characters.size() - text.size()),
            static_cast<std::uint32_t>(text.size())};
  }

  Dialect dialect{};
  std::string file;    // Errors start with it, unless it is empty.
  std::string remedy;  // Errors end with it, unless it is empty.
  std::size_t max_items = std::numeric_limits<std::size_t>::max();  // Of one list or map.
  std::vector<Node> nodes;
  std::string characters;
};

}  // namespace retsim
