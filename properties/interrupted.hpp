#pragma once

namespace retsim {

// The entry of Result::gaps that marks a run stopped by a signal. Such a result has no verdict,
// whatever its findings. Saved results contain this text, so it must not change.
inline constexpr const char* signal_gap =
    "The run was interrupted by a signal. This report has what was found until then.";

}  // namespace retsim
