#include "reports/json/pictures.hpp"

#include <algorithm>

#include "model/time/time_text.hpp"
#include "reports/json/names.hpp"

namespace retsim::reports {
namespace {

// A picture may reach past the years that RFC 3339 can spell.
Value instant_json(Instant at) {
  return to_text(std::clamp(at, start_of_year_1, end_of_year_9999 - Duration{1}));
}

Value instant_json(std::optional<Instant> at) { return at ? instant_json(*at) : Value{}; }

Value drawing_json(std::monostate /*nothing*/) { return {}; }

Value drawing_json(const RetentionTimeline& timeline) {
  const auto partition_json = [](const RetentionTimeline::Partition& partition) {
    return Value{{"name", partition.name},
                 {"begin", instant_json(partition.begin)},
                 {"end", instant_json(partition.end)},
                 {"fate", json_names::fates.at(static_cast<std::size_t>(partition.fate))}};
  };
  const auto change_json = [](const OffsetChange& change) {
    return Value{{"at", instant_json(change.at)},
                 {"before_seconds", change.before.count()},
                 {"after_seconds", change.after.count()}};
  };
  return {{"kind", "retention"},
          {"zone", timeline.zone},
          {"now", instant_json(timeline.now)},
          {"promise", instant_json(timeline.promise)},
          {"cutoff", instant_json(timeline.cutoff)},
          {"partitions", list_of(timeline.partitions, partition_json)},
          {"first_offset_seconds", timeline.first_offset.count()},
          {"changes", list_of(timeline.changes, change_json)}};
}

Value drawing_json(const RaceLanes& lanes) {
  const auto step_json = [](const RaceLanes::Step& step) {
    return Value{{"actor", step.actor},
                 {"at", instant_json(step.at)},
                 {"action", step.action},
                 {"fault", step.fault},
                 {"losing", step.losing}};
  };
  return {{"kind", "race"}, {"zone", lanes.zone}, {"steps", list_of(lanes.steps, step_json)}};
}

Value drawing_json(const AnalyzerTimeline& timeline) {
  const auto stretch_json = [](const AnalyzerTimeline::Stretch& stretch) {
    return Value{{"kind", json_names::stretches.at(static_cast<std::size_t>(stretch.kind))},
                 {"begin", instant_json(stretch.begin)},
                 {"end", instant_json(stretch.end)},
                 {"label", stretch.label}};
  };
  return {{"kind", "analyzer"},
          {"now", instant_json(timeline.now)},
          {"stretches", list_of(timeline.stretches, stretch_json)},
          {"decision", timeline.decision}};
}

Value drawing_json(const VacuumTimeline& timeline) {
  const auto item_json = [](const VacuumTimeline::Item& item) {
    return Value{{"name", item.name},
                 {"at", instant_json(item.at)},
                 {"fate", json_names::item_fates.at(static_cast<std::size_t>(item.fate))},
                 {"wrong", item.is_wrong},
                 {"refs", item.refs},
                 {"note", item.note}};
  };
  return {{"kind", "vacuum"},
          {"now", instant_json(timeline.now)},
          {"expiry_cutoff", instant_json(timeline.expiry_cutoff)},
          {"staged_cutoff", instant_json(timeline.staged_cutoff)},
          {"orphan_cutoff", instant_json(timeline.orphan_cutoff)},
          {"snapshots", list_of(timeline.snapshots, item_json)},
          {"files", list_of(timeline.files, item_json)}};
}

// A key that must be there, but may hold null.
std::optional<Cursor> nullable(Cursor node, std::string_view key) {
  return node.has(key) ? node.find(key) : node[key];
}

Instant instant_of(Cursor node) {
  return node.parse([](std::string_view text) { return parse_instant(text); });
}

std::optional<Instant> nullable_instant(Cursor node, std::string_view key) {
  const std::optional<Cursor> value = nullable(node, key);
  return value ? std::optional{instant_of(*value)} : std::nullopt;
}

std::chrono::seconds offset_of(Cursor node) {
  constexpr std::int64_t seconds_per_day = 86'400;
  return std::chrono::seconds{node.integer_in(-seconds_per_day, seconds_per_day)};
}

RetentionTimeline retention_of(Cursor node) {
  const auto partition_of = [](Cursor item) {
    return RetentionTimeline::Partition{
        .name = item["name"].text(),
        .begin = instant_of(item["begin"]),
        .end = instant_of(item["end"]),
        .fate = static_cast<RetentionTimeline::Fate>(item["fate"].choice(json_names::fates))};
  };
  const auto change_of = [](Cursor item) {
    return OffsetChange{instant_of(item["at"]), offset_of(item["before_seconds"]),
                        offset_of(item["after_seconds"])};
  };
  RetentionTimeline timeline{.zone = node["zone"].text(),
                             .now = instant_of(node["now"]),
                             .promise = instant_of(node["promise"]),
                             .partitions = node["partitions"].each(partition_of),
                             .first_offset = offset_of(node["first_offset_seconds"]),
                             .changes = node["changes"].each(change_of)};
  timeline.cutoff = nullable_instant(node, "cutoff");
  return timeline;
}

AnalyzerTimeline analyzer_of(Cursor node) {
  const auto stretch_of = [](Cursor item) {
    return AnalyzerTimeline::Stretch{
        .kind = static_cast<AnalyzerTimeline::Kind>(item["kind"].choice(json_names::stretches)),
        .begin = instant_of(item["begin"]),
        .end = instant_of(item["end"]),
        .label = item["label"].text()};
  };
  return {.now = instant_of(node["now"]),
          .stretches = node["stretches"].each(stretch_of),
          .decision = node["decision"].text()};
}

VacuumTimeline vacuum_of(Cursor node) {
  const auto item_of = [](Cursor item) {
    return VacuumTimeline::Item{
        .name = item["name"].text(),
        .at = nullable_instant(item, "at"),
        .fate = static_cast<VacuumTimeline::Fate>(item["fate"].choice(json_names::item_fates)),
        .is_wrong = item["wrong"].boolean(),
        .refs = item["refs"].text(),
        .note = item["note"].text()};
  };
  return {.now = instant_of(node["now"]),
          .expiry_cutoff = nullable_instant(node, "expiry_cutoff"),
          .staged_cutoff = nullable_instant(node, "staged_cutoff"),
          .orphan_cutoff = nullable_instant(node, "orphan_cutoff"),
          .snapshots = node["snapshots"].each(item_of),
          .files = node["files"].each(item_of)};
}

}  // namespace

Value picture_json(const Picture& picture, const std::optional<VacuumTimeline>& vacuum) {
  if (vacuum) return drawing_json(*vacuum);
  return std::visit([](const auto& drawing) { return drawing_json(drawing); }, picture);
}

void read_picture(Cursor node, Witness& witness) {
  const std::optional<Cursor> picture = nullable(node, "picture");
  if (!picture) return;
  const std::string kind = (*picture)["kind"].text();
  if (kind == "retention") witness.picture = retention_of(*picture);
  if (kind == "race") witness.picture = race_of(*picture);
  if (kind == "analyzer") witness.picture = analyzer_of(*picture);
  if (kind == "vacuum") witness.vacuum = vacuum_of(*picture);
}

RaceLanes race_of(Cursor node) {
  const auto step_of = [](Cursor item) {
    return RaceLanes::Step{.actor = item["actor"].text(),
                           .at = instant_of(item["at"]),
                           .action = item["action"].text(),
                           .fault = item["fault"].boolean(),
                           .losing = item["losing"].boolean()};
  };
  return {.steps = node["steps"].each(step_of), .zone = node["zone"].text()};
}

}  // namespace retsim::reports
