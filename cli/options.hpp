#pragma once

#include "cli/command.hpp"
#include "model/time/zone.hpp"
#include "model/variant.hpp"

// Options that several commands share.
namespace retsim::cli {

Option variant_option();
// That of --formula, for a command that has it, or else of --variant.
Variant variant_of(const Arguments& arguments);

// Defaults to the real time, so a command always echoes it.
Option now_option();
Instant now_of(const Arguments& arguments);

// The first format is the default.
Option format_option(std::vector<std::string> formats);

// UTC if the option is absent.
Zone zone_of(const Arguments& arguments, std::string_view name);

// Each use of a repeatable KEY=VALUE option.
TableProperties pairs_of(const Arguments& arguments, std::string_view name);

}  // namespace retsim::cli
