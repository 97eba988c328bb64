#include "base/tree/json.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cassert>
#include <nlohmann/json.hpp>

#include "base/text.hpp"

namespace retsim {
namespace {

using Json = nlohmann::ordered_json;

// Calls visit(position, depth) for each bracket, comma and colon that is outside a string. The
// depth is the number of brackets around it, and a bracket counts as being inside itself.
template <typename Visit>
void for_each_punctuation(std::string_view text, Visit visit) {
  std::ptrdiff_t depth = 0;
  for (std::size_t at = 0; at < text.size(); ++at) {
    const char c = text[at];
    if (c == '"') {
      for (++at; at < text.size() && text[at] != '"'; ++at) at += text[at] == '\\' ? 1 : 0;
    } else if (c == '[' || c == '{') {
      visit(at, ++depth);
    } else if (c == ']' || c == '}') {
      visit(at, depth--);
    } else if (c == ',' || c == ':') {
      visit(at, depth);
    }
  }
}

// "FILE:LINE: cause. remedy", less whichever of those is unknown.
std::string json_error(std::string_view file, std::size_t line, std::string_view cause,
                       std::string_view remedy) {
  std::string place = printable(file);
  if (!place.empty()) place += line == 0 ? ": " : fmt::format(":{}: ", line);
  return fmt::format("{}{}.{}{}", place, cause, remedy.empty() ? "" : " ", remedy);
}

// A value takes as little as two bytes of text, but 28 in a tree. Throws Error past a limit.
std::size_t count_values(std::string_view text, const JsonOptions& options) {
  const auto refuse = [&](const std::string& cause) {
    throw Error{json_error(options.file, 0, cause, options.limit_remedy)};
  };
  std::size_t values = 1;
  for_each_punctuation(text, [&](std::size_t at, std::ptrdiff_t depth) {
    if (text[at] == ':' || text[at] == ']' || text[at] == '}') return;
    if (std::cmp_greater(depth, options.max_depth)) {
      refuse(fmt::format("the JSON is nested more than {} deep", with_commas(options.max_depth)));
    }
    const std::string_view next = text.substr(at + 1, 1);
    if (next != "]" && next != "}" && ++values > options.max_values) {
      refuse(fmt::format("the JSON holds more than {}", count_of(options.max_values, "value")));
    }
  });
  return values;
}

// The library's parser calls these.
class JsonBuilder {
 public:
  JsonBuilder(std::string_view text, Tree& tree) : text_(text), tree_(tree) {}

  bool null() { return add(Tree::Kind::null, ""); }
  bool boolean(bool truth) { return add(Tree::Kind::boolean, truth ? "true" : "false"); }
  bool number_integer(std::int64_t n) { return add(Tree::Kind::integer, std::to_string(n)); }
  bool number_unsigned(std::uint64_t n) { return add(Tree::Kind::integer, std::to_string(n)); }
  bool string(const std::string& text) { return add(Tree::Kind::text, text); }
  bool start_array(std::size_t /*size*/) { return open(Tree::Kind::list); }
  bool start_object(std::size_t /*size*/) { return open(Tree::Kind::map); }
  bool end_array() { return close(); }
  bool end_object() { return close(); }
  static bool binary(const Json::binary_t& /*bytes*/) { return false; }  // JSON has none.

  bool number_float(double number, const std::string& text) {
    const bool is_integer = text.find_first_not_of("-0123456789") == std::string::npos;
    if (is_integer && tree_.dialect == Tree::Dialect::checked_json) {
      throw Error{json_error(tree_.file, 0, "a number does not fit 64 bits", tree_.remedy)};
    }
    // Not `text`, whose decimal point the library has changed to that of the locale.
    return add(Tree::Kind::real, Json(number).dump());
  }

  bool key(const std::string& name) {
    key_ = tree_.store(name);
    return true;
  }

  bool parse_error(std::size_t byte, const std::string& /*token*/, const Json::exception& error) {
    if (dynamic_cast<const Json::out_of_range*>(&error) != nullptr) {
      throw Error{json_error(tree_.file, line_of(byte), "a number is out of range", tree_.remedy)};
    }
    if (byte > text_.size()) refuse(byte, "it is cut short");
    const bool is_encoding = std::string_view{error.what()}.find("UTF-8") != std::string_view::npos;
    refuse(byte, fmt::format("byte {} is {}", byte, is_encoding ? "not UTF-8" : "unexpected"));
  }

  [[noreturn]] void refuse(std::size_t byte, const std::string& cause) const {
    throw NotJson{json_error(tree_.file, line_of(byte), "this is not JSON: " + cause, tree_.remedy),
                  cause};
  }

 private:
  // Bytes and lines count from 1.
  [[nodiscard]] std::size_t line_of(std::size_t byte) const {
    return 1 + std::ranges::count(text_.substr(0, std::max<std::size_t>(byte, 1) - 1), '\n');
  }

  bool add(Tree::Kind kind, std::string_view scalar) {
    tree_.nodes.push_back(
        {.kind = kind, .key = std::exchange(key_, {}), .scalar = tree_.store(scalar)});
    return true;
  }

  bool open(Tree::Kind kind) {
    open_.push_back(tree_.nodes.size());
    return add(kind, "");
  }

  bool close() {
    tree_.nodes[open_.back()].size = static_cast<std::uint32_t>(tree_.nodes.size() - open_.back());
    open_.pop_back();
    return true;
  }

  std::string_view text_;
  Tree& tree_;
  Tree::Slice key_;
  std::vector<std::size_t> open_;  // The lists and objects that have not ended.
};

struct ToJson {
  Json operator()(std::monostate /*null*/) const { return nullptr; }
  Json operator()(const auto& scalar) const { return scalar; }

  Json operator()(const Value::List& items) const {
    Json::array_t array;
    array.reserve(items.size());
    for (const Value& item : items) array.push_back(std::visit(*this, item.data()));
    return array;
  }

  Json operator()(const Value::Map& members) const {
    Json::object_t object;
    object.reserve(members.size());
    // Not emplace(), which would search all the earlier keys for each.
    for (const auto& [key, value] : members)
      object.emplace_back(key, std::visit(*this, value.data()));
    return object;
  }
};

std::string dump(const Value& value, int indent) {
  return std::visit(ToJson{}, value.data())
      .dump(indent, ' ', false, Json::error_handler_t::replace);
}

}  // namespace

Tree parse_json(std::string_view text, const JsonOptions& options) {
  assert(text.size() < UINT32_MAX && options.dialect != Tree::Dialect::yaml);
  Tree tree{options.dialect, std::string{options.file}, std::string{options.remedy},
            options.max_items};
  tree.nodes.reserve(count_values(text, options));
  tree.characters.reserve(text.size());
  JsonBuilder builder{text, tree};
  Json::sax_parse(text.data(), text.data() + text.size(), &builder);
  // The library takes a zero byte for the end of the text, and ignores the rest.
  const std::size_t zero = text.find('\0');
  if (zero != std::string_view::npos && options.dialect == Tree::Dialect::checked_json) {
    builder.refuse(zero + 1, fmt::format("byte {} is unexpected", zero + 1));
  }
  return tree;
}

std::string_view unparsed_member(std::string_view object, std::string_view key) {
  const std::string quoted_key = json_line(key);
  std::string_view found;
  std::size_t start = 0;  // Of the key or the value that is being passed.
  bool is_wanted = false;
  for_each_punctuation(object, [&](std::size_t at, std::ptrdiff_t depth) {
    if (depth != 1 || !found.empty()) return;
    const std::string_view passed = trim(object.substr(start, at - start));
    if (is_wanted) found = passed;
    is_wanted = object[at] == ':' && passed == quoted_key;
    start = at + 1;
  });
  return found;
}

std::string json_line(const Value& value) { return dump(value, -1); }

std::string indented_json(const Value& value) { return dump(value, 2) + '\n'; }

}  // namespace retsim
