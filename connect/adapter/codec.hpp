#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/tree/cursor.hpp"
#include "model/subject.hpp"

// The messages of docs/protocol.md, in both directions. Readers throw Error. Writers add members to
// the caller's map, which leaves `id` to the caller.
namespace retsim::protocol {

inline constexpr int version = 1;

// The op that carries the request, or "" if none does.
std::string_view op_of(const Request& request);
std::vector<std::string> all_ops();
// The optional fields, beyond the protocol's first set, without which the request would change its
// meaning. An adapter is sent only those that it has announced.
std::vector<std::string> extensions_of(std::string_view op, const Request& request);
std::vector<std::string> all_extensions();

// Requires an op of all_ops().
Request read_request(std::string_view op, Cursor line);
// `op` is op_of(request), or "vacuum" for any VacuumRequest.
void write_request(Value& line, std::string_view op, const Request& request);

Reply read_reply(const Request& request, Cursor line);
void write_reply(Value& line, const Reply& reply);

// As one JSON object, without an id or a line end.
std::string to_json(const Request& request);
std::string to_json(const Reply& reply);

// Throws Error unless the line is one JSON object, within the protocol's limits.
Tree parse_line(std::string_view line);
// The `id` of a line that parse_line() refused, if it can be made out.
std::optional<Value> salvage_id(std::string_view line);

// Text, or an integer as its digits.
std::string read_id(Cursor id);
// Text as it is, and any other value as JSON.
std::string read_as_text(Cursor value);
// The members of the object under `key`, less those that are null.
std::vector<Cursor> members_given(Cursor object, std::string_view key);

}  // namespace retsim::protocol
