#include "connect/client/sandbox/discovery.hpp"

#include <absl/strings/str_replace.h>
#include <absl/strings/str_split.h>

#include <algorithm>
#include <array>
#include <deque>
#include <fstream>
#include <functional>

#include "base/text.hpp"

namespace retsim::client {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t max_code_entry_count = 20'000;
constexpr std::size_t max_entries_per_directory = 5'000;
constexpr int max_code_depth = 3;
constexpr int max_table_depth = 32;
constexpr std::size_t max_code_directory_count = 200;  // Each needs a descriptor during setup.

// Visits the entries below `root` breadth first, without following links. `visit` returns whether
// to descend into a directory. Returns false if a limit left some entries unvisited.
bool search_tree(const fs::path& root, int max_depth, std::size_t max_entry_count,
                 const std::function<bool(const fs::directory_entry&)>& visit) {
  bool is_complete = true;
  std::deque<std::pair<fs::path, int>> queue{{root, 1}};
  for (std::size_t total = 0; !queue.empty() && total < max_entry_count; queue.pop_front()) {
    const auto& [directory, depth] = queue.front();
    std::error_code error;
    std::error_code ignored;
    std::size_t count = 0;
    for (fs::directory_iterator entry{directory, error};
         !error && entry != fs::directory_iterator{} && ++count <= max_entries_per_directory;
         entry.increment(error)) {
      if (entry->is_symlink(ignored) || !visit(*entry) || !entry->is_directory(ignored)) continue;
      if (depth < max_depth) queue.emplace_back(entry->path(), depth + 1);
      is_complete &= depth < max_depth;
    }
    is_complete &= count <= max_entries_per_directory;
    total += count;
  }
  return is_complete && queue.empty();
}

bool is_python_environment(const fs::path& directory) {
  std::error_code ignored;
  return fs::exists(directory / "pyvenv.cfg", ignored) ||
         fs::exists(directory / "conda-meta", ignored);
}

bool is_code_directory(const fs::path& directory) {
  constexpr std::array markers{
      ".git",         "pyproject.toml", "setup.py",   "pom.xml", "build.gradle", "build.gradle.kts",
      "package.json", "go.mod",         "Cargo.toml", "bin"};
  std::error_code ignored;
  return std::ranges::any_of(
      markers, [&](const char* marker) { return fs::exists(directory / marker, ignored); });
}

// PyIceberg's SqlCatalog, Iceberg's JdbcCatalog and iceberg-go all use the table iceberg_tables.
bool is_sqlite_catalog(const fs::path& file) {
  constexpr std::array extensions{".db", ".sqlite", ".sqlite3"};
  std::error_code ignored;
  const bool is_candidate = std::ranges::contains(extensions, file.extension().native()) ||
                            file.filename().native().contains("catalog");
  if (!is_candidate || !fs::is_regular_file(file, ignored)) return false;
  std::string head(std::size_t{64} << 10U, '\0');
  std::ifstream{file, std::ios::binary}.read(head.data(), std::ssize(head));
  return head.starts_with("SQLite format 3") && head.contains("iceberg_tables");
}

}  // namespace

std::set<fs::path> find_referenced_paths(const std::string& command, const Variables& environment) {
  std::set<fs::path> paths;
  const std::string home = environment.contains("HOME") ? environment.at("HOME") : "";
  const auto add_if_exists = [&](const fs::path& path) {
    std::error_code ignored;
    if (!fs::exists(path, ignored)) return false;
    paths.insert(fs::absolute(path, ignored).lexically_normal());
    return true;
  };
  const auto split_words = [&](std::string_view text) -> std::vector<std::string> {
    const std::string expanded = absl::StrReplaceAll(
        std::string{text}, {{"~/", home + '/'}, {"$HOME", home}, {"${HOME}", home}});
    std::vector<std::string> words;
    // A path may contain spaces, so the text is split both with and without them.
    for (const char* separators : {" \t\n:;,=&|<>()'\"`*@", "\n:;'\""}) {
      const std::vector<std::string> parts =
          absl::StrSplit(expanded, absl::ByAnyChar(separators), absl::SkipEmpty());
      words.append_range(parts);
    }
    return words;
  };
  const std::string search_path = environment.contains("PATH") ? environment.at("PATH") : "";
  for (const std::string& word : split_words(command)) {
    if (add_if_exists(word)) continue;
    // The job may create this file, so it uses the directory.
    if (word.starts_with('/')) add_if_exists(fs::path{word}.parent_path());
    if (word.contains('/')) continue;
    for (const std::string_view directory : split(search_path, ':')) {
      if (add_if_exists(fs::path{directory} / word)) break;
    }
  }
  for (const auto& [name, value] : environment) {
    if (name == "OLDPWD" || name == "_") continue;  // Set by the caller's shell, not for the job.
    for (const std::string& word : split_words(value)) {
      if (word.contains('/')) add_if_exists(word);
    }
  }
  return paths;
}

Paths find_code_directories(const fs::path& root) {
  Paths directories;
  search_tree(root, max_code_depth, max_code_entry_count, [&](const fs::directory_entry& entry) {
    std::error_code ignored;
    if (!entry.is_directory(ignored) || directories.size() == max_code_directory_count) {
      return false;
    }
    // Directories with a leading dot hold settings, even if they have a `bin` or a `.git`.
    const bool is_in_dot_directory =
        entry.path().native().substr(root.native().size()).contains("/.");
    if (!is_python_environment(entry.path()) &&
        (is_in_dot_directory || !is_code_directory(entry.path())))
      return true;
    directories.push_back(entry.path());
    return false;
  });
  return directories;
}

LocalTables find_local_tables(const fs::path& root, std::size_t max_entry_count) {
  if (is_sqlite_catalog(root)) return {.paths = {root}};
  Paths tables;
  const auto visit = [&](const fs::directory_entry& entry) {
    const fs::path& path = entry.path();
    const fs::path name = path.filename();
    if (name.native().contains(".metadata.json") && path.parent_path().filename() == "metadata") {
      const fs::path table = path.parent_path().parent_path();
      if (tables.empty() || tables.back() != table) tables.push_back(table);
    } else if (is_sqlite_catalog(path)) {
      tables.push_back(path);
    }
    return name != "node_modules" && name != "site-packages" && name != ".git";
  };
  const bool is_complete = search_tree(root, max_table_depth, max_entry_count, visit);
  return {std::move(tables), is_complete};
}

Paths find_unix_sockets() {
  std::set<fs::path> candidates;
  std::string line;
  for (std::ifstream table{"/proc/net/unix"}; std::getline(table, line);) {
    if (const std::size_t start = line.find(" /"); start != std::string::npos) {
      candidates.insert(line.substr(start + 1));
    }
  }
  // A container is given the host's sockets as bind mounts, whose root is not "/".
  for (std::ifstream table{"/proc/self/mountinfo"}; std::getline(table, line);) {
    const std::vector<std::string_view> fields = split(line, ' ');
    if (fields.size() > 4 && fields[3] != "/") candidates.emplace(fields[4]);
  }
  Paths sockets;
  std::error_code ignored;
  for (const fs::path& path : candidates) {
    if (fs::is_socket(path, ignored)) sockets.push_back(path);
  }
  return sockets;
}

}  // namespace retsim::client
