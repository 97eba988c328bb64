#pragma once

#include <z3++.h>

#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <thread>
#include <vector>

#include "model/time/instant.hpp"

namespace retsim::symbolic {

// An integer without bounds, or a truth value. Times and lengths are in microseconds.
using Term = z3::expr;

// Thrown when a query runs out of its limit, or code has too many paths.
struct GaveUp {};
// Thrown once SolverOptions::should_stop has returned true.
struct Interrupted {};

struct SolverOptions {
  // Bounds each query in Z3's own steps, which do not depend on the machine's speed.
  std::uint32_t limit;
  // May be empty. It is called from several threads, and must stay true once it is true.
  std::function<bool()> should_stop;
};

// Z3, and a way to follow every path through C++ code that compares terms. A thread has at most one
// at a time, which is where the functions below the class make their terms.
class Solver {
 public:
  explicit Solver(SolverOptions options);
  Solver(const Solver&) = delete;
  Solver& operator=(const Solver&) = delete;
  ~Solver();
  static Solver& current();

  z3::context& context() { return context_; }
  void throw_if_interrupted() const;
  // Lowers the limit of later calls to example_of(), if it is above `max_limit`.
  void cap_limit(std::uint32_t max_limit);
  void assume(const Term& fact);
  // Values that meet the condition and every assumption, or nothing if there are none.
  std::optional<z3::model> example_of(const Term& condition);

  // The unknown that stands for function(argument). The first time, `constrain` gets to say what is
  // true of it.
  Term apply(const std::string& function, const Term& argument,
             const std::function<void(const Term& value)>& constrain);

  // Rounded down. The divisor must be positive.
  Term quotient(const Term& value, std::int64_t divisor);

  // Runs `code` once for each way that its comparisons can go, and gives one term for all of them.
  Term over_all_paths(const std::function<Term()>& code);
  // For that code: which way a comparison goes on this path, and a value that C++ holds in 64 bits.
  bool branch(const Term& condition);
  Term checked(const Term& value);
  // Code that breaks a precondition counts as overflowing: either way, anything may follow.
  void require(const Term& precondition);

  // For each use of over_all_paths(), the condition of each path.
  [[nodiscard]] const std::vector<std::vector<Term>>& paths() const { return paths_; }
  // That some path overflows.
  [[nodiscard]] Term overflows() const { return z3::mk_or(overflows_); }

 private:
  struct Choice {
    bool taken;
    bool other_is_left;
  };

  std::optional<z3::model> find_example(z3::solver& solver, const Term& condition) const;
  // Interrupts the running query whenever should_stop is true, until `token` is stopped.
  void poll_for_stop(const std::stop_token& token);

  SolverOptions options_;
  z3::context context_;
  z3::solver solver_{context_, z3::solver::simple{}};
  // Rules out paths. It knows only what was assumed since the code began, which is much quicker.
  z3::solver pruner_{context_, z3::solver::simple{}};
  std::map<std::int64_t, std::vector<std::pair<Term, Term>>> quotients_;  // By divisor.
  // By name. Holding the argument keeps its id from being used again.
  std::map<std::string, Term> arguments_;
  std::vector<Choice> choices_;
  z3::expr_vector conditions_{context_};  // Of the choices made so far on this path.
  std::vector<std::vector<Term>> paths_;
  z3::expr_vector overflows_{context_};
  std::jthread stop_poller_;  // Declared last, so that it is joined before the solvers are freed.
};

Term unknown(const std::string& name);
Term truth(bool value);
Term number(std::int64_t value);
inline Term number(retsim::Duration length) { return number(length.count()); }
template <typename Clock>
Term number(std::chrono::time_point<Clock, retsim::Duration> time) {
  return number(time.time_since_epoch());
}
// Both bounds are included.
inline Term between(const Term& low, const Term& value, const Term& high) {
  return low <= value && value <= high;
}
inline Term quotient(const Term& value, std::int64_t divisor) {
  return Solver::current().quotient(value, divisor);
}
std::int64_t value_in(const z3::model& example, const Term& term);

}  // namespace retsim::symbolic
