#pragma once

#include <string>

#include "properties/invariants/judge/loss.hpp"
#include "properties/invariants/judge/world.hpp"

// Measures what a client destroyed, in the terms by which a waiver bounds an adapter's finding.
namespace retsim::client {

// Covers every dropped row that was not due.
Loss measure_row_loss(const RetentionOutcome& run);
// For the removal of a file that a snapshot of `table` needs.
Loss measure_file_loss(const sim::TableState& table, const std::string& path);

}  // namespace retsim::client
