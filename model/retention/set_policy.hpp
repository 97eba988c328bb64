#pragma once

#include <string>
#include <string_view>

#include "model/policies.hpp"

namespace retsim {

// [ALTER TABLE db.t] SET POLICY (RETENTION=30d [WITH TIMEZONE 'zone']
//                                [ON COLUMN dt [WHERE PATTERN='pattern']])
// Throws Error, naming the character at which the statement goes wrong.
StoredRetention parse_set_policy(std::string_view statement);
// The table that such a statement names, or "". Throws Error.
std::string altered_table(std::string_view statement);

// The statement that sets `stored` on table db.t.
std::string set_policy_text(const StoredRetention& stored);

}  // namespace retsim
