#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "base/text.hpp"
#include "model/vacuum/properties.hpp"
#include "properties/gate/property.hpp"
#include "properties/generators/random.hpp"
#include "properties/generators/unusual.hpp"
#include "properties/generators/vacuum_case.hpp"

namespace retsim {
namespace {

using namespace std::chrono_literals;
using std::chrono::days;
using Text = const char*;

// Past 32-bit milliseconds, 32-bit seconds (signed and not), 64-bit nanoseconds, and year 1.
constexpr std::array<std::int64_t, 8> huge_hours{99'999'999, 2'147'483'647, 597,        596'524,
                                                 1'193'047,  2'562'048,     17'800'000, 36'000'000};

std::string draw_wording(Choices& choices, const VacuumStatement& statement) {
  if (!choices.one_in(4)) return to_text(statement);
  const Text gap = choices.one_of<Text>({" ", "  ", "\t", " /* RETAIN 1 HOURS */ ", " -- no\n"});
  const Text name =
      choices.one_of<Text>({"db.t", "cat.db.t", "`db`.`a``b c`", "db.retain", "db.1t"});
  std::string text = fmt::format("VACUUM{}{}", gap, name);
  if (statement.remove_orphans) text += fmt::format("{0}REMOVE{0}ORPHAN{0}FILES", gap);
  if (statement.retain_hours)
    text += fmt::format("{0}RETAIN{0}{1}{0}HOURS", gap, *statement.retain_hours);
  return choices.one_in(2) ? lower_case(text) : text;
}

void draw_statement(Choices& choices, VacuumDraft& draft) {
  VacuumStatement statement{{"t"}, !choices.one_in(4)};
  if (choices.one_in(3)) {
    const std::int64_t least = statement.remove_orphans ? 24 : 0;
    statement.retain_hours =
        choices.one_in(3)
            ? choices.from(huge_hours)
            : std::max(least, choices.one_of<std::int64_t>({24, 0, 1, 25, 48, 100, 200}));
  }
  draft.request.statement = draw_wording(choices, statement);
  draft.intent.statement = statement;
}

struct StoredHistory {
  std::string json;
  HistoryPolicy meaning;
};

StoredHistory draw_odd_history(Choices& choices) {
  return choices.one_of<StoredHistory>({
      {"", {}},
      {"{not json", {}},
      {R"({"retention":{"count":1,"granularity":"HOUR"}})", {}},
      {R"({"history":{"versions":3}})", {.versions = 3}},
      {R"({"history":{"maxAge":null,"granularity":"HOUR"}})", {.granularity = Unit::hour}},
      {R"({"history":{"maxAge":"many","versions":2}})", {.versions = 2}},
      {R"({"history":{"maxAge":2}})", {.max_age = 2}},
      {R"({"history":{"maxAge":30,"granularity":"hour"}})", {30, Unit::hour}},
      {R"({"history":{"maxAge":2,"granularity":"WEEK"}})", {.max_age = 2}},
  });
}

void draw_history(Choices& choices, VacuumDraft& draft) {
  if (choices.between(0, 4) == 0) return;
  StoredHistory stored;
  if (choices.one_in(5)) {
    stored = draw_odd_history(choices);
  } else {
    stored.meaning = choices.one_of<HistoryPolicy>({{1, Unit::day},
                                                    {0, Unit::day, 2},
                                                    {0, Unit::day, 3},
                                                    {2, Unit::day},
                                                    {3, Unit::day},
                                                    {24, Unit::hour},
                                                    {60, Unit::hour},
                                                    {1, Unit::month},
                                                    {1, Unit::year},
                                                    {30, Unit::day}});
    if (choices.one_in(3)) stored.meaning.versions = choices.between(2, 5);
    if (choices.one_in(30)) stored.meaning.max_age = choices.one_of({25'000, 2'147'483'647});
    stored.json = write_policies({}, stored.meaning);
  }
  draft.request.table.properties[std::string{policies_property}] = stored.json;
  draft.intent.history = stored.meaning;
}

void draw_properties(Choices& choices, VacuumDraft& draft) {
  TableProperties& properties = draft.request.table.properties;
  properties = property::opted_in();
  const auto maybe = [&](std::int64_t odds, Text key, std::initializer_list<Text> values) {
    if (choices.one_in(odds)) properties[key] = choices.from(values);
  };
  draw_history(choices, draft);
  maybe(3, property::one_day_ttl, {"true", "TRUE", "true", "false", "yes"});
  maybe(4, property::table_type, {"REPLICA_TABLE", "PRIMARY_TABLE", "REPLICA_TABLE"});
  maybe(5, property::min_snapshots, {"2", "3", "5"});
  maybe(6, property::max_snapshot_age, {"3600000", "2592000000"});
  maybe(8, property::vacuum_enabled, {"TRUE", "True"});
  maybe(8, property::gc_enabled, {"true", "TRUE"});
  maybe(12, property::table_id, {""});
  maybe(12, property::maintenance_disabled, {"true"});
}

// Often puts a cutoff into the second pass of a repeated hour, or just after a skipped one.
void draw_moment(Choices& choices, VacuumDraft& draft) {
  VacuumRequest& request = draft.request;
  const Duration expiry_age = request.now - draft.expiry_cutoff;
  const Duration orphan_age = request.now - draft.orphan_cutoff;
  const Instant drafted = request.now;
  if (choices.one_in(3)) {
    request.session_zone = Zone::named(
        choices.one_of<Text>({"America/Los_Angeles", "Europe/Berlin", "Australia/Lord_Howe",
                              "Antarctica/Troll", "Asia/Kolkata", "Pacific/Kiritimati", "-08:00"}));
    const auto changes = request.session_zone.changes();
    const auto first =
        std::ranges::lower_bound(changes, plainest_now - days{2000}, {}, &OffsetChange::at);
    if (changes.end() - first > 20) {
      request.now = first[choices.between(0, 20)].at;
      request.now += choices.one_in(2) ? orphan_age : expiry_age;
      request.now += choices.one_of<Duration>({15min, 0min, -15min, 45min, 3h});
    }
  } else if (choices.one_in(2)) {
    request.now += choices.between(-2'000, 8'000) * days{1};
    request.now += choices.between(0, 86'399'999) * 1ms;
  }
  draft.expiry_cutoff = request.now - expiry_age;
  draft.orphan_cutoff = request.now - orphan_age;
  if (request.older_than) *request.older_than += request.now - drafted;
}

VacuumDraft draw_command(Choices& choices) {
  VacuumDraft draft;
  draft.request.now = plainest_now;
  if (!choices.one_in(4)) draft.compared = {Invariant::session_zone_independent};
  draw_statement(choices, draft);
  draw_properties(choices, draft);
  return draft;
}

VacuumDraft with_table(Choices& choices, VacuumDraft draft) {
  const VacuumTerms terms = terms_of(draft.request, draft.intent, VacuumSettings{});
  const auto within_reach = [&](std::optional<Instant> cutoff) {
    return cutoff > plainest_now - days{4000} ? *cutoff : plainest_now - days{3};
  };
  draft.orphan_cutoff = within_reach(terms.orphan_cutoff);
  // The two expiry cutoffs differ only under a versions-only policy, where a branch goes by count.
  draft.expiry_cutoff =
      within_reach(terms.history ? std::optional{terms.history->loose_cutoff} : std::nullopt);
  draw_moment(choices, draft);
  draft.allows_caution = draft.in_protocol;
  draft.request.out_of_quota = choices.one_in(7);
  draw_table(choices, draft);
  return draft;
}

CasePtr case_of(VacuumDraft draft) {
  return vacuum_case({std::move(draft.request), draft.intent, draft.allows_caution},
                     draft.compared);
}

CasePtr accepted_command(Choices& choices) {
  return case_of(with_table(choices, draw_command(choices)));
}

void break_grammar(Choices& choices, VacuumDraft& draft) {
  draft.intent.statement.reset();
  draft.request.statement = choices.one_of<Text>(
      {"VACUUM t RETAIN 5 DAYS", "VACUUM t RETAIN 1 HOUR", "VACUUM t RETAIN 24HOURS",
       "VACUUM t RETAIN -1 HOURS", "VACUUM t RETAIN 1.5 HOURS", "VACUUM TABLE db.t",
       "VACUUM t RETAIN 24 HOURS REMOVE ORPHAN FILES", "VACUUM t;", "VACUUM t REMOVE ORPHAN",
       "VACUUM t RETAIN 2147483648 HOURS", "VACUUM t RETAIN 4294967320 HOURS", "VACUUM db.123",
       "VACUUM t DRY RUN"});
}

CasePtr refused_command(Choices& choices) {
  VacuumDraft draft = draw_command(choices);
  draft.compared = {Invariant::session_zone_independent};
  TableProperties& properties = draft.request.table.properties;
  switch (choices.between(0, 6)) {
    case 0:
      properties.erase(property::vacuum_enabled);
      break;
    case 1:
      properties[property::vacuum_enabled] =
          choices.one_of<Text>({"false", " true", "yes", "1", ""});
      break;
    case 2:
      properties.erase(property::table_id);
      break;
    case 3:
      properties[property::gc_enabled] = choices.one_of<Text>({"false", "FALSE", "no", "true "});
      break;
    case 4:
      draft.intent.statement = {{"t"}, true, choices.one_of<std::int64_t>({23, 0, 23, 1})};
      draft.request.statement = draw_wording(choices, *draft.intent.statement);
      break;
    default:
      break_grammar(choices, draft);
  }
  return case_of(with_table(choices, std::move(draft)));
}

void draw_runner(Choices& choices, VacuumDraft& draft) {
  VacuumRequest& request = draft.request;
  request.runner = choices.one_of(
      {Runner::expiry_job, Runner::orphan_job, Runner::expiry_call, Runner::orphan_call});
  request.statement.clear();
  draft.intent.statement.reset();
  const bool direct =
      request.runner == Runner::expiry_call || request.runner == Runner::orphan_call;
  if (direct && !choices.one_in(3)) {
    request.older_than = request.now - choices.one_of<Duration>({48h, 24h, 24h - 1ms, -days{365}});
  }
  if (request.runner == Runner::expiry_call && choices.one_in(2)) {
    request.retain_last = choices.one_of({2, 1, 4, 0});
  }
  if (request.runner == Runner::orphan_job && choices.one_in(2)) {
    request.job_ttl = choices.one_of<Duration>({48h, 1h, 240h});
  }
  if (choices.one_in(8)) {
    request.table.properties[choices.one_of(
        {property::expiry_job_disabled, property::orphan_job_disabled})] = "true";
  }
}

// The service stores none of these policies, but VACUUM and the job take whatever they find.
void draw_least_history(Choices& choices, VacuumDraft& draft) {
  draft.intent.history = {.max_age = choices.one_of({0, 0, 1}), .versions = choices.between(0, 1)};
  draft.request.table.properties[std::string{policies_property}] =
      write_policies({}, draft.intent.history);
}

CasePtr any_runner(Choices& choices) {
  VacuumDraft draft = draw_command(choices);
  draft.in_protocol = false;
  TableProperties& properties = draft.request.table.properties;
  if (choices.one_in(2)) {
    draw_runner(choices, draft);
  } else if (choices.one_in(10)) {
    draft.request.owner_opts_in = true;
  }
  if (choices.one_in(4)) draw_least_history(choices, draft);
  if (choices.one_in(8)) properties[property::min_snapshots] = choices.one_of<Text>({"two", "+2"});
  if (choices.one_in(20)) properties[property::gc_enabled] = "false";
  return case_of(with_table(choices, std::move(draft)));
}

}  // namespace

VacuumInput any_vacuum(Choices& choices) { return with_table(choices, draw_command(choices)); }

std::vector<Property> vacuum_properties() {
  const InvariantSet all = invariants_with<Check<VacuumRun>, Check<RemovedFile>, VacuumRelation>();
  std::vector<Property> properties{
      {.name = "random VACUUM",
       .bounds =
           "Tables of up to 17 snapshots on branches, tags and none, and up to 70 files, with "
           "times at and beside each cutoff, 12 spellings of the location, 8 session zones, "
           "and RETAIN from 0 to 2147483647 hours. Keeping things up to 4 days longer, or one more "
           "snapshot on a branch, passes.",
       .brief = "any history",
       .invariants = all,
       .probes = {vacuum_probe::snapshot_at_cutoff, vacuum_probe::file_at_cutoff,
                  vacuum_probe::lapsed_ref, vacuum_probe::shared_file, vacuum_probe::marked_file,
                  vacuum_probe::blocked_commit, vacuum_probe::doubtful_spelling},
       .quick_cases = 800,
       .generate = accepted_command},
      {.name = "random VACUUM refusals",
       .bounds = "The same tables, with a statement or a property that closes one of the gates.",
       .invariants = {Invariant::gated},
       .quick_cases = 250,
       .generate = refused_command},
      {.name = "random VACUUM, jobs and direct calls",
       .bounds = "The same tables under all five runners, with metadata files, hidden partition "
                 "fields, a visible backup folder, a shared or missing location, files in other "
                 "places, unreadable snapshots and history policies of 0 or 1. "
                 "Here nothing may stay past its cutoff.",
       .invariants = all,
       .probes = {vacuum_probe::kept_by_unreadable},
       .quick_cases = 1200,
       .in_protocol = false,
       .generate = any_runner},
  };
  add_unusual_vacuum(properties, invariants_with<Check<VacuumRun>, Check<RemovedFile>>());
  return properties;
}

}  // namespace retsim
