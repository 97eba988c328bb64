#pragma once

#include <string_view>
#include <vector>

#include "properties/gate/property.hpp"
#include "properties/invariants/judge/judge.hpp"

// Input on which real code breaks although its arithmetic is right: real names, next to nothing,
// and long lists.
namespace retsim {

// Each adds its properties to the feature's, whose invariants they share.
void add_unusual_retention(std::vector<Property>& properties);
void add_unusual_vacuum(std::vector<Property>& properties, InvariantSet invariants);
void add_unusual_schedules(std::vector<Property>& properties, InvariantSet invariants);

// Notes the unusual things that a request has.
void note_unusual(const RetentionRequest& request, Judge& judge);
void note_unusual(const VacuumRequest& request, Judge& judge);
void note_unusual(const ScheduleRequest& request, Judge& judge);

template <typename Kind>
struct InputProbe {
  std::string_view name;
  bool (*is_reached)(const Kind& request);
};

std::vector<std::string_view> names_of_probes(const auto& probes) {
  std::vector<std::string_view> names;
  names.reserve(probes.size());
  for (const auto& probe : probes) names.push_back(probe.name);
  return names;
}

void note_probes_reached(const auto& probes, const auto& request, Judge& judge) {
  for (const auto& probe : probes) {
    if (probe.is_reached(request)) judge.probe(probe.name);
  }
}

}  // namespace retsim
