#pragma once

#include <cstddef>
#include <cstdint>
#include <string>

#include "audit/findings.hpp"
#include "reports/document.hpp"

// What an audit says about one table.
namespace retsim::reports {

// Each list shows at most `most_rows` items.
Blocks table_audit(const audit::Findings& findings, std::size_t most_rows);

// A fleet's summary repeats these.
Span badge(audit::Safety safety);
// "1.5 MiB"
std::string bytes_text(std::uint64_t bytes);
audit::Totals removed_by_vacuum(const audit::Findings& findings);
std::uint64_t expired_count(const audit::Findings& findings);

}  // namespace retsim::reports
