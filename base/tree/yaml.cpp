#include "base/tree/yaml.hpp"

#include <fmt/core.h>
#include <yaml-cpp/emitter.h>
#include <yaml-cpp/eventhandler.h>
#include <yaml-cpp/exceptions.h>
#include <yaml-cpp/node/node.h>
#include <yaml-cpp/parser.h>

#include <algorithm>
#include <array>
#include <cassert>
#include <map>
#include <set>
#include <sstream>

#include "base/text.hpp"

namespace retsim {
namespace {

// YAML would keep a word processor's quotation marks as a part of the value.
bool starts_with_curly_quote(std::string_view text) {
  constexpr std::array quotes{"\u2018", "\u2019", "\u201c", "\u201d", "\u201e"};
  return std::ranges::any_of(quotes, [&](const char* quote) { return text.starts_with(quote); });
}

// Builds from the parser's events, because the library's own tree has no limits, and keeps both of
// two equal keys.
class YamlBuilder final : public YAML::EventHandler {
 public:
  using Kind = Tree::Kind;
  using Node = Tree::Node;

  explicit YamlBuilder(Tree& tree) : tree_(tree) {}

  [[noreturn]] void fail(std::uint32_t line, std::string_view message) const {
    throw Error{fmt::format("{}:{}: {}", printable(tree_.file), line, message)};
  }

  // The parser scans to the end of a bracket before it reports any of the values inside.
  void check_punctuation(std::string_view text) const {
    std::size_t marks = 0;
    std::uint32_t line = 1;
    for (const char c : text) {
      if (c == '\n') ++line;
      if ((c == '[' || c == '{' || c == ',') && ++marks > max_values) fail_as_too_large(line);
    }
  }

  void OnDocumentStart(const YAML::Mark& mark) override {
    if (documents_++ == 0) return;
    fail(mark.line + 1, "a second document starts here. Give it a file of its own.");
  }
  void OnDocumentEnd() override {}

  void OnNull(const YAML::Mark& mark, YAML::anchor_t anchor) override {
    open(Kind::null, mark, "", anchor);
    close();
  }

  void OnScalar(const YAML::Mark& mark, const std::string& tag, YAML::anchor_t anchor,
                const std::string& text) override {
    const bool is_plain = tag == "?";
    if (is_plain && starts_with_curly_quote(text)) {
      fail(mark.line + 1, in_quotes(text) + " starts with a curly quotation mark. " +
                              "Use straight ones, as in \"text\".");
    }
    open(Kind::text, mark, tag, anchor);
    tree_.nodes.back().scalar = tree_.store(text);
    close();
  }

  void OnAlias(const YAML::Mark& mark, YAML::anchor_t anchor) override {
    const auto found = anchors_.find(anchor);
    if (found == anchors_.end()) {
      fail(mark.line + 1, "an alias is inside its own anchor. Write the value out.");
    }
    count_copy(found->second.front(), open_.size(), mark.line + 1);
    append(found->second.front());
  }

  void OnSequenceStart(const YAML::Mark& mark, const std::string& tag, YAML::anchor_t anchor,
                       YAML::EmitterStyle::value /*style*/) override {
    open(Kind::list, mark, tag, anchor);
    check_depth(open_.size(), mark.line + 1);
  }
  void OnSequenceEnd() override { close(); }

  void OnMapStart(const YAML::Mark& mark, const std::string& tag, YAML::anchor_t anchor,
                  YAML::EmitterStyle::value /*style*/) override {
    open(Kind::map, mark, tag, anchor);
    check_depth(open_.size(), mark.line + 1);
  }
  void OnMapEnd() override {
    pair_keys_with_values(open_.back().index);
    close();
  }

 private:
  // All three count an alias as a copy of what it stands for.
  static constexpr std::size_t max_depth = 16;
  static constexpr std::size_t max_values = 500'000;
  static constexpr std::size_t max_text_mib = 16;

  struct OpenNode {
    std::size_t index;
    YAML::anchor_t anchor;
  };

  [[noreturn]] void fail_as_too_large(std::uint32_t line) const {
    fail(line, fmt::format("the file is too large: the limit is {} and {} MiB of text, counting "
                           "each use of an anchor. Split it up.",
                           count_of(max_values, "value"), max_text_mib));
  }

  void check_depth(std::size_t depth, std::uint32_t line) const {
    if (depth <= max_depth) return;
    fail(line, fmt::format("this is nested more deeply than the limit of {} levels. Check the "
                           "brackets and the indentation.",
                           max_depth));
  }

  void count(const Node& node, std::uint32_t line) {
    text_bytes_ += node.key.size + node.scalar.size;
    if (++values_ > max_values || text_bytes_ > max_text_mib << 20U) fail_as_too_large(line);
  }

  void count_copy(const Node& node, std::size_t depth, std::uint32_t line) {
    check_depth(depth, line);
    count(node, line);
    for (const Node* child : node.children()) count_copy(*child, depth + 1, line);
  }

  // Copies a node and all that is inside it, from outside the tree. Returns the copy.
  Node& append(const Node& node) {
    return *tree_.nodes.insert(tree_.nodes.end(), &node, node.end());
  }

  void open(Kind kind, const YAML::Mark& mark, const std::string& tag, YAML::anchor_t anchor) {
    if (tag.size() > 1 && tag[0] == '!') {
      fail(mark.line + 1, in_quotes(tag) + " is a YAML tag, which means nothing here. Remove " +
                              "it, or put the text in quotes.");
    }
    open_.push_back({tree_.nodes.size(), anchor});
    tree_.nodes.push_back({.kind = kind, .line = static_cast<std::uint32_t>(mark.line + 1)});
  }

  void close() {
    const auto [index, anchor] = open_.back();
    open_.pop_back();
    const Node& node = extend_to_end(index);
    count(node, node.line);
    if (anchor == YAML::NullAnchor) return;
    count_copy(node, open_.size(), node.line);
    anchors_[anchor].assign(&node, node.end());
  }

  const Node& extend_to_end(std::size_t index) {
    tree_.nodes[index].size = static_cast<std::uint32_t>(tree_.nodes.size() - index);
    return tree_.nodes[index];
  }

  // The parser reports a map as keys and values in turn. This leaves values that know their keys.
  void pair_keys_with_values(std::size_t index) {
    const Node& map = extend_to_end(index);
    const std::vector<Node> unpaired(&map, map.end());
    tree_.nodes.resize(index + 1);
    const std::vector<const Node*> parts = unpaired.front().children();
    std::set<std::string_view> keys;
    const Node* merged = nullptr;
    for (std::size_t at = 0; at + 1 < parts.size(); at += 2) {
      const Node& key = *parts[at];
      const std::string_view name = tree_[key.scalar];
      if (key.kind != Kind::text) fail(key.line, "a key must be plain text. Put it in quotes.");
      if (!keys.insert(name).second)
        fail(key.line, in_quotes(name) + " is given twice. Remove one.");
      if (name == "<<") {
        merged = parts[at + 1];
      } else {
        Node& value = append(*parts[at + 1]);
        value.key = key.scalar;
        value.line = key.line;
      }
    }
    if (merged != nullptr) merge(*merged, keys);
  }

  // `<<: *other` gives a map those members of one or more other maps that it does not state itself.
  void merge(const Node& others, std::set<std::string_view>& keys) {
    for (const Node* other : others.kind == Kind::list ? others.children() : std::vector{&others}) {
      if (other->kind != Kind::map && other->kind != Kind::null) {
        fail(other->line, "'<<': expected keys and values, such as {key: value}.");
      }
      for (const Node* member : other->children()) {
        if (keys.insert(tree_[member->key]).second) append(*member);
      }
    }
  }

  Tree& tree_;
  std::vector<OpenNode> open_;
  std::map<YAML::anchor_t, std::vector<Node>> anchors_;
  std::size_t values_ = 0;
  std::size_t text_bytes_ = 0;
  int documents_ = 0;
};

struct YamlWriter {
  void write(const Value& value) {
    if (value.is_block() && !value.is_empty()) {
      out << YAML::Block;
    } else {
      out << YAML::Flow;
    }
    std::visit(*this, value.data());
  }

  void operator()(std::monostate /*null*/) { out << YAML::LowerNull << YAML::Null; }
  void operator()(const auto& number) { out << number; }

  void operator()(const std::string& text) {
    // The library would leave these bare, but parse_yaml() would not read them back.
    if (starts_with_curly_quote(text) || text.find('\r') != std::string::npos) {
      out << YAML::DoubleQuoted;
    }
    out << text;
  }

  void operator()(const Value::List& items) {
    out << YAML::BeginSeq;
    for (const Value& item : items) write(item);
    out << YAML::EndSeq;
  }

  void operator()(const Value::Map& members) {
    out << YAML::BeginMap;
    for (const auto& [key, value] : members) {
      (*this)(key);
      write(value);
    }
    out << YAML::EndMap;
  }

  YAML::Emitter& out;
};

}  // namespace

Tree parse_yaml(std::string_view text, std::string_view file) {
  Tree tree{Tree::Dialect::yaml, std::string{file}};
  YamlBuilder builder{tree};
  builder.check_punctuation(text);
  // If white space ends the file, yaml-cpp lets an unclosed quotation mark swallow all the rest.
  std::istringstream stream{std::string{text.substr(0, text.find_last_not_of(" \t\r\n") + 1)}};
  try {
    YAML::Parser parser{stream};
    while (parser.HandleNextDocument(builder)) {
    }
  } catch (const YAML::Exception& error) {
    builder.fail(error.mark.line + 1,
                 "this is not YAML (" + printable(error.msg) +
                     "). Indent with plain spaces, not tabs or no-break ones, close every bracket "
                     "and quotation mark, and put quotes around text that holds ': ' or starts "
                     "with a symbol.");
  }
  if (tree.nodes.empty()) tree.nodes.emplace_back();
  return tree;
}

std::string to_yaml(const Value& value) {
  YAML::Emitter out;
  YamlWriter{out}.write(value);
  assert(out.good());
  return {out.c_str(), out.size()};
}

std::size_t yaml_width(const Value& value) {
  constexpr std::size_t separator = 2;  // ", " or ": ". The brackets take the place of one.
  std::size_t width = 0;
  if (const auto* items = std::get_if<Value::List>(&value.data())) {
    for (const Value& item : *items) width += yaml_width(item) + separator;
  } else if (const auto* members = std::get_if<Value::Map>(&value.data())) {
    for (const auto& [key, item] : *members) width += key.size() + yaml_width(item) + 2 * separator;
  } else if (const auto* text = std::get_if<std::string>(&value.data())) {
    return text->size();
  }
  return width > 0 ? width : to_yaml(value).size();
}

}  // namespace retsim
