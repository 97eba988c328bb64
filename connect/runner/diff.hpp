#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "connect/runner/against.hpp"

namespace retsim {

// The requests to which two subjects reply differently in one way.
struct Difference {
  std::string operation;
  std::string kind;  // "A deletes more"
  std::uint64_t count = 0;
  Traits shared;                 // By all of them.
  std::set<std::string> quirks;  // Between two variants, those seen to cause it.
  // The smallest, in the protocol's words.
  std::string request;
  std::string reply_a;
  std::string reply_b;
};

struct Diff {
  std::vector<Difference> differences;            // Smallest request first.
  std::map<std::string, std::uint64_t> compared;  // Requests, by operation.
  // Why, and how many requests; 0 if they were not counted.
  std::map<std::string, std::uint64_t> not_compared;
  bool cut_short = false;
  bool too_short = false;  // For agreement to mean anything.
  bool is_interrupted = false;
};

// `fail` if they differ, and `unknown` if nothing or too little was compared, or it was
// interrupted.
Verdict verdict_of(const Diff& diff);

// How the protocol writes a message, which this layer does not know.
struct Spelling {
  std::function<std::string(const Request&)> request;
  std::function<std::string(const Reply&)> reply;
};

// Puts the gate's cases to both. No invariant is consulted: a difference may be harmless.
Diff diff(const SubjectInfo& a, const SubjectInfo& b, const GateOptions& options, TimeBudget budget,
          const Spelling& spelling);

}  // namespace retsim
