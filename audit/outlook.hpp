#pragma once

#include <optional>
#include <vector>

#include "audit/deletion.hpp"

namespace retsim::audit {

inline constexpr std::chrono::days outlook_span{731};
inline constexpr std::chrono::minutes outlook_step{30};

// When, after the request's `now`, the cutoff would lie past the promise. Nothing if the column's
// labels do not sort, so that no cutoff is a time.
std::optional<std::vector<Hazard>> look_ahead(const Deleter& deleter, const TimeColumn& column,
                                              const RetentionRequest& request);

}  // namespace retsim::audit
