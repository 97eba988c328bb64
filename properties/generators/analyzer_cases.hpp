#pragma once

#include <optional>
#include <vector>

#include "properties/gate/case.hpp"

namespace retsim {

// One table, asked with its rows in order and in reverse.
CasePtr schedule_case(ScheduleRequest request);
// One pass over a fleet, compared with its rows reversed, with a larger fleet, and with the
// one-table rule on each table.
CasePtr fleet_case(FleetRequest request);

// Whether the subject scheduled. A refusal schedules nothing; no answer if it is unsupported.
std::optional<bool> scheduled_by(const Reply& reply);

// Adds to `into` a copy of `whole` without each element of `list` in turn.
template <typename Whole, typename Element>
void add_each_without_one(const Whole& whole, std::vector<Element> Whole::* list,
                          std::vector<Whole>& into) {
  for (std::size_t i = 0; i < (whole.*list).size(); ++i) {
    std::vector<Element>& shorter = into.emplace_back(whole).*list;
    shorter.erase(shorter.begin() + static_cast<std::ptrdiff_t>(i));
  }
}

}  // namespace retsim
