#pragma once

#include <functional>
#include <map>
#include <string>
#include <vector>

#include "connect/client/wire/bucket.hpp"
#include "connect/client/wire/call.hpp"
#include "connect/client/wire/http.hpp"

namespace retsim::client {

inline constexpr std::size_t max_key_bytes = 1024;

// A bucket behind S3's interface, with paths and not host names. No signature is checked.
class Store {
 public:
  // Told of files once they are gone. One that is overwritten with other bytes goes first.
  using OnRemoved = std::function<void(const std::vector<ListedFile>&)>;

  Store(Bucket& bucket, std::size_t page_size, OnRemoved on_removed)
      : bucket_(bucket), page_size_(page_size), on_removed_(std::move(on_removed)) {}

  [[nodiscard]] static Call call_of(const HttpRequest& request);
  // Throws Rejection or Unserved. If it `fails_in_part`, a bulk delete leaves every second file.
  HttpReply answer(const HttpRequest& request, bool fails_in_part);
  [[nodiscard]] static HttpReply reply_for(const Rejection& rejection);

 private:
  using Parts = std::map<std::int64_t, std::string>;

  HttpReply answer_for_bucket(const HttpRequest& request, bool fails_in_part);
  HttpReply answer_for_upload(const HttpRequest& request, const std::string& path);
  [[nodiscard]] HttpReply get(const HttpRequest& request, const std::string& path) const;
  HttpReply copy(const HttpRequest& request, const std::string& path);
  HttpReply delete_objects(const HttpRequest& request, bool fails_in_part);
  // Returns its entity tag.
  std::string put(const HttpRequest& request, const std::string& path, std::string bytes);
  void delete_paths(const std::vector<std::string>& paths);
  void check_conditions(const HttpRequest& request, const std::string& path) const;
  void count_upload(std::size_t bytes);

  Bucket& bucket_;
  std::size_t page_size_;
  OnRemoved on_removed_;
  std::map<std::string, Parts> uploads_;  // By id.
  std::size_t uploads_begun_ = 0;
  std::size_t uploaded_bytes_ = 0;
};

}  // namespace retsim::client
