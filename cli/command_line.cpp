#include "cli/command_line.hpp"

#include <fmt/core.h>

#include <CLI/CLI.hpp>
#include <algorithm>

#include "base/text.hpp"

namespace retsim::cli {
namespace {

constexpr std::size_t name_width = 26;

// CLI11 indents each line of a description, but before release 2.5 it breaks none.
std::string in_lines(std::string text) {
  constexpr std::size_t width = 64;  // Within the width at which later releases break them.
  for (std::size_t start = 0; text.size() - start > width;) {
    const std::size_t space = text.rfind(' ', start + width);
    if (space == std::string::npos || space < start) break;
    text[space] = '\n';
    start = space + 1;
  }
  return text;
}

// Takes a choice in any letter case, and gives it its own spelling.
CLI::Validator one_of(const std::vector<std::string>& choices) {
  const auto validate = [choices](std::string& value) -> std::string {
    const auto choice = std::ranges::find_if(
        choices, [&](const std::string& name) { return equal_ignoring_case(name, value); });
    if (choice == choices.end()) {
      return fmt::format("{} is not a choice. {}Use one of: {}", in_quotes(value),
                         did_you_mean(value, choices), join(choices, ", "));
    }
    value = *choice;
    return "";
  };
  return {validate, ""};
}

void declare(CLI::App& app, const Option& option) {
  const bool is_positional = !option.name.starts_with('-');
  CLI::Option* declared = option.value.empty() && !is_positional
                              ? app.add_flag(option.name)->disable_flag_override()
                              : app.add_option(option.name)->take_all();
  declared->description(in_lines(description_of(option)))->required(option.required);
  declared->type_name(option.value)->option_text(is_positional ? " " : option.value);
  if (!option.choices.empty()) declared->transform(one_of(option.choices));
  if (option.repeatable && is_positional) declared->expected(1, -1)->allow_extra_args();
}

std::unique_ptr<CLI::App> app_for(const Command& command) {
  auto app = std::make_unique<CLI::App>(command.summary + "\n", "retsim " + command.name);
  app->allow_extras();  // So that the error can suggest what was meant.
  app->get_formatter()->column_width(name_width);
  for (const Option& option : command.options) declare(*app, option);
  return app;
}

std::string why_unexpected(const Command& command, const std::string& word) {
  if (!word.starts_with('-')) {
    return fmt::format("unexpected argument {}. Quote a value that holds spaces. ",
                       in_quotes(word));
  }
  std::vector<std::string> names;
  std::ranges::transform(command.options, std::back_inserter(names), &Option::name);
  const std::string name = word.substr(0, word.find('='));
  return fmt::format("unknown option {}. {}", in_quotes(name), did_you_mean(name, names));
}

// After `--zone=$UNSET`, CLI11 would take the next option for the value.
void refuse_lost_value(const std::vector<std::string>& words) {
  const auto bare = std::ranges::adjacent_find(words, [](const auto& word, const auto& next) {
    return word.starts_with("--") && word.find('=') == word.size() - 1 && next.starts_with("--");
  });
  if (bare != words.end())
    throw Error{in_quotes(*bare) + " has no value. Give it one, or leave it out."};
}

}  // namespace

std::optional<Arguments> parse_arguments(const Command& command, std::vector<std::string> words) {
  refuse_lost_value(words);
  const auto app = app_for(command);
  std::ranges::reverse(words);  // CLI11 takes words from the back.
  std::string mistake;
  try {
    app->parse(words);
  } catch (const CLI::ParseError& error) {
    mistake = printable(error.what()) + ". ";
  }
  if (app->count("--help") > 0) return {};
  // A misspelt option is the likely cause of any other mistake.
  std::vector<std::string> extras = app->remaining();
  std::erase(extras, "--");
  if (!extras.empty()) mistake = why_unexpected(command, extras.front());
  if (!mistake.empty())
    throw Error{fmt::format("{}See `retsim {} --help`.", mistake, command.name)};

  std::map<std::string, std::vector<std::string>, std::less<>> values;
  for (const Option& option : command.options) {
    std::vector<std::string>& given = values[option.name] = app->get_option(option.name)->results();
    if (given.empty() && !option.fallback.empty()) given = {option.fallback};
    if (given.size() > 1 && !option.repeatable && !option.value.empty()) {
      throw Error{fmt::format("{} is given more than once. Keep one.", option.name)};
    }
  }
  return Arguments{std::move(values)};
}

std::string overview(const std::vector<Command>& commands) {
  CLI::App app{
      "retsim checks that table maintenance never deletes data too early and never stops.\n",
      "retsim"};
  app.get_formatter()->column_width(name_width);
  app.get_formatter()->label("SUBCOMMAND", "COMMAND [OPTIONS]");
  app.require_subcommand(1)->set_help_flag();
  for (const Command& command : commands) {
    app.add_subcommand("", in_lines(command.summary))->name(command.name)->group("Commands");
  }
  return std::string{trim(app.help())} + R"(

Examples:
  retsim verify
  retsim verify --variant openhouse --effort quick
  retsim explain retention --keep 30d --zone America/Los_Angeles --now 2024-02-01T02:00Z

Exit status: 0 everything holds, 1 a violation or a difference, 2 bad input, 3 no verdict.
`retsim COMMAND --help` describes a command, and `retsim --version` gives the versions.
)";
}

// The details are not CLI11's footer, because its newer releases would reflow the examples.
std::string help_for(const Command& command) {
  return fmt::format("{}\n\n{}\n", trim(app_for(command)->help()), trim(command.details));
}

std::string description_of(const Option& option) {
  std::string text = option.help;
  if (!text.empty() && !text.ends_with('.')) text += '.';
  if (!option.choices.empty()) text += fmt::format(" One of: {}.", join(option.choices, ", "));
  if (!option.fallback.empty()) text += fmt::format(" Default: {}.", option.fallback);
  if (option.repeatable) text += " May be repeated.";
  return text;
}

}  // namespace retsim::cli
