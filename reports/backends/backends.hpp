#pragma once

#include <cstddef>
#include <string>

#include "reports/document.hpp"

// One function for each format. None of them knows which report it is given.
namespace retsim::reports {

// Wraps at 100 columns, except for code and verbatim text.
std::string to_terminal(const Blocks& blocks, bool colour = false);
inline std::string to_terminal(const Document& document, bool colour = false) {
  return to_terminal(document.blocks, colour);
}

// GitHub takes 65,536 characters in a comment. This leaves room for a few words around the report.
inline constexpr std::size_t markdown_limit_bytes = 60'000;
// Stays within the limit, and says what it had to leave out.
std::string to_markdown(const Document& document);

// One self-contained file with no script, for light and dark, and for narrow screens.
std::string to_html(const Document& document);

struct TestCase {
  enum class Outcome : std::uint8_t { pass, failure, error, skipped };

  std::string name;
  Outcome outcome = Outcome::pass;
  std::string message;  // The message and the detail explain any outcome but a pass.
  Blocks detail;
  Blocks output;
};

struct TestSuite {
  std::string name;
  Derivation properties;
  std::vector<TestCase> cases;
  Blocks output;
};

// The blocks are laid out as for a terminal.
std::string to_junit(const std::vector<TestSuite>& suites);

}  // namespace retsim::reports
