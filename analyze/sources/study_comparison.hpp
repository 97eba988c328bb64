#pragma once

#include <expected>
#include <optional>
#include <string>

#include "analyze/loop/table_study.hpp"
#include "base/error.hpp"

namespace retsim::optimizer {

using StudyOutcome = std::expected<TableStudy, Error>;

// Returns a clause that describes the first difference in decisions, reported names or
// explanations, or nothing if there is none. Two errors are equivalent.
std::optional<std::string> describe_difference(const StudyOutcome& left, const StudyOutcome& right);

}  // namespace retsim::optimizer
