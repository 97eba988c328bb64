#pragma once

#include <string>
#include <string_view>
#include <vector>

// The words of Spark SQL, as VACUUM and SET POLICY use them.
namespace retsim {

// Reads a statement from the left. Keywords ignore case, and comments count as space. Every failure
// is an Error that names the character, and ends with `remedy`. It views both texts.
class SqlReader {
 public:
  SqlReader(std::string_view statement, std::string_view remedy);

  // The next word or sign, or "" at the end.
  [[nodiscard]] std::string_view peek() const { return next_; }
  void skip();
  // Takes the next token if it is this keyword or sign.
  bool accept(std::string_view token);
  // Takes each of these, which are given with spaces between them.
  void expect(std::string_view tokens);
  void expect_end() const;
  // db.`my table`, as its parts.
  std::vector<std::string> name();
  // Text in single or double quotes.
  std::string text();

  [[noreturn]] void fail(std::string_view expected) const;

 private:
  void advance(std::size_t length);
  std::string name_part();
  std::string quoted();

  std::string_view statement_;
  std::string_view rest_;
  std::string_view next_;  // The start of the rest.
  std::string_view remedy_;
};

// What SqlReader reads back as this part of a name, and as this text.
std::string sql_name(std::string_view part);
std::string sql_text(std::string_view text);

}  // namespace retsim
