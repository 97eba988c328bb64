#include "audit/deletion.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "audit/spark_cast.hpp"
#include "base/error.hpp"
#include "base/text.hpp"

namespace retsim::audit {
namespace {

bool has_retention_revision(const Variant& variant) {
  return std::ranges::any_of(retention_catalogue().revisions, [&](const Revision& revision) {
    return std::ranges::count(variant.revisions(), revision.name, &Revision::name) > 0;
  });
}

}  // namespace

Deleter::Deleter(const Variant& variant, const TimeColumn& column, const RetentionPolicy& policy,
                 Zone session_zone, bool has_backup)
    : rules_(variant.rules().retention),
      column_(column),
      policy_(policy),
      session_zone_(session_zone),
      has_backup_(has_backup),
      runs_sql_(has_retention_revision(variant)),
      drops_null_partition_(
          std::ranges::count(variant.quirks(), "null-partition-dropped", &Quirk::name) > 0) {}

bool Deleter::is_pushed_down() const {
  return !runs_sql_ || column_.stated.kind != ColumnKind::wall_clock;
}

void Deleter::read_as_spark(const ColumnValue& cutoff, Deletion& deletion) const {
  if (const auto* time = std::get_if<Instant>(&cutoff)) {
    // A date or a time without a zone is compared as an instant of the session's zone.
    const bool is_local = column_.type != ColumnType::instant;
    deletion.before = column_.cell_of(is_local ? as_if_utc(session_zone_.wall(*time)) : *time);
    return;
  }
  const std::string label = to_text(cutoff);
  const Cast cast = spark_cast(label, column_.type, session_zone_);
  deletion.before = cast.value;
  if (column_.type == ColumnType::text) return;
  const std::string casts = fmt::format("Spark casts the cutoff {} to the column's type, {}",
                                        in_quotes(label), column_.column.type);
  if (!cast.is_known) {
    deletion.doubt =
        casts + ", and retsim does not know how it reads. Use a pattern such as 'yyyy-MM-dd'.";
  } else if (!cast.value) {
    deletion.refusal = casts + ", and gets NULL, so no row ever matches.";
  } else {
    deletion.cast = to_text(column_.value_of(*cast.value));
  }
}

Deletion Deleter::at(Instant now, std::optional<Unit> width, Derivation* steps) const {
  RetentionRequest request{now, policy_, runs_sql_ ? column_.stated : column_.retention,
                           session_zone_};
  request.column.width = width;
  RetentionReply reply;
  try {
    reply = decide(rules_, request, steps);
  } catch (const Error& error) {
    return {.refusal = error.what()};
  }
  if (!reply.delete_before || (has_backup_ && !reply.backup_before))
    return {.refusal = reply.failure};

  Deletion deletion{.cutoff = reply.delete_before};
  if (runs_sql_) {
    read_as_spark(*reply.delete_before, deletion);
  } else {
    deletion.before = column_.cell_of(*reply.delete_before);
  }
  if (!has_backup_) return deletion;
  const bool fits_column = request.column.kind == ColumnKind::label
                               ? column_.type == ColumnType::text
                               : column_.type != ColumnType::date;
  if (runs_sql_ && !fits_column) {
    return {.doubt = fmt::format(
                "retsim does not know how the backup compares its cutoff with a column of type {}. "
                "To see the DELETE alone, add --property retention.backup.enabled=false.",
                column_.column.type)};
  }
  deletion.backup_before = column_.cell_of(*reply.backup_before);
  return deletion;
}

}  // namespace retsim::audit
