#pragma once

#include <vector>

#include "audit/findings.hpp"
#include "audit/question.hpp"
#include "model/variant.hpp"

namespace retsim::audit {

// Retention and VACUUM, each on the table as it stands. Requires a table that pose() has prepared.
Findings examine(const Variant& variant, const std::string& name, const Table& table);

// Examines the table again as it is if its last commit was rejected, and adds a doubt to `findings`
// if they depend on that. `table` is the result of `source.load(index, question)`.
void check_last_commit(const Variant& variant, const Question& question, TableSource& source,
                       std::size_t index, Table table, Findings& findings);

// Every table, one at a time. In a fleet, one that cannot be read becomes a doubt; a single table
// throws Error.
std::vector<Findings> examine_all(const Variant& variant, const Question& question,
                                  TableSource& source);

}  // namespace retsim::audit
