#include "cli/client.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/text.hpp"
#include "cli/against.hpp"
#include "connect/client/verify.hpp"

namespace retsim::cli {
namespace {

client::ClientOptions client_of(const Arguments& arguments) {
  const bool is_warm = !arguments.has("--client");
  const AdapterOptions given =
      options_of(arguments.text(is_warm ? "--against" : "--client"), arguments);
  return {{given.command, is_warm, given.timeout, !arguments.has("--no-sandbox")}, given.settings};
}

std::optional<client::JobKind> job_of(const Arguments& arguments) {
  if (!arguments.has("--job")) return {};
  const auto& names = client::job_names;
  return static_cast<client::JobKind>(std::ranges::find(names, arguments.text("--job")) -
                                      names.begin());
}

client::OnBreakdown make_error_printer(const Arguments& arguments) {
  const char* const sandbox_note =
      arguments.has("--no-sandbox")
          ? ""
          : "  It ran in a sandbox, without the network or your settings: see docs/clients.md.\n";
  return [=](const std::string& why) { fmt::print(stderr, "retsim: {}\n{}", why, sandbox_note); };
}

}  // namespace

std::vector<Option> client_options() {
  return {{.name = "--client",
           .value = "COMMAND",
           .help = "Judge a real job, started once for each run on a table that retsim serves: "
                   "see docs/clients.md"},
          {.name = "--job",
           .value = "JOB",
           .help = "What the client does. With --against, the adapter is a client that stays warm",
           .choices = {client::job_names.begin(), client::job_names.end()}},
          {.name = "--no-sandbox",
           .help = "Let the client reach the network, your home directory and your settings. It "
                   "can then change real tables"}};
}

bool wants_client(const Arguments& arguments) {
  if (!arguments.has("--client") && !arguments.has("--job")) {
    // `run` takes the job from each scenario, so there --against alone names a warm client.
    if (!arguments.has("--no-sandbox") || arguments.has("--against")) return false;
    throw Error{"--no-sandbox is for a client. Add --client and --job, or leave it out."};
  }
  if (arguments.has("--variant") || arguments.has("--client") == arguments.has("--against")) {
    throw Error{"give one of --client and --against with a --job, and no --variant."};
  }
  if (arguments.has("--client") && trim(arguments.text("--client")).empty()) {
    throw Error{"--client: it is empty. Give the command that runs your job."};
  }
  return true;
}

Result verify_client(const Arguments& arguments, const GateOptions& options) {
  const std::optional<client::JobKind> job = job_of(arguments);
  if (!job) throw Error{"--client needs a --job: expire, orphans, vacuum, append or retention."};
  client::ClientOptions client = client_of(arguments);
  client.threads = options.threads;
  return client::verify(client, *job, options, make_error_printer(arguments));
}

Result replay_on_client(const Arguments& arguments, const std::vector<ScenarioFile>& files) {
  return client::replay(client_of(arguments), job_of(arguments), files,
                        make_error_printer(arguments));
}

}  // namespace retsim::cli
