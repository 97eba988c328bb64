#pragma once

#include "audit/iceberg/local_copy.hpp"
#include "audit/iceberg/metadata.hpp"
#include "base/progress.hpp"

namespace retsim::iceberg {

// Reads every manifest list and then every manifest, each once, on all cores. One that cannot be
// read becomes a doubt, and makes the snapshots that need it unreadable.
void read_manifests(const LocalCopy& copy, Metadata& metadata, const Progress& progress);

}  // namespace retsim::iceberg
