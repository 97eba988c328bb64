#include "connect/runner/diff.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "connect/runner/compare.hpp"
#include "connect/runner/zone_rules.hpp"
#include "properties/gate/counterexample.hpp"

namespace retsim {
namespace {

// Of each kind, how many differences are traced to their quirks.
constexpr std::uint64_t most_traced = 300;

// One of two variants, less a quirk that the other lacks.
struct Suspect {
  const Quirk* quirk;
  Variant without;
  bool in_a;
};

std::vector<Suspect> suspects_between(const Subject& a, const Subject& b) {
  const auto* first = dynamic_cast<const Variant*>(&a);
  const auto* second = dynamic_cast<const Variant*>(&b);
  if (first == nullptr || second == nullptr) return {};
  std::vector<Suspect> suspects;
  for (const auto& [own, other] : {std::pair{first, second}, std::pair{second, first}}) {
    for (const Quirk* quirk : own->quirks()) {
      if (std::ranges::count(other->quirks(), quirk) > 0) continue;
      std::vector<const Quirk*> rest = own->quirks();
      std::erase(rest, quirk);
      suspects.push_back({quirk, own->with_quirks(rest), own == first});
    }
  }
  return suspects;
}

class Comparison {
 public:
  Comparison(const SubjectInfo& a, const SubjectInfo& b, const Spelling& spelling)
      : a_(a.subject),
        b_(b.subject),
        spelling_(&spelling),
        suspects_(suspects_between(*a_, *b_)),
        rules_of_a_(*a_, a.tzdata == b.tzdata ? tzdata_version() : a.tzdata),
        rules_of_b_(*b_, a.tzdata == b.tzdata ? tzdata_version() : b.tzdata) {}

  void explore(Campaign& campaign, Diff& diff) {
    while (const std::optional<Batch> batch = campaign.next()) {
      std::vector<Request> requests;
      std::vector<const Drawn*> owners;
      for (const Drawn& drawn : batch->cases) {
        std::ranges::move(drawn.value->requests(), std::back_inserter(requests));
        owners.resize(requests.size(), &drawn);
      }
      const std::vector<Reply> from_a = a_->ask(requests);
      const std::vector<Reply> from_b = b_->ask(requests);
      for (std::size_t index = 0; index < requests.size(); ++index) {
        record(*owners[index], {&requests[index], &from_a[index], &from_b[index]}, diff);
      }
      if (!groups_.empty()) campaign.keep_time_to_shrink();
    }
  }

  void shrink_all(Deadline end) {
    auto left = std::ssize(groups_);
    for (auto& entry : groups_) {
      const Deadline deadline = share_of_time(end, left--);
      const StillFails still_differs = [&](const Case& candidate) {
        return !should_stop(deadline) &&
               differs_again(candidate, entry.first, entry.second.difference);
      };
      shrink(entry.second.drawn, still_differs, FailingCase::usual_tries);
    }
  }

  void report_differences(Diff& diff) const {
    for (const auto& [key, group] : groups_) diff.differences.push_back(group.difference);
  }

 private:
  using Key = std::pair<std::string, std::string>;  // Operation and kind.

  struct Exchange {
    const Request* request;
    const Reply* a;
    const Reply* b;
  };

  struct Group {
    Difference difference;
    Drawn drawn;
  };

  void note_cause(const Exchange& exchange, Difference& difference) const {
    for (const Suspect& suspect : suspects_) {
      const Reply reply = suspect.without.answer(*exchange.request);
      const std::string_view left =
          suspect.in_a ? disagreement(reply, *exchange.b) : disagreement(*exchange.a, reply);
      if (left != difference.kind) difference.quirks.emplace(suspect.quirk->name);
    }
  }

  static std::optional<Key> key_of(const Exchange& exchange) {
    if (is_unsupported(*exchange.a) || is_unsupported(*exchange.b)) return {};
    const std::string_view kind = disagreement(*exchange.a, *exchange.b);
    if (kind.empty()) return {};
    return Key{operation_of(*exchange.request), kind};
  }

  bool is_explained_by_tzdata(const Request& request) {
    return rules_of_a_.excuse_for({&request, 1}) == Excuse::plausible ||
           rules_of_b_.excuse_for({&request, 1}) == Excuse::plausible;
  }

  void keep_as_example(const Exchange& exchange, Difference& difference) const {
    difference.request = spelling_->request(*exchange.request);
    difference.reply_a = spelling_->reply(*exchange.a);
    difference.reply_b = spelling_->reply(*exchange.b);
  }

  void record(const Drawn& drawn, const Exchange& exchange, Diff& diff) {
    const std::string operation{operation_of(*exchange.request)};
    if (is_unsupported(*exchange.a) || is_unsupported(*exchange.b)) {
      const char side = is_unsupported(*exchange.a) ? 'A' : 'B';
      ++diff.not_compared[fmt::format("`{}` requests that {} does not support", operation, side)];
      return;
    }
    const std::optional<Key> key = key_of(exchange);
    if (key && is_explained_by_tzdata(*exchange.request)) {
      ++diff.not_compared["Zones for which their tzdata releases have different rules"];
      return;
    }
    // Two refusals agree, but two subjects that refuse everything have not been compared.
    if (key || is_answer(*exchange.a)) ++diff.compared[operation];
    if (!key) return;

    const Traits traits = traits_of(*exchange.request);
    const auto [entry, is_new] = groups_.try_emplace(*key);
    Difference& difference = entry->second.difference;
    if (is_new) difference = {.operation = operation, .kind = key->second, .shared = traits};
    if (++difference.count <= most_traced) note_cause(exchange, difference);
    keep_shared(difference.shared, traits);
    if (is_new || spelling_->request(*exchange.request).size() < difference.request.size()) {
      keep_as_example(exchange, difference);
      entry->second.drawn = drawn;
    }
  }

  bool differs_again(const Case& candidate, const Key& key, Difference& difference) {
    const std::vector<Request> requests = candidate.requests();
    const std::vector<Reply> from_a = a_->ask(requests);
    const std::vector<Reply> from_b = b_->ask(requests);
    for (std::size_t index = 0; index < requests.size(); ++index) {
      const Exchange exchange{&requests[index], &from_a[index], &from_b[index]};
      if (key_of(exchange) != key || is_explained_by_tzdata(requests[index])) continue;
      keep_shared(difference.shared, traits_of(requests[index]));
      keep_as_example(exchange, difference);
      return true;
    }
    return false;
  }

  const Subject* a_;
  const Subject* b_;
  const Spelling* spelling_;
  std::vector<Suspect> suspects_;
  ZoneRuleCheck rules_of_a_;
  ZoneRuleCheck rules_of_b_;
  std::map<Key, Group> groups_;
};

std::vector<Source> shared_sources(const SubjectInfo& a, const SubjectInfo& b,
                                   const GateOptions& options, Diff& diff) {
  std::vector<Source> shared;
  for (Source& source : sources_for(options)) {
    const bool in_a = std::ranges::count(a.operations, source.operation) > 0;
    const bool in_b = std::ranges::count(b.operations, source.operation) > 0;
    if (in_a && in_b) {
      shared.push_back(std::move(source));
    } else if (in_a || in_b) {
      diff.not_compared[fmt::format("`{}`, which {} does not offer", source.operation,
                                    in_a ? 'B' : 'A')] = 0;
    }
  }
  return shared;
}

}  // namespace

Verdict verdict_of(const Diff& diff) {
  if (diff.is_interrupted) return Verdict::unknown;
  if (!diff.differences.empty()) return Verdict::fail;
  return diff.compared.empty() || diff.too_short ? Verdict::unknown : Verdict::pass;
}

Diff diff(const SubjectInfo& a, const SubjectInfo& b, const GateOptions& options, TimeBudget budget,
          const Spelling& spelling) {
  Diff diff;
  Campaign campaign{shared_sources(a, b, options, diff), budget, options.on_progress};
  Comparison comparison{a, b, spelling};
  try {
    comparison.explore(campaign, diff);
    comparison.shrink_all(campaign.end_of_shrinking());
    diff.too_short = !campaign.has_dealt_enough();
  } catch (const WaitCancelled&) {
    diff.too_short = true;  // The reply that never came may have differed.
  }
  comparison.report_differences(diff);
  diff.cut_short = campaign.was_cut_short();
  std::ranges::stable_sort(diff.differences, {},
                           [](const Difference& each) { return each.request.size(); });
  return diff;
}

}  // namespace retsim
