#include "base/sql.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/decoder.hpp"
#include "base/error.hpp"
#include "base/text.hpp"

namespace retsim {
namespace {

constexpr std::size_t longest_statement = 100'000;

bool is_word_character(char c) {
  return (c >= '0' && c <= '9') || c == '_' || (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z');
}

// Spark reads 123, 30d, 5L, 1e3 and 2BD as numbers, so they cannot be names.
bool reads_as_number(std::string_view word) {
  const auto skip_digits = [&] {
    const std::size_t count = std::min(word.find_first_not_of("0123456789"), word.size());
    word.remove_prefix(count);
    return count > 0;
  };
  if (!skip_digits()) return false;
  if (equal_ignoring_case(word, "l") || equal_ignoring_case(word, "s") ||
      equal_ignoring_case(word, "y")) {
    return true;
  }
  if (word.starts_with('e') || word.starts_with('E')) {
    word.remove_prefix(1);
    if (!skip_digits()) return false;
  }
  return word.empty() || equal_ignoring_case(word, "d") || equal_ignoring_case(word, "f") ||
         equal_ignoring_case(word, "bd");
}

bool is_plain_name(std::string_view word) {
  return !word.empty() && std::ranges::all_of(word, is_word_character) && !reads_as_number(word);
}

}  // namespace

SqlReader::SqlReader(std::string_view statement, std::string_view remedy)
    : statement_(without_byte_order_mark(statement)), remedy_(remedy) {
  if (statement.size() > longest_statement) {
    throw Error{fmt::format("the statement is longer than {} bytes. {}",
                            with_commas(longest_statement), remedy)};
  }
  rest_ = statement_;
  advance(0);
}

void SqlReader::skip() { advance(peek().size()); }

bool SqlReader::accept(std::string_view token) {
  if (!equal_ignoring_case(peek(), token)) return false;
  skip();
  return true;
}

void SqlReader::expect(std::string_view tokens) {
  const std::string_view token = tokens.substr(0, tokens.find(' '));
  if (!accept(token)) fail(in_quotes(token));
  if (token.size() < tokens.size()) expect(tokens.substr(token.size() + 1));
}

void SqlReader::expect_end() const {
  if (!rest_.empty()) fail("the end of the statement");
}

std::vector<std::string> SqlReader::name() {
  std::vector<std::string> parts{name_part()};
  while (accept(".")) parts.push_back(name_part());
  return parts;
}

std::string SqlReader::text() {
  if (peek() != "'" && peek() != "\"") fail("text in quotes");
  return quoted();
}

void SqlReader::fail(std::string_view expected) const {
  throw Error{fmt::format("character {} of the statement: expected {}, but found {}. {}",
                          statement_.size() - rest_.size() + 1, expected,
                          rest_.empty() ? "nothing" : in_quotes(rest_), remedy_)};
}

void SqlReader::advance(std::size_t length) {
  rest_.remove_prefix(length);
  for (;;) {
    rest_.remove_prefix(std::min(rest_.find_first_not_of(" \t\r\n"), rest_.size()));
    if (rest_.starts_with("--")) {
      rest_.remove_prefix(std::min(rest_.find_first_of("\r\n"), rest_.size()));
    } else if (rest_.starts_with("/*")) {
      const std::size_t end = rest_.find("*/", 2);
      if (end == std::string_view::npos) fail("a comment that ends with */");
      rest_.remove_prefix(end + 2);
    } else {
      break;
    }
  }
  const std::string_view word{rest_.begin(), std::ranges::find_if_not(rest_, is_word_character)};
  next_ = word.empty() ? rest_.substr(0, 1) : word;
}

std::string SqlReader::name_part() {
  if (peek() == "`") return quoted();
  std::string word{peek()};
  if (!is_plain_name(word)) fail("a name");
  skip();
  return word;
}

// Doubling the quote escapes it. In text, but not in a name, a backslash escapes any character.
std::string SqlReader::quoted() {
  const char quote = rest_.front();
  std::string content;
  for (std::size_t at = 1; at < rest_.size(); ++at) {
    const bool escapes = rest_[at] == quote ? rest_.substr(at + 1).starts_with(quote)
                                            : rest_[at] == '\\' && quote != '`';
    if (escapes && at + 1 < rest_.size()) {
      ++at;
    } else if (rest_[at] == quote) {
      advance(at + 1);
      return content;
    }
    content += rest_[at];
  }
  fail("a closing quote");
}

std::string sql_name(std::string_view part) {
  if (is_plain_name(part)) return std::string{part};
  std::string name = "`";
  for (const char c : part) name.append(c == '`' ? 2 : 1, c);
  return name + "`";
}

std::string sql_text(std::string_view text) {
  std::string literal = "'";
  for (const char c : text) {
    if (c == '\'' || c == '\\') literal += '\\';
    literal += c;
  }
  return literal + "'";
}

}  // namespace retsim
