#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/error.hpp"
#include "base/tree/tree.hpp"
#include "base/tree/value.hpp"

namespace retsim {

// One value in a JSON or YAML tree, which must outlive it. Asking it for what is not there throws
// an Error that names the place: the path in JSON, or the line in YAML.
//
//   const Tree tree = parse_json(text, {.file = "v3.metadata.json"});
//   for (const Cursor snapshot : Cursor{tree}.items("snapshots")) {
//     ids.push_back(snapshot["snapshot-id"].integer());
//   }
class Cursor {
 public:
  explicit Cursor(const Tree& tree) : tree_(&tree), node_(tree.nodes.data()) {}
  explicit Cursor(Tree&& tree) = delete;

  [[nodiscard]] Tree::Kind kind() const { return node_->kind; }
  [[nodiscard]] bool is_null() const { return kind() == Tree::Kind::null; }
  [[nodiscard]] bool is_number() const {
    return kind() == Tree::Kind::integer || kind() == Tree::Kind::real;
  }
  [[nodiscard]] bool is_text() const { return kind() == Tree::Kind::text; }
  [[nodiscard]] bool is_map() const { return kind() == Tree::Kind::map; }
  // The key under which a map holds it.
  [[nodiscard]] std::string key() const { return std::string{(*tree_)[node_->key]}; }
  [[nodiscard]] int line() const { return static_cast<int>(node_->line); }

  [[nodiscard]] std::string text() const;
  [[nodiscard]] bool boolean() const;
  [[nodiscard]] double number() const;
  [[nodiscard]] std::int64_t integer() const;
  [[nodiscard]] std::int64_t integer_in(std::int64_t low, std::int64_t high) const;
  [[nodiscard]] std::uint64_t count() const;
  // The position of its text among `names`. In YAML, it may be in any style: see key_style().
  [[nodiscard]] std::size_t choice(std::span<const std::string_view> names) const;
  // A copy, to be written again.
  [[nodiscard]] Value value() const;

  // Of a list, and of a map.
  [[nodiscard]] std::vector<Cursor> items() const;
  [[nodiscard]] std::vector<Cursor> members() const;

  // Whether it is a map with this key, even one that holds null.
  [[nodiscard]] bool has(std::string_view key) const;
  // For all the rest, a key that holds null is absent.
  [[nodiscard]] std::optional<Cursor> find(std::string_view key) const;
  [[nodiscard]] Cursor operator[](std::string_view key) const;
  void require(std::string_view key) const { static_cast<void>((*this)[key]); }
  // These three are empty if the key is absent.
  [[nodiscard]] std::vector<Cursor> items(std::string_view key) const;
  [[nodiscard]] std::vector<Cursor> members(std::string_view key) const;
  [[nodiscard]] std::vector<std::string> texts(std::string_view key) const;

  // read(the key's value), or nothing if the key is absent.
  template <typename Read>
  auto find(std::string_view key, Read read) const {
    const std::optional<Cursor> found = find(key);
    return found ? std::optional{std::invoke(read, *found)} : std::nullopt;
  }

  // read(item) for each item of a list.
  template <typename Read>
  auto each(Read read) const {
    std::vector<std::invoke_result_t<Read, Cursor>> results;
    for (const Cursor item : items()) results.push_back(std::invoke(read, item));
    return results;
  }

  // read(text()), with this value as the place of any Error.
  template <typename Read>
  auto parse(Read read) const {
    const std::string given = text();
    try {
      return read(given);
    } catch (const Error& error) {
      fail(error.what());
    }
  }

  // Throws Error: the place, `message`, and the tree's remedy.
  [[noreturn]] void fail(std::string_view message) const;
  // The same, for a message that names the place itself. Only the file and line precede it.
  [[noreturn]] void fail_plainly(std::string_view message) const;

 private:
  Cursor(const Tree* tree, const Tree::Node* node) : tree_(tree), node_(node) {}

  [[nodiscard]] bool is_yaml() const { return tree_->dialect == Tree::Dialect::yaml; }
  [[nodiscard]] std::string_view scalar() const { return (*tree_)[node_->scalar]; }
  [[nodiscard]] std::optional<std::int64_t> whole_number() const;
  [[nodiscard]] std::vector<Cursor> children() const;
  [[nodiscard]] std::string path(std::string_view further_key = "") const;
  [[noreturn]] void fail_to_be(std::string_view expected) const;

  const Tree* tree_;
  const Tree::Node* node_;
};

// People may type a key or a name in YAML in any letter case, and with '-' for '_'. This is the
// style in which they are compared: "Max-Age" becomes "max_age".
std::string key_style(std::string_view key);

}  // namespace retsim
