#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "sim/catalog.hpp"

// A commit in the terms of Iceberg's REST catalog: requirements, and then updates. A catalog that
// compares and sets takes the same updates, and requires instead that nothing has changed.
namespace retsim::sim {

// The ref points at this snapshot or, without one, does not exist.
struct Requirement {
  std::string ref;
  std::optional<std::string> snapshot;
};

struct SetRef {
  std::string name;
  Ref ref;
};
struct RemoveRef {
  std::string name;
};
// Those that are gone already are ignored.
struct RemoveSnapshots {
  std::vector<std::string> ids;
};
struct SetProperty {
  std::string key;
  std::optional<std::string> value;  // Without one the property is removed.
};
using Update = std::variant<AddSnapshot, SetRef, RemoveRef, RemoveSnapshots, SetProperty>;

// What the committer is there to do. The catalog ignores it, and the judge holds the commit to it.
enum class Purpose : std::uint8_t {
  append,
  overwrite,
  publish,
  set_ref,
  rollback,
  retention,
  compaction,
  expiry,
};

struct CommitRequest {
  Purpose purpose{};
  std::vector<Requirement> requirements;
  std::vector<Update> updates;
};

struct CommitReply {
  // A REST catalog answers these with 200, 409 and 400.
  enum class Status : std::uint8_t { accepted, conflict, invalid };

  Status status = Status::accepted;
  std::string why;
};

// What a REST catalog answers, given the table as it is now.
CommitReply check_commit(const TableState& table, const CommitRequest& request);
// The refs whose snapshots the commit removes, though it neither removes nor moves those refs.
std::vector<std::string> refs_lost_by(const TableState& table, const CommitRequest& request);

// What a commit has replaced.
struct Applied {
  std::map<std::string, Ref> refs_before;
  std::vector<Snapshot> removed;

  // A snapshot that the table has now or had before the commit, or null.
  [[nodiscard]] const Snapshot* snapshot(const TableState& table, std::string_view id) const;
};
// A REST catalog also removes the refs whose snapshots it removes. The other kind stores whatever
// it is given. Throws Error if the table outgrows the simulator.
Applied apply_updates(TableState& table, std::vector<Update> updates, CatalogKind catalog);

// Requires that the ref is still as `table` has it.
Requirement unchanged_ref(const TableState& table, const std::string& ref);
// Points the ref at the snapshot. If the ref exists it keeps its limits, and otherwise is a branch.
SetRef moved_ref(const TableState& table, const std::string& ref, std::string snapshot);

// A new snapshot, as its writer describes it.
struct Change {
  Purpose purpose{};
  std::string id;
  Instant at;
  std::string branch = main_branch;  // One that does not exist starts from main.
  bool staged = false;               // The branch stays where it is.
  std::vector<std::string> added;    // Data files.
  std::vector<std::string> removed;
  std::vector<Row> rows;  // Those of the new files.
  std::string source;     // The snapshot that it cherry-picks, or "".
};
// The snapshot on which a write to the branch builds, or null.
const Snapshot* head_for(const TableState& table, const std::string& branch);
// `name`, unless a snapshot has that id already.
std::string free_id(const TableState& table, std::string name);
// The commit of a child of the branch's head. It requires that its parent is still that head.
CommitRequest request_for(const TableState& table, Change change);

}  // namespace retsim::sim
