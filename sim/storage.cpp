#include "sim/storage.hpp"

#include <algorithm>
#include <cassert>

#include "base/error.hpp"
#include "base/text.hpp"
#include "sim/fingerprint.hpp"

namespace retsim::sim {
namespace {

// Adding or removing a file moves those after it.
constexpr std::size_t max_files = 100'000;

std::string_view path_of(const ListedFile& file) { return file.path; }

std::uint64_t hash_of(const ListedFile& file) {
  return Fingerprint{}.add(file.path, file.modified_at).value();
}

}  // namespace

PathParts split_path(std::string_view text) {
  PathParts parts;
  if (const std::size_t slash = text.find('/'); text.substr(0, slash + 1).ends_with(":/")) {
    const std::size_t colon = slash - 1;
    parts.scheme = lower_case(text.substr(0, colon));
    if (parts.scheme == "s3a" || parts.scheme == "s3n") parts.scheme = "s3";
    text.remove_prefix(colon + 1);
  }
  if (text.starts_with("//")) {
    const std::string_view authority = text.substr(2, text.find('/', 2) - 2);
    parts.authority = lower_case(authority);
    text.remove_prefix(2 + authority.size());
  }
  parts.path.reserve(text.size() + 1);
  while (!text.empty()) {
    const std::string_view segment = text.substr(0, text.find('/'));
    text.remove_prefix(std::min(segment.size() + 1, text.size()));
    if (segment == ".." && !parts.path.empty()) {
      parts.path.erase(parts.path.rfind('/'));
    } else if (!segment.empty() && segment != ".") {
      (parts.path += '/') += segment;
    }
  }
  return parts;
}

std::string file_identity(std::string_view path) {
  const PathParts parts = split_path(path);
  const bool is_relative = parts.scheme.empty() && !path.starts_with('/') && !parts.path.empty();
  return percent_decoded(std::string_view{parts.path}.substr(is_relative ? 1 : 0));
}

const ListedFile* Storage::find(std::string_view path) const {
  const auto exact = std::ranges::lower_bound(files_, path, {}, path_of);
  if (exact != files_.end() && exact->path == path) return &*exact;
  if (!has_spellings_) return nullptr;
  const std::string identity = file_identity(path);
  const auto other = std::ranges::find_if(
      files_, [&](const ListedFile& file) { return file_identity(file.path) == identity; });
  return other == files_.end() ? nullptr : &*other;
}

std::span<const ListedFile> Storage::listing_below(std::string_view prefix) const {
  if (has_spellings_) return files_;
  const auto first = std::ranges::lower_bound(files_, prefix, {}, path_of);
  return {first, std::find_if(first, files_.end(), [&](const ListedFile& file) {
            return !file.path.starts_with(prefix);
          })};
}

void Storage::put(ListedFile file) {
  sum_of_hashes_ += hash_of(file);
  const auto place = std::ranges::lower_bound(files_, path_of(file), {}, path_of);
  if (place != files_.end() && place->path == file.path) {
    sum_of_hashes_ -= hash_of(*place);
    *place = std::move(file);
  } else if (files_.size() < max_files) {
    files_.insert(place, std::move(file));
  } else {
    throw Error{"a table's location holds more than " + count_of(max_files, "file") +
                ". Write less often, or let retention and VACUUM run."};
  }
}

ListedFile Storage::take(const ListedFile& file) {
  assert(&file >= files_.data() && &file < files_.data() + files_.size());
  sum_of_hashes_ -= hash_of(file);
  const auto place = files_.begin() + (&file - files_.data());
  ListedFile taken = std::move(*place);
  files_.erase(place);
  return taken;
}

void Storage::set_quota(std::int64_t files) {
  assert(files >= 0);
  quota_ = files;
}

bool Storage::is_readable(std::string_view path) const {
  return std::ranges::find(unreadable_, path) == unreadable_.end();
}

void Storage::make_unreadable(std::string path) {
  if (is_readable(path)) unreadable_.push_back(std::move(path));
}

void Storage::stop_faults() {
  quota_ = no_quota;
  unreadable_.clear();
}

void Storage::learn_spelling(std::string_view path) {
  has_spellings_ = has_spellings_ || file_identity(path) != path;
}

std::uint64_t fingerprint_of(const Storage& storage) {
  return Fingerprint{}.add(storage.sum_of_hashes_, storage.quota_, storage.unreadable_).value();
}

}  // namespace retsim::sim
