#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/csv.hpp"

// How an export quotes and escapes its cells. The same bytes can be valid in several dialects.
namespace retsim::optimizer {

enum class ExportDialect : std::uint8_t { batch, raw, csv, spark, escaped_csv };

// Returns the value of --export-dialect.
std::string_view to_string(ExportDialect dialect);
std::string_view describe_dialect(ExportDialect dialect);
std::vector<std::string> list_export_dialect_names();
// Throws Error.
ExportDialect parse_export_dialect(std::string_view name);
Dialect make_csv_dialect(ExportDialect dialect, char delimiter);

// The characters found in an export on which dialects disagree. Each may be a false positive.
struct DialectFeatures {
  bool has_quote = false;
  bool has_quoted_backslash = false;
  bool has_unquoted_backslash = false;

  void merge(const DialectFeatures& other);
};

// The search for the dialect of one table's export, which all of its parts share.
struct DialectState {
  std::optional<ExportDialect> requested;  // Ignored if the header excludes it.
  std::optional<ExportDialect> selected;
  std::vector<ExportDialect> candidates;  // Those that some part's header allows.
  std::vector<ExportDialect> rejected;
  DialectFeatures features;

  // Returns the dialect for a part: `selected` if the part allows it, or else its first candidate.
  ExportDialect select_dialect(const std::vector<ExportDialect>& part_candidates);
  // Rejects `selected`. Returns false if no candidate remains.
  bool select_next_candidate();
  // Returns the remaining candidates that may decode some cell differently from `selected`.
  [[nodiscard]] std::vector<ExportDialect> list_alternatives() const;
};

}  // namespace retsim::optimizer
