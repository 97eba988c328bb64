#include "connect/adapter/codec.hpp"

#include <fmt/core.h>

#include "base/tree/json.hpp"

namespace retsim::protocol {
namespace {

constexpr JsonOptions line_options{.dialect = Tree::Dialect::checked_json,
                                   .max_depth = 64,
                                   .limit_remedy = "Nest it less deeply.",
                                   .max_items = 500'000};

}  // namespace

std::string to_json(const Request& request) {
  Value line = Value::Map{};
  write_request(line, op_of(request), request);
  return json_line(line);
}

std::string to_json(const Reply& reply) {
  Value line = Value::Map{};
  write_reply(line, reply);
  return json_line(line);
}

Tree parse_line(std::string_view line) {
  std::string cause;
  try {
    Tree tree = parse_json(line, line_options);
    if (Cursor{tree}.is_map()) return tree;
  } catch (const NotJson& error) {
    cause = ": " + error.cause();
  }
  throw Error{
      fmt::format("the line is not a JSON object{}. Write one whole object on each line.", cause)};
}

std::optional<Value> salvage_id(std::string_view line) {
  try {
    const Tree id = parse_json(unparsed_member(line, "id"), line_options);
    return Cursor{id}.value();
  } catch (const Error&) {
    return {};
  }
}

std::string read_id(Cursor id) {
  if (id.kind() != Tree::Kind::integer) return id.text();
  return std::to_string(id.integer());
}

std::string read_as_text(Cursor value) {
  return value.is_text() ? value.text() : json_line(value.value());
}

std::vector<Cursor> members_given(Cursor object, std::string_view key) {
  std::vector<Cursor> members = object.members(key);
  std::erase_if(members, [](Cursor member) { return member.is_null(); });
  return members;
}

}  // namespace retsim::protocol
