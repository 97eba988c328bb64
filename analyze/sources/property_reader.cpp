#include "analyze/sources/property_reader.hpp"

#include <fmt/format.h>
#include <simdjson.h>

#include <algorithm>

#include "base/decoder.hpp"
#include "base/error.hpp"
#include "base/text.hpp"

namespace retsim::optimizer {

struct PropertyReader::Parser {
  simdjson::dom::parser json;
  std::string padded;

  simdjson::error_code parse(std::string_view text, simdjson::dom::element& root) {
    padded.resize(std::max(padded.size(), text.size() + simdjson::SIMDJSON_PADDING));
    text.copy(padded.data(), text.size());
    return json.parse(padded.data(), text.size(), false).get(root);
  }
};

PropertyReader::PropertyReader(std::string key)
    : key_(std::move(key)), parser_(std::make_unique<Parser>()) {}

PropertyReader::~PropertyReader() = default;

std::string_view PropertyReader::value_in(std::string_view json) {
  simdjson::dom::element root;
  simdjson::dom::object object;
  simdjson::error_code error = parser_->parse(json, root);
  // JSON must be UTF-8, but a database may hold anything. The keys and values that matter are
  // ASCII.
  if (error == simdjson::UTF8_ERROR) error = parser_->parse(as_valid_utf_8(json), root);
  if (error == simdjson::DEPTH_ERROR) {
    throw Error{fmt::format("table_properties nests deeper than {} levels. Correct the row.",
                            with_commas(simdjson::DEFAULT_MAX_DEPTH))};
  }
  if (error != simdjson::SUCCESS || root.get(object) != simdjson::SUCCESS) {
    throw Error{fmt::format(
        "table_properties holds {}, which is not a JSON object. Check that it is whole, and how "
        "it is quoted.",
        in_quotes(json))};
  }
  std::string_view found;
  for (const simdjson::dom::key_value_pair property : object) {
    if (property.key != key_ || property.value.get(found) == simdjson::SUCCESS) continue;
    bool truth = false;
    found = property.value.get(truth) == simdjson::SUCCESS && truth ? "true" : "";
  }
  return found;
}

}  // namespace retsim::optimizer
