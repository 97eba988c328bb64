#include "connect/client/wire/commit_reader.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "base/text.hpp"
#include "connect/client/wire/http.hpp"
#include "connect/client/wire/snapshot_writer.hpp"

namespace retsim::client {
namespace {

Rejection conflict(const std::string& why) { return {409, "CommitFailedException", why}; }

class CommitReader {
 public:
  CommitReader(const sim::TableState& table, const Ledger& ledger, const Bucket& bucket)
      : table_(table), bucket_(bucket), ledger_(ledger) {}

  AcceptedCommit read(Cursor body) && {
    for (const Cursor requirement : body["requirements"].items()) read_requirement(requirement);
    check();
    for (const Cursor update : body["updates"].items()) read_update(update);
    check();
    log_moves_of_main();
    return {std::move(request_), std::move(ledger_)};
  }

 private:
  void check() const {
    const sim::CommitReply reply = sim::check_commit(table_, request_);
    if (reply.status == sim::CommitReply::Status::conflict) throw conflict(reply.why);
    if (reply.status == sim::CommitReply::Status::invalid) {
      throw Rejection{400, "ValidationException", reply.why};
    }
  }

  // Each move counts, but for one to a snapshot that the commit itself adds and then moves on from.
  void log_moves_of_main() {
    const auto before = table_.metadata.refs.find(main_branch);
    Ref main = before == table_.metadata.refs.end() ? Ref{} : before->second;
    std::vector<std::string> moves;
    std::set<std::string> added;
    for (const sim::Update& update : request_.updates) {
      if (const auto* add = std::get_if<sim::AddSnapshot>(&update)) {
        added.insert(add->snapshot.id);
      } else if (const auto* set = std::get_if<sim::SetRef>(&update)) {
        if (set->name != main_branch || set->ref == main) continue;
        main = set->ref;
        moves.push_back(main.snapshot);
      } else if (const auto* remove = std::get_if<sim::RemoveRef>(&update)) {
        if (remove->name == main_branch) main = {};
      }
    }
    for (const std::string& snapshot : moves) {
      if (added.contains(snapshot) && snapshot != main.snapshot) continue;
      ledger_.snapshot_log.emplace_back(not_yet_stamped, ledger_.snapshots.at(snapshot).id);
    }
  }

  void read_requirement(Cursor requirement) {
    const std::map<std::string, int> numbers{
        {"assert-last-assigned-field-id", last_column_id},
        {"assert-last-assigned-partition-id", ledger_.last_partition_id()},
        {"assert-current-schema-id", 0},
        {"assert-default-spec-id", 0},
        {"assert-default-sort-order-id", 0}};
    const std::string type = requirement["type"].text();
    bool holds = true;
    if (type == "assert-ref-snapshot-id") {
      const auto snapshot = requirement.find("snapshot-id", [&](Cursor id) { return name(id); });
      request_.requirements.push_back({requirement["ref"].text(), snapshot});
    } else if (type == "assert-table-uuid") {
      holds = equal_ignoring_case(requirement["uuid"].text(), table_uuid);
    } else if (numbers.contains(type)) {
      holds = requirement[type.substr(type.find('-') + 1)].integer() == numbers.at(type);
    } else if (type == "assert-create") {
      holds = false;
    } else {
      requirement["type"].fail("there is no such requirement.");
    }
    if (!holds) throw conflict("Requirement failed: " + type);
  }

  void read_update(Cursor update) {
    const std::string action = update["action"].text();
    std::vector<sim::Update>& updates = request_.updates;
    if (action == "add-snapshot") {
      add_snapshot(update["snapshot"]);
    } else if (action == "set-snapshot-ref") {
      updates.emplace_back(sim::SetRef{update["ref-name"].text(), read_ref(update)});
    } else if (action == "remove-snapshot-ref") {
      updates.emplace_back(sim::RemoveRef{update["ref-name"].text()});
    } else if (action == "remove-snapshots") {
      updates.emplace_back(
          sim::RemoveSnapshots{update["snapshot-ids"].each([&](Cursor id) { return name(id); })});
    } else if (action == "set-properties") {
      for (const Cursor property : update["updates"].members()) {
        updates.emplace_back(sim::SetProperty{property.key(), property.text()});
      }
    } else if (action == "remove-properties") {
      for (const Cursor key : update["removals"].items()) {
        updates.emplace_back(sim::SetProperty{key.text(), {}});
      }
    } else if (!update_statistics(action, update)) {
      require_no_change(action, update);
    }
  }

  bool update_statistics(const std::string& action, Cursor update) {
    for (const auto& [key, files] : {std::pair{std::string{"statistics"}, &ledger_.statistics},
                                     {"partition-statistics", &ledger_.partition_statistics}}) {
      if (action == "remove-" + key) {
        files->erase(update["snapshot-id"].integer());
        return true;
      }
      if (action != "set-" + key) continue;
      const Cursor file = update[key];
      (*files)[file["snapshot-id"].integer()] = {file["statistics-path"].text(), file.value()};
      return true;
    }
    return false;
  }

  // The table has one schema, one partition spec and one sort order, which stay.
  static void require_no_change(const std::string& action, Cursor update) {
    static const std::map<std::string, std::pair<const char*, int>> restatements{
        {"upgrade-format-version", {"format-version", 2}},
        {"set-current-schema", {"schema-id", 0}},
        {"set-default-spec", {"spec-id", 0}},
        {"set-default-sort-order", {"sort-order-id", 0}}};
    static const std::set<std::string> changes{
        "assign-uuid",        "add-schema",           "add-spec", "add-sort-order", "set-location",
        "add-encryption-key", "remove-encryption-key"};
    if (action == "remove-schemas" || action == "remove-partition-specs") {
      for (const Cursor id :
           update[action == "remove-schemas" ? "schema-ids" : "spec-ids"].items()) {
        if (id.integer() == 0) id.fail("it is in use.");
      }
      return;
    }
    if (const auto found = restatements.find(action); found != restatements.end()) {
      if (update[found->second.first].integer() == found->second.second) return;
    } else if (!changes.contains(action)) {
      update["action"].fail("there is no such update.");
    }
    throw Unserved{"retsim's catalog has no update " + action};
  }

  [[nodiscard]] Ref read_ref(Cursor update) const {
    static constexpr std::array<std::string_view, 2> types{"branch", "tag"};
    const auto positive = [](Cursor number) { return number.integer_in(1, INT64_MAX); };
    Ref ref{name(update["snapshot-id"]), static_cast<RefType>(update["type"].choice(types)),
            update.find("max-ref-age-ms", positive), update.find("max-snapshot-age-ms", positive),
            update.find("min-snapshots-to-keep", positive)};
    if (ref.type == RefType::tag && (ref.max_snapshot_age_ms || ref.min_snapshots_to_keep)) {
      update.fail("only a branch can keep snapshots by age or by count.");
    }
    return ref;
  }

  void add_snapshot(Cursor json) {
    constexpr std::int64_t end_of_9999_ms = 253'402'300'800'000;
    SnapshotRecord record{
        .id = json["snapshot-id"].integer(),
        .parent_id = json.find("parent-snapshot-id", &Cursor::integer),
        .sequence_number = json.find("sequence-number", &Cursor::integer).value_or(0),
        .at_ms = json["timestamp-ms"].integer_in(0, end_of_9999_ms),
        .manifest_list = json["manifest-list"].text()};
    for (const Cursor fact : json.members("summary")) record.summary[fact.key()] = fact.text();
    Snapshot snapshot{.id = ledger_.snapshot_name(record.id),
                      .at = Instant{std::chrono::milliseconds{record.at_ms}} - bucket_.lead()};
    if (table_.snapshot(snapshot.id) != nullptr) json.fail("the table has this snapshot already.");
    if (record.parent_id) {
      snapshot.parent = ledger_.snapshot_name(*record.parent_id);
      if (record.sequence_number <= ledger_.last_sequence_number) {
        throw conflict("The snapshot's sequence number is not past the table's last.");
      }
    }
    // A client's ids are random, and a trace should not be.
    if (!ledger_.snapshots.contains(snapshot.id)) snapshot.id = unused_name();
    ledger_.last_sequence_number = record.sequence_number;
    read_manifests(record);
    snapshot.files = ledger_.files_of(record);
    ledger_.snapshots[snapshot.id] = std::move(record);
    request_.updates.emplace_back(sim::AddSnapshot{std::move(snapshot)});
  }

  [[nodiscard]] std::string unused_name() const {
    for (int number = 1;; ++number) {
      std::string name = fmt::format("client-{}", number);
      if (!ledger_.snapshots.contains(name)) return name;
    }
  }

  // A real catalog reads none of them. So one that is missing is for the judge to find.
  void read_manifests(SnapshotRecord& record) const {
    const auto read = [&](const std::string& path, const auto& decode) {
      try {
        if (bucket_.find(path) != nullptr) decode(bucket_.bytes_of(path));
      } catch (const Error& error) {
        throw Unserved{fmt::format("retsim cannot read {}: {}", in_quotes(path), error.what())};
      }
    };
    read(record.manifest_list, [&](auto bytes) { record.manifests = read_manifest_list(bytes); });
    for (ManifestFile& manifest : record.manifests) {
      read(manifest.path, [&](auto bytes) { manifest.entries = read_entries(bytes, manifest); });
      for (ManifestEntry& entry : manifest.entries) {
        if (!ledger_.layout.is_partitioned) break;
        entry.file = describe_file(entry.file.path, table_, ledger_.layout, bucket_);
      }
    }
  }

  [[nodiscard]] std::string name(Cursor id) const { return ledger_.snapshot_name(id.integer()); }

  const sim::TableState& table_;
  const Bucket& bucket_;
  Ledger ledger_;
  sim::CommitRequest request_{};
};

}  // namespace

AcceptedCommit read_commit(Cursor body, const sim::TableState& table, const Ledger& ledger,
                           const Bucket& bucket) {
  return CommitReader{table, ledger, bucket}.read(body);
}

}  // namespace retsim::client
