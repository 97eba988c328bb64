#pragma once

#include <string>
#include <string_view>

#include "model/retention/request.hpp"

// What the judge knows of a label pattern. It learns all of it by printing labels, as a producer
// does, and never from the model's analysis of the pattern's letters.
namespace retsim {

// Whether a cutoff divides the rows into older and newer ones: the column holds timestamps, or
// labels that sort in time order and show no zone besides the policy's.
bool has_ordered_column(const RetentionRequest& run);
// The period that one partition covers.
Unit partition_unit(const RetentionRequest& run);
bool shows_zone(const Pattern& pattern);

// What the producer writes for a row.
std::string label_of(Instant row, const RetentionRequest& run);

struct LabelPosition {
  WallClock reading;  // The least whose label is not less than the text.
  bool is_label;      // Whether that label is the text.
};
// Where any text falls among the labels. Requires an ordered column.
LabelPosition position_of(std::string_view text, const RetentionRequest& run);

}  // namespace retsim
