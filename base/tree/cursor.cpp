#include "base/tree/cursor.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <map>

#include "base/text.hpp"

namespace retsim {
namespace {

using Kind = Tree::Kind;
using Node = Tree::Node;

template <typename Number>
std::optional<Number> number_from(std::string_view text) {
  Number number{};
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  if (error != std::errc{} || end != text.data() + text.size()) return {};
  return number;
}

// Whether they differ only in letter case, '_' and '-'.
bool is_restyled(std::string_view given, std::string_view key) {
  if (!equal_ignoring_case(given.substr(0, 1), key.substr(0, 1))) return false;
  const auto letters_of = [](std::string_view text) {
    std::string letters = key_style(text);
    std::erase(letters, '_');
    return letters;
  };
  return letters_of(given) == letters_of(key);
}

// The root, and then each value on the way down to `node`.
std::vector<const Node*> way_to(const Node* node, const Tree& tree) {
  std::vector<const Node*> way{tree.nodes.data()};
  while (way.back() != node) {
    const Node* child = way.back() + 1;
    while (child->end() <= node) child = child->end();
    way.push_back(child);
  }
  return way;
}

}  // namespace

std::string Cursor::text() const {
  if (!is_text()) fail_to_be(is_yaml() ? "one value. If it is text, put it in quotes" : "text");
  return std::string{scalar()};
}

bool Cursor::boolean() const {
  static constexpr std::array<std::string_view, 4> yaml_names{"false", "true", "no", "yes"};
  if (is_yaml()) return choice(yaml_names) % 2 == 1;
  if (kind() != Kind::boolean) fail_to_be("true or false");
  return scalar() == "true";
}

double Cursor::number() const {
  if (!is_number()) fail_to_be("a number");
  return number_from<double>(scalar()).value();
}

std::optional<std::int64_t> Cursor::whole_number() const {
  if (kind() == Kind::integer || is_yaml()) return parse_integer(scalar());
  if (kind() != Kind::real || tree_->dialect != Tree::Dialect::checked_json) return {};
  // Past 2^53 it may have been rounded before it was written.
  const double real = number();
  if (std::abs(real) >= 0x1p53 || std::trunc(real) != real) return {};
  return static_cast<std::int64_t>(real);
}

std::int64_t Cursor::integer() const {
  if (const std::optional<std::int64_t> number = whole_number()) return *number;
  fail_to_be("a whole number that fits 64 bits");
}

std::int64_t Cursor::integer_in(std::int64_t low, std::int64_t high) const {
  const std::optional<std::int64_t> number = whole_number();
  if (number && *number >= low && *number <= high) return *number;
  fail_to_be(fmt::format("a whole number from {} to {}", low, high));
}

std::uint64_t Cursor::count() const {
  const std::optional<std::uint64_t> number = number_from<std::uint64_t>(scalar());
  if (number && kind() == Kind::integer) return *number;
  return static_cast<std::uint64_t>(integer_in(0, INT64_MAX));
}

std::size_t Cursor::choice(std::span<const std::string_view> names) const {
  const std::string given = text();
  const auto found = std::ranges::find_if(names, [&](std::string_view name) {
    return is_yaml() ? key_style(name) == key_style(given) : name == given;
  });
  if (found != names.end()) return static_cast<std::size_t>(found - names.begin());
  const std::vector<std::string> all(names.begin(), names.end());
  fail(fmt::format("{} is unknown. {}Use one of: {}.", in_quotes(given), did_you_mean(given, all),
                   join(all, ", ")));
}

Value Cursor::value() const {
  switch (kind()) {
    case Kind::null:
      return {};
    case Kind::boolean:
      return boolean();
    case Kind::integer:
      return scalar().starts_with('-') ? Value{integer()} : Value{count()};
    case Kind::real:
      return number();
    case Kind::text:
      return scalar();
    case Kind::list:
      return list_of(children(), &Cursor::value);
    case Kind::map:
      break;
  }
  Value map = Value::Map{};
  for (const Cursor member : children()) map.add(member.key(), member.value());
  return map;
}

std::vector<Cursor> Cursor::children() const {
  std::vector<Cursor> children;
  for (const Node* child = node_ + 1; child != node_->end(); child = child->end()) {
    if (children.size() == tree_->max_items) {
      fail(fmt::format("it has more than the limit of {}.", count_of(tree_->max_items, "item")));
    }
    children.push_back({tree_, child});
  }
  return children;
}

std::vector<Cursor> Cursor::items() const {
  if (kind() == Kind::list) return children();
  if (!is_yaml()) fail_to_be("a list");
  return is_null() ? std::vector<Cursor>{} : std::vector{*this};
}

// YAML's come in the order of the text, and the parser has refused repeated keys. JSON's are
// sorted.
std::vector<Cursor> Cursor::members() const {
  if (is_yaml() && (is_map() || is_null())) return children();
  if (!is_map()) fail_to_be(is_yaml() ? "keys and values, such as {key: value}" : "an object");
  std::map<std::string_view, Cursor> by_key;
  for (const Cursor member : children()) {
    const bool is_new = by_key.insert_or_assign((*tree_)[member.node_->key], member).second;
    if (is_new || tree_->dialect != Tree::Dialect::checked_json) continue;
    fail_plainly(fmt::format("`{}` is given twice. Remove one.", member.path()));
  }
  std::vector<Cursor> members;
  members.reserve(by_key.size());
  for (const auto& [key, member] : by_key) members.push_back(member);
  return members;
}

bool Cursor::has(std::string_view key) const {
  if (!is_map()) return false;
  for (const Node* child = node_ + 1; child != node_->end(); child = child->end()) {
    if ((*tree_)[child->key] == key) return true;
  }
  return false;
}

std::optional<Cursor> Cursor::find(std::string_view key) const {
  if (!is_map()) return {};
  const bool is_checked = tree_->dialect == Tree::Dialect::checked_json;
  const Node* found = nullptr;
  for (const Node* child = node_ + 1; child != node_->end(); child = child->end()) {
    if ((*tree_)[child->key] != key) continue;
    if (found != nullptr && is_checked) {
      fail_plainly(fmt::format("`{}` is given twice. Remove one.", path(key)));
    }
    found = child;
  }
  if (found != nullptr && found->kind != Kind::null) return Cursor{tree_, found};
  if (found != nullptr || !is_checked) return {};
  for (const Node* child = node_ + 1; child != node_->end(); child = child->end()) {
    const std::string_view given = (*tree_)[child->key];
    if (!is_restyled(given, key)) continue;
    fail_plainly(fmt::format("{} must be spelt `{}`.", in_quotes(given), path(key)));
  }
  return {};
}

Cursor Cursor::operator[](std::string_view key) const {
  if (!is_map()) fail_to_be("an object");
  if (const std::optional<Cursor> found = find(key)) return *found;
  fail_plainly(fmt::format("`{}` is missing or null; it is required.", path(key)));
}

std::vector<Cursor> Cursor::items(std::string_view key) const {
  const std::optional<Cursor> list = find(key);
  return list ? list->items() : std::vector<Cursor>{};
}

std::vector<Cursor> Cursor::members(std::string_view key) const {
  const std::optional<Cursor> map = find(key);
  return map ? map->members() : std::vector<Cursor>{};
}

std::vector<std::string> Cursor::texts(std::string_view key) const {
  const std::optional<Cursor> list = find(key);
  return list ? list->each(&Cursor::text) : std::vector<std::string>{};
}

// "snapshots[0].files". It is worked out only for an error, so that reading need not pay for it.
std::string Cursor::path(std::string_view further_key) const {
  constexpr std::size_t longest_key = 200;
  std::string path;
  const auto add_key = [&](std::string_view key) {
    path += (path.empty() ? "" : ".") + printable(key.substr(0, longest_key));
  };
  const std::vector<const Node*> way = way_to(node_, *tree_);
  for (std::size_t depth = 1; depth < way.size(); ++depth) {
    if (way[depth - 1]->kind == Kind::map) {
      add_key((*tree_)[way[depth]->key]);
    } else {
      const std::vector<const Node*> items = way[depth - 1]->children();
      path += fmt::format("[{}]", std::ranges::find(items, way[depth]) - items.begin());
    }
  }
  if (!further_key.empty()) add_key(further_key);
  return path;
}

void Cursor::fail_plainly(std::string_view message) const {
  std::string text = printable(tree_->file);
  if (is_yaml()) text += fmt::format(":{}", line());
  if (!text.empty()) text += ": ";
  text += message;
  throw Error{tree_->remedy.empty() ? text : text + " " + tree_->remedy};
}

void Cursor::fail(std::string_view message) const {
  const std::vector<const Node*> way = way_to(node_, *tree_);
  if (way.size() == 1) fail_plainly(message);
  if (!is_yaml()) fail_plainly(fmt::format("`{}`: {}", path(), message));
  // The line gives the place, so one key is enough: its own, or that of the list that it is in.
  const Node* parent = way[way.size() - 2];
  const std::string_view key = (*tree_)[parent->kind == Kind::list ? parent->key : node_->key];
  fail_plainly(key.empty() ? std::string{message} : fmt::format("{}: {}", in_quotes(key), message));
}

void Cursor::fail_to_be(std::string_view expected) const {
  if (is_yaml()) {
    if (is_null()) fail("the value is missing. Give one, or remove the key.");
    if (is_text()) fail(fmt::format("{} is not {}.", in_quotes(scalar()), expected));
    fail(fmt::format("expected {}.", expected));
  }
  std::string given{scalar()};
  if (is_null()) given = "null";
  if (is_text()) given = "the text " + in_quotes(given);
  if (kind() == Kind::list || is_map()) given = is_map() ? "an object" : "a list";
  const std::string place = node_ == tree_->nodes.data() ? "the JSON" : "`" + path() + "`";
  fail_plainly(fmt::format("{} must be {}, not {}.", place, expected, given));
}

std::string key_style(std::string_view key) {
  std::string styled = lower_case(key);
  std::ranges::replace(styled, '-', '_');
  return styled;
}

}  // namespace retsim
