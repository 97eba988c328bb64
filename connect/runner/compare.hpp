#pragma once

#include <string>

#include "model/subject.hpp"

namespace retsim {

inline bool is_unsupported(const Reply& reply) {
  return std::holds_alternative<Unsupported>(reply);
}
// Whether the subject did what was asked, or some of it: it neither declined nor changed nothing
// because of an error.
bool is_answer(const Reply& reply);
// The reason that it gave for anything else.
std::string why_declined(const Reply& reply);

// The most serious way in which two replies to one request differ, from a fixed list that calls the
// subjects A and B: "A deletes more". Empty if they agree in effect; wording never counts. Requires
// that neither is Unsupported.
std::string_view disagreement(const Reply& a, const Reply& b);

}  // namespace retsim
