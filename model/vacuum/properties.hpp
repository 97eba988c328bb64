#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "model/table_properties.hpp"

// The table properties that VACUUM and the scheduled jobs read, besides `policies`.
namespace retsim::property {

inline constexpr const char* table_id = "openhouse.tableId";
inline constexpr const char* table_type = "openhouse.tableType";
inline constexpr const char* vacuum_enabled = "openhouse.vacuum.enabled";
inline constexpr const char* one_day_ttl = "ofd.one_day_ttl.enabled";
inline constexpr const char* backup_dir = "retention.backup.dir";
inline constexpr const char* gc_enabled = "gc.enabled";
inline constexpr const char* max_snapshot_age = "history.expire.max-snapshot-age-ms";
inline constexpr const char* min_snapshots = "history.expire.min-snapshots-to-keep";
inline constexpr const char* max_ref_age = "history.expire.max-ref-age-ms";
inline constexpr const char* maintenance_disabled = "maintenance.disabled";
inline constexpr const char* expiry_job_disabled = "maintenance.SNAPSHOTS_EXPIRATION.disabled";
inline constexpr const char* orphan_job_disabled = "maintenance.ORPHAN_FILES_DELETION.disabled";

// "" if it is absent.
std::string_view text(const TableProperties& properties, std::string_view key);
// As Java reads a boolean: `true` in any letter case, untrimmed.
bool is_true(const TableProperties& properties, std::string_view key);
// As Java reads a long. Nothing if it is absent, or not one.
std::optional<std::int64_t> integer(const TableProperties& properties, std::string_view key);
bool is_replica(const TableProperties& properties);
// The least that VACUUM accepts: an OpenHouse table that has opted in.
TableProperties opted_in();

}  // namespace retsim::property
