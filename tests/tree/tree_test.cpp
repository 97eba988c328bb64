#include <random>

#include "base/text.hpp"
#include "base/tree/fields.hpp"
#include "base/tree/json.hpp"
#include "base/tree/yaml.hpp"
#include "tests/support/catch.hpp"

namespace retsim::test {
namespace {

constexpr JsonOptions checked{.dialect = Tree::Dialect::checked_json};

template <typename Read>
std::string error_in(const Tree& tree, Read read) {
  return error_of([&] { static_cast<void>(read(Cursor{tree})); });
}

std::string json_refusal(std::string_view text, const JsonOptions& options) {
  return error_of([&] { parse_json(text, options); });
}

// Short texts made of what YAML treats specially.
std::string awkward_text(std::mt19937_64& random) {
  static const std::vector<std::string_view> pieces = split(
      "a| |-|:|?|,|#|[|]|{|}|&|*|!|>|'|\"|%|@|`|~|\\|\t|\n|\r|\x01|\x7f|null|---|...|\u00e9|"
      "\u0085|\u00a0|\u201c|\u2028|\ufeff|\U0001f600",
      '|');
  std::string text;
  for (auto count = random() % 4; count > 0; --count) text += pieces[random() % pieces.size()];
  return text;
}

}  // namespace

TEST_CASE("64-bit integers survive reading and writing exactly") {
  const std::string text =
      R"({"low":-9223372036854775808,"id":9007199254740993,"high":18446744073709551615})";
  const Tree tree = parse_json(text);
  const Cursor root{tree};
  CHECK(root["low"].integer() == INT64_MIN);
  CHECK(root["id"].integer() == 9'007'199'254'740'993);
  CHECK(root["high"].count() == UINT64_MAX);
  CHECK(contains(error_of([&] { static_cast<void>(root["high"].integer()); }), "fits 64 bits"));
  CHECK(json_line(root.value()) == text);
}

TEST_CASE("an error in JSON names the file, the path and the remedy") {
  const Tree tree =
      parse_json(R"({"a": [[1], {"b": "x", "c": null}]})", {.file = "f", .remedy = "Fix it."});
  CHECK(error_in(tree, [](Cursor root) { return root.items("a")[1]["b"].integer_in(1, 2); }) ==
        "f: `a[1].b` must be a whole number from 1 to 2, not the text 'x'. Fix it.");
  CHECK(error_in(tree, [](Cursor root) { return root.items("a")[1]["c"]; }) ==
        "f: `a[1].c` is missing or null; it is required. Fix it.");
  CHECK(error_in(tree, [](Cursor root) { return root.items(); }) ==
        "f: the JSON must be a list, not an object. Fix it.");
  CHECK(json_refusal("{\n\"a\": x}", {.file = "f"}) ==
        "f:2: this is not JSON: byte 8 is unexpected.");
  CHECK(json_refusal("[1", {}) == "this is not JSON: it is cut short.");
  CHECK(json_refusal("\"\xff\"", {}) == "this is not JSON: byte 2 is not UTF-8.");
}

TEST_CASE("checked JSON refuses the mistakes that saved JSON passes over") {
  const std::string text = R"({"a": 1, "a": 2, "maxAge": 3, "n": 30.0})";
  const Tree saved = parse_json(text);
  CHECK(Cursor{saved}["a"].integer() == 2);
  CHECK(Cursor{saved}.members().front().integer() == 2);
  CHECK_FALSE(Cursor{saved}.find("max_age"));
  CHECK(contains(error_in(saved, [](Cursor root) { return root["n"].integer(); }), "not 30.0"));
  CHECK_NOTHROW(parse_json("[18446744073709551616]"));

  const Tree message = parse_json(text, checked);
  CHECK(contains(error_in(message, [](Cursor root) { return root["a"]; }), "given twice"));
  CHECK(contains(error_in(message, [](Cursor root) { return root.members(); }), "given twice"));
  CHECK(contains(error_in(message, [](Cursor root) { return root.find("max_age"); }), "spelt"));
  CHECK(Cursor{message}["n"].integer() == 30);
  CHECK(contains(json_refusal("[18446744073709551616]", checked), "64 bits"));
  CHECK(contains(json_refusal({"{}\0x", 4}, checked), "byte 3 is unexpected"));
}

TEST_CASE("the limits on JSON are exact, and ignore what is inside strings") {
  const std::string text = R"([[], {"[,\"{": 1}, "\\", [2]])";
  CHECK_NOTHROW(parse_json(text, {.max_depth = 2, .max_values = 7}));
  CHECK(contains(json_refusal(text, {.max_depth = 1}), "nested more than 1 deep"));
  CHECK(contains(json_refusal(text, {.max_values = 6}), "more than 6 values"));
  const auto items = [](Cursor root) { return root.items(); };
  CHECK(contains(error_in(parse_json(text, {.max_items = 3}), items), "limit of 3 items"));
  CHECK_NOTHROW(parse_json(std::string(500'000, '[') + std::string(500'000, ']')));
}

TEST_CASE("YAML scalars stay text, and errors name the line") {
  const Tree tree = parse_yaml("zone: +10:30\nMax-Age: NO\nlist:\n  - 010\n  - [x]\n", "f");
  Fields fields{Cursor{tree}, "a test"};
  CHECK(fields.text("zone") == "+10:30");
  CHECK(fields.text("max_age") == "NO");
  CHECK(error_of([&] { fields.refuse_others(); }) ==
        "f:3: a test has no key 'list'. Its keys are: zone, max_age.");
  CHECK(fields.items("list")[0].integer() == 10);
  CHECK(error_of([&] {
          static_cast<void>(fields.items("list")[1].text());
        }).starts_with("f:5: 'list': "));
  CHECK(fields.items("zone").size() == 1);
}

TEST_CASE("YAML's aliases and merge keys are expanded") {
  const Tree tree = parse_yaml(
      "a: &a {x: [1, 2], y: 1}\nb: {<<: [*a, &c {y: 2, z: 3}], x: own}\nc: [*c, *a]", "f");
  CHECK(to_yaml(Cursor{tree}["b"].value()) == "{x: own, y: 1, z: 3}");
  CHECK(to_yaml(Cursor{tree}["c"].value()) == "[{y: 2, z: 3}, {x: [1, 2], y: 1}]");
}

TEST_CASE("YAML is written on one line, except for blocks") {
  const Value row{{"at", "2024-01-01T00:00:00Z"}, {"parent", {}}, {"files", std::vector{1, 2}}};
  CHECK(to_yaml(row) == "{at: 2024-01-01T00:00:00Z, parent: null, files: [1, 2]}");
  CHECK(yaml_width(row) == to_yaml(row).size());
  Value root{{"rows", Value(Value::List{row}).as_block()},
             {"none", Value(Value::Map{}).as_block()}};
  const std::string yaml = to_yaml(std::move(root).as_block());
  CHECK(yaml == "rows:\n  - " + to_yaml(row) + "\nnone: {}");
}

TEST_CASE("any text reads back from YAML and from JSON as it was written") {
  std::mt19937_64 random{1};
  for (int round = 0; round < 5'000; ++round) {
    const std::string text = awkward_text(random);
    const Value map{{text, text}};
    const Value list = std::vector{text, text};
    Value root{
        {"maps", Value::List{map, Value(map).as_block()}},
        {"map", Value(map).as_block()},
        {"list", list},
        {"block", Value(list).as_block()},
        {"long", Value{{text + std::string(round % 100 == 0 ? 2'000 : 0, 'x'), text}}.as_block()},
        {"text", text}};
    const std::string json = json_line(root);
    const std::string yaml = to_yaml(std::move(root).as_block());
    CAPTURE(yaml);
    for (const Tree& tree : {parse_yaml(yaml, "f"), parse_json(json)}) {
      REQUIRE(json_line(Cursor{tree}.value()) == json);
    }
  }
}

}  // namespace retsim::test
