#include "base/tree/value.hpp"

namespace retsim {

Value::Value() = default;
Value::Value(bool truth) : data_(truth) {}
Value::Value(std::int64_t number) : data_(number) {}
Value::Value(std::uint64_t number) : data_(number) {}
Value::Value(double number) : data_(number) {}
Value::Value(std::string text) : data_(std::move(text)) {}
Value::Value(std::string_view text) : data_(std::in_place_type<std::string>, text) {}
Value::Value(const char* text) : Value(std::string_view{text}) {}
Value::Value(List items) : data_(std::move(items)) {}
Value::Value(Map members) : data_(std::move(members)) {}

Value::Value(std::initializer_list<Member> members) : Value(Map{}) {
  for (const Member& member : members) add(member.key, std::move(member.value));
}

Value::Value(const Value& other) = default;
Value::Value(Value&& other) noexcept = default;
Value& Value::operator=(const Value& other) = default;
Value& Value::operator=(Value&& other) noexcept = default;
Value::~Value() = default;

Value& Value::add(std::string_view key, Value value) {
  constexpr std::size_t usual_members = 8;  // Saves the protocol three allocations for each map.
  Map& members = std::get<Map>(data_);
  if (members.empty()) members.reserve(usual_members);
  members.push_back({std::string{key}, std::move(value)});
  return *this;
}

Value& Value::add_unless_empty(std::string_view key, Value value) {
  return value.is_empty() ? *this : add(key, std::move(value));
}

bool Value::is_empty() const {
  if (const auto* items = std::get_if<List>(&data_)) return items->empty();
  if (const auto* members = std::get_if<Map>(&data_)) return members->empty();
  return std::holds_alternative<std::monostate>(data_);
}

Value Value::as_block() && {
  is_block_ = true;
  return std::move(*this);
}

}  // namespace retsim
