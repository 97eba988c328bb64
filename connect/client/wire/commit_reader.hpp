#pragma once

#include "base/tree/cursor.hpp"
#include "connect/client/wire/bucket.hpp"
#include "connect/client/wire/ledger.hpp"
#include "sim/commit.hpp"

namespace retsim::client {

// A commit that the catalog accepts: what the world is to do, and the ledger as it will then be.
struct AcceptedCommit {
  sim::CommitRequest request;
  Ledger ledger;
};

// Reads a CommitTableRequest of the REST specification, and checks it against the table. Throws
// Rejection, Unserved, or Error if it is malformed.
AcceptedCommit read_commit(Cursor body, const sim::TableState& table, const Ledger& ledger,
                           const Bucket& bucket);

}  // namespace retsim::client
