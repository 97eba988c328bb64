#include "audit/iceberg/avro_schema.hpp"

#include <fmt/core.h>

#include <map>
#include <utility>

#include "base/error.hpp"
#include "base/text.hpp"
#include "base/tree/json.hpp"

namespace retsim::iceberg {
namespace {

using Kind = AvroType::Kind;

constexpr int max_depth = 32;
constexpr int max_types = 10'000;
constexpr std::size_t max_field_name_bytes = 4096;
constexpr std::size_t max_schema_bytes = std::size_t{1} << 20U;

[[noreturn]] void refuse_schema(std::string_view cause) {
  throw Error{fmt::format("its Avro schema {}. Copy it again.", cause)};
}

bool takes_no_bytes(const AvroType& type) {
  return type.kind == Kind::null || (type.kind == Kind::fixed && type.size == 0) ||
         (type.kind == Kind::record && type.parts.empty());
}

class Compiler {
 public:
  AvroSchema compile(Cursor json) && {
    schema_.root = type_of(json, AvroLeaf{}, 0);
    if (schema_.root.kind != Kind::record) refuse_schema("is not a record");
    return std::move(schema_);
  }

 private:
  using Field = std::optional<AvroLeaf>;  // Absent inside a map.

  AvroType type_of(Cursor json, const Field& field, int depth) {
    if (depth > max_depth || ++types_ > max_types) {
      refuse_schema(fmt::format("nests deeper than {} or has more than {} types", max_depth,
                                with_commas(max_types)));
    }
    if (json.kind() == Tree::Kind::list) {
      return {.kind = Kind::choice,
              .parts = json.each([&](Cursor option) { return type_of(option, field, depth + 1); })};
    }
    if (!json.is_map()) return named(json.text(), field, depth);
    const std::string type = json["type"].is_text() ? json["type"].text() : "";
    if (type == "record" || type == "fixed" || type == "enum") {
      definitions_.insert_or_assign(short_name(json["name"].text()), json);
    }
    if (type == "record") return record(json, field, depth);
    if (type == "fixed") return single(Kind::fixed, json["size"].count(), field);
    if (type == "enum") return single(Kind::integer, 0, field);
    if (type == "array") return array(json["items"], field, depth);
    if (type == "map")
      return {.kind = Kind::map, .parts = {type_of(json["values"], {}, depth + 1)}};
    return type_of(json["type"], field, depth + 1);
  }

  static std::string short_name(const std::string& name) {
    return name.substr(name.rfind('.') + 1);
  }

  AvroType named(const std::string& name, const Field& field, int depth) {
    if (name == "null") return {};
    if (name == "int" || name == "long") return single(Kind::integer, 0, field);
    if (name == "string" || name == "bytes") return single(Kind::bytes, 0, field);
    if (name == "boolean") return single(Kind::fixed, 1, field);
    if (name == "float") return single(Kind::fixed, 4, field);
    if (name == "double") return single(Kind::fixed, 8, field);
    const auto definition = definitions_.find(short_name(name));
    if (definition == definitions_.end()) refuse_schema("uses the unknown type " + in_quotes(name));
    return type_of(definition->second, field, depth + 1);
  }

  AvroType record(Cursor json, const Field& outer, int depth) {
    AvroType type{Kind::record};
    for (const Cursor member : json["fields"].items()) {
      Field field = outer;
      if (field) {
        field->name += (field->name.empty() ? "" : ".") + member["name"].text();
        if (field->name.size() > max_field_name_bytes)
          refuse_schema("has a name of more than 4,096 bytes");
        field->id.reset();
        if (member.has("field-id")) field->id = member["field-id"].integer();
      }
      type.parts.push_back(type_of(member["type"], field, depth + 1));
      // Otherwise one byte of data could cost a step for each of thousands of fields.
      if (takes_no_bytes(type.parts.back())) type.parts.pop_back();
    }
    return type;
  }

  // Its items have leaves of their own.
  AvroType array(Cursor items, const Field& field, int depth) {
    std::vector<AvroLeaf> outer_leaves = std::exchange(schema_.leaves, {});
    const AvroType item = type_of(items, AvroLeaf{}, depth + 1);
    AvroSchema inner{item, std::exchange(schema_.leaves, std::move(outer_leaves))};
    AvroType type = single(Kind::array, 0, field);
    type.parts = {item};
    if (type.leaf)
      schema_.leaves[*type.leaf].items = std::make_shared<const AvroSchema>(std::move(inner));
    return type;
  }

  // The alternatives of one field share a leaf.
  AvroType single(Kind kind, std::size_t size, const Field& field) {
    if (!field) return {kind, size};
    auto& leaves = schema_.leaves;
    if (leaves.empty() || leaves.back().name != field->name) leaves.push_back(*field);
    return {kind, size, leaves.size() - 1};
  }

  AvroSchema schema_;
  std::map<std::string, Cursor> definitions_;
  int types_ = 0;
};

}  // namespace

std::optional<std::size_t> AvroSchema::find(std::int64_t id, std::string_view name) const {
  const std::string_view record = name.substr(0, name.rfind('.') + 1);
  for (std::size_t at = 0; at < leaves.size(); ++at) {
    const AvroLeaf& leaf = leaves[at];
    if (leaf.id ? leaf.id == id && leaf.name.starts_with(record) : leaf.name == name) return at;
  }
  return {};
}

std::shared_ptr<const AvroSchema> avro_schema(std::string_view json) {
  constexpr std::size_t most_cached = 64;
  thread_local std::map<std::string, std::shared_ptr<const AvroSchema>, std::less<>> cache;
  if (const auto found = cache.find(json); found != cache.end()) return found->second;
  if (json.size() > max_schema_bytes) refuse_schema("is larger than 1 MiB");
  if (cache.size() >= most_cached) cache.clear();
  const Tree tree =
      parse_json(json, {.file = "its Avro schema", .remedy = "Copy it again.", .max_depth = 1024});
  return cache[std::string{json}] =
             std::make_shared<const AvroSchema>(Compiler{}.compile(Cursor{tree}));
}

}  // namespace retsim::iceberg
