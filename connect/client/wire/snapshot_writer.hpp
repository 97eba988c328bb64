#pragma once

#include <string>

#include "connect/client/wire/bucket.hpp"
#include "connect/client/wire/ledger.hpp"

namespace retsim::client {

// A file of the world's table, as a manifest describes it.
ContentFile describe_file(const std::string& path, const sim::TableState& table,
                          const Layout& layout, const Bucket& bucket);

// Gives a snapshot that the simulator made its manifests and its place in the ledger. As a real
// writer does, it shares the parent's manifests, and rewrites those that lose a file. A snapshot
// whose parent expired long ago has only entries that it inherited.
void write_snapshot(const Snapshot& snapshot, const sim::TableState& table, Ledger& ledger,
                    Bucket& bucket);

std::int64_t shown_ms(Instant at, const Bucket& bucket);

}  // namespace retsim::client
