#include "reports/backends/text.hpp"

#include <absl/strings/ascii.h>
#include <absl/strings/str_replace.h>

#include <algorithm>

#include "base/text.hpp"

namespace retsim::reports {
namespace {

// A line may break at the first of a run of spaces, but not within "2024-03-10 02:30 -08:00".
bool may_break_at(std::string_view line, std::size_t at) {
  if (line[at] != ' ' || at == 0 || at + 1 == line.size() || line[at - 1] == ' ') return false;
  const char next = line[at + 1];
  return !absl::ascii_isdigit(line[at - 1]) ||
         !(absl::ascii_isdigit(next) || next == '+' || next == '-');
}

void wrap_line(std::string_view line, std::size_t width, std::vector<std::string_view>& lines) {
  std::size_t begin = 0;  // The words from `begin` to `end` take `used` columns.
  std::size_t end = 0;
  std::size_t used = 0;
  for (std::size_t at = 0; at <= line.size(); ++at) {
    if (at < line.size() && !may_break_at(line, at)) continue;
    used += display_width(line.substr(end, at - end));
    if (end > begin && used > width) {
      lines.push_back(line.substr(begin, end - begin));
      begin = std::min(line.find_first_not_of(' ', end), at);
      used = display_width(line.substr(begin, at - begin));
    }
    end = at;
  }
  lines.push_back(line.substr(begin));
}

}  // namespace

std::string printable_lines(std::string_view text) {
  if (text.ends_with('\n')) text.remove_suffix(1);
  std::vector<std::string> lines;
  for (const std::string_view line : split(text, '\n')) lines.push_back(printable(line));
  return join(lines, "\n");
}

std::string xml_text(std::string_view text) {
  return absl::StrReplaceAll(printable_lines(text),
                             {{"&", "&amp;"}, {"<", "&lt;"}, {">", "&gt;"}, {"\"", "&quot;"}});
}

std::vector<std::string_view> wrapped(std::string_view text, std::size_t width) {
  std::vector<std::string_view> lines;
  for (const std::string_view line : split(text, '\n')) wrap_line(line, width, lines);
  return lines;
}

}  // namespace retsim::reports
