#include <fmt/core.h>

#include <limits>

#include "base/secrets.hpp"
#include "base/text.hpp"
#include "cli/against.hpp"
#include "cli/formula.hpp"
#include "cli/options.hpp"
#include "cli/result_output.hpp"
#include "cli/terminal.hpp"
#include "connect/adapter/codec.hpp"
#include "connect/adapter/shell_command.hpp"
#include "reports/compose/compose.hpp"
#include "reports/compose/diff.hpp"
#include "reports/json.hpp"

namespace retsim::cli {
namespace {

struct Side {
  std::unique_ptr<Variant> variant;
  std::unique_ptr<Adapter> adapter;
  SubjectInfo info;  // Has no subject if the adapter's start was cancelled.
  reports::DiffSide report;
};

// A lone word is a variant, so that a misspelt one gets a suggestion and is never run.
bool is_command(std::string_view text) { return text.find_first_of(" /\n") != std::string::npos; }

Side variant_side(const std::string& name, Variant variant) {
  Side side{.variant = std::make_unique<Variant>(std::move(variant))};
  side.info = {side.variant.get(), protocol::all_ops(), tzdata_version()};
  side.report = {name, "retsim eval " + side.variant->flag(), tzdata_version()};
  return side;
}

Side side_of(const Arguments& arguments, std::string_view name) {
  const std::string& text = arguments.text(name);
  if (is_command(text)) {
    Side side;
    try {
      side.adapter = start_adapter(text, arguments);
      side.info = info_of(*side.adapter);
    } catch (const WaitCancelled& cancelled) {
      if (!is_interrupted()) fmt::print(stderr, "retsim: {}\n", cancelled.what());
    }
    const std::string shown = redact_command(text);
    side.report = {shown, printable(shown) == shown ? shown : format_command_option("sh -c", shown),
                   side.info.tzdata};
    return side;
  }
  try {
    return variant_side(text, Variant{text});
  } catch (const Error& error) {
    throw Error{std::string{name} + ": " + error.what() + " A command has a space or a '/'."};
  }
}

Side second_side(const Arguments& arguments) {
  if (arguments.has("B")) return side_of(arguments, "B");
  return variant_side(formula_of(arguments).text, formula_variant_of(arguments));
}

Diff compare(const Side& a, const Side& b, const GateOptions& options, const Arguments& arguments) {
  if (a.info.subject == nullptr || b.info.subject == nullptr) return {.cut_short = true};
  const bool timed = a.adapter || b.adapter || arguments.has("--time");
  const auto to_json = [](const auto& message) { return protocol::to_json(message); };
  Diff found =
      diff(a.info, b.info, options, timed ? budget_of(arguments, options.effort) : TimeBudget{},
           {to_json, to_json});
  if (a.adapter) a.adapter->finish();
  if (b.adapter) b.adapter->finish();
  return found;
}

Exit run_diff(const Arguments& arguments) {
  check_formula_options(arguments);
  if (arguments.has("B") == arguments.has("--formula")) {
    throw Error{"B is required, or --formula in its place. Give one of the two."};
  }
  GateOptions options;
  options.effort = arguments.parse("--effort", effort_named);
  options.seed = arguments.integer("--seed", 0, std::numeric_limits<std::int64_t>::max());
  const InterruptScope interrupts;
  reports::DiffReport report = [&] {
    ProgressBar bar{"comparing"};
    options.on_progress = [&](std::uint64_t done, std::uint64_t total) { bar.update(done, total); };
    const Side a = side_of(arguments, "A");
    const Side b = second_side(arguments);
    return reports::DiffReport{a.report, b.report, options.seed, arguments.text("--effort"),
                               compare(a, b, options, arguments)};
  }();
  if (is_interrupted()) {
    report.diff.is_interrupted = true;
    report.diff.not_compared["The remaining cases, because a signal interrupted the run"] = 0;
  }
  if (arguments.text("--format") == "json") {
    print(diff_json(report));
  } else {
    print_text(compose(report));
  }
  return exit_for(verdict_of(report.diff));
}

Command describe_diff() {
  const std::string side_help = "A variant, or the command of an adapter (with a space or a '/')";
  std::vector<Option> options{
      {.name = "A", .value = "A", .help = side_help, .required = true},
      {.name = "B", .value = "B", .help = "Likewise, unless --formula takes its place"},
      {.name = "--effort",
       .value = "EFFORT",
       .help = "How many cases to compare",
       .fallback = "quick",
       .choices = {"quick", "standard", "full"}},
      {.name = "--seed", .value = "N", .help = "Picks the random cases", .fallback = "1"},
      time_option(),
      timeout_option(),
      format_option({"text", "json"})};
  for (Option& option : formula_options()) options.push_back(std::move(option));
  return {
      .name = "diff",
      .summary = "Show where two variants or implementations disagree, smallest case first",
      .details = R"(Exits 0 if they agree, 1 if they differ and 3 if too little could be compared.
A difference need not be a bug: `retsim verify` decides that.

Examples:
  retsim diff reference openhouse
  retsim diff openhouse openhouse-merged --format json
  retsim diff 'java -jar old.jar' 'java -jar new.jar' --time 2m)",
      .options = std::move(options),
      .run = run_diff};
}

const Registration diff_command{describe_diff};

}  // namespace
}  // namespace retsim::cli
