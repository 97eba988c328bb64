#include "base/tree/fields.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/text.hpp"

namespace retsim {

Fields::Fields(Cursor map, std::string what) : map_(map), what_(std::move(what)) {
  if (!map.is_map() && !map.is_null()) {
    map.fail("expected the keys of " + what_ + ", each followed by a colon, a space and a value.");
  }
  for (const Cursor member : map.members()) entries_.push_back({key_style(member.key()), member});
}

std::optional<Cursor> Fields::find(std::string_view key) {
  if (std::ranges::find(asked_, key) == asked_.end()) asked_.emplace_back(key);
  std::optional<Cursor> found;
  for (const Entry& entry : entries_) {
    if (entry.key != key) continue;
    if (found) entry.value.fail("this key is given twice. Remove one.");
    found = entry.value;
  }
  return found;
}

Cursor Fields::require(std::string_view key) {
  if (const std::optional<Cursor> found = find(key)) return *found;
  for (const Entry& entry : entries_) {
    const std::string hint = did_you_mean(entry.value.key(), {std::string{key}});
    if (hint.empty() || was_asked_for(entry)) continue;
    entry.value.fail_plainly(fmt::format("{} has no key {}. {}It needs that one.", what_,
                                         in_quotes(entry.value.key()), hint));
  }
  map_.fail_plainly(fmt::format("{} needs the key '{}'. Add it.", what_, key));
}

std::optional<std::string> Fields::text(std::string_view key) { return find(key, &Cursor::text); }

std::vector<Cursor> Fields::items(std::string_view key) {
  const std::optional<Cursor> list = find(key);
  return list ? list->items() : std::vector<Cursor>{};
}

std::vector<Cursor> Fields::members(std::string_view key) {
  const std::optional<Cursor> map = find(key);
  return map ? map->members() : std::vector<Cursor>{};
}

void Fields::check_version(std::int64_t newest) {
  const Cursor stated = require("version");
  const std::int64_t version = parse_integer(stated.text()).value_or(0);
  if (version < 1) {
    stated.fail(fmt::format("{} is no version. Write {}.", in_quotes(stated.text()), newest));
  }
  if (version > newest) {
    stated.fail(fmt::format(
        "the file is of version {}, and this retsim reads only up to {}. Upgrade retsim.", version,
        newest));
  }
}

void Fields::refuse_others() const {
  for (const Entry& entry : entries_) {
    if (was_asked_for(entry)) continue;
    const std::string key = entry.value.key();
    entry.value.fail_plainly(fmt::format("{} has no key {}. {}Its keys are: {}.", what_,
                                         in_quotes(key), did_you_mean(key, asked_),
                                         join(asked_, ", ")));
  }
}

bool Fields::was_asked_for(const Entry& entry) const {
  return std::ranges::find(asked_, entry.key) != asked_.end();
}

}  // namespace retsim
