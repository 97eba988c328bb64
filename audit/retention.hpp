#pragma once

#include "audit/findings.hpp"
#include "model/variant.hpp"

namespace retsim::audit {

enum class Outlook : std::uint8_t { compute, skip };

// Fills in `findings.retention` and, unless it is skipped, `findings.outlook`. The rows that go
// though the policy keeps them become losses, and whatever the metadata does not settle becomes a
// doubt.
void audit_retention(const Variant& variant, const Table& table, Findings& findings,
                     Outlook outlook);

}  // namespace retsim::audit
