#pragma once

#include <concepts>
#include <optional>

#include "properties/proof/symbolic/solver.hpp"

// Numbers and times whose values the solver chooses. They have the names and the operators of the
// ordinary ones, so that the same source compiles for both.
namespace retsim::symbolic {

// Comparing two makes the path branch, and arithmetic is checked for overflow.
template <typename Ordinary>
class Value {
 public:
  template <typename From>
    requires std::constructible_from<Ordinary, From>
  explicit(!std::convertible_to<From, Ordinary>) Value(From constant) noexcept
      : constant_(constant) {}
  explicit Value(const Term& term) : term_(term) {}
  // No moves: z3::expr's move assignment leaks the old term.
  Value(const Value&) = default;
  Value& operator=(const Value&) = default;

  [[nodiscard]] Term term() const { return term_ ? *term_ : number(constant_); }

  friend bool operator==(const Value& a, const Value& b) { return holds(a.term() == b.term()); }
  friend bool operator<(const Value& a, const Value& b) { return holds(a.term() < b.term()); }
  friend bool operator>(const Value& a, const Value& b) { return b < a; }
  friend bool operator<=(const Value& a, const Value& b) { return !(b < a); }
  friend bool operator>=(const Value& a, const Value& b) { return !(a < b); }

 private:
  static bool holds(const Term& condition) { return Solver::current().branch(condition); }

  // A constant can exist before any solver does.
  Ordinary constant_{};
  std::optional<Term> term_;
};

using Count = Value<std::int64_t>;
using Duration = Value<retsim::Duration>;
using Instant = Value<retsim::Instant>;
using WallClock = Value<retsim::WallClock>;

template <typename Type>
concept Time = std::same_as<Type, Instant> || std::same_as<Type, WallClock>;

template <typename Result>
Result computed(const Term& term) {
  return Result{Solver::current().checked(term)};
}

inline Count operator-(const Count& a) { return computed<Count>(-a.term()); }
inline Count operator+(const Count& a, const Count& b) {
  return computed<Count>(a.term() + b.term());
}
inline Count operator-(const Count& a, const Count& b) {
  return computed<Count>(a.term() - b.term());
}
inline Count operator*(const Count& a, std::int64_t b) {
  return computed<Count>(a.term() * number(b));
}

template <typename Rep, typename Period>
Duration operator*(const Count& count, const std::chrono::duration<Rep, Period>& length) {
  return computed<Duration>(count.term() * number(length));
}
inline Duration operator+(const Duration& a, const Duration& b) {
  return computed<Duration>(a.term() + b.term());
}
inline Duration operator-(const Duration& a, const Duration& b) {
  return computed<Duration>(a.term() - b.term());
}

template <Time Point>
Point operator+(const Point& a, const Duration& b) {
  return computed<Point>(a.term() + b.term());
}
template <Time Point>
Point operator-(const Point& a, const Duration& b) {
  return computed<Point>(a.term() - b.term());
}
template <Time Point>
Duration operator-(const Point& a, const Point& b) {
  return computed<Duration>(a.term() - b.term());
}

template <typename Ordinary, typename Other>
Value<Ordinary>& operator+=(Value<Ordinary>& a, const Other& b) {
  return a = a + b;
}
template <typename Ordinary, typename Other>
Value<Ordinary>& operator-=(Value<Ordinary>& a, const Other& b) {
  return a = a - b;
}

}  // namespace retsim::symbolic
