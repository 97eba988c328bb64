#include "reports/compose/diff.hpp"

#include "base/tree/json.hpp"
#include "reports/json.hpp"

namespace retsim::reports {
namespace {

Value side_json(const DiffSide& side) {
  return {{"name", side.name}, {"command", side.command}, {"tzdata", side.tzdata}};
}

Value message_json(std::string_view line) {
  const Tree message = parse_json(line);
  return Cursor{message}.value();
}

Value difference_json(const Difference& difference) {
  return {{"op", difference.operation},
          {"kind", difference.kind},
          {"quirks", difference.quirks},
          {"count", difference.count},
          {"shared", difference.shared},
          {"request", message_json(difference.request)},
          {"a", message_json(difference.reply_a)},
          {"b", message_json(difference.reply_b)}};
}

}  // namespace

std::string diff_json(const DiffReport& report) {
  return indented_json({{"format", "retsim-diff"},
                        {"version", 1},
                        {"verdict", name_of(verdict_of(report.diff))},
                        {"a", side_json(report.a)},
                        {"b", side_json(report.b)},
                        {"seed", report.seed},
                        {"effort", report.effort},
                        {"compared", report.diff.compared},
                        {"not_compared", report.diff.not_compared},
                        {"cut_short", report.diff.cut_short},
                        {"differences", list_of(report.diff.differences, difference_json)}});
}

}  // namespace retsim::reports
