#pragma once

#include "cli/command.hpp"
#include "model/subject.hpp"
#include "reports/stories/explanation.hpp"

// What `explain retention`, `explain vacuum` and `explain schedule` share.
namespace retsim::cli {

// Adds --now, --variant, --against, --revisions, --format and --svg.
std::vector<Option> explain_options(std::vector<Option> own);
// Each use of a repeatable option. Throws Error past 1,000, as some of the work is quadratic.
const std::vector<std::string>& uses_of(const Arguments& arguments, std::string_view name);
// Prints the explanation for the adapter of --against, for the variant, or for each revision of
// `feature`. The exit status is 1 if an invariant is broken.
Exit show(std::string_view feature, const Explain& explain, const Arguments& arguments);
Exit show(const Explanation& explanation, const Arguments& arguments);

}  // namespace retsim::cli
