#pragma once

#include <concepts>
#include <cstdint>
#include <functional>
#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <variant>
#include <vector>

namespace retsim {

// Something to write as JSON or as YAML. Numbers, text, optionals and containers convert to it:
//
//   const Value ref{{"snapshot-id", id}, {"type", "tag"}, {"files", paths}};
//
// A map keeps its keys in the order in which they were added.
class Value {
 public:
  struct Member;
  using List = std::vector<Value>;
  using Map = std::vector<Member>;
  using Data = std::variant<std::monostate, bool, std::int64_t, std::uint64_t, double, std::string,
                            List, Map>;

  Value();  // Null.
  Value(bool truth);
  Value(std::int64_t number);
  Value(std::uint64_t number);
  Value(double number);
  Value(std::string text);
  Value(std::string_view text);
  Value(const char* text);
  Value(List items);
  Value(Map members);
  Value(std::initializer_list<Member> members);

  template <std::integral Number>
  Value(Number number)
      : Value(std::conditional_t<std::is_signed_v<Number>, std::int64_t, std::uint64_t>{number}) {}

  template <typename Item>
  Value(const std::optional<Item>& item) : Value(item ? Value(*item) : Value{}) {}

  // A std::map becomes a map, and any other container a list.
  template <typename Items, typename = typename Items::allocator_type>
  Value(const Items& items);

  // Defined out of line, so that every user of this header need not compile them.
  Value(const Value& other);
  Value(Value&& other) noexcept;
  Value& operator=(const Value& other);
  Value& operator=(Value&& other) noexcept;
  ~Value();

  // Both require a map that lacks the key.
  Value& add(std::string_view key, Value value);
  Value& add_unless_empty(std::string_view key, Value value);

  // Whether it is null, or a list or a map with nothing in it.
  [[nodiscard]] bool is_empty() const;
  [[nodiscard]] const Data& data() const { return data_; }

  // YAML writes a list or a map on one line, unless it is made a block: one line for each entry.
  Value as_block() &&;
  [[nodiscard]] bool is_block() const { return is_block_; }

 private:
  Data data_;
  bool is_block_ = false;
};

struct Value::Member {
  std::string key;
  mutable Value value;  // So that it can be moved out of an initializer list.
};

// The list of to_value(item) for each of the items.
template <typename Items, typename ToValue>
Value list_of(const Items& items, ToValue to_value) {
  Value::List list;
  list.reserve(std::size(items));
  for (const auto& item : items) list.push_back(std::invoke(to_value, item));
  return list;
}

// The map from each of the keys to to_value(what it holds).
template <typename Items, typename ToValue>
Value map_of(const Items& items, ToValue to_value) {
  Value map = Value::Map{};
  for (const auto& [key, item] : items) map.add(key, std::invoke(to_value, item));
  return map;
}

template <typename Items, typename>
Value::Value(const Items& items) : Value() {
  if constexpr (requires { typename Items::mapped_type; }) {
    *this = map_of(items, std::identity{});
  } else {
    *this = list_of(items, std::identity{});
  }
}

}  // namespace retsim
