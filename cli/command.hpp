#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/error.hpp"

namespace retsim::cli {

enum class Exit : std::uint8_t { holds = 0, violation = 1, bad_input = 2, no_verdict = 3 };

struct Option {
  std::string name;   // "--zone", or "FILE" for a positional argument.
  std::string value;  // What help calls its value, such as "ZONE". Empty for a switch.
  std::string help;
  std::string fallback;              // The default, or "" for none.
  std::vector<std::string> choices;  // If not empty, the only values allowed.
  bool required = false;
  bool repeatable = false;
};

// What was typed, with defaults filled in. Options go by their names: "--zone", "FILE".
class Arguments {
 public:
  explicit Arguments(std::map<std::string, std::vector<std::string>, std::less<>> values)
      : values_(std::move(values)) {}

  [[nodiscard]] bool has(std::string_view name) const { return !all(name).empty(); }
  [[nodiscard]] const std::vector<std::string>& all(std::string_view name) const;
  // Requires has(name).
  [[nodiscard]] const std::string& text(std::string_view name) const { return all(name).at(0); }
  [[nodiscard]] std::int64_t integer(std::string_view name, std::int64_t low,
                                     std::int64_t high) const;

  // read(text(name)), with the option named as the place of any Error.
  template <typename Read>
  auto parse(std::string_view name, Read read) const {
    try {
      return read(text(name));
    } catch (const Error& error) {
      throw Error{std::string{name} + ": " + error.what()};
    }
  }

 private:
  std::map<std::string, std::vector<std::string>, std::less<>> values_;
};

struct Command {
  std::string name;  // "verify", or "explain retention" for one of a group.
  std::string summary;
  std::string details;  // Printed after the options: notes and examples.
  std::vector<Option> options;
  // An Error exits 2, and a SubjectFailure 3.
  Exit (*run)(const Arguments&) = nullptr;
};

// Each command's file registers it: `const Registration list_command{describe_list};`
struct Registration {
  explicit Registration(Command (*describe)()) noexcept;
};

std::vector<Command> registered_commands();

}  // namespace retsim::cli
