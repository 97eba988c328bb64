#include "properties/result.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <tuple>

#include "base/text.hpp"
#include "properties/interrupted.hpp"
#include "sim/fingerprint.hpp"

namespace retsim {
namespace {

auto identity(const Finding& finding) { return std::tie(finding.invariant, finding.cause); }

// The text breaks ties, so that the order of merging never shows.
auto rank(const Finding& finding) {
  const Witness& witness = finding.witness;
  return std::tuple_cat(
      std::tuple{harm_of(finding)},
      std::tie(witness.size, witness.command, witness.scenario, witness.headline, finding.kind));
}

template <typename Counts>
void add_counts(Counts& into, const Counts& from) {
  for (const auto& [key, count] : from) into[key] += count;
}

void merge(Coverage& into, const Coverage& from) {
  for (const Invariant invariant : from.invariants.list()) into.invariants.add(invariant);
  into.bounds = std::max(into.bounds, from.bounds);
  into.brief = std::max(into.brief, from.brief);
  add_counts(into.totals, from.totals);
  for (const auto& [key, value] : from.highest)
    into.highest[key] = std::max(into.highest[key], value);
}

bool was_checked(const Result& result, Invariant invariant) {
  const auto found = result.cases.find(invariant);
  return found != result.cases.end() && found->second > 0;
}

bool fails(const Finding& finding) { return finding.waiver.empty(); }

}  // namespace

std::string_view name_of(Verdict verdict) {
  return verdict == Verdict::pass ? "pass" : verdict == Verdict::fail ? "fail" : "unknown";
}

void WaiverDraft::widen(const WaiverDraft& other) {
  std::erase_if(where, [&](const auto& trait) {
    const auto found = other.where.find(trait.first);
    return found == other.where.end() || found->second != trait.second;
  });
  if (loss && other.loss) {
    loss->add(*other.loss);
  } else {
    loss.reset();
  }
  last_day = std::max(last_day, other.last_day);
}

Harm harm_of(const Finding& finding) {
  return harm_of(finding.invariant, finding.kind.empty() ? finding.cause : finding.kind);
}

void add_finding(Result& result, Finding finding) {
  const auto place = std::ranges::lower_bound(result.findings, identity(finding), {}, identity);
  if (place == result.findings.end() || identity(*place) != identity(finding)) {
    result.findings.insert(place, std::move(finding));
    return;
  }
  place->failures += finding.failures;
  for (auto& [zone, years] : finding.years_by_zone) place->years_by_zone[zone].merge(years);
  if (rank(finding) < rank(*place)) {
    place->witness = std::move(finding.witness);
    place->kind = std::move(finding.kind);
    place->is_merged = finding.is_merged;
  }
  place->waiver = std::min(place->waiver, finding.waiver);
  place->draft.widen(finding.draft);
}

void merge(Result& into, Result from) {
  add_counts(into.cases, from.cases);
  for (Finding& finding : from.findings) add_finding(into, std::move(finding));
  for (const auto& [method, coverage] : from.coverage) merge(into.coverage[method], coverage);
  add_counts(into.probes, from.probes);
  into.self_tests.merge(from.self_tests);
  add_counts(into.not_checked, from.not_checked);
  std::ranges::move(from.replays, std::back_inserter(into.replays));
  into.assumptions.merge(from.assumptions);
  into.notes.merge(from.notes);
  into.objections.merge(from.objections);
  into.gaps.merge(from.gaps);
}

std::vector<std::string> objections_of(const Result& result) {
  std::vector<std::string> objections{result.objections.begin(), result.objections.end()};
  for (const auto& [quirk, test] : result.self_tests) {
    if (test.caught) continue;
    objections.push_back(
        fmt::format("The gate failed its self-test: {} did not catch the quirk {}.",
                    name_of(test.invariant), quirk));
  }
  return objections;
}

std::vector<std::string> gaps_of(const Result& result) {
  std::vector<std::string> gaps{result.gaps.begin(), result.gaps.end()};
  if (result.shard.count > 1) {
    // Other shards may reach what this one did not, so only an empty shard has a gap.
    const bool checked =
        std::ranges::any_of(result.cases, [](const auto& counted) { return counted.second > 0; });
    if (!checked && result.self_tests.empty() && gaps.empty()) {
      gaps.emplace_back("Nothing was checked in this shard. It can still be merged.");
    }
    return gaps;
  }
  for (const auto& [probe, hits] : result.probes) {
    if (hits == 0) gaps.push_back(fmt::format("No case reached this situation: {}.", probe));
  }
  std::vector<std::string> unchecked;
  const std::vector<Invariant> selected = result.run.selected.list();
  for (const Invariant invariant : selected) {
    if (!was_checked(result, invariant)) unchecked.emplace_back(name_of(invariant));
  }
  // A scenario may pass on its expectations alone, and leaves a gap of its own if it has none.
  // So does each claim that is not proved.
  if (unchecked.size() == selected.size() && result.replays.empty() &&
      result.run.command != "prove") {
    gaps.emplace_back("Nothing was checked.");
  } else if (!unchecked.empty() && !result.run.may_skip_invariants) {
    gaps.push_back(fmt::format("No case checked {}.", join(unchecked, ", ")));
  }
  return gaps;
}

Verdict verdict_of(const Result& result, Invariant invariant) {
  const bool broken = std::ranges::any_of(result.findings, [&](const Finding& finding) {
    return finding.invariant == invariant && fails(finding);
  });
  if (broken) return Verdict::fail;
  return was_checked(result, invariant) ? Verdict::pass : Verdict::unknown;
}

Verdict verdict_of(const Result& result) {
  if (result.gaps.contains(signal_gap)) return Verdict::unknown;
  if (std::ranges::any_of(result.findings, fails) || !objections_of(result).empty()) {
    return Verdict::fail;
  }
  return gaps_of(result).empty() ? Verdict::pass : Verdict::unknown;
}

std::string scenario_file_name(const Finding& finding) {
  std::string slug;
  for (const char c : lower_case(finding.cause)) {
    if ((c >= 'a' && c <= 'z') || (c >= '0' && c <= '9')) {
      slug += c;
    } else if (!slug.empty() && slug.back() != '-') {
      slug += '-';
    }
  }
  slug.resize(slug.find_last_not_of('-') + 1);
  // Long causes may differ only at their ends.
  constexpr std::size_t longest = 150;
  if (slug.size() > longest) {
    slug = fmt::format("{}-{:08x}", slug.substr(0, longest),
                       sim::Fingerprint{}.add(finding.cause).value() >> 32U);
  }
  return fmt::format("{}.{}.yaml", name_of(finding.invariant), slug);
}

}  // namespace retsim
