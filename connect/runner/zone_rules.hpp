#pragma once

#include <cstdint>
#include <optional>
#include <set>
#include <span>
#include <string>

#include "connect/runner/zone_reader.hpp"
#include "properties/result.hpp"

namespace retsim {

// Whether another release of tzdata accounts for a failure.
enum class Excuse : std::uint8_t {
  none,
  doubtful,  // Only if that release corrected history in a way that retsim does not know.
  plausible,
};

// Finds out whether a subject with another tzdata release has other rules where a case is set.
//
// The evidence must be specific, or a differing version would excuse every bug. The subject must
// show another offset than ours, in the case's zone and near its times. That must be a change that
// releases make. And it must agree with us about what none has touched, which a faulty zone reader
// does not.
class ZoneRuleCheck {
 public:
  // `release` is "" if the subject did not say. With our own, this asks and excuses nothing.
  ZoneRuleCheck(const Subject& subject, const std::string& release);

  Excuse excuse_for(std::span<const Request> requests);
  // Whether there is any excuse. If so, the case is counted for report().
  bool sets_aside(std::span<const Request> requests);
  // Whether a case in a zone of these requests has been set aside.
  [[nodiscard]] bool suspects(std::span<const Request> requests) const;
  // Lists what was set aside as not checked, and leaves a gap if there is doubt about it.
  void report(Result& result) const;

 private:
  struct Grounds {
    Excuse excuse = Excuse::none;
    std::string zone;
    Instant at;
  };

  Grounds grounds_for(std::span<const Request> requests);
  Excuse excuse_at(const Zone& zone, Instant at);
  bool agrees_on_settled_years(const Zone& zone);
  bool reads_odd_zones();
  bool reads_most_zones();
  bool reads_steady_zones(const Zone& except, Instant at);

  ZoneReader reader_;
  bool is_same_release_;
  std::int64_t first_unsettled_year_;
  std::uint64_t cases_set_aside_ = 0;
  std::set<std::string> differing_;
  std::set<std::string> differing_since_1970_;
  std::set<std::string> doubted_;
};

}  // namespace retsim
