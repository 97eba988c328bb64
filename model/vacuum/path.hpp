#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "model/vacuum/request.hpp"

namespace retsim {

// A file's name, split as Hadoop splits it. It views the text that it was made from.
class StoredPath {
 public:
  explicit StoredPath(std::string_view text);

  // "s3a" and "s3n" read as "s3". Either may be empty.
  [[nodiscard]] std::string_view scheme() const { return scheme_; }
  [[nodiscard]] std::string_view authority() const { return authority_; }
  // "s3a://bucket", as it was spelt.
  [[nodiscard]] std::string_view store() const { return store_; }
  // With doubled and trailing slashes, "." and ".." resolved. Nothing is decoded.
  [[nodiscard]] std::string_view path() const {
    return resolved_ ? std::string_view{*resolved_} : spelt_;
  }

 private:
  std::string_view scheme_;
  std::string_view authority_;
  std::string_view store_;
  std::string_view spelt_;
  std::optional<std::string> resolved_;
};

// If so, it has no scheme or authority, and nothing to resolve or to unescape.
bool is_surely_plain(std::string_view path);

// Whether `listed` is in the store that `recorded` names. A scheme or authority that `recorded`
// leaves out matches any.
bool in_store_of(const StoredPath& recorded, const StoredPath& listed, const Aliases& aliases);

// The rest of `path` if it is below `folder` by whole segments. Both are resolved paths.
std::optional<std::string_view> below(std::string_view folder, std::string_view path);
// A path as people type it, relative to the location if it is spelt plainly below it, and back.
std::string_view relative_part(std::string_view path, std::string_view location);
std::string relative_path(std::string_view path, std::string_view location);
std::string absolute_path(std::string_view path, std::string_view location);
// What precedes the last slash, and what follows it.
std::string_view folder_of(std::string_view path);
std::string_view file_name_of(std::string_view path);

}  // namespace retsim
