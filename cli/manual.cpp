#include <fmt/core.h>

#include "base/text.hpp"
#include "base/version.hpp"
#include "cli/command_line.hpp"
#include "cli/terminal.hpp"

namespace retsim::cli {
namespace {

// Escapes each line, so that roff reads none of it as a request or an escape.
std::string roff(std::string_view text) {
  std::string escaped;
  for (const std::string_view line : split(trim(text), '\n')) {
    escaped += "\\&";
    for (const char c : line) {
      escaped += c == '\\'   ? "\\e"
                 : c == '-'  ? "\\-"
                 : c == '\'' ? "\\(aq"
                 : c == '`'  ? "\\(ga"
                             : std::string{c};
    }
    escaped += '\n';
  }
  return escaped;
}

std::string spelling_of(const Option& option) {
  if (!option.name.starts_with('-')) return option.name + (option.repeatable ? "..." : "");
  return option.value.empty() ? option.name : option.name + " " + option.value;
}

std::string section_for(const Command& command) {
  std::string text = fmt::format(".SS retsim {}\n{}", command.name, roff(command.summary));
  for (const Option& option : command.options) {
    text += fmt::format(".TP\n.B {}{}", roff(spelling_of(option)), roff(description_of(option)));
  }
  return text + ".PP\n.nf\n" + roff(command.details) + ".fi\n";
}

Exit run_manual(const Arguments& /*arguments*/) {
  std::string page = fmt::format(R"(.TH RETSIM 1 "" "retsim {}"
.SH NAME
retsim \- check that table maintenance never deletes data too early and never stops
.SH SYNOPSIS
.B retsim
COMMAND [OPTIONS]
.SH COMMANDS
)",
                                 retsim_version());
  for (const Command& command : registered_commands()) page += section_for(command);
  print(page + R"(.SH EXIT STATUS
0 if everything holds, 1 for a violation or a difference, 2 for bad input, 3 for no verdict.
.SH ENVIRONMENT
.TP
.B TZDIR
The zone database. Default: /usr/share/zoneinfo.
.TP
.B NO_COLOR
Turns colour off.
.SH FILES
Beside the bin folder that holds retsim, share/retsim/scenarios has scenarios for
.BR "retsim run" ,
and share/doc/retsim has the manual.
)");
  return Exit::holds;
}

Command describe_manual() {
  return {.name = "manual",
          .summary = "Print the manual page, in roff",
          .details = "Example:\n  retsim manual | man -l -",
          .run = run_manual};
}

const Registration manual_command{describe_manual};

}  // namespace
}  // namespace retsim::cli
