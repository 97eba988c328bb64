// Each reply's reader, and then its writer.

#include <algorithm>
#include <cassert>

#include "base/text.hpp"
#include "connect/adapter/codec.hpp"
#include "model/time/time_text.hpp"

namespace retsim::protocol {
namespace {

// A huge count puts a cutoff outside the years 1 to 9999 that requests keep to.
Instant parse_cutoff(std::string_view text) {
  constexpr std::int64_t calendar_cycle = 400;
  constexpr std::int64_t farthest_year = 1'000'000;  // add_periods() saturates well before.
  const std::size_t dash = std::min(text.find('-', 1), text.size());
  const std::size_t plus = text.starts_with('+') ? 1 : 0;
  const std::optional<std::int64_t> year = parse_integer(text.substr(plus, dash - plus));
  if (!year || (*year >= 1 && *year <= 9999)) return parse_instant(text);

  const std::int64_t like_year = 5 * calendar_cycle + *year % calendar_cycle;
  const Instant like = parse_instant(std::to_string(like_year) + std::string{text.substr(dash)});
  const std::int64_t years_apart = std::clamp(*year, -farthest_year, farthest_year) - like_year;
  return as_if_utc(add_periods(utc_reading(like), years_apart, Unit::year));
}

std::optional<ColumnValue> read_cutoff(Cursor line, std::string_view key, ColumnKind kind) {
  const std::optional<Cursor> field = line.find(key);
  if (!field) return {};
  if (kind == ColumnKind::label) return field->text();
  return field->parse(parse_cutoff);
}

Value cutoff_value(const std::optional<ColumnValue>& cutoff) {
  return cutoff ? to_text(*cutoff) : Value{};
}

Reply read(const ZoneRequest&, Cursor line) { return ZoneReply{line["valid"].boolean()}; }

void write(Value& line, const ZoneReply& reply) { line.add("valid", reply.valid); }

Reply read(const FormatRequest&, Cursor line) {
  return FormatReply{line.find("label", &Cursor::text)};
}

void write(Value& line, const FormatReply& reply) { line.add("label", reply.label); }

Reply read(const SetPolicyRequest&, Cursor line) {
  return SetPolicyReply{read_as_text(line["policies"])};
}

void write(Value& line, const SetPolicyReply& reply) { line.add("policies", reply.policies); }

Reply read(const RetentionRequest& request, Cursor line) {
  const ColumnKind kind = request.column.kind;
  RetentionReply reply{.delete_before = read_cutoff(line, "delete_before", kind),
                       .backup_before = read_cutoff(line, "backup_before", kind),
                       .dropped = line.texts("dropped"),
                       .malformed = line.texts("malformed")};
  if (const auto promise = line.find("promise")) reply.promise = promise->parse(parse_cutoff);
  reply.failure = line.find("failure", read_as_text).value_or("");
  reply.has_backup = line.has("backup_before");
  reply.has_dropped = line.find("dropped").has_value();
  if (request.has_null_partition) reply.drops_null = line["drops_null"].boolean();
  return reply;
}

void write(Value& line, const RetentionReply& reply) {
  if (reply.promise) line.add("promise", to_text(*reply.promise));
  line.add("delete_before", cutoff_value(reply.delete_before));
  if (reply.has_backup) line.add("backup_before", cutoff_value(reply.backup_before));
  if (reply.has_dropped) line.add("dropped", reply.dropped);
  if (reply.drops_null) line.add("drops_null", *reply.drops_null);
  line.add_unless_empty("malformed", reply.malformed);
  if (!reply.failure.empty()) line.add("failure", reply.failure);
}

Reply read(const ScheduleRequest&, Cursor line) {
  return ScheduleReply{.schedule = line["schedule"].boolean(),
                       .reason = line.find("reason", read_as_text).value_or("")};
}

void write(Value& line, const ScheduleReply& reply) {
  line.add("schedule", reply.schedule).add("reason", reply.reason);
}

Reply read(const VacuumRequest&, Cursor line) {
  VacuumReply reply{.orphans = line.texts("orphans"),
                    .expired_files = line.texts("expired_files"),
                    .moved = line.texts("moved"),
                    .error = line.find("error", read_as_text),
                    .removed_refs = line.texts("removed_refs")};
  for (const Cursor id : line.items("expired_snapshots")) {
    reply.expired_snapshots.push_back(read_id(id));
  }
  return reply;
}

void write(Value& line, const VacuumReply& reply) {
  line.add("orphans", reply.orphans).add("expired_snapshots", reply.expired_snapshots);
  line.add("expired_files", reply.expired_files).add("moved", reply.moved);
  line.add_unless_empty("removed_refs", reply.removed_refs).add_unless_empty("error", reply.error);
}

bool lists_vacuum_effects(Cursor line) {
  return line.find("orphans") || line.find("expired_snapshots") || line.find("expired_files") ||
         line.find("moved");
}

Reply read(const FleetRequest&, Cursor) { return Unsupported{"no op carries a fleet"}; }

void write(Value&, const FleetReply&) { assert(false && "no op carries a fleet"); }
void write(Value& line, const Refused& reply) { line.add("error", reply.why); }
void write(Value& line, const Unsupported& reply) { line.add("unsupported", reply.why); }

}  // namespace

Reply read_reply(const Request& request, Cursor line) {
  if (const auto why = line.find("unsupported")) return Unsupported{read_as_text(*why)};
  if (const auto why = line.find("error")) {
    const bool stopped_part_way =
        std::holds_alternative<VacuumRequest>(request) && lists_vacuum_effects(line);
    if (!stopped_part_way) return Refused{read_as_text(*why)};
  }
  return std::visit([&](const auto& kind) { return read(kind, line); }, request);
}

void write_reply(Value& line, const Reply& reply) {
  std::visit([&](const auto& kind) { write(line, kind); }, reply);
}

}  // namespace retsim::protocol
