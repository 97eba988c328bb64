#include "connect/client/plan/shrink.hpp"

#include <algorithm>
#include <set>

#include "base/error.hpp"

namespace retsim::client {
namespace {

// One kind of part of a race, such as its stray files.
struct Parts {
  std::size_t (*count)(const Race&);
  void (*remove)(Race&, std::size_t index);
};

template <typename Items>
void erase_at(Items& items, std::size_t index) {
  items.erase(std::next(items.begin(), static_cast<std::ptrdiff_t>(index)));
}

// Its children take its parent, and so does main.
void remove_snapshot(Race& race, std::size_t index) {
  TableMetadata& table = race.table().metadata;
  const Snapshot gone = table.snapshots[index];
  erase_at(table.snapshots, index);
  for (Snapshot& snapshot : table.snapshots) {
    if (snapshot.parent == gone.id) snapshot.parent = gone.parent;
  }
  const auto main = table.refs.find(main_branch);
  if (main != table.refs.end() && main->second.snapshot == gone.id && gone.parent) {
    main->second.snapshot = *gone.parent;
  }
  std::erase_if(table.refs, [&](const auto& ref) { return ref.second.snapshot == gone.id; });
}

std::set<std::string> files_in_snapshots(const Race& race) {
  std::set<std::string> paths;
  for (const Snapshot& snapshot : race.table().metadata.snapshots) {
    paths.insert(snapshot.files.begin(), snapshot.files.end());
  }
  return paths;
}

void remove_file(Race& race, std::size_t index) {
  const std::string path =
      *std::next(files_in_snapshots(race).begin(), static_cast<std::ptrdiff_t>(index));
  for (Snapshot& snapshot : race.table().metadata.snapshots) std::erase(snapshot.files, path);
}

std::vector<std::string> side_refs(const Race& race) {
  std::vector<std::string> names;
  for (const auto& [name, ref] : race.table().metadata.refs) names.push_back(name);
  std::erase(names, main_branch);
  return names;
}

constexpr std::array<Parts, 7> all_parts{{
    {[](const Race& race) { return race.table().files.size(); },
     [](Race& race, std::size_t index) { erase_at(race.table().files, index); }},
    {[](const Race& race) { return side_refs(race).size(); },
     [](Race& race, std::size_t index) {
       race.table().metadata.refs.erase(side_refs(race)[index]);
     }},
    {[](const Race& race) { return race.table().metadata.snapshots.size(); }, remove_snapshot},
    {[](const Race& race) { return files_in_snapshots(race).size(); }, remove_file},
    {[](const Race& race) { return race.table().rows.size(); },
     [](Race& race, std::size_t index) { erase_at(race.table().rows, index); }},
    {[](const Race& race) { return race.table().settings.properties.size(); },
     [](Race& race, std::size_t index) { erase_at(race.table().settings.properties, index); }},
    {[](const Race& race) { return std::size_t{race.table().page_size ? 1U : 0U}; },
     [](Race& race, std::size_t /*index*/) { race.table().page_size.reset(); }},
}};

// Not if a rival names a snapshot that has gone, for example.
bool can_be_saved(const Race& race) {
  try {
    read_race(write_race(race), "");
    return true;
  } catch (const Error&) {
    return false;
  }
}

}  // namespace

Race shrink(Race race, const std::function<bool(const Race&)>& fails, int tries) {
  // Tries all at once, and then each half, quarter and so on, from the end.
  for (const Parts& parts : all_parts) {
    for (std::size_t size = parts.count(race); size > 0 && tries > 0; size /= 2) {
      for (std::size_t end = parts.count(race); end > 0 && tries > 0;) {
        const std::size_t first = end - std::min(end, size);
        Race smaller = race;
        while (end > first) parts.remove(smaller, --end);
        if (!can_be_saved(smaller)) continue;
        --tries;
        if (fails(smaller)) race = std::move(smaller);
      }
    }
  }
  return race;
}

}  // namespace retsim::client
