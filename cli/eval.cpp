#include <unistd.h>

#include "cli/formula.hpp"
#include "cli/options.hpp"
#include "cli/terminal.hpp"
#include "connect/adapter/server.hpp"

namespace retsim::cli {
namespace {

Exit run_eval(const Arguments& arguments) {
  check_formula_options(arguments);
  serve(variant_of(arguments), STDIN_FILENO, print);
  return Exit::holds;
}

Command describe_eval() {
  std::vector<Option> options = formula_options();
  options.insert(options.begin(), variant_option());
  return {
      .name = "eval",
      .summary = "Answer requests as a variant: one JSON object a line in, one a line out",
      .details =
          R"(A request that is malformed or refused gets {"error": "why"}, and the stream goes on.
docs/protocol.md lists the requests.

Examples:
  echo '{"op": "hello"}' | retsim eval
  echo '{"op": "zone", "zone": "UTC+8"}' | retsim eval
  retsim eval --variant openhouse < requests.jsonl > replies.jsonl)",
      .options = std::move(options),
      .run = run_eval};
}

const Registration eval_command{describe_eval};

}  // namespace
}  // namespace retsim::cli
