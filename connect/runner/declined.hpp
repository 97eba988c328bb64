#pragma once

#include <map>
#include <set>
#include <span>
#include <string>

#include "model/subject.hpp"
#include "properties/result.hpp"

namespace retsim {

// Keeps account, in a result, of what an outside process left unanswered.
class Declined {
 public:
  Declined(const Subject& subject, Result& result) : subject_(&subject), result_(&result) {}

  // For one case. `request` is its first.
  void note(const Request& request, std::span<const Reply> replies);
  // A process whose connection or licence ran out declines everything from then on, which looks
  // like a strict validator. So this repeats a request that it once answered, and leaves a gap if
  // that is declined too.
  void check_that_it_still_answers(const std::string& operation);

 private:
  void note_left_out(const Request& request, const Reply& reply);

  const Subject* subject_;
  Result* result_;
  // Both by operation.
  std::map<std::string, std::set<std::string>> reasons_;
  std::map<std::string, Request> first_answered_;
};

}  // namespace retsim
