#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "model/derivation.hpp"
#include "properties/invariant.hpp"
#include "properties/invariants/judge/loss.hpp"
#include "properties/picture.hpp"

// What `verify` and `run` found. Every report renders this one structure. Results merge in any
// order to the same value, so the number of threads or shards changes nothing.
namespace retsim {

enum class Verdict : std::uint8_t { pass, fail, unknown };
// "pass", "fail", "unknown"
std::string_view name_of(Verdict verdict);

// One failing case, told for a person.
struct Witness {
  std::string headline;  // What was lost or wrong, in one sentence.
  Derivation story;      // The policy, the moment, what was deleted, how early.
  // Reproduces it. Empty if only `retsim run` on the scenario does.
  std::string command;
  std::string scenario;  // The text of a scenario file, or "".
  Picture picture;
  std::uint64_t size = 0;  // Of two witnesses, the one with the smaller size is easier to read.
  std::optional<VacuumTimeline> vacuum;  // In place of the picture.
};

// The narrowest waiver that covers every failure of a finding.
struct WaiverDraft {
  std::map<std::string, std::string> where;  // The traits that they share.
  std::optional<Loss> loss;                  // Absent unless each of them measures it.
  std::string last_day;                      // "2027-03-01", or "" where no waiver is offered.

  // So that it covers the other's failures too.
  void widen(const WaiverDraft& other);
};

// All the failures of one invariant that have one cause.
struct Finding {
  Invariant invariant{};
  std::string cause;     // The quirk to blame, or the kind of case that fails.
  std::string defect;    // "R2", or "".
  std::string summary;   // Of the quirk, or "".
  std::string revision;  // Its name and origin, or "".
  std::uint64_t failures = 0;
  std::map<std::string, std::set<int>> years_by_zone;  // Where, if a zone played a part.
  Witness witness;                                     // The smallest with the worst harm.
  std::string waiver;  // Why a waiver accepts it, or "". A waived finding fails nothing.
  WaiverDraft draft;
  std::string kind;  // The way in which the witness breaks the invariant, if a quirk is the cause.
  // The revisions of OpenHouse that have the defect, and whether merged code does. Both are
  // measured: see gate/attribution.hpp.
  std::vector<std::string> revisions;
  std::optional<bool> is_merged;
};

Harm harm_of(const Finding& finding);

// What one method covered.
struct Coverage {
  InvariantSet invariants;
  std::string bounds;                            // A sentence: the same in every shard.
  std::map<std::string, std::uint64_t> totals;   // "cases", "states": summed when merged.
  std::map<std::string, std::uint64_t> highest;  // "depth": the greatest is kept.
  std::string brief;                             // The bounds in a few words, or "".
};

// Among Coverage::totals: the cases that an outside process left unanswered.
inline constexpr const char* declined_total = "cases declined";

// The gate was run on one quirk, and must have caught it.
struct SelfTest {
  Invariant invariant{};
  bool caught = false;
};

// One scenario file that `run` replayed.
struct Replay {
  std::string file;
  std::string title;
  std::string subject_flag;
  Verdict verdict{};
  RaceLanes trace;
  std::vector<std::string> outcomes;  // A sentence for each expectation or broken invariant.
};

struct Shard {
  std::uint32_t index = 1;  // From 1.
  std::uint32_t count = 1;

  bool operator==(const Shard&) const = default;
};

// What was asked for. Shards of one run agree on all of it.
struct RunInfo {
  std::string command;       // "verify" or "run"
  std::string subject;       // A variant's name, or an adapter's.
  std::string subject_flag;  // As Subject::flag().
  std::vector<std::string> revisions;
  std::string retsim_version;
  std::string tzdata_version;
  std::uint64_t seed = 0;
  std::string effort;
  InvariantSet selected;  // The invariants that it reports on.
  // For a variant, or if they were named, all of those must be reached. Otherwise an adapter is
  // judged on what it offers.
  bool may_skip_invariants = false;
  std::map<std::string, std::string> declared;  // By an outside process: its ops, its settings.

  bool operator==(const RunInfo&) const = default;
};

struct Result {
  RunInfo run;
  Shard shard;
  std::map<Invariant, std::uint64_t> cases;
  std::vector<Finding> findings;                     // By invariant, then cause.
  std::map<std::string, Coverage> coverage;          // By method: "sweep", "seeded simulation".
  std::map<std::string, std::uint64_t> probes;       // Rare situations. One left at 0 is a gap.
  std::map<std::string, SelfTest> self_tests;        // By quirk.
  std::map<std::string, std::uint64_t> not_checked;  // Why, and how many cases (0: not counted).
  std::vector<Replay> replays;
  std::set<std::string> assumptions;
  std::set<std::string> notes;
  std::set<std::string> objections;  // Each fails the run: an expectation that was not met.
  std::set<std::string> gaps;        // Each leaves no verdict: a budget that ran out.
};

// Keeps the more harmful witness, or else the smaller, if a finding with this invariant and cause
// is already there.
void add_finding(Result& result, Finding finding);
// Adds everything but `run` and `shard`.
void merge(Result& into, Result from);

// Everything that fails the run other than its findings: objections and quirks not caught.
std::vector<std::string> objections_of(const Result& result);
// Everything that stands in the way of a pass: gaps, and, unless the result is one shard of
// several, probes and invariants never reached.
std::vector<std::string> gaps_of(const Result& result);
Verdict verdict_of(const Result& result, Invariant invariant);
Verdict verdict_of(const Result& result);

// "never-delete-early.spring-forward-short.yaml": where --output saves the finding's scenario.
std::string scenario_file_name(const Finding& finding);

}  // namespace retsim
