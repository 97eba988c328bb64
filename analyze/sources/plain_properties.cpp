// Table properties are an object of strings. A general parser needs them copied twice, and then
// spends longer on starting than on so short a text.

#include "analyze/sources/property_reader.hpp"
#include "base/short_text.hpp"

namespace retsim::optimizer {
namespace {

// It accepts nothing that is not JSON, and need not accept all that is.
class PlainJson {
 public:
  explicit PlainJson(PropertyReader::Text text)
      : next_(text.json.data()),
        end_(next_ + text.json.size()),
        has_doubled_quotes_(text.has_doubled_quotes) {}

  struct String {
    std::string_view text;
    bool has_escapes = false;
  };

  [[nodiscard]] bool is_at_end() const { return next_ == end_; }

  bool take(char wanted) {
    if (next_ == end_ || *next_ != wanted) return false;
    ++next_;
    return true;
  }

  // MySQL prints a space after each colon and comma.
  bool take_with_space(char wanted) {
    if (!take(wanted)) return false;
    take(' ');
    return true;
  }

  bool take_string(String& string) {
    if (!take_quote()) return false;
    const char* start = next_;
    for (skip_plain_bytes(); take('\\'); skip_plain_bytes()) {
      string.has_escapes = true;
      if (!take_quote() && !take('\\') && !take('/') && !take('n')) return false;
    }
    string.text = {start, next_};
    return take_quote();
  }

 private:
  bool take_quote() {
    if (!has_doubled_quotes_) return take('"');
    if (end_ - next_ < 2 || next_[0] != '"' || next_[1] != '"') return false;
    next_ += 2;
    return true;
  }

  // Up to a quote, a backslash or a control character.
  void skip_plain_bytes() {
    for (; end_ - next_ >= std::ptrdiff_t{sizeof(SixteenBytes)}; next_ += sizeof(SixteenBytes)) {
      const auto bytes = word_at<SixteenBytes>(next_);
      const SixteenBytes found = (bytes == '"') | (bytes == '\\') | ((bytes & ~0x1f) == 0);
      if (!has_any_bit(found)) continue;
      next_ += first_with_a_bit(found);
      return;
    }
    while (next_ != end_ && *next_ != '"' && *next_ != '\\' && (*next_ & ~0x1f) != 0) ++next_;
  }

  const char* next_;
  const char* end_;
  bool has_doubled_quotes_;
};

}  // namespace

[[gnu::flatten]] std::optional<std::string_view> PropertyReader::plain_value_in(Text text) const {
  PlainJson json{text};
  if (!json.take('{')) return {};
  std::string_view found;
  do {
    PlainJson::String key;
    PlainJson::String value;
    if (!json.take_string(key) || key.has_escapes) return {};
    if (!json.take_with_space(':') || !json.take_string(value)) return {};
    if (key.text != key_) continue;
    if (value.has_escapes) return {};
    found = value.text;
  } while (json.take_with_space(','));
  if (!json.take('}') || !json.is_at_end()) return {};
  return found;
}

}  // namespace retsim::optimizer
