#include "model/vacuum/path.hpp"

#include <algorithm>
#include <vector>

#include "base/short_text.hpp"
#include "base/text.hpp"

namespace retsim {
namespace {

constexpr auto npos = std::string_view::npos;

bool is_absolute(std::string_view path) {
  const std::size_t slash = path.starts_with('/') ? 0 : path.find('/');
  return slash == 0 || (slash != npos && path[slash - 1] == ':');
}

std::string_view without_last_slash(std::string_view location) {
  return location.substr(0, location.size() - (location.ends_with('/') ? 1 : 0));
}

bool is_dots(std::string_view rest) {
  const std::string_view segment = rest.substr(0, rest.find('/'));
  return segment == "." || segment == "..";
}

bool needs_resolving(std::string_view path) {
  if (path.ends_with('/') || (path.starts_with('.') && is_dots(path))) return true;
  for (std::size_t at = path.find('/'); at != npos; at = path.find('/', at + 1)) {
    if (path[at + 1] == '/' || (path[at + 1] == '.' && is_dots(path.substr(at + 1)))) return true;
  }
  return false;
}

std::string resolved(std::string_view path) {
  std::vector<std::string> segments;
  for (const std::string_view segment : split(path, '/')) {
    if (segment == ".." && !segments.empty() && segments.back() != "..") {
      segments.pop_back();
    } else if (!segment.empty() && segment != ".") {
      segments.emplace_back(segment);
    }
  }
  return (path.starts_with('/') && !segments.empty() ? "/" : "") + join(segments, "/");
}

// Whether following aliases from `from` ever arrives at a name that `accept` takes.
template <typename Accept>
bool leads_to(std::string_view from, const Aliases& aliases, Accept accept) {
  for (std::size_t step = 0; step <= aliases.size(); ++step) {  // Aliases may form a circle.
    if (accept(from)) return true;
    const auto next = std::ranges::find_if(
        aliases, [&](const auto& alias) { return equal_ignoring_case(alias.first, from); });
    if (next == aliases.end()) break;
    from = next->second;
  }
  return false;
}

bool same_authority(std::string_view left, std::string_view right, const Aliases& aliases) {
  return leads_to(left, aliases, [&](std::string_view meeting) {
    return leads_to(right, aliases,
                    [&](std::string_view name) { return equal_ignoring_case(name, meeting); });
  });
}

}  // namespace

// This looks at 16 bytes at once, because nearly every path is plain, and a large table has
// millions.
bool is_surely_plain(std::string_view path) {
  constexpr std::size_t width = sizeof(SixteenBytes);
  if (path.size() <= width || !path.starts_with('/') || path.ends_with('/')) return false;
  SixteenBytes found{};
  for (std::size_t at = 0; at < path.size(); at += width) {
    const char* start = path.data() + std::min(at, path.size() - width - 1);
    const auto next = word_at<SixteenBytes>(start + 1);
    found |= (word_at<SixteenBytes>(start) == '/') & ((next == '/') | (next == '.'));
    found |= (next == '%') | (next == '+');
  }
  return !has_any_bit(found);
}

StoredPath::StoredPath(std::string_view text) : spelt_(text) {
  const std::size_t slash = text.starts_with('/') ? 0 : text.find('/');
  if (slash != npos && slash > 0 && text[slash - 1] == ':') {
    scheme_ = text.substr(0, slash - 1);
    if (equal_ignoring_case(scheme_, "s3a") || equal_ignoring_case(scheme_, "s3n")) scheme_ = "s3";
    spelt_ = text.substr(slash);
  }
  if (spelt_.starts_with("//")) {
    authority_ = spelt_.substr(2, spelt_.find('/', 2) - 2);
    spelt_.remove_prefix(2 + authority_.size());
  }
  store_ = text.substr(0, text.size() - spelt_.size());
  if (!is_surely_plain(spelt_) && needs_resolving(spelt_)) resolved_ = resolved(spelt_);
}

bool in_store_of(const StoredPath& recorded, const StoredPath& listed, const Aliases& aliases) {
  if (recorded.store() == listed.store()) return true;
  return (recorded.scheme().empty() || equal_ignoring_case(recorded.scheme(), listed.scheme())) &&
         (recorded.authority().empty() ||
          same_authority(recorded.authority(), listed.authority(), aliases));
}

std::optional<std::string_view> below(std::string_view folder, std::string_view path) {
  if (path.size() <= folder.size() || path[folder.size()] != '/' || !path.starts_with(folder)) {
    return {};
  }
  return path.substr(folder.size() + 1);
}

std::string_view relative_part(std::string_view path, std::string_view location) {
  const std::string_view rest = below(without_last_slash(location), path).value_or("");
  return rest.empty() || is_absolute(rest) ? path : rest;
}

std::string relative_path(std::string_view path, std::string_view location) {
  return std::string{relative_part(path, location)};
}

std::string absolute_path(std::string_view path, std::string_view location) {
  if (is_absolute(path)) return std::string{path};
  return concatenated({without_last_slash(location), "/", path});
}

std::string_view folder_of(std::string_view path) {
  const std::size_t slash = path.rfind('/');
  return slash == npos ? "" : path.substr(0, slash);
}

std::string_view file_name_of(std::string_view path) { return path.substr(path.rfind('/') + 1); }

}  // namespace retsim
