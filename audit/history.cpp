#include "audit/history.hpp"

#include <fmt/core.h>

#include <cmath>

#include "base/text.hpp"
#include "base/tree/json.hpp"
#include "model/policies.hpp"

namespace retsim::audit {
namespace {

// OpenHouse stores it as an int, and reads one from text too.
bool is_history_count(Cursor value) {
  if (!value.is_number() && !value.is_text()) return false;
  const double number = value.is_number()
                            ? value.number()
                            : static_cast<double>(parse_integer(trim(value.text())).value_or(-1));
  return number >= 0 && number <= INT32_MAX && number == std::trunc(number);
}

bool is_history_unit(Cursor value) { return value.is_text() && granularity_named(value.text()); }

bool is_object(Cursor value) { return value.is_map(); }

struct HistoryKey {
  std::string_view name;
  bool (*is_valid)(Cursor);
  std::string_view wanted;
  std::string_view flag;
};

void check_key(Cursor object, const HistoryKey& key, std::vector<std::string>& flaws) {
  for (const Cursor member : object.members()) {
    std::string letters = member.key();
    std::erase_if(letters, [](char c) { return c == '_' || c == '-' || c == ' '; });
    if (member.is_null() || !equal_ignoring_case(letters, key.name)) continue;
    const bool is_misspelt = member.key() != key.name;
    if (!is_misspelt && key.is_valid(member)) continue;
    flaws.push_back(fmt::format(
        "the history policy is not understood: {} is {}, but must be {}. Set the policy again, or "
        "give {}.",
        in_quotes(member.key()),
        in_quotes(member.is_text() ? member.text() : json_line(member.value())),
        is_misspelt ? "spelt " + in_quotes(key.name) : std::string{key.wanted}, key.flag));
  }
}

}  // namespace

std::vector<std::string> history_flaws(std::string_view policies, const Question& question) {
  if (lower_case(policies).find("history") == std::string::npos) return {};
  std::vector<std::string> flaws;
  try {
    const Tree tree = parse_json(policies, {.max_depth = 100, .max_values = 100'000});
    const Cursor all{tree};
    if (!all.is_map()) throw Error{"It is not an object."};
    if (!question.history) check_key(all, {"history", is_object, "an object", "--history"}, flaws);
    const std::optional<Cursor> history = all.find("history");
    if (!history || !history->is_map()) return flaws;
    constexpr std::string_view count = "a whole number from 0 to 2,147,483,647";
    if (!question.history) {
      check_key(*history, {"maxAge", is_history_count, count, "--history"}, flaws);
      check_key(*history, {"granularity", is_history_unit, "HOUR, DAY, MONTH or YEAR", "--history"},
                flaws);
    }
    if (!question.versions)
      check_key(*history, {"versions", is_history_count, count, "--versions"}, flaws);
  } catch (const Error&) {
    if (question.history) return {};
    return {
        fmt::format("the history policy in {} cannot be read. Set the policy again, or give "
                    "--history and --keep.",
                    in_quotes(policies))};
  }
  return flaws;
}

}  // namespace retsim::audit
