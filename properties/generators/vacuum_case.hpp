#pragma once

#include <vector>

#include "properties/gate/case.hpp"
#include "properties/gate/choices.hpp"
#include "properties/invariants/judge/vacuum_run.hpp"

namespace retsim {

// 2026-08-10T12:00Z: where the moment does not matter, cases shrink to this one.
inline constexpr Instant plainest_now{std::chrono::seconds{1'786'363'200}};
// Cases shrink to this location, and `explain vacuum` assumes it.
inline constexpr const char* usual_location = "s3://lake/db/t";

// Judges one run. It also asks the follow-up requests of the metamorphic relations of the
// invariants in `compared`.
CasePtr vacuum_case(VacuumInput input, InvariantSet compared = InvariantSet::all());
CasePtr vacuum_case(VacuumRequest request);

// The only parts of a subject's rules that the judge may see.
VacuumSettings vacuum_settings(const Rules& rules);

// Each is the input with one thing taken away or made plainer.
std::vector<VacuumInput> simpler_inputs(const VacuumInput& input);

// An input while it is being generated.
struct VacuumDraft : VacuumInput {
  InvariantSet compared = InvariantSet::all();
  Instant expiry_cutoff;  // Where the table's times cluster.
  Instant orphan_cutoff;
  bool in_protocol = true;        // If not, it may use what the protocol cannot say or leaves open.
  bool is_plain_iceberg = false;  // One spelling of each path, ordered times and no backup.
};

// Fills in the location, snapshots, refs and listing, with many boundary situations at once.
void draw_table(Choices& choices, VacuumDraft& draft);

}  // namespace retsim
