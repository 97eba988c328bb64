#pragma once

#include <stdexcept>

namespace retsim {

// Bad input, or a request that the rules refuse. The message names the place, the cause and the
// remedy; a caller that knows more of the place prefixes it.
class Error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

}  // namespace retsim
