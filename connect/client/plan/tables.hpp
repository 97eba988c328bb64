#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "connect/client/race.hpp"
#include "connect/client/settings.hpp"
#include "properties/gate/choices.hpp"
#include "properties/gate/gate.hpp"
#include "sim/fingerprint.hpp"

namespace retsim::client {

// A table, with no injection yet. Its scenario's title says what it is there for.
struct ServedTable {
  Race race;
  bool is_raced = false;  // Otherwise it only gets a run with no rival and no fault.
};

// The most telling come first.
std::vector<ServedTable> tables_for(JobKind job, const Settings& settings, Effort effort,
                                    std::uint64_t seed);

// The parts of that.

// Any time would do, because a client is shown the table as if this were the real time.
inline constexpr Instant usual_now{std::chrono::sys_days{std::chrono::year{2026} / 6 / 15}};

class SeededChoices final : public Choices {
 public:
  explicit SeededChoices(std::uint64_t seed) { state_.add(seed); }

  std::int64_t between(std::int64_t low, std::int64_t high) override {
    const auto options = static_cast<std::uint64_t>(high - low + 1);
    return low + static_cast<std::int64_t>(state_.add(low).value() % options);
  }

 private:
  sim::Fingerprint state_;
};

// An empty table in a bucket, behind a REST catalog, and the job that is to run on it at `now`.
Race blank_race(JobKind job, std::string title, Instant now);
std::vector<ServedTable> cleanup_tables(JobKind job, const Settings& settings, Effort effort,
                                        Choices& choices);
std::vector<ServedTable> retention_tables(Effort effort, Choices& choices);

}  // namespace retsim::client
