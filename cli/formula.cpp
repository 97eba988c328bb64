#include "cli/formula.hpp"

#include <fmt/core.h>

namespace retsim::cli {

Option formula_option() {
  return {.name = "--formula",
          .value = "EXPR",
          .help =
              "A retention rule to use in place of the reference's: the clock reading below which "
              "values go, as in 'trunc(day, local(now)) - n * 1d'. See `retsim prove --help`"};
}

Option unit_option() {
  return {.name = "--unit",
          .value = "UNIT",
          .help = "The unit of the policies in question",
          .choices = {"hour", "day", "month", "year"}};
}

std::vector<Option> formula_options() {
  return {formula_option(),
          unit_option(),
          {.name = "--column",
           .value = "KIND",
           .help = "The kind of column in question",
           .choices = {"instant", "wall-clock", "label"}}};
}

void check_formula_options(const Arguments& arguments) {
  const bool has_formula = arguments.has("--formula");
  for (const char* other : {"--variant", "--against", "--client", "--revisions"}) {
    if (!has_formula || !arguments.has(other)) continue;
    throw Error{fmt::format("give {} or --formula, but not both.", other)};
  }
  for (const char* option : {"--unit", "--column"}) {
    if (has_formula || !arguments.has(option)) continue;
    throw Error{fmt::format("{} is for a formula. Add --formula, or leave it out.", option)};
  }
}

Formula formula_of(const Arguments& arguments) {
  return arguments.parse("--formula", parse_formula);
}

RetentionLayout formula_layout_of(const Arguments& arguments) {
  const auto unit = granularity_named(arguments.has("--unit") ? arguments.text("--unit") : "");
  if (!unit || !arguments.has("--column")) {
    throw Error{
        "--formula needs --unit and --column, to say what it is for. Add them, as in --unit day "
        "--column wall-clock."};
  }
  return {*unit, column_kind_named(arguments.text("--column")), *unit};
}

Variant formula_variant_of(const Arguments& arguments) {
  const Formula formula = formula_of(arguments);
  return formula_variant(formula, formula_layout_of(arguments));
}

}  // namespace retsim::cli
