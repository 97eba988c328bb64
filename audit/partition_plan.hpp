#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <vector>

#include "audit/file_fates.hpp"

// What a run of retention decides for whole partitions and for the whole table, before any row
// goes.
namespace retsim::audit {

// The stored partitions that share one value of the retention column.
struct PlannedPartition {
  PartitionFate fate;
  std::optional<Cell> before;  // Its rows go if they are less.
  std::optional<Cell> backup_before;
};

class PartitionPlan {
 public:
  PartitionPlan(const RetentionRun& run, const RetentionRequest& request, bool is_refused);

  // A stored partition's position in partitions().
  [[nodiscard]] std::size_t position_of(std::uint32_t stored) const {
    return positions_.at(stored);
  }
  [[nodiscard]] const std::vector<PlannedPartition>& partitions() const { return partitions_; }

  // A partition that the backup lists only in part, on which OpenHouse's job fails.
  [[nodiscard]] const PlannedPartition* split_by_backup() const;
  // Iceberg 1.5.2 throws when it has to compare the bounds of a nested column.
  [[nodiscard]] bool needs_nested_bounds() const;
  // The files of null partitions that Iceberg 1.5.2 drops, each with the manifest that lists it.
  [[nodiscard]] std::map<std::uint32_t, std::uint32_t> null_files_dropped() const;

 private:
  [[nodiscard]] const PlannedPartition& of(std::uint32_t stored) const {
    return partitions_[positions_.at(stored)];
  }
  // The first file that may have rows before that cutoff of its partition, and passes the test.
  template <typename Test>
  const ContentFile* find_listed(std::optional<Cell> PlannedPartition::* cutoff, Test test) const;

  const RetentionRun& run_;
  std::vector<PlannedPartition> partitions_;
  std::vector<std::size_t> positions_;
};

}  // namespace retsim::audit
