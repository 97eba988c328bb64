#pragma once

#include <functional>
#include <string>

#include "connect/client/wire/call.hpp"
#include "connect/client/wire/commit_reader.hpp"
#include "connect/client/wire/http.hpp"

namespace retsim::client {

// What the catalog hands out, and the client's environment holds. Nothing checks them.
inline constexpr const char* store_region = "us-east-1";
inline constexpr const char* dummy_key = "retsim";

// A world's one table behind the interface of an Iceberg REST catalog.
class Catalog {
 public:
  // Applies an accepted commit to the world. It may still throw Rejection or Unserved.
  using Apply = std::function<void(sim::CommitRequest)>;

  // Writes the table's manifests and metadata files.
  Catalog(sim::World& world, Bucket& bucket, Apply apply);

  [[nodiscard]] static bool is_for_it(const HttpRequest& request);
  [[nodiscard]] static Call call_of(const HttpRequest& request);
  // Throws Rejection or Unserved.
  HttpReply answer(const HttpRequest& request);
  [[nodiscard]] static HttpReply reply_for(const Rejection& rejection);

  // Call this whenever the table may have changed. It writes what a real writer would have.
  void catch_up();

 private:
  [[nodiscard]] const sim::TableState& table() const { return *world_.tables[0].state; }
  void write_first_versions();
  void dress_snapshots();
  void update_logs();
  void write_metadata_file(Instant at);

  HttpReply answer_for_namespace(const HttpRequest& request,
                                 std::span<const std::string_view> path);
  HttpReply answer_for_table(const HttpRequest& request, std::string_view rest);
  [[nodiscard]] Value loaded(bool only_refs) const;
  void commit(Cursor body);
  void commit_transaction(Cursor body);

  sim::World& world_;
  Bucket& bucket_;
  Apply apply_;
  Ledger ledger_;
  std::size_t metadata_bytes_ = 0;  // Of every commit's body and every metadata file.
  TableMetadata published_;         // As the newest metadata file has it.
};

}  // namespace retsim::client
