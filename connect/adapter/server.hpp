#pragma once

#include <functional>
#include <string_view>

#include "model/variant.hpp"

namespace retsim {

// Answers the protocol as `variant` until the file descriptor `input` ends. Replies go to `send`
// before it waits for more input. A bad request is answered; Error is thrown only for input
// that is no stream of lines at all.
void serve(const Variant& variant, int input, const std::function<void(std::string_view)>& send);

}  // namespace retsim
