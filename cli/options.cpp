#include "cli/options.hpp"

#include <fmt/core.h>

#include "base/text.hpp"
#include "cli/formula.hpp"
#include "model/time/time_text.hpp"

namespace retsim::cli {

Option variant_option() {
  return {.name = "--variant",
          .value = "NAME",
          .help =
              "The rules to use: reference (the default), openhouse (the three pull requests), "
              "openhouse-main (what is merged), or any "
              "variant, quirk or setting from `retsim list`. Join several with '+'"};
}

Variant variant_of(const Arguments& arguments) {
  if (arguments.has("--formula")) return formula_variant_of(arguments);
  if (!arguments.has("--variant")) return Variant{};
  return arguments.parse("--variant", [](const std::string& name) { return Variant{name}; });
}

Option now_option() {
  return {.name = "--now",
          .value = "TIME",
          .help =
              "The moment of the run, with its offset, as in 2024-02-01T02:00Z. Default: the "
              "real time"};
}

Instant now_of(const Arguments& arguments) {
  if (!arguments.has("--now")) {
    return std::chrono::floor<std::chrono::seconds>(std::chrono::system_clock::now());
  }
  return arguments.parse("--now", [](const std::string& text) { return parse_instant(text); });
}

Option format_option(std::vector<std::string> formats) {
  std::string first = formats.at(0);
  return {.name = "--format",
          .value = "FORMAT",
          .help = "What to write to standard output",
          .fallback = std::move(first),
          .choices = std::move(formats)};
}

Zone zone_of(const Arguments& arguments, std::string_view name) {
  return arguments.has(name) ? arguments.parse(name, Zone::named) : Zone::named("UTC");
}

TableProperties pairs_of(const Arguments& arguments, std::string_view name) {
  TableProperties pairs;
  for (const std::string& pair : arguments.all(name)) {
    const std::size_t equals = pair.find('=');
    if (equals == 0 || equals == std::string::npos) {
      throw Error{fmt::format("{}: {} is not a pair. Write KEY=VALUE.", name, in_quotes(pair))};
    }
    const std::string key = pair.substr(0, equals);
    if (!pairs.try_emplace(key, pair.substr(equals + 1)).second) {
      throw Error{fmt::format("{}: {} is given more than once. Keep one.", name, in_quotes(key))};
    }
  }
  return pairs;
}

}  // namespace retsim::cli
