//   sum     = product {("+" | "-") product}
//   product = factor {"*" factor}
//   factor  = "now" | "n" | digits [unit] | name "(" [period ","] sum ")" | "(" sum ")"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "base/error.hpp"
#include "base/text.hpp"
#include "model/quirks/formula/formula.hpp"

namespace retsim {
namespace {

using Operation = Formula::Operation;
using Step = Formula::Step;

constexpr std::size_t longest_formula = 1000;
constexpr std::size_t most_steps = 32;
constexpr int deepest_nesting = 32;
// Small enough that a product with any count fits in 64 bits.
constexpr std::int64_t largest_number = 1'000'000'000;

constexpr std::string_view digit_characters = "0123456789";
constexpr std::string_view letter_characters =
    "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_";

template <typename Meaning, std::size_t Size>
using Words = std::array<std::pair<std::string_view, Meaning>, Size>;

constexpr Words<Operation, 5> function_names{{{"local", Operation::local},
                                              {"utc", Operation::utc},
                                              {"settled", Operation::settled},
                                              {"instant", Operation::instant},
                                              {"trunc", Operation::trunc}}};
constexpr Words<Unit, 8> unit_suffixes{{{"us", Unit::microsecond},
                                        {"ms", Unit::millisecond},
                                        {"s", Unit::second},
                                        {"min", Unit::minute},
                                        {"h", Unit::hour},
                                        {"d", Unit::day},
                                        {"mo", Unit::month},
                                        {"y", Unit::year}}};

template <typename Meaning, std::size_t Size>
std::optional<Meaning> meaning_of(std::string_view word, const Words<Meaning, Size>& words) {
  for (const auto& [spelling, meaning] : words) {
    if (word == spelling) return meaning;
  }
  return {};
}

// What a part of a formula stands for. A number is one addition without a unit, a length is one or
// more additions, and a time is the steps that lead to it from `now`.
struct Operand {
  enum class Type : std::uint8_t { number, length, instant, reading };

  [[nodiscard]] bool is_time() const { return type == Type::instant || type == Type::reading; }
  [[nodiscard]] std::string_view noun() const {
    constexpr std::array nouns{"a number", "a length of time", "an instant", "a clock reading"};
    return nouns.at(static_cast<std::size_t>(type));
  }

  Type type{};
  std::vector<Step> steps;
  std::size_t place = 0;
};
using Type = Operand::Type;

[[noreturn]] void fail_at(std::size_t place, std::string_view cause_and_remedy) {
  throw Error{fmt::format("at character {}, {}", place + 1, cause_and_remedy)};
}

std::int64_t within_limit(std::int64_t number, std::size_t place) {
  if (std::abs(number) <= largest_number) return number;
  fail_at(place, "the number is over 1,000,000,000. Use a larger unit.");
}

void append_step(Operand& operand, Step step, std::size_t place) {
  step.gives_instant = operand.type == Type::instant;
  operand.steps.push_back(step);
  if (operand.steps.size() > most_steps) {
    fail_at(place, fmt::format("the formula has over {} steps. Simplify it.", most_steps));
  }
}

void require_type(const Operand& operand, Type wanted, std::string_view who_wants) {
  if (operand.type == wanted) return;
  const std::string_view remedy = !operand.is_time() ? "Start from now, as in local(now) - n * 1h."
                                  : wanted == Type::reading
                                      ? "Put it in local(), settled() or utc()."
                                      : "Put it in instant().";
  fail_at(operand.place, fmt::format("{} {}, but this is {}. {}", who_wants, Operand{wanted}.noun(),
                                     operand.noun(), remedy));
}

Operand multiplied(Operand left, Operand right) {
  const std::size_t place = left.place;
  if (right.type != Type::number) std::swap(left, right);
  if (right.type != Type::number || left.is_time()) {
    fail_at(place, "only a number or a length can be multiplied, and by a number. Write n * 1h.");
  }
  const Step by = right.steps.front();
  for (Step& step : left.steps) {
    if (step.per_count != 0 && by.per_count != 0) {
      fail_at(place, "n is multiplied by itself. Use it once in a product.");
    }
    step.per_count =
        within_limit(step.per_count * by.constant + step.constant * by.per_count, place);
    step.constant = within_limit(step.constant * by.constant, place);
  }
  left.place = place;
  return left;
}

Operand added(Operand left, int sign, const Operand& right) {
  if (left.type == Type::number && right.type == Type::number) {
    Step& sum = left.steps.front();
    sum.per_count = within_limit(sum.per_count + sign * right.steps[0].per_count, right.place);
    sum.constant = within_limit(sum.constant + sign * right.steps[0].constant, right.place);
    return left;
  }
  if (right.is_time()) {
    fail_at(right.place,
            fmt::format("{} cannot be {} {}. Put one time first, and then lengths, as "
                        "in local(now) - n * 1h.",
                        right.noun(), sign > 0 ? "added to" : "taken from", left.noun()));
  }
  if (left.type == Type::number || right.type == Type::number) {
    fail_at((right.type == Type::number ? right : left).place,
            "the number has no unit. Multiply it by one, as in (n + 1) * 1h.");
  }
  for (Step step : right.steps) {
    if (left.type == Type::instant && step.unit > Unit::day) {
      fail_at(right.place,
              "months and years have no fixed length, so they cannot move an instant. Put the "
              "instant in local() or utc() first.");
    }
    step.per_count *= sign;
    step.constant *= sign;
    append_step(left, step, right.place);
  }
  return left;
}

class FormulaReader {
 public:
  explicit FormulaReader(std::string_view text) : size_(text.size()), rest_(text) {}

  std::vector<Step> whole() {
    const Operand formula = sum();
    if (place() < size_) fail_expecting("'+', '-' or the end");
    require_type(formula, Type::reading, "a formula must give");
    return formula.steps;
  }

 private:
  Operand sum() {
    if (++depth_ > deepest_nesting) {
      fail_at(place(), fmt::format("brackets nest {} deep. Simplify it.", deepest_nesting));
    }
    Operand total = product();
    while (const int sign = accept('+') ? 1 : accept('-') ? -1 : 0) {
      total = added(std::move(total), sign, product());
    }
    --depth_;
    return total;
  }

  Operand product() {
    Operand total = factor();
    while (accept('*')) total = multiplied(std::move(total), factor());
    return total;
  }

  Operand factor() {
    const std::size_t start = place();
    Operand operand;
    if (accept('(')) {
      operand = sum();
      expect(')');
    } else if (const std::string_view digits = take(rest_, digit_characters); !digits.empty()) {
      operand = amount(within_limit(parse_integer(digits).value_or(largest_number + 1), start));
    } else {
      operand = named(word(), start);
    }
    operand.place = start;
    return operand;
  }

  Operand amount(std::int64_t number) {
    const std::size_t start = place();
    if (rest_.starts_with('.')) fail_at(start, "numbers are whole. Use a finer unit, as in 90min.");
    const std::string suffix = word();
    const std::optional<Unit> unit = meaning_of(suffix, unit_suffixes);
    if (!unit && !suffix.empty()) {
      fail_at(start, in_quotes(suffix) +
                         " is not a unit. Use us, ms, s, min, h, d, mo or y, and '*' to multiply.");
    }
    return {unit ? Type::length : Type::number,
            {{.operation = Operation::add, .unit = unit.value_or(Unit{}), .constant = number}}};
  }

  Operand named(const std::string& name, std::size_t start) {
    if (name.empty()) fail_expecting("now, n, a number or a function");
    if (name == "now") return {Type::instant};
    if (name == "n") return {Type::number, {{.operation = Operation::add, .per_count = 1}}};
    const std::optional<Operation> operation = meaning_of(name, function_names);
    if (!operation) {
      const std::vector<std::string> names{"now", "local", "utc", "settled", "instant", "trunc"};
      fail_at(start, fmt::format("{} is unknown. {}Use n, {}.", in_quotes(name),
                                 did_you_mean(name, names), join(names, ", ")));
    }
    expect('(');
    const Step step{*operation, *operation == Operation::trunc ? period() : Unit{}};
    Operand time = sum();
    expect(')');
    const bool takes_reading = *operation == Operation::trunc || *operation == Operation::instant;
    require_type(time, takes_reading ? Type::reading : Type::instant, name + "() takes");
    time.type = *operation == Operation::instant ? Type::instant : Type::reading;
    append_step(time, step, start);
    return time;
  }

  Unit period() {
    const std::size_t start = place();
    const std::optional<Unit> unit = granularity_named(word());
    if (!unit) {
      fail_at(start, "trunc() takes hour, day, month or year first. Write trunc(day, local(now)).");
    }
    expect(',');
    return *unit;
  }

  // Of the next token.
  std::size_t place() {
    take(rest_, " \t\r\n");
    return size_ - rest_.size();
  }

  std::string word() { return lower_case(take(rest_, letter_characters)); }

  bool accept(char symbol) {
    if (place() == size_ || rest_.front() != symbol) return false;
    rest_.remove_prefix(1);
    return true;
  }

  void expect(char symbol) {
    if (!accept(symbol)) fail_expecting(fmt::format("'{}'", symbol));
  }

  [[noreturn]] void fail_expecting(std::string_view expected) {
    const std::size_t start = place();
    fail_at(start, fmt::format("expected {}, but found {}. Write it like trunc(day, local(now)) - "
                               "n * 1d.",
                               expected, rest_.empty() ? "the end" : in_quotes(rest_)));
  }

  std::size_t size_;
  std::string_view rest_;
  int depth_ = 0;
};

}  // namespace

Formula parse_formula(std::string_view text) {
  if (text.size() > longest_formula) {
    throw Error{"the formula is longer than 1,000 characters. Simplify it."};
  }
  Formula formula{std::string{trim(text)}, FormulaReader{text}.whole()};
  // Reports show it on one line.
  std::ranges::replace_if(formula.text, [](char c) { return c < ' '; }, ' ');
  return formula;
}

}  // namespace retsim
