#include "reports/report.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/error.hpp"
#include "base/text.hpp"
#include "connect/runner/against.hpp"
#include "properties/gate/gate.hpp"
#include "reports/json.hpp"

namespace retsim::reports {
namespace {

// The shards of one subject, or a whole result alone.
using Group = std::vector<SavedResult>;

bool is_shard(const SavedResult& saved) { return saved.result.shard.count > 1; }

// Everything on which the shards of one run agree.
Derivation identity_of(const Result& result) {
  const RunInfo& run = result.run;
  std::vector<std::string> invariants;
  for (const Invariant invariant : run.selected.list()) invariants.emplace_back(name_of(invariant));
  Derivation identity{{"subject", run.subject_flag},
                      {"subject's name", run.subject},
                      {"command", run.command},
                      {"number of shards", std::to_string(result.shard.count)},
                      {"retsim version", run.retsim_version},
                      {"tzdata version", run.tzdata_version},
                      {"seed", std::to_string(run.seed)},
                      {"effort", run.effort},
                      {"invariants", join(invariants, ",")},
                      {"revisions", join(run.revisions, ",")}};
  // Only these hold the settings in a result from before RunInfo::declared.
  std::vector<std::string> settings;
  for (std::string_view assumption : result.assumptions) {
    if (!assumption.starts_with(declared_setting_lead)) continue;
    assumption.remove_suffix(1);
    settings.emplace_back(assumption.substr(declared_setting_lead.size()));
  }
  identity.push_back({"settings", join(settings, " ")});
  for (const auto& [name, value] : run.declared) identity.push_back({"declared " + name, value});
  return identity;
}

void refuse_mismatch(const SavedResult& first, const SavedResult& other) {
  const Derivation ours = identity_of(first.result);
  const Derivation theirs = identity_of(other.result);
  if (first.result.run == other.result.run && ours == theirs) return;
  const auto [our, their] = std::ranges::mismatch(ours, theirs);
  const std::string difference =
      our == ours.end() || their == theirs.end() || our->name != their->name
          ? "their settings differ"
          : fmt::format("mismatched {}, {} against {}", our->name, in_quotes(their->value),
                        in_quotes(our->value));
  throw Error{fmt::format(
      "{} and {} are not shards of one run: {}. Run every shard with the same retsim, tzdata and "
      "flags, and change only the i of --shard i/n.",
      printable(other.file), printable(first.file), difference)};
}

void refuse_repeats(const Group& sorted) {
  const auto repeat = std::ranges::adjacent_find(
      sorted, {}, [](const SavedResult& saved) { return saved.result.shard.index; });
  if (repeat == sorted.end()) return;
  throw Error{fmt::format("shard {}/{} is repeated: {} and {} both hold it. Give each shard once.",
                          repeat->result.shard.index, repeat->result.shard.count,
                          printable(repeat->file), printable(std::next(repeat)->file))};
}

void refuse_missing(const Group& sorted) {
  constexpr std::size_t most_named = 8;
  const std::uint32_t count = sorted.front().result.shard.count;
  if (sorted.size() == count) return;
  std::vector<std::string> missing;
  auto next = sorted.begin();
  for (std::uint32_t index = 1; index <= count && missing.size() < most_named; ++index) {
    if (next != sorted.end() && next->result.shard.index == index) {
      ++next;
    } else {
      missing.push_back(fmt::format("{}/{}", index, count));
    }
  }
  if (missing.size() < count - sorted.size()) missing.emplace_back("...");
  throw Error{fmt::format(
      "{} is one of {} shards, and {} {} {} missing. A part of a run proves nothing about the "
      "rest: give the result of every shard.",
      printable(sorted.front().file), count, missing.size() == 1 ? "shard" : "shards",
      join(missing, ", "), missing.size() == 1 ? "is" : "are")};
}

std::vector<Group> grouped(std::vector<SavedResult> results) {
  std::vector<Group> groups;
  for (SavedResult& saved : results) {
    const auto group_of_subject = std::ranges::find_if(groups, [&](const Group& group) {
      return is_shard(saved) && is_shard(group.front()) &&
             group.front().result.run.subject_flag == saved.result.run.subject_flag;
    });
    (group_of_subject == groups.end() ? groups.emplace_back() : *group_of_subject)
        .push_back(std::move(saved));
  }
  return groups;
}

// If two subjects both lack shards, the likely cause is one run with a wrong flag on some shard.
void refuse_mixed_subjects(const std::vector<Group>& groups) {
  const SavedResult* incomplete = nullptr;
  for (const Group& group : groups) {
    if (group.size() >= group.front().result.shard.count) continue;
    if (incomplete != nullptr) refuse_mismatch(*incomplete, group.front());
    incomplete = &group.front();
  }
}

// A shard that checked nothing may be one that had no work. One that had work keeps its lack of a
// verdict.
void keep_lack_of_verdict(Result& shard) {
  if (shard.shard.count == 1 || !shard.run.may_skip_invariants || !shard.gaps.empty()) return;
  const bool had_work = std::ranges::any_of(shard.coverage, [](const auto& method) {
    const auto cases = method.second.totals.find("cases");
    return cases != method.second.totals.end() && cases->second > 0;
  });
  if (!had_work || retsim::verdict_of(shard) != Verdict::unknown) return;
  shard.gaps.insert(fmt::format("Shard {}/{} had cases, and none of them checked anything.",
                                shard.shard.index, shard.shard.count));
}

// An adapter that failed to start has said nothing of itself, and so nothing different. Its shard
// merges, with its gap.
void fill_in_silent_shards(Group& group) {
  const auto has_spoken = [](const SavedResult& saved) {
    return !saved.result.coverage.empty() || !saved.result.run.declared.empty();
  };
  const auto speaker = std::ranges::find_if(group, has_spoken);
  if (speaker == group.end()) return;
  for (SavedResult& saved : group) {
    if (has_spoken(saved) || saved.result.gaps.empty()) continue;
    saved.label = speaker->label;
    saved.result.run.subject = speaker->result.run.subject;
    saved.result.run.declared = speaker->result.run.declared;
    saved.result.assumptions = speaker->result.assumptions;
  }
}

SavedResult merged(Group group) {
  fill_in_silent_shards(group);
  for (const SavedResult& saved : group) refuse_mismatch(group.front(), saved);
  std::ranges::stable_sort(group, {},
                           [](const SavedResult& saved) { return saved.result.shard.index; });
  refuse_repeats(group);
  refuse_missing(group);
  for (SavedResult& saved : group) keep_lack_of_verdict(saved.result);
  SavedResult whole = std::move(group.front());
  for (std::size_t shard = 1; shard < group.size(); ++shard) {
    merge(whole.result, std::move(group[shard].result));
  }
  whole.result.shard = {};
  return whole;
}

void refuse_repeated_runs(const std::vector<SavedResult>& runs) {
  for (auto later = runs.begin(); later != runs.end(); ++later) {
    for (auto earlier = runs.begin(); earlier != later; ++earlier) {
      if (earlier->result.run != later->result.run) continue;
      if (result_json(earlier->result) != result_json(later->result)) continue;
      throw Error{fmt::format("a run is repeated: {} and {} hold the same result. Give it once.",
                              printable(earlier->file), printable(later->file))};
    }
  }
}

}  // namespace

std::optional<Verdict> verdict_of(const Report& report) {
  std::optional<Verdict> worst;
  for (const Run& run : report.runs) {
    const Verdict verdict = retsim::verdict_of(run.result);
    if (verdict == Verdict::fail) return verdict;
    if (worst != Verdict::unknown) worst = verdict;
  }
  return worst;
}

std::vector<Run> assemble_runs(std::vector<SavedResult> saved) {
  std::vector<Group> groups = grouped(std::move(saved));
  refuse_mixed_subjects(groups);
  std::vector<SavedResult> whole;
  whole.reserve(groups.size());
  for (Group& group : groups) whole.push_back(merged(std::move(group)));
  refuse_repeated_runs(whole);

  std::map<std::string, int> runs_by_label;
  for (const SavedResult& run : whole) ++runs_by_label[run.label];
  std::vector<Run> runs;
  for (SavedResult& run : whole) {
    if (runs_by_label[run.label] > 1) run.label += fmt::format(" ({})", printable(run.file));
    runs.push_back({std::move(run.label), std::move(run.result)});
  }
  return runs;
}

std::vector<std::string> feature_names() {
  std::vector<std::string> names;
  for (const Catalogue* catalogue : catalogues()) names.emplace_back(catalogue->feature);
  return names;
}

std::vector<Run> verify_revisions(std::string_view feature, const Progress& on_progress) {
  GateOptions options{.effort = Effort::quick, .selected = {}, .self_test = false};
  std::vector<std::string> names;
  for (const Catalogue* catalogue : catalogues()) {
    if (catalogue->feature != feature) continue;
    for (const Quirk& quirk : catalogue->quirks) {
      options.selected.add(invariant_named(quirk.invariant));
    }
    for (const Revision& revision : catalogue->revisions) names.emplace_back(revision.name);
  }
  names.emplace_back("reference");

  std::vector<Run> runs;
  options.on_progress = [&](std::uint64_t done, std::uint64_t total) {
    on_progress(runs.size() * total + done, names.size() * total);
  };
  for (const std::string& name : names) runs.push_back({name, verify(Variant{name}, options)});
  return runs;
}

}  // namespace retsim::reports
