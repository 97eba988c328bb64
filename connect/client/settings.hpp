#pragma once

#include <optional>

#include "connect/adapter/hello.hpp"
#include "connect/client/race.hpp"

namespace retsim::client {

// The harmless ways in which a client, or the catalog that it really meets, may differ.
struct Settings {
  // Throws Error for an unknown name or a value out of range.
  explicit Settings(DeclaredSettings declared);

  Rules rules;                        // With those that an adapter may declare too.
  std::optional<Duration> fixed_age;  // It ignores the cutoff that it is given, and uses this.
  bool takes_retain_last = false;
  bool catalog_guards_refs = false;  // Removing a snapshot that a ref holds is a conflict.
};

}  // namespace retsim::client
