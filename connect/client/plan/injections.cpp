#include "connect/client/plan/injections.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>

#include "sim/world.hpp"

namespace retsim::client {
namespace {

using Kind = Call::Kind;
using Rivals = std::vector<sim::Event>;

// How likely each injection is to matter at one kind of request. Faults that are left out cannot
// strike it, or would only repeat another. A 403 goes before a 500, which an SDK sleeps over.
struct Odds {
  int rivals;
  std::vector<std::pair<std::string_view, int>> faults;
};

const Odds& odds_at(Kind kind) {
  static const Odds aside{5, {{"500", 4}, {"403", 5}, {"drop", 5}, {"kill", 5}}};
  static const Odds listing{
      2, {{"lasting-500", 1}, {"lasting-403", 2}, {"500", 4}, {"drop", 4}, {"kill", 2}}};
  static const std::map<Kind, Odds> odds{
      {Kind::commit,
       {0,
        {{"409", 0},
         {"502-after", 0},
         {"500", 0},
         {"drop-after", 0},
         {"403", 1},
         {"500-after", 1},
         {"503-after", 1},
         {"504-after", 1},
         {"drop", 1},
         {"503", 1},
         {"kill", 1},
         {"404", 1}}}},
      {Kind::load,
       {1, {{"lasting-500", 1}, {"404", 1}, {"403", 2}, {"500", 2}, {"drop", 3}, {"kill", 2}}}},
      {Kind::read,
       {2,
        {{"lasting-403", 0},
         {"lasting-404", 1},
         {"lasting-500", 1},
         {"500", 4},
         {"drop", 4},
         {"kill", 2}}}},
      {Kind::list, listing},
      {Kind::list_more, listing},
      {Kind::write,
       {1,
        {{"lasting-500", 0},
         {"500-after", 1},
         {"kill", 1},
         {"lasting-403", 1},
         {"drop", 3},
         {"drop-after", 3}}}},
      {Kind::remove,
       {2,
        {{"lasting-403", 1},
         {"kill", 1},
         {"lasting-500", 2},
         {"500-after", 2},
         {"404", 3},
         {"drop-after", 4}}}},
      {Kind::remove_several,
       {2,
        {{"partial", 0},
         {"lasting-403", 1},
         {"kill", 1},
         {"lasting-500", 2},
         {"500-after", 2},
         {"drop-after", 4}}}}};
  const auto found = odds.find(kind);
  return found == odds.end() ? aside : found->second;
}

// The oldest snapshot that no ref descends from, or null.
const Snapshot* staged_in(const sim::TableState& table) {
  std::set<const Snapshot*> reachable;
  for (const auto& [name, ref] : table.metadata.refs) {
    for (const Snapshot* one : table.ancestors(table.resolve(name))) reachable.insert(one);
  }
  for (const Snapshot& snapshot : table.metadata.snapshots) {
    if (!reachable.contains(&snapshot)) return &snapshot;
  }
  return nullptr;
}

// Those that name a snapshot aim at the oldest, which expiry is about to remove.
std::vector<Rivals> rivals_for(const Race& race) {
  using sim::Verb;
  const sim::World world{race.scenario};
  const sim::TableState& table = *world.tables[0].state;
  const std::string suffix = race.injections.empty() ? "" : "-2";
  const auto event = [&](Verb verb, const char* job, const std::string& snapshot = "",
                         const std::string& ref = "") {
    return sim::Event{.at = world.now,
                      .verb = verb,
                      .table = 0,
                      .job = job + suffix,
                      .ref = ref.empty() ? ref : ref + suffix,
                      .snapshot = snapshot};
  };
  const auto cleanup = [&](Runner runner, const char* job, Instant older_than) {
    sim::Event call = event(Verb::vacuum, job);
    call.runner = runner;
    call.older_than = older_than;
    return call;
  };

  std::vector<Rivals> rivals{{event(Verb::write, "writer")}};
  const std::vector<const Snapshot*> line = table.ancestors(table.resolve(""));
  if (line.size() > 1) {
    const std::string& oldest = line.back()->id;
    rivals.push_back({event(Verb::rollback, "operator", oldest)});
    rivals.push_back({event(Verb::tag, "auditor", oldest, "late")});
    rivals.push_back({event(Verb::branch, "developer", oldest, "fix")});
    rivals.push_back({rivals.back()[0], event(Verb::write, "branch-writer", "", "fix")});
  }
  if (const Snapshot* staged = staged_in(table)) {
    rivals.push_back({event(Verb::publish, "publisher", staged->id)});
  }
  if (line.empty()) return rivals;
  rivals.push_back({event(Verb::compact, "compactor")});
  if (const std::optional<Instant> cutoff = race.task().older_than) {
    rivals.push_back({cleanup(Runner::expiry_call, "other-expiry", *cutoff),
                      cleanup(Runner::orphan_call, "other-sweep", *cutoff)});
  }
  // What the client has loaded is then gone altogether.
  rivals.push_back(
      {event(Verb::compact, "compactor"), cleanup(Runner::expiry_call, "other-expiry", world.now)});
  return rivals;
}

}  // namespace

std::vector<RankedInjection> injections_at(std::vector<Visit> visits, const Race& race) {
  std::ranges::sort(visits, {},
                    [](const Visit& one) { return std::tie(one.catalog_requests, one.point); });
  const std::vector<Rivals> rivals = rivals_for(race);
  std::vector<RankedInjection> all;
  std::map<std::pair<int, Kind>, int> alike;
  for (const auto& [point, catalog_requests, follows_commit] : visits) {
    // Between two calls to the catalog, one request to the store is much like the next.
    const int repetition = alike[{catalog_requests, point.kind}]++ > 0 ? 3 : 0;
    const Odds& odds = odds_at(point.kind);
    for (const Rivals& events : rivals) {
      const bool is_likely_gone = follows_commit && expires(race.job) &&
                                  point.kind != Kind::commit && !events[0].snapshot.empty();
      const bool is_only_another_table = point.kind == Kind::load && point.nth == 1;
      all.push_back({{point, events},
                     odds.rivals + repetition + (is_likely_gone || is_only_another_table ? 2 : 0)});
    }
    for (const auto& [name, rank] : odds.faults) {
      const Fault* fault = &*std::ranges::find(faults, name, &Fault::name);
      // But it matters which file cannot be read.
      const bool is_distinct = point.kind == Kind::read && fault->effect == Fault::Effect::lasting;
      all.push_back(
          {{point, {}, fault}, rank + (is_distinct ? std::min(repetition, rank) : repetition)});
    }
  }
  std::ranges::stable_sort(all, {}, &RankedInjection::rank);
  return all;
}

std::vector<Visit> visits_after(const Race& race, const std::vector<Visit>& visits) {
  const Injection& first = race.injections.front();
  const auto struck = std::ranges::find(visits, first.at, &Visit::point);
  if (struck == visits.end()) return {};
  const bool is_for_catalog = Call{first.at.kind}.is_for_catalog();
  std::vector<Visit> later;
  std::ranges::copy_if(struck + 1, visits.end(), std::back_inserter(later),
                       [&](const Visit& visit) {
                         return is_for_catalog || visit.catalog_requests > struck->catalog_requests;
                       });
  return later;
}

std::string class_of(const Injection& injection) {
  if (injection.fault == nullptr) {
    const sim::Verb verb = injection.rivals.back().verb;
    if (verb == sim::Verb::vacuum) return "a rival's cleanup";
    if (verb == sim::Verb::compact) return "a rival's compaction";
    return fmt::format("a rival's {}", sim::name_of(injection.rivals.front().verb));
  }
  if (injection.fault->effect == Fault::Effect::kill) return "a kill";
  const std::string_view request = name_of(injection.at.kind);
  if (injection.fault->effect == Fault::Effect::after)
    return fmt::format("a {} whose reply is lost", request);
  return fmt::format("a failed {}", request);
}

}  // namespace retsim::client
