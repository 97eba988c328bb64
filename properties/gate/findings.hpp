#pragma once

#include <algorithm>
#include <chrono>
#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <tuple>
#include <utility>

#include "base/deadline.hpp"
#include "properties/gate/blame.hpp"
#include "properties/gate/case.hpp"

// The one way from a violation to a finding: record it, blame it, and shrink the simplest example
// of each cause. Random cases, the sweep, simulated worlds and outside processes all take it.
namespace retsim {

// The deadline for the first of `jobs` jobs that share the time until `end` equally.
inline Deadline share_of_time(Deadline end, std::ptrdiff_t jobs) {
  const Deadline now = Deadline::clock::now();
  return now + (end - now) / jobs;
}

// How often and where one example, and others like it, failed.
struct Occurrences {
  void add(const std::optional<Place>& place) {
    ++failures;
    if (!place) return;
    const auto year = static_cast<int>(civil_of(place->zone.wall(place->at)).year);
    years_by_zone[place->zone.id()].insert(year);
  }

  std::uint64_t failures = 0;
  std::map<std::string, std::set<int>> years_by_zone;
  std::uint64_t size = 0;  // Of the example. The smallest is shrunk, or the first among equals.
};

// `Example` is one of the two classes in counterexample.hpp.
template <typename Example>
class Findings {
 public:
  // Gives a finding that names the cause, and nothing else.
  using CauseOf = std::function<Finding(const Example&)>;
  // Whether an example is fit to show. It is asked sparingly, because it may be slow.
  using IsFit = std::function<bool(const Example&)>;

  Findings(CauseOf cause_of, IsFit is_fit)
      : cause_of_(std::move(cause_of)), is_fit_(std::move(is_fit)) {}
  // For a variant, the cause is a quirk: one of `feature`, if that is given.
  explicit Findings(const Blame& blame, std::string_view feature = {})
      : cause_of_([&blame, feature](const Example& example) {
          const auto fails = [&](const Variant& other) { return example.fails_under(other); };
          return blame.cause_of(example.violation(), fails, feature);
        }),
        sought_(blame.sought()),
        deadline_(blame.get_deadline()) {}

  void record(Example example, Occurrences seen = {.failures = 1}) {
    if (sought_) {
      has_caught_ = has_caught_ || example.violation().invariant == *sought_;
      return;
    }
    if constexpr (Example::can_have_several_causes) {
      example = example.shrunk(is_fit_, deadline_);
      seen.size = example.witness().size;
    }
    Finding blamed = cause_of_(example);
    const Key key{blamed.invariant, example.violation().kind, blamed.cause};
    Group& group = groups_.try_emplace(key, Group{blamed, example, seen.size}).first->second;
    group.finding.failures += seen.failures;
    for (auto& [zone, years] : seen.years_by_zone) group.finding.years_by_zone[zone].merge(years);
    if (seen.size < group.size && is_fit_(example)) {
      group.simplest = std::move(example);
      group.size = seen.size;
    }
  }

  // In a self-test, whether the invariant that it seeks has broken. A task can then stop.
  [[nodiscard]] bool has_caught() const { return has_caught_; }
  // Whether a task should end now: has_caught(), or the Blame's deadline has passed.
  [[nodiscard]] bool should_stop_task() const { return has_caught_ || should_stop(deadline_); }
  [[nodiscard]] bool empty() const { return groups_.empty(); }

  // A smaller example replaces another only if it has the same cause.
  void shrink(Deadline end = Deadline::max()) {
    auto left = std::ssize(groups_);
    for (auto& entry : groups_) {
      Group& group = entry.second;
      const auto has_same_cause = [&](const Example& smaller) {
        return is_fit_(smaller) && cause_of_(smaller).cause == group.finding.cause;
      };
      group.simplest =
          group.simplest.shrunk(has_same_cause, std::min(share_of_time(end, left--), deadline_));
    }
  }

  // `annotate` may add to a finding from its example.
  void report(Result& result,
              const std::function<void(Finding&, const Example&)>& annotate = {}) const {
    if (sought_ && has_caught_) add_finding(result, {.invariant = *sought_});
    for (const auto& [key, group] : groups_) {
      Finding finding = group.finding;
      finding.witness = group.simplest.witness();
      if (annotate) annotate(finding, group.simplest);
      add_finding(result, std::move(finding));
    }
  }

 private:
  using Key = std::tuple<Invariant, std::string, std::string>;  // With the kind and the cause.

  struct Group {
    Finding finding;
    Example simplest;
    std::uint64_t size;
  };

  CauseOf cause_of_;
  IsFit is_fit_ = [](const Example& /*example*/) { return true; };
  std::optional<Invariant> sought_;
  Deadline deadline_ = Deadline::max();
  bool has_caught_ = false;
  std::map<Key, Group> groups_;
};

}  // namespace retsim
