#pragma once

#include <string>

#include "connect/runner/diff.hpp"

namespace retsim::reports {

struct DiffSide {
  std::string name;
  std::string command;  // Answers the protocol as this side does.
  std::string tzdata;
};

struct DiffReport {
  DiffSide a;
  DiffSide b;
  std::uint64_t seed = 0;
  std::string effort;
  Diff diff;
};

}  // namespace retsim::reports
