#pragma once

#include <map>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "model/subject.hpp"

namespace retsim {

// Plain facts about a case, such as {"granularity", "hour"}. Reports say which of them all the
// failures of a finding share, and waivers are narrowed by them, so their names and words must
// stay.
using Traits = std::map<std::string, std::string>;

// "retention", "vacuum", "expire", "schedule", ...
std::string_view operation_of(const Request& request);

Traits traits_of(const Request& request);
// Those of the first request, which the others vary.
Traits traits_of(std::span<const Request> requests);
// Each trait, with the words that it can be. None for a number, a zone or a pattern.
std::map<std::string, std::vector<std::string_view>> trait_words();

// Keeps only the traits that `other` has too.
void keep_shared(Traits& traits, const Traits& other);
// "{column: label, granularity: hour}", as a waiver file spells it.
std::string to_text(const Traits& traits);

}  // namespace retsim
