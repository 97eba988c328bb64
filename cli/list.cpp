#include "cli/options.hpp"
#include "cli/result_output.hpp"
#include "cli/terminal.hpp"
#include "reports/compose/compose.hpp"
#include "reports/json.hpp"

namespace retsim::cli {
namespace {

Exit run_list(const Arguments& arguments) {
  const std::string& topic = arguments.text("TOPIC");
  if (arguments.text("--format") == "json") {
    print(reports::catalogue_json(topic));
  } else {
    print_text(reports::compose_catalogue(topic));
  }
  return Exit::holds;
}

Command describe_list() {
  return {
      .name = "list",
      .summary = "List the variants, defects, quirks, settings and invariants",
      .details =
          R"(--variant takes the name of any variant, quirk or setting, or several joined by '+'.
A revision has a defect if that defect's witness does the same harm under it.

Examples:
  retsim list
  retsim list defects
  retsim list quirks --format json)",
      .options = {{.name = "TOPIC",
                   .help = "What to list",
                   .fallback = "all",
                   .choices = {"all", "variants", "defects", "quirks", "settings", "invariants"}},
                  format_option({"text", "json"})},
      .run = run_list};
}

const Registration list_command{describe_list};

}  // namespace
}  // namespace retsim::cli
