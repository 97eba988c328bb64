#pragma once

#include <string>

#include "audit/findings.hpp"

namespace retsim::reports {

// The sentences beside a table's verdict.
std::string audit_headline(const audit::Findings& findings);

// That the cutoff is early, now or later, though no row is known to be lost. Otherwise "".
std::string cutoff_warning(const audit::Findings& findings);

}  // namespace retsim::reports
