#include "connect/client/plan/tables.hpp"

namespace retsim::client {
namespace {

std::vector<ServedTable> append_tables() {
  const Instant now = usual_now;
  const std::chrono::days day{1};
  Race filled = blank_race(JobKind::append, "A table with rows", now);
  TableMetadata& table = filled.table().metadata;
  const auto file = [&](const char* name) { return table.location + "/data/" + name; };
  table.snapshots = {
      {.id = "s1", .at = now - 3 * day, .files = {file("a.parquet")}},
      {"s2", "s1", now - 2 * day, {file("a.parquet"), file("b.parquet")}},
      {"s3", "s2", now - day, {file("b.parquet"), file("c.parquet"), file("b-deletes.parquet")}},
      {"staged", "s1", now - day, {file("a.parquet"), file("d.parquet")}}};
  table.refs[main_branch] = {"s3"};
  return {{std::move(filled), true},
          {blank_race(JobKind::append, "A table with no snapshot", now), true}};
}

}  // namespace

Race blank_race(JobKind job, std::string title, Instant now) {
  sim::TableSpec table;
  table.metadata.location = "s3://lake/db/t";
  table.catalog = sim::CatalogKind::rest;
  sim::Event task{.at = now, .verb = sim::Verb::vacuum, .table = 0};
  if (job == JobKind::append) {
    task.verb = sim::Verb::write;
  } else if (job == JobKind::retention) {
    task.verb = sim::Verb::retention;
  } else {
    task.runner = expires(job) ? Runner::expiry_call : Runner::orphan_call;
  }
  return {job, {.title = std::move(title), .tables = {table}, .timeline = {task}}};
}

std::vector<ServedTable> tables_for(JobKind job, const Settings& settings, Effort effort,
                                    std::uint64_t seed) {
  SeededChoices choices{seed};
  if (job == JobKind::append) return append_tables();
  if (job == JobKind::retention) return retention_tables(effort, choices);
  return cleanup_tables(job, settings, effort, choices);
}

}  // namespace retsim::client
