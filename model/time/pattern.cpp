#include "model/time/pattern.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cassert>

#include "base/error.hpp"
#include "base/text.hpp"
#include "model/time/pattern_field.hpp"

namespace retsim {
namespace {

constexpr std::size_t longest_pattern = 1000;

bool is_letter(char c) { return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z'); }

std::string spelling(const PatternPart& field) {
  return in_quotes(std::string(static_cast<std::size_t>(field.width), field.letter));
}

// Takes a quoted literal, from just after its opening quote.
std::string take_literal(std::string_view& text) {
  std::string literal;
  while (true) {
    const std::size_t quote = text.find('\'');
    if (quote == std::string_view::npos) throw Error{"a quote is not closed"};
    literal += text.substr(0, quote);
    text.remove_prefix(quote + 1);
    if (!text.starts_with('\'')) return literal.empty() ? "'" : literal;
    literal += '\'';
    text.remove_prefix(1);
  }
}

int take_run(std::string_view& text) {
  const std::size_t length = std::min(text.find_first_not_of(text.front()), text.size());
  text.remove_prefix(length);
  return static_cast<int>(length);
}

PatternPart take_field(std::string_view& text) {
  PatternPart field;
  if (text.front() == 'p') field.padded_width = take_run(text);
  if (text.empty() || !is_letter(text.front())) throw Error{"'p' has no field to pad"};
  field.letter = text.front();
  field.width = take_run(text);
  if (field_kind(field) == nullptr) throw Error{spelling(field) + " is not a field"};
  return field;
}

std::vector<PatternPart> parts_of(std::string_view text) {
  if (text.size() > longest_pattern) throw Error{"it is longer than 1,000 characters"};
  std::vector<PatternPart> parts;
  int open_brackets = 0;
  while (!text.empty()) {
    const char c = text.front();
    if (is_letter(c)) {
      parts.push_back(take_field(text));
      continue;
    }
    text.remove_prefix(1);
    if (c == '{' || c == '}' || c == '#') throw Error{fmt::format("'{}' is reserved", c)};
    if (c == '[' || c == ']') {
      open_brackets += c == '[' ? 1 : -1;
      if (open_brackets < 0) throw Error{"a ']' has no '['"};
    } else {
      parts.push_back({.literal = c == '\'' ? take_literal(text) : std::string{c}});
    }
  }
  return parts;
}

std::optional<Unit> unit_of(const PatternPart& part) {
  if (part.letter == 'S' && part.width <= 3) return Unit::millisecond;
  return part.letter == 0 ? std::nullopt : field_kind(part)->unit;
}

// Whether the field counts up, in digits of one width, through each period of `known`.
bool counts_within(const PatternPart& field, std::optional<Unit> known) {
  if (field.padded_width > 0) return false;
  if (!known) return (field.letter == 'y' || field.letter == 'u') && field.width >= 4;
  // clang-format off
  switch (field.letter) {
    case 'Q': case 'q': return true;
    case 'M': case 'L': return field.width == 2;
    case 'D': return field.width == 3;
    case 'd': return field.width == 2 && known == Unit::month;
    case 'H': return field.width == 2 && known == Unit::day;
    case 'm': return field.width == 2 && known == Unit::hour;
    case 's': return field.width == 2 && known == Unit::minute;
    case 'S': return known == Unit::second;
    default: return false;
  }
  // clang-format on
}

std::string why_out_of_order(const PatternPart& field, std::optional<Unit> known) {
  if (known) {
    return fmt::format("{} does not count up, in digits of one width, through each {}",
                       spelling(field), name_of(*known));
  }
  return fmt::format("it starts with {}, not with the year as 'yyyy'", spelling(field));
}

// Sets the field in `civil` from the digits that start `text`.
bool read_field(const PatternPart& field, std::string_view text, Civil& civil) {
  const bool is_quarter = field.letter == 'Q' || field.letter == 'q';
  if (is_quarter && (field.width == 2 || field.width == 3) && !text.empty()) text.remove_prefix(1);
  const std::size_t width = is_quarter ? 1 : static_cast<std::size_t>(field.width);
  const std::int64_t digits = parse_integer(text.substr(0, width)).value_or(-1);
  if (digits < 0 || digits > 999'999'999) return false;
  const int number = static_cast<int>(digits);
  // clang-format off
  switch (field.letter) {
    case 'y': case 'u': civil.year = number; break;
    case 'Q': case 'q': civil.month = number * 3 - 2; break;
    case 'M': case 'L': civil.month = number; break;
    case 'd': civil.day = number; break;
    case 'H': civil.hour = number; break;
    case 'm': civil.minute = number; break;
    case 's': civil.second = number; break;
    case 'D':
      civil = civil_of(add_periods(reading_of({.year = civil.year}), number - 1, Unit::day));
      break;
    default:
      civil.microsecond = std::stoi((std::string{text.substr(0, width)} + "00000").substr(0, 6));
  }
  // clang-format on
  return civil.year >= 1 && civil.year <= 9999 && is_valid(civil);
}

void append_part(std::string& text, const PatternPart& part, const Moment& moment) {
  if (part.letter == 0) {
    for (const char c : part.literal) text += c;
    return;
  }
  const std::size_t start = text.size();
  append_field(text, part, moment);
  const auto padded = static_cast<std::size_t>(part.padded_width);
  if (text.size() - start < padded) text.insert(start, padded - (text.size() - start), ' ');
}

std::optional<WallClock> read_label(const Pattern& pattern, const std::vector<bool>& informative,
                                    std::string_view label, const Zone& zone) {
  Moment moment{.zone = zone};
  // Printing each part as it is read finds where the next one starts, and what cannot be there.
  std::string printed;
  for (std::size_t i = 0; i < pattern.parts().size(); ++i) {
    if (informative[i]) {
      if (printed.size() >= label.size()) return {};
      if (!read_field(pattern.parts()[i], label.substr(printed.size()), moment.civil)) return {};
      moment.reading = reading_of(moment.civil);
    }
    append_part(printed, pattern.parts()[i], moment);
  }
  if (printed != label) return {};
  // A later field may have contradicted an earlier one, as day 366 of a common year does.
  const bool may_contradict = std::ranges::any_of(pattern.parts(), [](const PatternPart& part) {
    return part.letter == 'D' || part.letter == 'Q' || part.letter == 'q';
  });
  if (may_contradict && pattern.format(moment.reading, {}, moment.zone) != label) return {};
  return moment.reading;
}

}  // namespace

struct Pattern::Compiled {
  std::string text;
  std::vector<PatternPart> parts;
  std::string flaw;
  std::string disorder;
  bool carries_zone = false;
  Unit unit = Unit::year;
  // For each part, whether it says something that the parts before it do not.
  std::vector<bool> informative;

  // Labels sort if each field either follows from those before it or counts up within them.
  void analyse() {
    std::optional<Unit> known;
    for (const PatternPart& part : parts) {
      const std::optional<Unit> own = unit_of(part);
      carries_zone = carries_zone || (part.letter != 0 && !own);
      informative.push_back(own && part.letter != 'G' && (!known || *own < *known));
      if (!informative.back()) continue;
      if (disorder.empty() && !counts_within(part, known)) disorder = why_out_of_order(part, known);
      known = own;
    }
    if (!known) disorder = "it prints no date";
    unit = known.value_or(Unit::year);
  }
};

Pattern::Pattern() {
  static const Pattern empty{""};
  // The pointer does not own it, so that threads share no reference count.
  compiled_ = std::shared_ptr<const Compiled>{std::shared_ptr<void>{}, empty.compiled_.get()};
}

Pattern::Pattern(std::string_view text) {
  Compiled compiled{.text = std::string{text}};
  try {
    compiled.parts = parts_of(text);
    compiled.analyse();
  } catch (const Error& error) {
    compiled.flaw = compiled.disorder = error.what();
  }
  compiled_ = std::make_shared<const Compiled>(std::move(compiled));
}

const std::string& Pattern::text() const { return compiled_->text; }
const std::vector<PatternPart>& Pattern::parts() const { return compiled_->parts; }
const std::string& Pattern::flaw() const { return compiled_->flaw; }
const std::string& Pattern::disorder() const { return compiled_->disorder; }
bool Pattern::carries_zone() const { return compiled_->carries_zone; }
Unit Pattern::unit() const { return compiled_->unit; }

std::string Pattern::format(Instant at, const Zone& zone) const {
  const std::chrono::seconds offset = zone.offset_at(at);
  return format(utc_reading(at + offset), offset, zone);
}

std::string Pattern::format(WallClock reading, std::chrono::seconds offset,
                            const Zone& zone) const {
  assert(flaw().empty());
  const Moment moment{reading, civil_of(reading), offset, zone};
  std::string label;
  for (const PatternPart& part : parts()) append_part(label, part, moment);
  return label;
}

std::optional<WallClock> Pattern::parse(std::string_view label) const {
  assert(disorder().empty());
  const auto reading = read_label(*this, compiled_->informative, label, Zone{});
  if (reading || !carries_zone()) return reading;
  // As a zone, UTC prints as "Z" or as "UTC".
  static const Zone named_utc = Zone::named("UTC");
  return read_label(*this, compiled_->informative, label, named_utc);
}

}  // namespace retsim
