#pragma once

#include "model/analyzer/rules.hpp"
#include "model/derivation.hpp"
#include "model/time/zone.hpp"

// The analyzer's decision in words. Nothing here decides anything.
namespace retsim {

std::string no_strategy_text(const ScheduleRequest& request);

// "an operation is running; nothing until after 2026-01-10T05:59:00Z"
std::string to_text(const Ruling& ruling);

// "2026-01-09T22:00:00Z, 2 h ago", with the local time too unless the zone is UTC.
std::string time_with_age(Instant at, Instant now, const Zone& zone);

// How the one-table rule reaches its decision. The zone only chooses how times are shown.
Derivation derive(const AnalyzerRules& rules, const ScheduleRequest& request, const Zone& zone);

}  // namespace retsim
