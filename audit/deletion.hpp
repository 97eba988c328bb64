#pragma once

#include <optional>
#include <string>

#include "audit/time_column.hpp"
#include "model/variant.hpp"

namespace retsim::audit {

// One run of retention, as it bears on the column's values.
struct Deletion {
  std::optional<ColumnValue> cutoff;  // As the rules compute it.
  std::optional<Cell> before;         // Lesser values go. Absent if none does.
  std::optional<Cell> backup_before;  // Absent if the table has no backup.
  std::string refusal;                // Why nothing goes.
  std::string cast;                   // What Spark makes of the cutoff, if it changes its type.
  std::string doubt;                  // Why retsim cannot tell what goes.
};

// A variant's retention of one column. Views both.
class Deleter {
 public:
  Deleter(const Variant& variant, const TimeColumn& column, const RetentionPolicy& policy,
          Zone session_zone, bool has_backup);

  // OpenHouse's revisions run a DELETE in Spark, which removes rows wherever they are stored. The
  // reference, with any quirks of its own, looks only at partitions.
  [[nodiscard]] bool runs_sql() const { return runs_sql_; }
  // Whether Iceberg sees the DELETE's condition. It does not if Spark has to cast the column.
  [[nodiscard]] bool is_pushed_down() const;
  [[nodiscard]] bool drops_null_partition() const { return drops_null_partition_; }

  [[nodiscard]] LabelVerdict judge_label(std::string_view label, std::string_view cutoff) const {
    return rules_.judge_label(column_.retention.pattern, label, cutoff);
  }
  // `width` is that of the spec that a partition was written with.
  [[nodiscard]] Deletion at(Instant now, std::optional<Unit> width,
                            Derivation* steps = nullptr) const;

 private:
  void read_as_spark(const ColumnValue& cutoff, Deletion& deletion) const;

  const RetentionRules& rules_;
  const TimeColumn& column_;
  RetentionPolicy policy_;
  Zone session_zone_;
  bool has_backup_;
  bool runs_sql_;
  bool drops_null_partition_;
};

}  // namespace retsim::audit
