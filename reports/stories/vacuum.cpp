#include "reports/stories/vacuum.hpp"

#include <fmt/core.h>

#include "base/error.hpp"
#include "base/secrets.hpp"
#include "base/text.hpp"
#include "model/time/time_text.hpp"
#include "model/vacuum/expiry.hpp"
#include "model/vacuum/path.hpp"
#include "model/vacuum/properties.hpp"
#include "model/vacuum/wording.hpp"
#include "model/variant.hpp"
#include "properties/gate/trial.hpp"
#include "properties/generators/vacuum_case.hpp"
#include "reports/stories/commands.hpp"
#include "reports/stories/explanation.hpp"
#include "sim/scenario/from_request.hpp"

namespace retsim {
namespace {

void tell_terms(const VacuumTerms& terms, const Zone& zone, Derivation& story) {
  if (!terms.forbidden.empty()) {
    story.push_back({"must be refused", terms.forbidden, ""});
    return;
  }
  if (terms.orphan_cutoff) {
    story.push_back(
        {"orphan cutoff", cutoff_text(*terms.orphan_cutoff, zone), "only older orphans may go"});
  }
  if (!terms.history) return;
  const HistoryTerms& history = *terms.history;
  story.push_back(
      {"expiry cutoff", cutoff_text(history.cutoff, zone),
       history.floor > 1
           ? fmt::format("older snapshots may go, except a branch's newest {}", history.floor)
           : "only older snapshots may go"});
  if (history.loose_cutoff != history.cutoff) {
    story.push_back(
        {"staged cutoff", cutoff_text(history.loose_cutoff, zone), "for snapshots on no branch"});
  }
}

void tell_snapshots(const VacuumRequest& request, const VacuumEffect& effect, Derivation& story) {
  for (const Snapshot& snapshot : request.table.snapshots) {
    std::vector<std::string> notes{"made " + local_and_utc(snapshot.at, request.session_zone)};
    for (const auto& [name, ref] : request.table.refs) {
      if (ref.snapshot != snapshot.id) continue;
      notes.push_back((ref.type == RefType::tag ? "tag " : "head of ") + name);
    }
    if (snapshot.unreadable) notes.emplace_back("unreadable");
    story.push_back({"snapshot " + snapshot.id,
                     effect.expired.contains(snapshot.id) ? "expired" : "kept", join(notes, "; ")});
  }
}

void tell_files(const VacuumRequest& request, const VacuumEffect& effect, Derivation& story) {
  for (const ListedFile& file : request.listing) {
    const std::string key = file_key(file.path);
    const char* removal = effect.moved.contains(key) ? "moved to the backup" : "deleted";
    story.push_back({"file " + relative_path(file.path, request.table.location),
                     effect.gone.contains(key) ? removal : "kept",
                     file.modified_at
                         ? "written " + local_and_utc(*file.modified_at, request.session_zone)
                         : "written at no known time"});
  }
}

// The runner, the moment and any unusual properties.
Derivation setting_of(const VacuumRequest& request) {
  Derivation facts{
      {"run",
       request.runner == Runner::command ? request.statement : std::string{name_of(request.runner)},
       request.out_of_quota ? "the table is out of quota" : ""},
      {"now", local_and_utc(request.now, request.session_zone),
       request.session_zone == Zone{} ? "" : "the session is in " + request.session_zone.id()}};
  const TableProperties usual = property::opted_in();
  for (const auto& [key, value] : request.table.properties) {
    if (!usual.contains(key) || usual.at(key) != value)
      facts.push_back({key, printable(redact_property(key, value)), ""});
  }
  return facts;
}

// What was asked, what the terms were and what the reply did, from the judge's side.
Derivation story_of(const VacuumInput& input, const Reply& reply, const Rules& settings) {
  const VacuumRequest& request = input.request;
  const VacuumEffect effect{reply};
  Derivation story = setting_of(request);
  tell_terms(terms_of(request, input.intent, vacuum_settings(settings)), request.session_zone,
             story);
  tell_snapshots(request, effect, story);
  tell_files(request, effect, story);
  return story;
}

// "It expires 2 snapshots, deletes 3 expired files."
std::string summary_of(const Reply& reply) {
  if (const auto* refused = std::get_if<Refused>(&reply)) return "Refused: " + refused->why;
  if (const auto* absent = std::get_if<Unsupported>(&reply)) return "Unsupported: " + absent->why;
  const auto& done = std::get<VacuumReply>(reply);
  std::vector<std::string> parts;
  const auto add = [&](std::string_view verb, const std::vector<std::string>& list,
                       std::string_view noun, std::string_view rest) {
    if (!list.empty())
      parts.push_back(fmt::format("{} {}{}", verb, count_of(list.size(), noun), rest));
  };
  add("deletes", done.orphans, "orphan", "");
  add("removes", done.removed_refs, "ref", "");
  add("expires", done.expired_snapshots, "snapshot", "");
  add("deletes", done.expired_files, "expired file", "");
  add("moves", done.moved, "file", " to the backup");
  const std::string text = "It " + (parts.empty() ? "removes nothing" : join(parts, ", "));
  return done.error ? text + ", and then fails: " + *done.error : text + ".";
}

Reply answer(const VacuumRules& rules, const VacuumRequest& request, Derivation* steps) {
  try {
    return decide(rules, request, steps);
  } catch (const Error& error) {
    return Refused{error.what()};
  }
}

// What `one` removes and `other` does not.
std::string surplus(const VacuumEffect& one, const VacuumEffect& other,
                    const std::string& location) {
  std::vector<std::string> names;
  for (const std::string& id : one.expired) {
    if (!other.expired.contains(id)) names.push_back("snapshot " + id);
  }
  for (const auto& [key, path] : one.gone) {
    if (!other.gone.contains(key)) names.push_back(relative_path(path, location));
  }
  return join(names, ", ");
}

// `share` is the part of the command's work that this job also does.
Fact compare_with_job(const VacuumRules& rules, VacuumRequest request, Runner job,
                      const VacuumEffect& share) {
  request.runner = job;
  const Reply reply = answer(rules, request, nullptr);
  const VacuumEffect effect{reply};
  const std::string more = surplus(effect, share, request.table.location);
  const std::string less = surplus(share, effect, request.table.location);
  std::vector<std::string> differences;
  if (!more.empty()) differences.push_back("also removes " + more);
  if (!less.empty()) differences.push_back("keeps " + less);
  return {job == Runner::expiry_job ? "the expiry job" : "the orphan job",
          differences.empty() ? "does the same" : join(differences, "; "), summary_of(reply)};
}

void compare_with_jobs(const VacuumRules& rules, const VacuumRequest& request, const Reply& reply,
                       Derivation& steps) {
  VacuumReply expiry;
  VacuumReply orphans;
  if (const auto* done = std::get_if<VacuumReply>(&reply)) {
    expiry = {.expired_snapshots = done->expired_snapshots, .expired_files = done->expired_files};
    orphans = {.orphans = done->orphans};
    std::set<std::string_view> needed;
    for (const Snapshot& snapshot : request.table.snapshots) {
      for (const auto path : files_needed(request.table, snapshot)) needed.insert(path);
    }
    for (const auto& path : done->moved)
      (needed.contains(path) ? expiry : orphans).moved.push_back(path);
  }
  steps.push_back(compare_with_job(rules, request, Runner::expiry_job, VacuumEffect{expiry}));
  steps.push_back(compare_with_job(rules, request, Runner::orphan_job, VacuumEffect{orphans}));
}

}  // namespace

Witness witness_of(const VacuumInput& input, const Reply& reply, const Violation& violation,
                   const Subject& subject) {
  return {.headline = violation.what,
          .story = story_of(input, reply, subject.settings()),
          .command = fmt::format("retsim explain vacuum {} {}", subject.flag(),
                                 vacuum_flags(input.request)),
          .scenario = scenario_text(input.request, violation.what),
          .vacuum = vacuum_timeline({input, reply, vacuum_settings(subject.settings())})};
}

Explanation explain_vacuum(const Subject& subject, const VacuumRequest& request) {
  expire(Phase{.now = request.now}, request.table);  // A broken history is bad input.
  const auto* variant = dynamic_cast<const Variant*>(&subject);
  const VacuumInput input{request, intent_of(request), variant == nullptr};
  const auto [replies, judgement] = try_case(*vacuum_case(input), subject);
  require_support(replies[0]);
  Explanation explanation{
      .outcome = summary_of(replies[0]),
      .subject_flag = subject.flag(),
      .judgement = judgement,
      .vacuum = vacuum_timeline({input, replies[0], vacuum_settings(subject.settings())})};
  if (variant != nullptr) {
    explanation.steps = setting_of(request);
    answer(variant->rules().vacuum, request, &explanation.steps);
  } else {
    explanation.steps = story_of(input, replies[0], subject.settings());
  }
  if (request.runner == Runner::command) {
    compare_with_jobs(subject.settings().vacuum, request, replies[0], explanation.steps);
  }
  return explanation;
}

}  // namespace retsim
