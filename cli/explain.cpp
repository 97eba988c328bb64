#include "cli/explain.hpp"

#include <algorithm>
#include <memory>

#include "base/draft.hpp"
#include "cli/against.hpp"
#include "cli/options.hpp"
#include "cli/result_output.hpp"
#include "cli/terminal.hpp"
#include "connect/runner/refusals.hpp"
#include "reports/compose/compose.hpp"
#include "reports/json.hpp"

namespace retsim::cli {
namespace {

std::unique_ptr<Subject> subject_of(const Arguments& arguments) {
  if (wants_adapter(arguments)) {
    return std::make_unique<Refusals>(start_adapter(arguments.text("--against"), arguments),
                                      Refusals::Outright::stays_refused);
  }
  return std::make_unique<Variant>(variant_of(arguments));
}

Exit show_revisions(std::string_view feature, const Explain& explain, const Arguments& arguments) {
  for (const std::string flag : {"--variant", "--against", "--svg"}) {
    if (arguments.has(flag))
      throw Error{"--revisions and " + flag + " cannot both be given. Keep one."};
  }
  const std::vector<RevisionAnswer> answers = explain_revisions(feature, explain);
  if (arguments.text("--format") == "json") {
    print(reports::revisions_json(answers));
  } else {
    print_text(reports::compose(answers));
  }
  const auto fails = [](const RevisionAnswer& answer) {
    return answer.explanation && !answer.explanation->judgement.violations.empty();
  };
  return std::ranges::any_of(answers, fails) ? Exit::violation : Exit::holds;
}

}  // namespace

std::vector<Option> explain_options(std::vector<Option> own) {
  own.push_back(now_option());
  own.push_back(variant_option());
  for (Option& option : adapter_options()) own.push_back(std::move(option));
  own.push_back({.name = "--revisions",
                 .help = "Show this case under every revision of OpenHouse, and the reference."});
  own.push_back(format_option({"text", "json"}));
  own.push_back({.name = "--svg", .value = "FILE", .help = "Also draw the decision in this file."});
  return own;
}

const std::vector<std::string>& uses_of(const Arguments& arguments, std::string_view name) {
  if (arguments.all(name).size() <= 1000) return arguments.all(name);
  throw Error{std::string{name} + " is given more than 1,000 times. Explain a smaller table."};
}

Exit show(std::string_view feature, const Explain& explain, const Arguments& arguments) {
  if (arguments.has("--revisions")) return show_revisions(feature, explain, arguments);
  return show(explain(*subject_of(arguments)), arguments);
}

Exit show(const Explanation& explanation, const Arguments& arguments) {
  if (arguments.has("--svg")) {
    write_file(arguments.text("--svg"), reports::explanation_svg(explanation));
  }
  if (arguments.text("--format") == "json") {
    print(reports::explanation_json(explanation));
  } else {
    print_text(reports::compose(explanation));
  }
  return explanation.judgement.violations.empty() ? Exit::holds : Exit::violation;
}

}  // namespace retsim::cli
