#pragma once

namespace retsim::client {

// Uses Landlock, as far as the kernel supports it, to forbid signals to other processes than the
// caller's descendants, and connections to their Unix sockets. Requires no_new_privs.
// Returns -1 and sets errno on failure. Async-signal-safe.
int restrict_to_own_processes();

}  // namespace retsim::client
