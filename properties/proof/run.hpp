#pragma once

#include <string>

#include "properties/proof/rule.hpp"

namespace retsim::proof {

using symbolic::Term;

// One run of a rule in any zone, at any time and with any count that retsim accepts.
class Run {
 public:
  Run(symbolic::Theory& known, const Rule& rule, const RetentionLayout& of_table);
  // The same rule on the same table.
  [[nodiscard]] Run again(const Term& other_now, const Term& other_count) const;

  // The instant of any row whose time, and stored value, lie in the years 1 to 9999.
  [[nodiscard]] Term any_row(const std::string& name) const;
  // What the column holds for a row, as a clock reading. A label rounds that down.
  [[nodiscard]] Term stored(const Term& row) const;
  [[nodiscard]] Term partition_of(const Term& row) const;
  [[nodiscard]] Term deletes(const Term& row) const;

  symbolic::Theory& theory;
  const RetentionLayout layout;
  const Term now;
  const Term count;

 private:
  Run(symbolic::Theory& known, const Rule& rule, const RetentionLayout& of_table, const Term& at,
      const Term& periods);

  const Rule& rule_;
  const Term cutoff_;
};

}  // namespace retsim::proof
