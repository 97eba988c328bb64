#include "base/tree/json.hpp"
#include "base/version.hpp"
#include "model/variant.hpp"
#include "reports/json.hpp"
#include "reports/json/names.hpp"
#include "reports/json/pictures.hpp"

namespace retsim::reports {
namespace {

Value whole_explanation_json(const Explanation& explanation) {
  const Judgement& judgement = explanation.judgement;
  const auto invariant_name = [](Invariant invariant) { return name_of(invariant); };
  const auto violation_json = [](const Violation& violation) {
    return Value{{"invariant", name_of(violation.invariant)},
                 {"kind", violation.kind},
                 {"what", violation.what}};
  };
  return {{"format", json_names::explanation_format},
          {"version", json_names::version},
          {"outcome", explanation.outcome},
          {"subject_flag", explanation.subject_flag},
          {"retsim_version", retsim_version()},
          {"tzdata_version", tzdata_version()},
          {"steps", facts_json(explanation.steps)},
          {"checked", list_of(judgement.checked.list(), invariant_name)},
          {"violations", list_of(judgement.violations, violation_json)},
          {"picture", picture_json(explanation.picture, explanation.vacuum)}};
}

Value answer_json(const RevisionAnswer& answer) {
  const Revision* revision = find_revision(answer.name);
  return {
      {"name", answer.name},
      {"commit", revision != nullptr ? revision->commit : ""},
      {"merged", revision != nullptr && revision->is_merged},
      {"refusal", answer.refusal},
      {"explanation", answer.explanation ? whole_explanation_json(*answer.explanation) : Value{}}};
}

}  // namespace

std::string explanation_json(const Explanation& explanation) {
  return indented_json(whole_explanation_json(explanation));
}

std::string revisions_json(const std::vector<RevisionAnswer>& answers) {
  return indented_json({{"format", json_names::revisions_format},
                        {"version", json_names::version},
                        {"revisions", list_of(answers, answer_json)}});
}

}  // namespace retsim::reports
