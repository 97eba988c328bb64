#include "model/quirks/retention/formulas.hpp"

#include <fmt/core.h>

#include <array>

#include "base/text.hpp"
#include "model/time/time_text.hpp"

namespace retsim::openhouse {
namespace {

using namespace std::chrono_literals;

// Past this, Spark's microseconds overflow.
bool overflows(const RetentionPolicy& policy) {
  return policy.count > 270'000 * average_length(Unit::year) / average_length(policy.granularity);
}

// Calendar arithmetic in a zone, keeping the offset where the reading is repeated.
Instant minus_periods(Instant from, std::int64_t count, Unit unit, const Zone& zone) {
  if (unit == Unit::hour) return from - count * 1h;
  return resolve_as_java(zone, add_periods(zone.wall(from), -count, unit), from);
}

Instant start_of_period(Instant at, Unit unit, const Zone& zone) {
  const auto hint = unit <= Unit::day ? std::optional{at} : std::nullopt;
  return resolve_as_java(zone, round_down(zone.wall(at), unit), hint);
}

// Spark prints a year before 1 with a sign, where java.time's 'y' counts up again.
std::string sql_label(const Pattern& pattern, Instant at, const Zone& session) {
  if (session.wall(at) >= utc_reading(start_of_year_1)) return pattern.format(at, session);
  std::string signed_years = pattern.text();
  for (char& letter : signed_years) letter = letter == 'y' ? 'u' : letter;
  return Pattern{signed_years}.format(at, session);
}

// What a backslash and this character mean in a Spark SQL string.
std::string unescaped(char c) {
  if (c == '_' || c == '%') return {'\\', c};
  constexpr std::string_view names = "0bnrtZ";
  constexpr std::array<char, 6> controls{'\0', '\b', '\n', '\r', '\t', '\x1a'};
  const std::size_t index = names.find(c);
  return {index == std::string_view::npos ? c : controls.at(index)};
}

}  // namespace

Cutoff sql_cutoff(const RetentionRequest& request, const Zone& session, Derivation* derivation) {
  const RetentionPolicy& policy = request.policy;
  if (overflows(policy)) return {.failure = "the interval overflows in Spark"};
  const WallClock literal = policy.zone_or_utc().wall(request.now);
  const Instant start = resolve_as_java(session, literal);
  // Spark keeps an interval of hours as whole days and a remainder.
  const Instant earlier =
      policy.granularity == Unit::hour
          ? minus_periods(start, policy.count / 24, Unit::day, session) - policy.count % 24 * 1h
          : minus_periods(start, policy.count, policy.granularity, session);
  if (derivation != nullptr) {
    derivation->push_back(
        {"SQL literal", to_text(literal), "now in the policy's zone, with no offset"});
    derivation->push_back({"Spark reads it as", local_and_utc(start, session),
                           fmt::format("in the session's zone, {}", session.id())});
    derivation->push_back({periods_text(policy) + " earlier", local_and_utc(earlier, session), ""});
  }
  if (request.column.kind == ColumnKind::label) {
    return {.value = sql_label(request.column.pattern, earlier, session)};
  }
  return {.value = start_of_period(earlier, policy.granularity, session)};
}

Cutoff fixed_length_cutoff(const RetentionRequest& request, Derivation* derivation) {
  const RetentionPolicy& policy = request.policy;
  const bool is_label = request.column.kind == ColumnKind::label;
  if (!is_label && policy.granularity > Unit::day) {
    return {.failure =
                fmt::format("java.time cannot truncate to a {}", name_of(policy.granularity))};
  }
  if (overflows(policy)) return {.failure = "the backup cutoff is beyond any timestamp"};
  const Zone zone = policy.zone_or_utc();
  const Duration length = average_length(policy.granularity);
  const Instant earlier = request.now - policy.count * length;
  if (derivation != nullptr) {
    const std::string how = policy.granularity > Unit::day
                                ? "of average length, " + to_text(length) + " each"
                                : "of elapsed time, whatever the clocks do";
    derivation->push_back(
        {"backup steps back to", local_and_utc(earlier, zone), periods_text(policy) + " " + how});
  }
  if (is_label) return {.value = request.column.pattern.format(earlier, zone)};
  return {.value = start_of_period(earlier, policy.granularity, zone)};
}

Instant snapped_instant(const RetentionRequest& request, Derivation* derivation) {
  const RetentionPolicy& policy = request.policy;
  const Zone zone = policy.zone_or_utc();
  const Instant start = start_of_period(request.now, policy.granularity, zone);
  const Instant earlier = minus_periods(start, policy.count, policy.granularity, zone);
  if (derivation != nullptr) {
    derivation->push_back({fmt::format("this {} began", name_of(policy.granularity)),
                           local_and_utc(start, zone), "by the wall clock"});
    derivation->push_back({periods_text(policy) + " earlier", local_and_utc(earlier, zone),
                           "then rounded down to the start of a UTC partition"});
  }
  return start_of_period(earlier, policy.granularity, Zone{});
}

Cutoff stepped_label(const RetentionRequest& request, Derivation* derivation) {
  const RetentionPolicy& policy = request.policy;
  const Zone zone = policy.zone_or_utc();
  const Instant earlier = minus_periods(request.now, policy.count, policy.granularity, zone);
  if (derivation != nullptr) {
    derivation->push_back({"backup steps back to", local_and_utc(earlier, zone), ""});
  }
  return {.value = request.column.pattern.format(earlier, zone)};
}

Cutoff plain_label(const RetentionRequest& request, Derivation* derivation) {
  const RetentionPolicy& policy = request.policy;
  const Zone zone = policy.zone_or_utc();
  const WallClock earlier = add_periods(zone.wall(request.now), -policy.count, policy.granularity);
  if (derivation != nullptr) {
    derivation->push_back({periods_text(policy) + " earlier", to_text(earlier),
                           "in local time, as if clocks never changed"});
  }
  return {.value = request.column.pattern.format(earlier, zone.offset_at(request.now), zone)};
}

std::string rejected_field(const Pattern& pattern) {
  const auto among = [](char letter, std::string_view letters) {
    return letter != 0 && letters.find(letter) != std::string_view::npos;
  };
  for (const PatternPart& part : pattern.parts()) {
    if (among(part.letter, "YuwWecABnN") || (among(part.letter, "MLEQ") && part.width == 5) ||
        (part.letter == 'y' && part.width >= 7) || part.padded_width > 0) {
      return fmt::format("Spark rejects the field '{}'",
                         std::string(static_cast<std::size_t>(part.width), part.letter));
    }
  }
  return "";
}

std::variant<Pattern, Cutoff> pasted_into_sql(const Pattern& pattern) {
  static const Cutoff syntax_error{.failure = "the pattern's quote is a syntax error in the SQL"};
  std::string_view rest = pattern.text();
  std::string joined;
  bool is_arithmetic = false;
  while (!rest.empty()) {
    const char c = rest.front();
    rest.remove_prefix(1);
    if (c == '\\') {
      if (rest.empty()) return syntax_error;
      joined += unescaped(rest.front());
      rest.remove_prefix(1);
    } else if (c == '\'') {
      // Up to the next quote this is SQL code. Strings with nothing between them join up again.
      const std::size_t end = rest.find('\'');
      const std::string_view code = trim(rest.substr(0, end));
      is_arithmetic = is_arithmetic || !code.empty();
      if (end == std::string_view::npos || !(code.empty() || code == "-" || code == "/"))
        return syntax_error;
      rest.remove_prefix(end + 1);
    } else {
      joined += c;
    }
  }
  if (is_arithmetic) {
    return Cutoff{.failure = "the pattern's quotes turn it into arithmetic, so the cutoff is NULL"};
  }
  Pattern read{joined};
  if (!read.flaw().empty()) return Cutoff{.failure = "Spark rejects the pattern: " + read.flaw()};
  return read;
}

}  // namespace retsim::openhouse
