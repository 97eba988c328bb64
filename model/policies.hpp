#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "model/retention/request.hpp"

// The table property `policies`. This is the only part of the model that knows JSON.
namespace retsim {

inline constexpr std::string_view policies_property = "policies";

struct ColumnPattern {
  std::string column;
  std::string pattern;  // Empty for the granularity's default.

  bool operator==(const ColumnPattern&) const = default;
};

// A retention policy as a table stores it. Without `labels` it applies to the time partition.
struct StoredRetention {
  RetentionPolicy policy;
  std::optional<ColumnPattern> labels;

  bool operator==(const StoredRetention&) const = default;
};

struct HistoryPolicy {
  std::int64_t max_age = 3;
  Unit granularity = Unit::day;
  std::int64_t versions = 0;

  bool operator==(const HistoryPolicy&) const = default;
};

// Nothing if the text is blank or has no `retention`. Throws Error if it is malformed.
std::optional<StoredRetention> read_retention(std::string_view policies);
// As in VACUUM, whatever is absent or malformed takes its default. Throws Error for text or a
// number that is too large to read.
HistoryPolicy read_history(std::string_view policies);
std::string write_policies(const std::optional<StoredRetention>& retention,
                           const std::optional<HistoryPolicy>& history);

// The column that a stored policy applies to; `timestamp` is the kind of the time partition's.
RetentionColumn column_of(const StoredRetention& stored, ColumnKind timestamp);

}  // namespace retsim
