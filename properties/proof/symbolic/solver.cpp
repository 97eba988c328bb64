#include "properties/proof/symbolic/solver.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cassert>
#include <condition_variable>
#include <limits>
#include <mutex>

namespace retsim::symbolic {
namespace {

constexpr std::size_t longest_path = 64;
constexpr std::size_t most_paths = 1000;
constexpr std::chrono::milliseconds stop_poll_interval{50};

thread_local Solver* current_solver = nullptr;

}  // namespace

Solver::Solver(SolverOptions options) : options_(std::move(options)) {
  assert(current_solver == nullptr && options_.limit > 0);
  for (z3::solver* solver : {&solver_, &pruner_}) {
    solver->set("rlimit", options_.limit);
    // By default, Z3 replaces the program's SIGINT handler during each query.
    solver->set("ctrl_c", false);
  }
  if (options_.should_stop) {
    stop_poller_ = std::jthread{[this](const std::stop_token& token) { poll_for_stop(token); }};
  }
  current_solver = this;
}

Solver::~Solver() { current_solver = nullptr; }

Solver& Solver::current() { return *current_solver; }

void Solver::throw_if_interrupted() const {
  if (options_.should_stop && options_.should_stop()) throw Interrupted{};
}

void Solver::cap_limit(std::uint32_t max_limit) {
  solver_.set("rlimit", std::min(options_.limit, max_limit));
}

// Z3 ignores an interrupt that arrives between queries, so it is repeated.
void Solver::poll_for_stop(const std::stop_token& token) {
  std::mutex mutex;
  std::unique_lock lock{mutex};
  std::condition_variable_any wakeup;
  while (
      !wakeup.wait_for(lock, token, stop_poll_interval, [&] { return token.stop_requested(); })) {
    if (!options_.should_stop()) continue;
    Z3_solver_interrupt(context_, solver_);
    Z3_solver_interrupt(context_, pruner_);
  }
}

std::optional<z3::model> Solver::find_example(z3::solver& solver, const Term& condition) const {
  throw_if_interrupted();
  try {
    solver.push();
    solver.add(condition);
    const z3::check_result answer = solver.check();
    throw_if_interrupted();
    std::optional<z3::model> example;
    if (answer == z3::sat) example = solver.get_model();
    solver.pop();
    if (answer == z3::unknown) throw GaveUp{};
    return example;
  } catch (const z3::exception&) {
    // Some phases of a query report an interrupt as an error.
    throw_if_interrupted();
    throw;
  }
}

void Solver::assume(const Term& fact) {
  solver_.add(fact);
  pruner_.add(fact);
}

std::optional<z3::model> Solver::example_of(const Term& condition) {
  return find_example(solver_, condition);
}

Term Solver::apply(const std::string& function, const Term& argument,
                   const std::function<void(const Term&)>& constrain) {
  const Term plain = argument.simplify();
  const std::string name = fmt::format("{}({})", function, plain.id());
  Term value = unknown(name);
  if (arguments_.try_emplace(name, plain).second) constrain(value);
  return value;
}

Term Solver::quotient(const Term& value, std::int64_t divisor) {
  if (divisor == 1) return value;
  return apply(fmt::format("quotient by {}", divisor), value, [&](const Term& whole) {
    assume(between(number(0), value - whole * number(divisor), number(divisor - 1)));
    // These follow, but the solver is slow to see it.
    for (const auto& [other_value, other_whole] : quotients_[divisor]) {
      assume(value < other_value || whole >= other_whole);
      assume(value > other_value || whole <= other_whole);
    }
    quotients_[divisor].emplace_back(value, whole);
  });
}

// Depth first: each run repeats the choices of the last, up to the latest one with a side left.
Term Solver::over_all_paths(const std::function<Term()>& code) {
  assert(choices_.empty());
  pruner_.reset();
  std::vector<Term>& paths = paths_.emplace_back();
  std::vector<Term> merged;
  while (true) {
    conditions_.resize(0);
    const Term value = code();
    paths.push_back(z3::mk_and(conditions_));
    merged.push_back(merged.empty() ? value : z3::ite(paths.back(), value, merged.back()));
    if (paths.size() > most_paths) throw GaveUp{};
    while (!choices_.empty() && !choices_.back().other_is_left) choices_.pop_back();
    if (choices_.empty()) return merged.back();
    choices_.back() = {.taken = !choices_.back().taken, .other_is_left = false};
  }
}

bool Solver::branch(const Term& condition) {
  if (conditions_.size() == choices_.size()) {
    if (choices_.size() == longest_path) throw GaveUp{};
    const Term path = z3::mk_and(conditions_);
    const bool can_hold = find_example(pruner_, path && condition).has_value();
    choices_.push_back(
        {can_hold, can_hold && find_example(pruner_, path && !condition).has_value()});
  }
  const bool taken = choices_[conditions_.size()].taken;
  conditions_.push_back(taken ? condition : !condition);
  return taken;
}

Term Solver::checked(const Term& value) {
  using Limits = std::numeric_limits<std::int64_t>;
  require(between(number(Limits::min()), value, number(Limits::max())));
  return value;
}

void Solver::require(const Term& precondition) {
  overflows_.push_back(z3::mk_and(conditions_) && !precondition);
}

Term unknown(const std::string& name) {
  return Solver::current().context().int_const(name.c_str());
}

Term truth(bool value) { return Solver::current().context().bool_val(value); }

Term number(std::int64_t value) { return Solver::current().context().int_val(value); }

std::int64_t value_in(const z3::model& example, const Term& term) {
  return example.eval(term, true).get_numeral_int64();
}

}  // namespace retsim::symbolic
