#pragma once

#include <vector>

#include "cli/command.hpp"
#include "properties/result.hpp"

namespace retsim::reports {
struct Document;
struct Report;
}  // namespace retsim::reports

// How a command prints and saves what it found.
namespace retsim::cli {

Exit exit_for(Verdict verdict);
// Prints it as text, in colour on a terminal.
void print_text(const reports::Document& document);

// --format text|json|junit|markdown|html, --output DIR and --bounds.
std::vector<Option> result_options();
// Throws Error if --output cannot be written, so that a long run is not wasted. Call it first.
void prepare_output(const Arguments& arguments);

// Prints it, saves every format under --output, and gives the verdict's exit code.
// A result that a signal has interrupted gets no verdict.
Exit publish(Result result, const Arguments& arguments);
Exit publish(const reports::Report& report, const Arguments& arguments);

}  // namespace retsim::cli
