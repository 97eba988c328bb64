#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "connect/client/wire/call.hpp"
#include "sim/scenario/scenario.hpp"

// What a real client is put through: a table, and the rivals and faults that meet its requests.
namespace retsim::client {

enum class JobKind : std::uint8_t { expire, orphans, vacuum, append, retention };
inline constexpr std::array<std::string_view, 5> job_names{"expire", "orphans", "vacuum", "append",
                                                           "retention"};

constexpr std::string_view name_of(JobKind job) {
  return job_names.at(static_cast<std::size_t>(job));
}
constexpr bool expires(JobKind job) { return job == JobKind::expire || job == JobKind::vacuum; }
constexpr bool sweeps(JobKind job) { return job == JobKind::orphans || job == JobKind::vacuum; }

// A request, named by what it asks for, because threads send requests in any order.
struct Point {
  Call::Kind kind{};
  std::string path;  // Below the table's location. The client's own file names are starred out.
  int nth = 1;       // Equal requests to the store count as one until the catalog is next asked.

  auto operator<=>(const Point&) const = default;
};

struct Fault {
  enum class Effect : std::uint8_t {
    before,   // Nothing happens, and the client gets the status.
    after,    // It happens, and the client gets the status all the same.
    lasting,  // As `before`, for every retry too.
    partial,  // A bulk delete leaves every second file.
    kill,     // The client is killed before the request arrives.
  };

  std::string_view name;  // In scenario files, so it never changes.
  Effect effect;
  int status = 0;  // 0 drops the connection.
};
inline constexpr std::array<Fault, 16> faults{{{"403", Fault::Effect::before, 403},
                                               {"404", Fault::Effect::before, 404},
                                               {"409", Fault::Effect::before, 409},
                                               {"500", Fault::Effect::before, 500},
                                               {"503", Fault::Effect::before, 503},
                                               {"drop", Fault::Effect::before},
                                               {"500-after", Fault::Effect::after, 500},
                                               {"502-after", Fault::Effect::after, 502},
                                               {"503-after", Fault::Effect::after, 503},
                                               {"504-after", Fault::Effect::after, 504},
                                               {"drop-after", Fault::Effect::after},
                                               {"lasting-403", Fault::Effect::lasting, 403},
                                               {"lasting-404", Fault::Effect::lasting, 404},
                                               {"lasting-500", Fault::Effect::lasting, 500},
                                               {"partial", Fault::Effect::partial},
                                               {"kill", Fault::Effect::kill}}};

// The rivals run to their ends just before the request. Then the fault, if any, strikes it.
struct Injection {
  Point at;
  std::vector<sim::Event> rivals;  // Each names its job.
  const Fault* fault = nullptr;
};

struct Race {
  JobKind job{};
  // One table, and one event, which holds the time and the arguments of the client's job.
  sim::Scenario scenario;
  std::vector<Injection> injections;

  [[nodiscard]] const sim::TableSpec& table() const { return scenario.tables.front(); }
  [[nodiscard]] sim::TableSpec& table() { return scenario.tables.front(); }
  [[nodiscard]] const sim::Event& task() const { return scenario.timeline.front(); }
};

// As a scenario file with the key `client`. read_race throws Error, naming `file` and the line.
std::string write_race(const Race& race);
Race read_race(const std::string& text, std::string_view file);

// "read metadata/snap-s1.avro", "load #2"
std::string point_text(const Point& point);

}  // namespace retsim::client
