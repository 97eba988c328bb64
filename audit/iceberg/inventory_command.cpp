#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "audit/iceberg/inventory_formats.hpp"
#include "base/error.hpp"
#include "base/text.hpp"

namespace retsim::iceberg {
namespace {

// Takes the next word off the line.
std::string_view next_word(std::string_view& line) {
  line.remove_prefix(std::min(line.find_first_not_of(" \t"), line.size()));
  const std::string_view word = line.substr(0, line.find_first_of(" \t"));
  line.remove_prefix(word.size());
  return word;
}

bool is_size_unit(std::string_view word) {
  return word == "Byte" || word == "Bytes" || (word.size() == 3 && word.ends_with("iB"));
}

std::string_view span_of(std::string_view first, std::string_view last) {
  return {first.begin(), last.end()};
}

// Both commands put one space before the path, which may hold more of them.
InventoryEntry printed_entry(std::string_view time, std::string_view size, std::string_view rest) {
  if (rest.size() < 2) throw Error{"it has no path. Save the listing again, in full."};
  return entry_of(std::string{rest.substr(1)}, size, time, DateOrder::unknown);
}

// 2026-08-01 12:00:00       1234 db/t/data/a
bool is_aws_line(std::string_view line) {
  const std::string_view date = next_word(line);
  const std::string_view time = next_word(line);
  return date.size() == 10 && looks_like_date(date) && time.size() == 8 && time[2] == ':' &&
         next_word(line).find_first_of("0123456789") == 0;
}

InventoryEntry aws_entry(std::string_view line) {
  const std::string_view date = next_word(line);
  const std::string_view time = next_word(line);
  std::string_view size = next_word(line);
  std::string_view ahead = line;
  if (const std::string_view unit = next_word(ahead); is_size_unit(unit) && !ahead.empty()) {
    size = span_of(size, unit);
    line = ahead;
  }
  return printed_entry(span_of(date, time), size, line);
}

// -rw-r--r--   3 owner group       1234 2026-08-01 12:00 /db/t/data/a
bool is_hdfs_line(std::string_view line) {
  const std::string_view mode = next_word(line);
  return (mode.size() == 10 || mode.size() == 11) &&
         mode.find_first_not_of("-dlrwxtTsS+") == std::string_view::npos && !line.empty();
}

// Some stores print no owner or group, so the other fields are found from the date.
InventoryEntry hdfs_entry(std::string_view line) {
  std::string_view two_back;
  std::string_view size;
  std::string_view date;
  while (!looks_like_date(date)) {
    two_back = std::exchange(size, std::exchange(date, next_word(line)));
    if (date.empty()) throw Error{"it has no date. Save the listing again, in full."};
  }
  if (size.size() == 1 && !parse_integer(size)) size = span_of(two_back, size);  // "1.2 K"
  const std::string_view time = next_word(line);
  return printed_entry(span_of(date, time), size, line);
}

// What the commands print besides files, and the line that ran them.
bool is_chatter(std::string_view line) {
  line = trim(line);
  const auto starts = {"Found ", "Total Objects:", "Total Size:", "$ ", "SLF4J:", "WARNING:"};
  const std::string_view lead = line.substr(0, 32);
  const bool is_command = line.find("s3 ls ") != line.npos || line.find("fs -ls ") != line.npos;
  return line.empty() || is_command || lead.find(" WARN ") != lead.npos ||
         lead.find(" INFO ") != lead.npos ||
         std::ranges::any_of(starts, [&](const char* start) { return line.starts_with(start); });
}

bool is_folder_prefix(std::string_view line) { return trim(line).starts_with("PRE "); }

bool is_output(std::string_view line) {
  return is_aws_line(line) || is_hdfs_line(line) || is_folder_prefix(line);
}

}  // namespace

bool read_command_output(InventoryLines& lines, const TakeEntry& take) {
  const std::vector<std::string_view> head = lines.head();
  const auto first = std::ranges::find_if(
      head, [](std::string_view line) { return is_output(line) || !is_chatter(line); });
  if (first != head.end() && !is_output(*first)) return false;
  lines.for_each([&](std::string_view line) {
    line = trim(line);  // Text copied from a terminal is padded.
    if (is_aws_line(line)) {
      take(aws_entry(line));
    } else if (is_hdfs_line(line)) {
      InventoryEntry entry = hdfs_entry(line);
      if (line.starts_with('d')) entry.path += '/';
      take(std::move(entry));
    } else if (is_folder_prefix(line)) {
      throw Error{"the listing stops at this folder. List again with --recursive."};
    } else if (!is_chatter(line)) {
      throw Error{fmt::format("{} is not a line of the listing. Remove it, or list again.",
                              in_quotes(line))};
    }
  });
  return true;
}

}  // namespace retsim::iceberg
