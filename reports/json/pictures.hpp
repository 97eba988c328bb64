#pragma once

#include <optional>
#include <string_view>

#include "base/tree/cursor.hpp"
#include "base/tree/value.hpp"
#include "properties/result.hpp"

// The drawings of a saved result, written and read back.
namespace retsim::reports {

// Whichever of the two is there, or null.
Value picture_json(const Picture& picture, const std::optional<VacuumTimeline>& vacuum = {});

// Reads the witness's "picture". A kind that a later retsim adds is left out.
void read_picture(Cursor node, Witness& witness);
RaceLanes race_of(Cursor node);

}  // namespace retsim::reports
