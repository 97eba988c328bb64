#pragma once

#include <array>
#include <string_view>

// The names in the saved format. Those of an enumeration are in its order.
namespace retsim::reports::json_names {

// Raised only by a change that an older reader would misread.
inline constexpr int version = 1;
inline constexpr std::string_view result_format = "retsim-result";
inline constexpr std::string_view report_format = "retsim-report";
inline constexpr std::string_view explanation_format = "retsim-explanation";
inline constexpr std::string_view revisions_format = "retsim-revisions";

inline constexpr std::array<std::string_view, 3> verdicts{"pass", "fail", "unknown"};
inline constexpr std::array<std::string_view, 4> fates{"kept", "dropped", "dropped-early",
                                                       "kept-too-long"};
inline constexpr std::array<std::string_view, 3> item_fates{"kept", "removed", "moved"};
inline constexpr std::array<std::string_view, 7> stretches{
    "succeeded", "failed", "live", "canceled", "wait", "timeout", "breaker-open"};

}  // namespace retsim::reports::json_names
