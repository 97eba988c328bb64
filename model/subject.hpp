#pragma once

#include <span>
#include <stdexcept>
#include <string>
#include <variant>
#include <vector>

#include "model/analyzer/fleet_request.hpp"
#include "model/analyzer/request.hpp"
#include "model/retention/request.hpp"
#include "model/vacuum/request.hpp"

namespace retsim {

struct ZoneRequest {
  std::string text;
  bool operator==(const ZoneRequest&) const = default;
};
struct ZoneReply {
  bool valid = false;
  bool operator==(const ZoneReply&) const = default;
};

struct FormatRequest {
  Instant at;
  Zone zone;
  Pattern pattern;
  bool operator==(const FormatRequest&) const = default;
};
struct FormatReply {
  std::optional<std::string> label;  // Absent for an invalid pattern.
  bool operator==(const FormatReply&) const = default;
};

// The subject declined the request and changed nothing.
struct Refused {
  std::string why;
  bool operator==(const Refused&) const = default;
};
// The subject does not offer the operation. Counted and reported, never taken as a pass.
struct Unsupported {
  std::string why;
  bool operator==(const Unsupported&) const = default;
};

using Request = std::variant<RetentionRequest, VacuumRequest, ScheduleRequest, FleetRequest,
                             SetPolicyRequest, ZoneRequest, FormatRequest>;
using Reply = std::variant<Refused, Unsupported, RetentionReply, VacuumReply, ScheduleReply,
                           FleetReply, SetPolicyReply, ZoneReply, FormatReply>;

// An outside process crashed, hung or broke the protocol, so there is no verdict.
class SubjectFailure : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

struct Rules;

// The thing under test: the reference, an OpenHouse revision or an outside process.
class Subject {
 public:
  virtual ~Subject() = default;

  // One reply for each request, in order. May throw SubjectFailure.
  [[nodiscard]] virtual std::vector<Reply> ask(std::span<const Request> requests) const = 0;
  // The flag that selects it on a command line: "--variant openhouse", "--against './adapter'".
  [[nodiscard]] virtual std::string flag() const = 0;
  // Invariants read the settings in these, such as a cadence, and never call the stages.
  [[nodiscard]] virtual const Rules& settings() const = 0;
};

}  // namespace retsim
