#pragma once

#include <vector>

#include "cli/command.hpp"
#include "model/quirks/formula/formula.hpp"

// The options with which a command takes a retention formula in place of a variant.
namespace retsim::cli {

Option formula_option();
Option unit_option();
// Those two, and --column.
std::vector<Option> formula_options();

// Throws Error for options that cannot go with --formula, or without it.
void check_formula_options(const Arguments& arguments);
// These require --formula.
Formula formula_of(const Arguments& arguments);
// From --unit and --column. A partition is as wide as the unit.
RetentionLayout formula_layout_of(const Arguments& arguments);
Variant formula_variant_of(const Arguments& arguments);

}  // namespace retsim::cli
