#include "reports/stories/explanation.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/text.hpp"
#include "base/version.hpp"
#include "model/time/zone.hpp"
#include "model/variant.hpp"
#include "reports/compose/compose.hpp"

namespace retsim::reports {
namespace {

// "--variant reference, retsim 0.1.0, tzdata 2025b"
std::string origin_of(const Explanation& explanation) {
  return fmt::format("{}, retsim {}, tzdata {}", explanation.subject_flag, retsim_version(),
                     tzdata_version());
}

// A line for each violation, and one for all the invariants that held.
Blocks judgement_lines(const Judgement& judgement) {
  Blocks lines;
  for (const Violation& violation : judgement.violations) {
    append(lines, Paragraph{fmt::format("{}: {}", name_of(violation.invariant), violation.what),
                            badge(Verdict::fail)});
  }
  std::vector<std::string> held;
  for (const Invariant invariant : judgement.checked.list()) {
    if (std::ranges::count(judgement.violations, invariant, &Violation::invariant) == 0) {
      held.emplace_back(name_of(invariant));
    }
  }
  append(lines, Paragraph{join(held, ", "), badge(Verdict::pass, "pass")});
  return lines;
}

// The steps that every answer shares, which state the case.
Derivation shared_steps(const std::vector<RevisionAnswer>& answers) {
  std::optional<Derivation> shared;
  for (const RevisionAnswer& answer : answers) {
    if (!answer.explanation) continue;
    const Derivation& steps = answer.explanation->steps;
    if (!shared) shared = steps;
    std::erase_if(*shared, [&](const Fact& fact) { return std::ranges::count(steps, fact) == 0; });
  }
  return shared.value_or(Derivation{});
}

const Violation* worst_violation(const RevisionAnswer& answer) {
  if (!answer.explanation || answer.explanation->judgement.violations.empty()) return nullptr;
  return &*std::ranges::min_element(
      answer.explanation->judgement.violations, {},
      [](const Violation& violation) { return harm_of(violation.invariant, violation.kind); });
}

Row answer_row(const RevisionAnswer& answer) {
  const Revision* revision = find_revision(answer.name);
  const std::string_view commit = revision == nullptr ? "" : revision->commit;
  Row row{badge(Verdict::pass, "pass"), answer.name, commit};
  if (!answer.explanation) {
    row.front() = badge(Verdict::unknown, "refused");
    row.emplace_back(Span{answer.refusal, Style::faint});
  } else if (const Violation* worst = worst_violation(answer)) {
    row.front() = badge(Verdict::fail);
    row.push_back(Text{answer.explanation->outcome} + Span{'\n' + worst->what, Style::faint});
  } else {
    row.emplace_back(answer.explanation->outcome);
  }
  return row;
}

}  // namespace

Document compose(const std::vector<RevisionAnswer>& answers) {
  Table table{.columns = {{"Verdict"}, {"Revision", Column::Kind::name}, {"Commit"}, {"Decision"}},
              .layout = Table::Layout::records};
  std::string merged;
  std::size_t revisions = 0;
  std::size_t failing = 0;
  for (const RevisionAnswer& answer : answers) {
    table.rows.push_back(answer_row(answer));
    const Revision* revision = find_revision(answer.name);
    if (revision == nullptr) continue;
    if (revision->is_merged)
      merged = fmt::format("Only {} is merged. {}", answer.name, revision->change);
    ++revisions;
    if (worst_violation(answer) != nullptr) ++failing;
  }
  const std::string versions =
      fmt::format("retsim {}, tzdata {}", retsim_version(), tzdata_version());
  return {"retsim explain",
          blocks_of(Banner{.sentence = fmt::format("This case breaks an invariant in {} of {}.",
                                                   failing, count_of(revisions, "revision"))},
                    Section{"", blocks_of(Facts{shared_steps(answers)})},
                    Section{"", blocks_of(std::move(table))}, Paragraph{merged},
                    Paragraph{Span{versions, Style::faint}})};
}

Document compose(const Explanation& explanation) {
  return {
      "retsim explain",
      blocks_of(Banner{.sentence = explanation.outcome},
                Section{"", blocks_of(Facts{explanation.steps},
                                      Figure{drawing_of(explanation.picture, explanation.vacuum)})},
                judgement_lines(explanation.judgement),
                Paragraph{Span{origin_of(explanation), Style::faint}})};
}

std::string explanation_svg(const Explanation& explanation) {
  Picture picture = explanation.picture;
  // The caption already gives the decision.
  auto* timeline = std::get_if<AnalyzerTimeline>(&picture);
  if (timeline != nullptr && timeline->decision == explanation.outcome) timeline->decision.clear();
  return svg_file(drawing_of(picture, explanation.vacuum), explanation.outcome,
                  origin_of(explanation));
}

}  // namespace retsim::reports
