#include "properties/gate/trial.hpp"

#include <algorithm>
#include <cassert>

#include "base/error.hpp"
#include "base/text.hpp"

namespace retsim {
namespace {

// Asks for all the cases' requests at once, and adds the replies to each case's trial.
template <typename RequestsOf>
void ask_together(const Subject& subject, std::vector<Trial>& trials, RequestsOf requests_of) {
  std::vector<Request> requests;
  std::vector<std::size_t> owners;
  for (std::size_t index = 0; index < trials.size(); ++index) {
    std::ranges::move(requests_of(index), std::back_inserter(requests));
    owners.resize(requests.size(), index);
  }
  if (requests.empty()) return;
  std::vector<Reply> replies = subject.ask(requests);
  assert(replies.size() == requests.size());
  for (std::size_t index = 0; index < replies.size(); ++index) {
    trials[owners[index]].replies.push_back(std::move(replies[index]));
  }
}

}  // namespace

const Violation* Trial::broke(Invariant invariant) const {
  const auto found = std::ranges::find(judgement.violations, invariant, &Violation::invariant);
  return found == judgement.violations.end() ? nullptr : &*found;
}

std::vector<Trial> try_cases(const std::vector<const Case*>& cases, const Subject& subject) {
  std::vector<Trial> trials(cases.size());
  ask_together(subject, trials, [&](std::size_t index) { return cases[index]->requests(); });
  ask_together(subject, trials, [&](std::size_t index) {
    return cases[index]->second_round(trials[index].replies);
  });
  for (std::size_t index = 0; index < cases.size(); ++index) {
    trials[index].judgement = cases[index]->judge(trials[index].replies, subject.settings());
  }
  return trials;
}

Trial try_case(const Case& one, const Subject& subject) {
  return std::move(try_cases({&one}, subject).front());
}

void require_support(const Reply& reply) {
  if (const auto* unsupported = std::get_if<Unsupported>(&reply)) {
    throw SubjectFailure{"the request is not supported: " + printable(unsupported->why)};
  }
}

void require_answer(const Reply& reply) {
  require_support(reply);
  if (const auto* refused = std::get_if<Refused>(&reply)) throw Error{printable(refused->why)};
}

}  // namespace retsim
