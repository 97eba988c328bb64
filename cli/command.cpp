#include "cli/command.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/text.hpp"

namespace retsim::cli {
namespace {

std::vector<Command (*)()>& descriptions() {
  static std::vector<Command (*)()> all;
  return all;
}

}  // namespace

const std::vector<std::string>& Arguments::all(std::string_view name) const {
  static const std::vector<std::string> none;
  const auto found = values_.find(name);
  return found == values_.end() ? none : found->second;
}

std::int64_t Arguments::integer(std::string_view name, std::int64_t low, std::int64_t high) const {
  std::string digits = text(name);
  std::erase(digits, '_');
  const auto number = parse_integer(digits);
  if (number && *number >= low && *number <= high) return *number;
  throw Error{fmt::format("{}: {} is not valid. Give a whole number from {} to {}.", name,
                          in_quotes(text(name)), low, high)};
}

Registration::Registration(Command (*describe)()) noexcept { descriptions().push_back(describe); }

std::vector<Command> registered_commands() {
  std::vector<Command> commands;
  for (const auto describe : descriptions()) commands.push_back(describe());
  std::ranges::sort(commands, {}, &Command::name);
  return commands;
}

}  // namespace retsim::cli
