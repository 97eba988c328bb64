#include <algorithm>

#include "base/error.hpp"
#include "model/variant.hpp"
#include "reports/stories/explanation.hpp"

namespace retsim {
namespace {

RevisionAnswer answer_under(std::string_view name, const Explain& explain) {
  RevisionAnswer answer{.name = std::string{name}};
  try {
    answer.explanation = explain(Variant{name});
  } catch (const Error& refused) {
    answer.refusal = refused.what();
  } catch (const SubjectFailure& not_offered) {
    answer.refusal = not_offered.what();
  }
  return answer;
}

}  // namespace

std::vector<RevisionAnswer> explain_revisions(std::string_view feature, const Explain& explain) {
  std::vector<RevisionAnswer> answers;
  for (const Revision& revision : revisions_of(feature)) {
    answers.push_back(answer_under(revision.name, explain));
  }
  answers.push_back(answer_under("reference", explain));
  const auto is_refusal = [](const RevisionAnswer& answer) { return !answer.explanation; };
  if (std::ranges::all_of(answers, is_refusal)) throw Error{answers.back().refusal};
  return answers;
}

}  // namespace retsim
