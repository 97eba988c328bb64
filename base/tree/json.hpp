#pragma once

#include <cstddef>
#include <limits>
#include <string>
#include <string_view>
#include <utility>

#include "base/error.hpp"
#include "base/tree/cursor.hpp"

namespace retsim {

struct JsonOptions {
  static constexpr std::size_t no_limit = std::numeric_limits<std::size_t>::max();

  Tree::Dialect dialect = Tree::Dialect::saved_json;
  std::string_view file;    // Errors start with it.
  std::string_view remedy;  // Errors end with it, other than those for the next two limits.
  std::size_t max_depth = no_limit;
  std::size_t max_values = no_limit;
  std::string_view limit_remedy = "Check that it is the right file.";
  std::size_t max_items = no_limit;  // Of one list or object, when it is read.
};

class NotJson : public Error {
 public:
  NotJson(const std::string& message, std::string cause)
      : Error{message}, cause_(std::move(cause)) {}

  // "byte 7 is unexpected"
  [[nodiscard]] const std::string& cause() const { return cause_; }

 private:
  std::string cause_;
};

// Throws NotJson, or Error for a number that is out of range or a text that is past a limit. The
// limits are checked before any memory is spent. Requires a text of under 4 GiB.
Tree parse_json(std::string_view text, const JsonOptions& options = {});

// The text of one member's value in a JSON object whose other members may be malformed, or "".
std::string_view unparsed_member(std::string_view object, std::string_view key);

// In both, bytes that are not UTF-8 become U+FFFD. The first has no line end, and the second has
// one after each entry and at its end.
std::string json_line(const Value& value);
std::string indented_json(const Value& value);

}  // namespace retsim
