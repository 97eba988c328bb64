#include "properties/proof/prove.hpp"

#include <fmt/core.h>

#include <limits>

#include "base/deadline.hpp"
#include "cli/formula.hpp"
#include "cli/result_output.hpp"
#include "cli/terminal.hpp"

namespace retsim::cli {
namespace {

Result prove_subject(const Arguments& arguments) {
  ProgressBar bar{"proving"};
  ProofOptions options{
      .limit = arguments.has("--formula") ? formula_solver_limit : usual_solver_limit,
      .on_progress = [&](std::uint64_t done, std::uint64_t total) { bar.update(done, total); },
      .should_stop = is_interrupted};
  if (arguments.has("--limit")) {
    options.limit = static_cast<std::uint32_t>(
        arguments.integer("--limit", 1, std::numeric_limits<std::int32_t>::max()));
  }
  if (arguments.has("--threads")) {
    options.threads = static_cast<int>(arguments.integer("--threads", 1, 1024));
  }
  if (arguments.has("--formula")) {
    const Formula formula = formula_of(arguments);
    return prove_formula(formula, formula_layout_of(arguments), options);
  }
  if (arguments.has("--unit")) options.granularity = granularity_named(arguments.text("--unit"));
  if (arguments.has("--column")) options.kind = column_kind_named(arguments.text("--column"));
  return prove_reference(options);
}

Exit run_prove(const Arguments& arguments) {
  prepare_output(arguments);
  const InterruptScope interrupts;
  return publish(prove_subject(arguments), arguments);
}

Command describe_prove() {
  std::vector<Option> options = formula_options();
  options.push_back(
      {"--limit", "STEPS",
       fmt::format(
           "The most work that the solver may do on one query. Default: {}, or {} for a formula",
           usual_solver_limit, formula_solver_limit)});
  options.push_back(
      {"--threads", "N", "Default: one for each core. The result is the same at any number"});
  for (Option& option : result_options()) options.push_back(std::move(option));
  return {.name = "prove",
          .summary = "Prove retention for every instant, count and zone, or refute a formula",
          .details = R"help(Exits 0 if every claim is proved, 1 if one is refuted, and 3 otherwise.

A formula gives the clock reading below which stored values go. Its terms:
  now, n            the instant of the run, and the policy's count
  local(t), utc(t)  an instant's reading in the policy's zone, and in UTC
  settled(t)        the least reading that the zone shows from then on
  instant(r)        the first instant at which the clock reaches a reading
  trunc(day, r)     the start of a reading's hour, day, month or year
  x - (n + 1) * 1h  elapsed time on an instant, or the calendar on a reading;
                    the units are us, ms, s, min, h, d, mo and y

Examples:
  retsim prove
  retsim prove --unit hour --column label
  retsim prove --unit day --column wall-clock \
      --formula 'trunc(day, local(now)) - n * 1d')help",
          .options = std::move(options),
          .run = run_prove};
}

const Registration prove_command{describe_prove};

}  // namespace
}  // namespace retsim::cli
