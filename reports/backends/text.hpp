#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

// Escaping and wrapping, for the back ends and the drawings.
namespace retsim::reports {

// As printable(), but line ends are kept, except for a final one.
std::string printable_lines(std::string_view text);

// For HTML, SVG and XML, between tags or in a double-quoted attribute. Line ends are kept.
std::string xml_text(std::string_view text);

// The lines of printable text, broken at spaces but not within a date and time. A word wider than
// `width` stays whole.
std::vector<std::string_view> wrapped(std::string_view text, std::size_t width);

}  // namespace retsim::reports
