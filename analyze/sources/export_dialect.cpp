#include "analyze/sources/export_dialect.hpp"

#include <algorithm>
#include <array>
#include <ranges>
#include <utility>

#include "base/error.hpp"
#include "base/text.hpp"

namespace retsim::optimizer {
namespace {

struct DialectDefinition {
  std::string_view name;
  std::string_view description;
  Dialect rules;
};

// In the order of ExportDialect.
constexpr std::array<DialectDefinition, 5> dialect_definitions{{
    {"batch", "escaped `mysql --batch` output", {.quotes = false, .backslashes = true}},
    {"raw", "unescaped `mysql --batch --raw` output", {.quotes = false}},
    {"csv", "CSV with literal backslashes", {}},
    {"spark",
     "CSV with backslash escapes only inside quotes",
     {.backslashes = true, .escapes_only_in_quotes = true}},
    {"escaped-csv", "CSV with backslash escapes in every cell", {.backslashes = true}},
}};

const DialectDefinition& get_definition(ExportDialect dialect) {
  return dialect_definitions.at(std::to_underlying(dialect));
}

bool may_decode_differently(const Dialect& selected, const Dialect& other,
                            const DialectFeatures& features) {
  // Without a quote in the export, each quoted dialect is equivalent to batch or raw.
  if (!selected.quotes && other.quotes) return features.has_quote;
  return (features.has_quote && selected.quotes != other.quotes) ||
         (features.has_quoted_backslash && selected.backslashes != other.backslashes) ||
         (features.has_unquoted_backslash &&
          selected.escapes_unquoted_cells() != other.escapes_unquoted_cells());
}

}  // namespace

std::string_view to_string(ExportDialect dialect) { return get_definition(dialect).name; }

std::string_view describe_dialect(ExportDialect dialect) {
  return get_definition(dialect).description;
}

std::vector<std::string> list_export_dialect_names() {
  return dialect_definitions | std::views::transform(&DialectDefinition::name) |
         std::ranges::to<std::vector<std::string>>();
}

ExportDialect parse_export_dialect(std::string_view name) {
  const auto* found = std::ranges::find(dialect_definitions, name, &DialectDefinition::name);
  if (found != dialect_definitions.end())
    return static_cast<ExportDialect>(found - dialect_definitions.begin());
  throw Error{in_quotes(name) + " is not an export dialect. Use one of " +
              join(list_export_dialect_names(), ", ") + "."};
}

Dialect make_csv_dialect(ExportDialect dialect, char delimiter) {
  Dialect rules = get_definition(dialect).rules;
  rules.delimiter = delimiter;
  return rules;
}

void DialectFeatures::merge(const DialectFeatures& other) {
  has_quote |= other.has_quote;
  has_quoted_backslash |= other.has_quoted_backslash;
  has_unquoted_backslash |= other.has_unquoted_backslash;
}

ExportDialect DialectState::select_dialect(const std::vector<ExportDialect>& part_candidates) {
  if (requested && std::ranges::contains(part_candidates, *requested)) return *requested;
  for (const ExportDialect dialect : part_candidates) {
    if (!std::ranges::contains(candidates, dialect)) candidates.push_back(dialect);
  }
  if (!selected) selected = part_candidates.front();
  return std::ranges::contains(part_candidates, *selected) ? *selected : part_candidates.front();
}

bool DialectState::select_next_candidate() {
  if (!selected) return false;
  rejected.push_back(*selected);
  const auto next = std::ranges::find_if(
      candidates, [&](ExportDialect dialect) { return !std::ranges::contains(rejected, dialect); });
  if (next == candidates.end()) return false;
  selected = *next;
  features = {};
  return true;
}

std::vector<ExportDialect> DialectState::list_alternatives() const {
  const auto is_alternative = [&](ExportDialect dialect) {
    return !std::ranges::contains(rejected, dialect) &&
           may_decode_differently(get_definition(selected.value()).rules,
                                  get_definition(dialect).rules, features);
  };
  return candidates | std::views::filter(is_alternative) | std::ranges::to<std::vector>();
}

}  // namespace retsim::optimizer
