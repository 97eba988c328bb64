#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>

namespace retsim::optimizer {

// Finds one property in the JSON object of `table_properties`.
class PropertyReader {
 public:
  explicit PropertyReader(std::string key);
  ~PropertyReader();

  // Empty if it is absent or null; valid until the next call. As in upstream's JSON library, the
  // last of two equal keys wins, and a bare `true` is the text "true". Throws Error unless all of
  // `json` is one object.
  std::string_view value_in(std::string_view json);

  struct Text {
    std::string_view json;
    bool has_doubled_quotes = false;  // As between the quotes of a CSV cell.
  };
  // The same, as a part of the text, if that is an object of plain strings as nearly all are. It
  // copies nothing, and leaves any other text to value_in().
  [[nodiscard]] std::optional<std::string_view> plain_value_in(Text text) const;

 private:
  struct Parser;

  std::string key_;
  std::unique_ptr<Parser> parser_;
};

}  // namespace retsim::optimizer
