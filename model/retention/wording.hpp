#pragma once

#include "model/derivation.hpp"
#include "model/retention/request.hpp"

// Retention's decision in words. Nothing here decides anything.
namespace retsim {

// Adds the steps by which cutoff.cpp reached `promise`, and went on from it.
void explain_cutoff(const RetentionRequest& request, Instant promise, Derivation& steps);

}  // namespace retsim
