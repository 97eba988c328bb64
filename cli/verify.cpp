#include <limits>

#include "base/text.hpp"
#include "cli/against.hpp"
#include "cli/client.hpp"
#include "cli/formula.hpp"
#include "cli/options.hpp"
#include "cli/result_output.hpp"
#include "cli/terminal.hpp"
#include "properties/gate/gate.hpp"
#include "properties/proof/prove.hpp"

namespace retsim::cli {
namespace {

InvariantSet selected_by(const Arguments& arguments) {
  if (!arguments.has("--only")) return InvariantSet::all();
  InvariantSet selected;
  for (const std::string& names : arguments.all("--only")) {
    for (const std::string_view name : split(names, ',')) {
      selected.add(
          arguments.parse("--only", [&](const auto&) { return invariant_named(trim(name)); }));
    }
  }
  return selected;
}

// The sweep and the random cases can miss a fault that shows only at one count, or only before
// 1970. The first shard runs the proof.
void add_proof(Result& result, const GateOptions& options, const Arguments& arguments) {
  if (options.shard.index != 1) return;
  const Deadline deadline = get_deadline(arguments);
  ProgressBar bar{"proving"};
  ProofOptions proof_options{
      .threads = options.threads,
      .on_progress = [&](std::uint64_t done, std::uint64_t total) { bar.update(done, total); },
      .should_stop = [=] { return should_stop(deadline); }};
  if (arguments.has("--formula")) {
    if (!result.findings.empty()) return;
    proof_options.limit = formula_solver_limit;
    Result proof =
        prove_formula(formula_of(arguments), formula_layout_of(arguments), proof_options);
    // A formula that is neither proved nor refuted keeps the verdict of the gate's own cases.
    if (proof.findings.empty() && !should_stop(deadline)) return;
    merge(result, std::move(proof));
  } else if (result.run.subject_flag == Variant{}.flag() && options.effort != Effort::quick) {
    merge(result, prove_invariants(proof_options, options.selected));
  }
  keep_selected(result);
}

Exit run_verify(const Arguments& arguments) {
  check_formula_options(arguments);
  GateOptions options{.effort = effort_named(arguments.text("--effort")),
                      .seed = static_cast<std::uint64_t>(
                          arguments.integer("--seed", 0, std::numeric_limits<std::int64_t>::max())),
                      .selected = selected_by(arguments),
                      .shard = arguments.parse("--shard", parse_shard),
                      .fail_fast = arguments.has("--fail-fast"),
                      .self_test = !arguments.has("--no-self-test")};
  if (arguments.has("--threads")) {
    options.threads = static_cast<int>(arguments.integer("--threads", 1, 1024));
  }
  prepare_output(arguments);
  const InterruptScope interrupts;

  Result result = [&] {
    ProgressBar bar{"verifying"};
    options.on_progress = [&](std::uint64_t done, std::uint64_t total) { bar.update(done, total); };
    return verify_subject(arguments, options);
  }();
  add_proof(result, options, arguments);
  if (arguments.has("--formula")) {
    result.notes.insert("The formula decides for " + to_text(formula_layout_of(arguments)) +
                        ". The reference decides all else.");
  }
  return publish(result, arguments);
}

Command describe_verify() {
  std::vector<Option> options{
      variant_option(),
      {"--effort",
       "EFFORT",
       "How hard to look: seconds, under a minute, or over half an hour of CPU time",
       "standard",
       {"quick", "standard", "full"}},
      {.name = "--only",
       .value = "NAME",
       .help = "Check only this invariant, or several with commas between",
       .repeatable = true},
      {"--seed", "N", "Fixes the random cases", "1"},
      {"--shard", "I/N", "Do one of N equal shares of the work; `retsim report` merges them",
       "1/1"},
      {"--threads", "N", "Default: one for each core. The result is the same at any number"},
      {"--fail-fast", "", "For a variant or a client, stop at the first failure"},
      {"--no-self-test", "", "Skip checking that the gate catches every known quirk"}};
  for (Option& option : formula_options()) options.push_back(std::move(option));
  for (Option& option : against_options()) options.push_back(std::move(option));
  for (Option& option : client_options()) options.push_back(std::move(option));
  for (Option& option : result_options()) options.push_back(std::move(option));
  return {.name = "verify",
          .summary = "The gate: check every invariant, on a variant or on your own code",
          .details = R"(Exits 0 if everything holds, 1 on a violation, and 3 if there is no verdict.

Examples:
  retsim verify
  retsim verify --variant openhouse --effort quick --output report
  retsim verify --only never-delete-early --seed 7
  retsim verify --against 'python3 adapter.py' --time 2m
  retsim verify --client 'python3 expire.py' --job expire --effort quick)",
          .options = std::move(options),
          .run = run_verify};
}

const Registration verify_command{describe_verify};

}  // namespace
}  // namespace retsim::cli
