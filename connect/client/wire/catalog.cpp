// The catalog's routes.

#include "connect/client/wire/catalog.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/text.hpp"
#include "base/tree/json.hpp"

namespace retsim::client {
namespace {

constexpr std::string_view api_prefix = "/v1/";
constexpr int most_versions = 500;
constexpr std::size_t max_metadata_mib = 64;

HttpReply json_reply(const Value& body, int status = 200) {
  return {status, "application/json", json_line(body)};
}

std::vector<std::string_view> segments_of(const HttpRequest& request) {
  return split(std::string_view{request.path}.substr(api_prefix.size()), '/');
}

// Under the names that the Java, Python, Go and Rust libraries read.
Value store_config(const HttpRequest& request) {
  return {{"s3.endpoint", request.origin}, {"s3.path-style-access", "true"},
          {"s3.region", store_region},     {"client.region", store_region},
          {"s3.access-key-id", dummy_key}, {"s3.secret-access-key", dummy_key},
          {"s3.retry.num-retries", "1"},   {"s3.retry.min-wait-ms", "1"},
          {"s3.retry.max-wait-ms", "10"}};
}

Unserved no_such_route() { return Unserved{"retsim's catalog has no such route"}; }

// Calls `use` with the request's body.
template <typename Use>
void with_json(const HttpRequest& request, Use use) {
  try {
    const Tree tree = parse_json(request.body, {.file = "the body",
                                                .max_depth = 32,
                                                .max_values = 100'000,
                                                .limit_remedy = "Send less in one commit."});
    use(Cursor{tree});
  } catch (const Error& error) {
    throw Rejection{400, "BadRequestException", error.what()};
  }
}

}  // namespace

bool Catalog::is_for_it(const HttpRequest& request) { return request.path.starts_with(api_prefix); }

Call Catalog::call_of(const HttpRequest& request) {
  const std::vector<std::string_view> path = segments_of(request);
  const bool is_on_table = path.size() == 4 && path[2] == "tables";
  if (request.path == "/v1/config") return {Call::Kind::config};
  if (request.method == "GET" && is_on_table) return {Call::Kind::load};
  const bool commits = is_on_table || request.path == "/v1/transactions/commit";
  return {request.method == "POST" && commits ? Call::Kind::commit : Call::Kind::lookup};
}

HttpReply Catalog::reply_for(const Rejection& rejection) {
  const Value error{
      {"message", rejection.what()}, {"type", rejection.code}, {"code", rejection.status}};
  return json_reply(Value::Map{{"error", error}}, rejection.status);
}

HttpReply Catalog::answer(const HttpRequest& request) {
  const std::string route = request.method + ' ' + request.path;
  if (call_of(request).kind == Call::Kind::commit) {
    metadata_bytes_ += request.body.size();
    if (metadata_bytes_ > max_metadata_mib << 20U) {
      throw Unserved{fmt::format(
          "retsim's catalog takes at most {} MiB of commits and metadata files in a race",
          max_metadata_mib)};
    }
  }
  if (route == "GET /v1/config") {
    // Or Iceberg Java would sleep for half a minute over a load that keeps failing.
    const Value overrides = store_config(request).add("rest.client.max-retries", "1");
    return json_reply({{"defaults", Value::Map{}}, {"overrides", overrides}});
  }
  if (route == "POST /v1/oauth/tokens") {
    return json_reply({{"access_token", dummy_key}, {"token_type", "bearer"}});
  }
  if (route == "POST /v1/transactions/commit") {
    with_json(request, [&](Cursor body) { commit_transaction(body); });
    return {204};
  }
  if (route == "GET /v1/namespaces") {
    std::vector<std::vector<std::string>> names;
    if (request.parameter("parent").empty()) names.push_back({world_.info(0).spec->database});
    return json_reply(Value::Map{{"namespaces", names}});
  }
  const std::vector<std::string_view> path = segments_of(request);
  if (path.size() < 2 || path[0] != "namespaces") throw no_such_route();
  return answer_for_namespace(request, std::span{path}.subspan(1));
}

HttpReply Catalog::answer_for_namespace(const HttpRequest& request,
                                        std::span<const std::string_view> path) {
  const sim::TableSpec& spec = *world_.info(0).spec;
  const std::vector<std::string> database{spec.database};
  if (path.size() >= 3 && path[1] == "tables") {
    if (path[0] != spec.database || path[2] != spec.name) {
      throw Rejection{404, "NoSuchTableException",
                      fmt::format("The only table is {}.{}", spec.database, spec.name)};
    }
    return answer_for_table(request, path.size() > 3 ? path.back() : "");
  }
  if (request.method != "GET" && request.method != "HEAD") throw no_such_route();
  if (path.size() == 3 && path[1] == "views") {
    throw Rejection{404, "NoSuchViewException", "There are no views"};
  }
  if (path[0] != spec.database) {
    throw Rejection{404, "NoSuchNamespaceException", "The only namespace is " + spec.database};
  }
  if (path.size() == 1) {
    if (request.method == "HEAD") return {204};
    return json_reply({{"namespace", database}, {"properties", Value::Map{}}});
  }
  if (path.size() > 2 || (path[1] != "tables" && path[1] != "views")) throw no_such_route();
  Value::List names;
  if (path[1] == "tables") names.push_back(Value{{"namespace", database}, {"name", spec.name}});
  return json_reply(Value::Map{{"identifiers", names}});
}

HttpReply Catalog::answer_for_table(const HttpRequest& request, std::string_view rest) {
  const std::string route = fmt::format("{} {}", request.method, rest);
  if (route == "HEAD " || route == "POST metrics") return {204};
  if (route == "GET ") {
    const bool only_refs = request.parameter("snapshots") == "refs";
    return json_reply(loaded(only_refs).add("config", store_config(request)));
  }
  if (route != "POST ") throw no_such_route();
  with_json(request, [&](Cursor body) { commit(body); });
  return json_reply(loaded(false));
}

Value Catalog::loaded(bool only_refs) const {
  TableMetadata shown = table().metadata;
  std::erase_if(shown.snapshots, [&](const Snapshot& snapshot) {
    return only_refs && std::ranges::none_of(shown.refs, [&](const auto& ref) {
             return ref.second.snapshot == snapshot.id;
           });
  });
  return {{"metadata-location", ledger_.metadata_location}, {"metadata", ledger_.metadata(shown)}};
}

void Catalog::commit(Cursor body) {
  if (ledger_.metadata_files_written > most_versions) {
    throw Unserved{"retsim's catalog keeps at most " + count_of(most_versions, "version")};
  }
  AcceptedCommit accepted = read_commit(body, table(), ledger_, bucket_);
  apply_(std::move(accepted.request));
  ledger_ = std::move(accepted.ledger);
  catch_up();
}

void Catalog::commit_transaction(Cursor body) {
  const std::vector<Cursor> changes = body["table-changes"].items();
  if (changes.size() != 1) throw Unserved{"a transaction must change the one table once"};
  const sim::TableSpec& spec = *world_.info(0).spec;
  const Cursor identifier = changes[0]["identifier"];
  if (join(identifier.texts("namespace"), ".") != spec.database ||
      identifier["name"].text() != spec.name) {
    throw Rejection{404, "NoSuchTableException", "There is no such table"};
  }
  commit(changes[0]);
}

}  // namespace retsim::client
