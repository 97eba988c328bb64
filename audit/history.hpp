#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "audit/question.hpp"

namespace retsim::audit {

// Each part of the stored history policy that read_history would replace with a default or round,
// and that the question does not replace. Each says which flag would.
std::vector<std::string> history_flaws(std::string_view policies, const Question& question);

}  // namespace retsim::audit
