#include "connect/client/wire/bucket.hpp"

#include <algorithm>

namespace retsim::client {

Bucket::Bucket(sim::World& world, Duration lead)
    : world_(world),
      lead_(lead),
      root_("s3://" + sim::split_path(world.tables[0].state->metadata.location).authority + '/') {}

const std::vector<ListedFile>& Bucket::listing() const { return world_.storage(0).listing(); }

const ListedFile* Bucket::find(const std::string& path) const {
  const auto found = std::ranges::lower_bound(listing(), path, {}, &ListedFile::path);
  return found != listing().end() && found->path == path ? &*found : nullptr;
}

std::string_view Bucket::bytes_of(const std::string& path) const {
  const auto found = bytes_.find(path);
  if (found == bytes_.end()) return "retsim serves no rows.\n";
  return found->second;
}

void Bucket::put(const std::string& path, std::string bytes, std::optional<Instant> at) {
  world_.edit_storage(0).put({path, at.value_or(world_.now)});
  bytes_[path] = std::move(bytes);
}

std::optional<ListedFile> Bucket::take(const std::string& path) {
  sim::Storage& storage = world_.edit_storage(0);
  const ListedFile* file = find(path);
  if (file == nullptr) return {};
  bytes_.erase(path);
  return storage.take(*file);
}

}  // namespace retsim::client
