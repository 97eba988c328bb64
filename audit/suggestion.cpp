#include "audit/suggestion.hpp"

#include <algorithm>
#include <array>
#include <map>

#include "audit/file_values.hpp"
#include "base/text.hpp"

namespace retsim::audit {
namespace {

using Examples = std::map<std::int64_t, std::vector<std::string>>;  // By the column's id.

// Some values of each column of text or numbers: those of partitions, and one file's bounds.
Examples examples_in(const Table& table) {
  constexpr std::size_t most_partitions = 100;
  Examples examples;
  for (std::size_t index = 0; index < std::min(table.partitions.size(), most_partitions); ++index) {
    const Partition& partition = table.partitions[index];
    const std::vector<PartitionField>& fields = table.specs.at(partition.spec).fields;
    for (std::size_t at = 0; at < fields.size(); ++at) {
      if (fields[at].transform != "identity") continue;
      const PartitionValue& value = partition.values[at];
      std::vector<std::string>& values = examples[fields[at].source_id];
      if (const auto* text = std::get_if<std::string>(&value)) values.push_back(*text);
      if (const auto* number = std::get_if<std::int64_t>(&value))
        values.push_back(std::to_string(*number));
    }
  }
  for (const Column& column : table.columns) {
    const auto sample = table.sample.find(column.id);
    if (sample == table.sample.end() || type_of(column) > ColumnType::int64 || !type_of(column))
      continue;
    for (const auto& bound : {sample->second.lower, sample->second.upper}) {
      const std::optional<Cell> cell = bound ? decode_bound(*bound, column) : std::nullopt;
      if (!cell) continue;
      const auto* number = std::get_if<std::int64_t>(&*cell);
      examples[column.id].push_back(number != nullptr ? std::to_string(*number) : *bound);
    }
  }
  return examples;
}

// The first usual pattern that reads most of the values as times of this century or so.
std::optional<std::string> pattern_of(const std::vector<std::string>& values) {
  constexpr std::array usual{
      "yyyy-MM-dd",       "yyyy-MM-dd-HH",    "yyyy-MM-dd HH",       "yyyy-MM-dd_HH",
      "yyyy-MM-dd-HH-mm", "yyyy-MM-dd HH:mm", "yyyy-MM-dd HH:mm:ss", "yyyy-MM",
      "yyyyMMdd",         "yyyyMMddHH",       "yyyyMMddHHmm",        "yyyyMM",
      "yyyy/MM/dd",       "yyyy/MM/dd/HH",    "yyyy.MM.dd",          "yyyy_MM_dd"};
  if (values.empty()) return {};
  for (const char* text : usual) {
    const Pattern pattern{text};
    const auto read = std::ranges::count_if(values, [&](const std::string& value) {
      const std::optional<WallClock> time = pattern.parse(value);
      return time && civil_of(*time).year >= 1970 && civil_of(*time).year < 2100;
    });
    if (2 * read > std::ssize(values)) return text;
  }
  return {};
}

std::string flags_for(const Column& column, Examples& examples) {
  const std::optional<ColumnType> type = type_of(column);
  if (!type || column.is_dropped) return "";
  std::string flags = shell_flag("--column", column.name);
  if (*type >= ColumnType::date) return flags;
  const std::optional<std::string> pattern = pattern_of(examples[column.id]);
  return pattern ? flags + " " + shell_flag("--pattern", *pattern) : "";
}

}  // namespace

std::string suggested_flags(const Table& table) {
  Examples examples = examples_in(table);
  std::vector<std::string> partitioning;
  std::vector<std::string> others;
  const std::vector<PartitionField>& fields = table.specs.at(0).fields;
  for (const Column& column : table.columns) {
    std::string flags = flags_for(column, examples);
    if (flags.empty()) continue;
    const bool partitions = std::ranges::count(fields, column.id, &PartitionField::source_id) > 0;
    (partitions ? partitioning : others).push_back(std::move(flags));
  }
  const std::vector<std::string>& candidates = partitioning.empty() ? others : partitioning;
  return candidates.size() == 1 ? candidates[0] : "";
}

std::string suggested_flags(const Table& table, const Column& column) {
  Examples examples = examples_in(table);
  return flags_for(column, examples);
}

}  // namespace retsim::audit
