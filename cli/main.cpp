#include <fmt/core.h>

#include <algorithm>
#include <csignal>
#include <cstdio>

#include "base/secrets.hpp"
#include "base/shell_words.hpp"
#include "base/text.hpp"
#include "base/version.hpp"
#include "cli/command_line.hpp"
#include "cli/terminal.hpp"
#include "model/time/zone.hpp"

namespace retsim::cli {
namespace {

bool asks_for_help(std::string_view word) {
  return word == "help" || word == "--help" || word == "-h";
}

Error unknown_command(const std::vector<Command>& commands, const std::string& typed) {
  std::vector<std::string> names;
  names.reserve(commands.size());
  for (const Command& command : commands) names.push_back(command.name);
  return Error{fmt::format("unknown command {}. {}`retsim --help` lists the commands.",
                           in_quotes(typed), did_you_mean(typed, names))};
}

// Bare `retsim` and `retsim explain` are mistakes, so their help goes to standard error.
Exit show_overview(const std::vector<Command>& commands, bool asked_for) {
  if (asked_for) {
    print(overview(commands));
    return Exit::holds;
  }
  std::fputs(overview(commands).c_str(), stderr);
  return Exit::bad_input;
}

Exit dispatch(std::vector<std::string> words) {
  std::vector<Command> commands = registered_commands();
  if (words.size() > 1 && words.front() == "help") {
    words.erase(words.begin());
    words.emplace_back("--help");
  }
  if (words.empty() || asks_for_help(words.front())) return show_overview(commands, !words.empty());
  if (words.front() == "--version") {
    print(fmt::format("retsim {} (tzdata {})\n", retsim_version(), tzdata_version()));
    return Exit::holds;
  }

  std::string name = words.front();
  words.erase(words.begin());
  const auto in_group = [&](const Command& command) {
    return command.name.starts_with(name + " ");
  };
  if (std::ranges::any_of(commands, in_group)) {
    std::erase_if(commands, std::not_fn(in_group));
    if (words.empty() || words.front().starts_with('-')) {
      return show_overview(commands, !words.empty() && asks_for_help(words.front()));
    }
    name += " " + words.front();
    words.erase(words.begin());
  }

  const auto command = std::ranges::find(commands, name, &Command::name);
  if (command == commands.end()) throw unknown_command(commands, name);
  if (const auto arguments = parse_arguments(*command, words)) return command->run(*arguments);
  print(help_for(*command));
  return Exit::holds;
}

// `message` may quote any of `arguments`.
int fail(Exit status, const char* message, const std::vector<std::string>& arguments) {
  std::string command = "retsim";
  for (const std::string& argument : arguments) command += ' ' + quote_shell_word(argument);
  std::fprintf(stderr, "retsim: %s\n", Redactor{command}.redact(message).c_str());
  return static_cast<int>(status);
}

}  // namespace
}  // namespace retsim::cli

int main(int argc, char** argv) {
  using retsim::cli::Exit;
  using retsim::cli::fail;
  // A closed pipe or a limit on file size then fails a write, which unwinds and so cleans up.
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);
  const std::vector<std::string> arguments{argv + 1, argv + argc};
  try {
    return static_cast<int>(retsim::cli::dispatch(arguments));
  } catch (const retsim::Error& error) {
    return fail(Exit::bad_input, error.what(), arguments);
  } catch (const std::bad_alloc&) {
    return fail(Exit::no_verdict, "out of memory. Allow more, or try a smaller input or effort.",
                {});
  } catch (const std::exception& error) {
    return fail(Exit::no_verdict, error.what(), arguments);
  }
}
