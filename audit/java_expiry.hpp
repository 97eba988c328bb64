#pragma once

#include "audit/findings.hpp"
#include "model/vacuum/decide.hpp"

namespace retsim::audit {

// Spark's expire_snapshots procedure deletes only unreachable files. Iceberg's Java API,
// Table.expireSnapshots(), may instead delete by the manifest entries' status, and so delete a file
// that a remaining snapshot needs. Each such file is a loss if `table.iceberg` names an affected
// release, and a doubt if it is absent.
void check_java_expiry(const Table& table, const VacuumOutcome& outcome, Findings& findings);

// "spark", or a release of Iceberg Java such as "1.12.0". Throws Error.
IcebergImplementation parse_iceberg_implementation(const std::string& text);

}  // namespace retsim::audit
