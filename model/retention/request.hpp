#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "model/time/calendar.hpp"
#include "model/time/pattern.hpp"
#include "model/time/zone.hpp"

namespace retsim {

// Keep the current period and the `count` whole periods before it.
struct RetentionPolicy {
  std::int64_t count = 1;
  Unit granularity = Unit::day;
  std::optional<Zone> zone;

  [[nodiscard]] Zone zone_or_utc() const { return zone.value_or(Zone{}); }
  bool operator==(const RetentionPolicy&) const = default;
};

// "30d", "6m" or "6 months", without a zone. find_keep returns nothing where parse_keep throws
// Error.
std::optional<RetentionPolicy> find_keep(std::string_view text);
RetentionPolicy parse_keep(std::string_view text);
// "6m", and "6 months".
std::string keep_text(const RetentionPolicy& policy);
std::string periods_text(const RetentionPolicy& policy);
// The pattern of a label column that names none. Throws Error for MONTH and YEAR.
Pattern default_pattern(Unit granularity);

enum class ColumnKind : std::uint8_t {
  instant,     // True instants, partitioned in UTC.
  wall_clock,  // The producer's wall clock, stored as if it were UTC.
  label,       // Text, by a pattern, in the policy's zone.
};

// "instant", "wall-clock", "label". column_kind_named throws Error.
std::string_view name_of(ColumnKind kind);
ColumnKind column_kind_named(std::string_view name);

struct RetentionColumn {
  ColumnKind kind = ColumnKind::instant;
  Pattern pattern;            // Labels only.
  std::optional<Unit> width;  // Of a timestamp partition; the policy's granularity if absent.

  bool operator==(const RetentionColumn&) const = default;
};

// What a column holds: a timestamp or a label.
using ColumnValue = std::variant<Instant, std::string>;
std::string to_text(const ColumnValue& value);

struct RetentionRequest {
  Instant now;
  RetentionPolicy policy;
  RetentionColumn column;
  Zone session_zone;
  std::vector<std::string> labels;  // The table's label partitions.
  // It also has rows whose column is NULL, committed together with rows that have expired.
  bool has_null_partition = false;

  [[nodiscard]] Unit partition_width() const;
  bool operator==(const RetentionRequest&) const = default;
};

struct RetentionReply {
  // Every row from this instant on is kept. Only the reference makes a promise.
  std::optional<Instant> promise;
  // A timestamp goes if it is less than the cutoff. Absent if the subject cannot compute it.
  std::optional<ColumnValue> delete_before;
  std::optional<ColumnValue> backup_before;
  std::vector<std::string> dropped;    // Those of the request's labels that go.
  std::vector<std::string> malformed;  // Those that are kept because they do not parse.
  std::string failure;                 // Why a cutoff is absent.
  // An outside process may leave `backup_before` or `dropped` out, and that part is not checked.
  bool has_backup = true;
  bool has_dropped = true;
  std::optional<bool> drops_null;  // Whether the NULL partition goes, if the request has one.

  bool operator==(const RetentionReply&) const = default;
};

// ALTER TABLE ... SET POLICY (RETENTION=...), answered with the `policies` JSON that it stores.
struct SetPolicyRequest {
  std::string statement;

  bool operator==(const SetPolicyRequest&) const = default;
};

struct SetPolicyReply {
  std::string policies;

  bool operator==(const SetPolicyReply&) const = default;
};

}  // namespace retsim
