#include "reports/compose/diff.hpp"

#include <fmt/core.h>

#include "base/text.hpp"
#include "base/version.hpp"
#include "reports/compose/compose.hpp"

namespace retsim::reports {
namespace {

std::string diff_summary(const Diff& diff) {
  std::uint64_t compared = 0;
  for (const auto& [operation, count] : diff.compared) compared += count;
  if (diff.is_interrupted) {
    return fmt::format("A signal interrupted the run after {}, so there is no verdict.",
                       count_of(compared, "request"));
  }
  if (compared == 0) return "No request was answered by both, so nothing was compared.";
  if (verdict_of(diff) == Verdict::unknown) {
    return fmt::format("Time ran out after {}, too few for a verdict. Raise --time.",
                       count_of(compared, "request"));
  }
  if (diff.differences.empty()) {
    return fmt::format("A and B agree on all {}.", count_of(compared, "request"));
  }
  std::uint64_t differing = 0;
  for (const Difference& difference : diff.differences) differing += difference.count;
  return fmt::format("A and B disagree in {}, on {} of {}.",
                     count_of(diff.differences.size(), "way"), with_commas(differing),
                     count_of(compared, "request"));
}

Card difference_card(std::size_t number, const Difference& difference) {
  Table table{.columns = {{"", Column::Kind::name}, {""}},
              .rows = {{"request", Span{difference.request, Style::verbatim}},
                       {"A", Span{difference.reply_a, Style::verbatim}},
                       {"B", Span{difference.reply_b, Style::verbatim}}},
              .layout = Table::Layout::records};
  if (!difference.shared.empty()) table.rows.push_back({"in common", to_text(difference.shared)});
  if (!difference.quirks.empty()) {
    table.rows.push_back(
        {"quirks", join({difference.quirks.begin(), difference.quirks.end()}, ", ")});
  }
  const Span kind{fmt::format("{}: {}", difference.operation, difference.kind), Style::strong};
  return {.noun = "difference",
          .number = number,
          .title = Text{kind} + fmt::format(" ({})", count_of(difference.count, "request")),
          .label = "The smallest request",
          .blocks = blocks_of(std::move(table))};
}

Derivation diff_facts(const DiffReport& report) {
  Derivation facts;
  std::vector<std::string> compared;
  compared.reserve(report.diff.compared.size());
  for (const auto& [operation, count] : report.diff.compared) {
    compared.push_back(with_commas(count) + " " + operation);
  }
  if (!compared.empty()) facts.push_back({"compared", join(compared, ", "), ""});
  for (const auto& [why, count] : report.diff.not_compared) {
    facts.push_back({"not compared", why, count > 0 ? count_of(count, "request") : ""});
  }
  if (report.diff.cut_short) {
    facts.push_back({"time", "ended before the planned cases did", "--time allows more"});
  }
  const auto release = [](const DiffSide& side) { return side.tzdata.empty() ? "?" : side.tzdata; };
  facts.push_back(
      {"tzdata", fmt::format("{} in A, {} in B", release(report.a), release(report.b)), ""});
  facts.push_back(
      {"run",
       fmt::format("retsim {}, seed {}, effort {}", retsim_version(), report.seed, report.effort),
       ""});
  return facts;
}

}  // namespace

Document compose(const DiffReport& report) {
  Blocks blocks =
      blocks_of(Banner{.sentence = Span{diff_summary(report.diff), Style::strong}},
                Section{"", blocks_of(Facts{{{"A", report.a.name}, {"B", report.b.name}}})});
  std::size_t number = 0;
  for (const Difference& difference : report.diff.differences) {
    append(blocks, difference_card(++number, difference));
  }
  if (number > 0) {
    append(blocks, Section{"To ask again, pipe a request into either of these:",
                           blocks_of(Code{report.a.command}, Code{report.b.command})});
  }
  append(blocks, Section{"", blocks_of(Facts{diff_facts(report)})});
  return {"retsim diff", std::move(blocks)};
}

}  // namespace retsim::reports
