#pragma once

#include "audit/deletion.hpp"
#include "audit/kept_rows.hpp"

namespace retsim::audit {

// What is known before the files are judged.
struct RetentionRun {
  const Table& table;
  const TimeColumn& column;
  const ValueReader& values;
  const KeptRows& kept;
  const Deleter& deleter;
};

// Says what the run does to each data file of the current snapshot, and so to each partition. It
// does nothing to them if `findings.retention` has a refusal already.
void judge_files(const RetentionRun& run, Findings& findings);

}  // namespace retsim::audit
