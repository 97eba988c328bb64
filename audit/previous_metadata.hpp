#pragma once

#include "audit/findings.hpp"

namespace retsim::audit {

// A writer saves its metadata file before the catalog accepts the commit, so the newest file may be
// a rejected one, and `previous` the table's real state. Adds a doubt to `findings` if that would
// change a SAFE verdict, or if it lists a data or delete file for removal that `previous` keeps.
void compare_with_previous_metadata(const Table& previous, const Findings& previous_findings,
                                    Findings& findings);

}  // namespace retsim::audit
