// The catalog's metadata files: one for each version of the table.

#include <fmt/core.h>

#include <algorithm>

#include "base/tree/json.hpp"
#include "connect/client/wire/catalog.hpp"
#include "connect/client/wire/snapshot_writer.hpp"

namespace retsim::client {
namespace {

Layout layout_of(const sim::TableState& table) {
  Layout layout{.is_partitioned = table.policy || !table.metadata.partition_fields.empty()};
  if (table.policy && table.column.kind != ColumnKind::label) layout.width = table.width();
  return layout;
}

// A plain Iceberg table, on which retries are quick.
TableProperties served_properties(const sim::Settings& stated) {
  TableProperties properties{{"commit.retry.num-retries", "4"},
                             {"commit.retry.min-wait-ms", "1"},
                             {"commit.retry.max-wait-ms", "10"},
                             {"commit.status-check.min-wait-ms", "1"},
                             {"commit.status-check.max-wait-ms", "10"}};
  for (const auto& [key, value] : stated.properties) {
    properties.erase(key);
    if (value) properties[key] = *value;
  }
  return properties;
}

}  // namespace

Catalog::Catalog(sim::World& world, Bucket& bucket, Apply apply)
    : world_(world), bucket_(bucket), apply_(std::move(apply)), ledger_{layout_of(table())} {
  world_.tables[0].state.edit().metadata.properties =
      served_properties(world.info(0).spec->settings);
  write_first_versions();
}

// Of the history that a scenario states, only the first version and the last have a file.
void Catalog::write_first_versions() {
  const TableMetadata& stated = table().metadata;
  Instant first = world_.now - std::chrono::days{60};
  Instant last = first;
  for (const Snapshot& snapshot : stated.snapshots) {
    first = std::min(first, snapshot.at);
    last = std::max(last, snapshot.at);
  }
  published_ = {.location = stated.location, .properties = stated.properties};
  ledger_.updated_ms = shown_ms(first, bucket_);
  write_metadata_file(first);
  if (table().metadata.snapshots.empty()) return;

  dress_snapshots();
  for (const Snapshot* snapshot : table().ancestors(table().resolve(""))) {
    const SnapshotRecord& record = ledger_.snapshots.at(snapshot->id);
    ledger_.snapshot_log.emplace(ledger_.snapshot_log.begin(), record.at_ms, record.id);
  }
  ledger_.metadata_log.emplace_back(ledger_.updated_ms, ledger_.metadata_location);
  ledger_.updated_ms = shown_ms(last, bucket_);
  published_ = table().metadata;
  write_metadata_file(last);
}

void Catalog::catch_up() {
  dress_snapshots();
  const std::string_view written = bucket_.bytes_of(ledger_.metadata_location);
  if (json_line(ledger_.metadata(table().metadata)) == written) return;
  update_logs();
  published_ = table().metadata;
  write_metadata_file(world_.now);
}

void Catalog::dress_snapshots() {
  sim::TableState& state = world_.tables[0].state.edit();
  for (const Snapshot& snapshot : state.metadata.snapshots) {
    if (!ledger_.snapshots.contains(snapshot.id)) write_snapshot(snapshot, state, ledger_, bucket_);
    state.relist(snapshot, ledger_.files_of(ledger_.snapshots.at(snapshot.id)));
  }
  state.forget_unlisted_files();
  for (const Snapshot& snapshot : published_.snapshots) {
    if (state.snapshot(snapshot.id) != nullptr) continue;
    ledger_.statistics.erase(ledger_.snapshots.at(snapshot.id).id);
    ledger_.partition_statistics.erase(ledger_.snapshots.at(snapshot.id).id);
  }
}

void Catalog::update_logs() {
  constexpr std::size_t longest_metadata_log = 100;  // Iceberg's default.
  if (ledger_.metadata_log.size() == longest_metadata_log) {
    ledger_.metadata_log.erase(ledger_.metadata_log.begin());
  }
  ledger_.metadata_log.emplace_back(ledger_.updated_ms, ledger_.metadata_location);
  ledger_.updated_ms = std::max(ledger_.updated_ms, shown_ms(world_.now, bucket_));
  for (const Snapshot& snapshot : table().metadata.snapshots) {
    ledger_.updated_ms = std::max(ledger_.updated_ms, ledger_.snapshots.at(snapshot.id).at_ms);
  }
  auto& log = ledger_.snapshot_log;
  if (const Snapshot* head = table().resolve("")) {
    const std::int64_t id = ledger_.snapshots.at(head->id).id;
    if (log.empty() || log.back().second != id) log.emplace_back(not_yet_stamped, id);
  }
  for (auto& [at_ms, id] : log) {
    if (at_ms == not_yet_stamped) at_ms = ledger_.updated_ms;
  }
  // A gap would mislead time travel, so the log starts after the last snapshot that is gone.
  const auto last_gone = std::find_if(log.rbegin(), log.rend(), [&](const auto& entry) {
    return table().snapshot(ledger_.snapshot_name(entry.second)) == nullptr;
  });
  log.erase(log.begin(), last_gone.base());
}

void Catalog::write_metadata_file(Instant at) {
  ledger_.metadata_location = fmt::format("{}/metadata/{:05}-{}.metadata.json", published_.location,
                                          ledger_.metadata_files_written++, table_uuid);
  std::string bytes = json_line(ledger_.metadata(published_));
  metadata_bytes_ += bytes.size();
  bucket_.put(ledger_.metadata_location, std::move(bytes), at);
  std::vector<std::string>& kept = world_.tables[0].state.edit().metadata.metadata_files;
  kept = {ledger_.metadata_location};
  for (const auto& [written_ms, path] : ledger_.metadata_log) kept.push_back(path);
}

}  // namespace retsim::client
