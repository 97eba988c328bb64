#include <fmt/core.h>

#include <map>

#include "base/text.hpp"
#include "cli/command.hpp"
#include "cli/terminal.hpp"
#include "model/variant.hpp"
#include "properties/invariant.hpp"

namespace retsim::cli {
namespace {

// The words that may follow the option, or none if a file may.
std::vector<std::string> values_of(const Option& option) {
  if (option.name == "--variant") return variant_names();
  if (option.name != "--only") return option.choices;
  std::vector<std::string> names;
  for (const Invariant invariant : all_invariants()) names.emplace_back(name_of(invariant));
  return names;
}

// The branches of a shell `case` on "COMMAND:PREVIOUS WORD:CURRENT WORD".
std::string branches() {
  std::string text;
  const auto add = [&](const std::string& pattern, const std::vector<std::string>& words) {
    if (!words.empty()) text += fmt::format("    {}) words='{}' ;;\n", pattern, join(words, " "));
  };
  std::map<std::string, std::vector<std::string>> groups;
  for (const Command& command : registered_commands()) {
    const std::vector<std::string_view> name = split(command.name, ' ');
    std::vector<std::string>& members = groups[std::string{name.front()}];
    if (name.size() > 1) members.emplace_back(name.back());

    std::vector<std::string> flags{"--help"};
    for (const Option& option : command.options) {
      const bool is_flag = option.name.starts_with('-');
      if (is_flag) flags.push_back(option.name);
      add(is_flag ? fmt::format("'{}:{}:'*", command.name, option.name)
                  : fmt::format("'{0}:{1}:' | '{0}:{1}:'[!-]*", command.name, name.back()),
          values_of(option));
    }
    add(fmt::format("'{}:'*:-*", command.name), flags);
  }
  std::vector<std::string> commands;
  for (const auto& [group, members] : groups) {
    commands.push_back(group);
    add(fmt::format("'{0}:{0}:'*", group), members);
  }
  add(":*", commands);
  return text;
}

Exit run_completion(const Arguments& arguments) {
  if (arguments.text("SHELL") == "zsh") print("autoload -U +X bashcompinit && bashcompinit\n");
  print(fmt::format(R"sh(_retsim() {{
  local command= words= current=${{COMP_WORDS[COMP_CWORD]}}
  ((COMP_CWORD > 1)) && command=${{COMP_WORDS[1]}}
  [[ $command == explain ]] && ((COMP_CWORD > 2)) && command+=" ${{COMP_WORDS[2]}}"
  case $command:${{COMP_WORDS[COMP_CWORD - 1]}}:$current in
{}  esac
  COMPREPLY=($(compgen -W "$words" -- "$current"))
}}
complete -o default -F _retsim retsim
)sh",
                    branches()));
  return Exit::holds;
}

Command describe_completion() {
  return {.name = "completion",
          .summary = "Print a script that completes commands and options in a shell",
          .details = "Example:\n  source <(retsim completion bash)",
          .options = {{.name = "SHELL",
                       .help = "The shell",
                       .fallback = "bash",
                       .choices = {"bash", "zsh"}}},
          .run = run_completion};
}

const Registration completion_command{describe_completion};

}  // namespace
}  // namespace retsim::cli
