#include "connect/client/sandbox/mount_plan.hpp"

#include <pwd.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <map>
#include <ranges>
#include <set>

#include "base/text.hpp"
#include "connect/client/sandbox/discovery.hpp"

namespace retsim::client {
namespace {

namespace fs = std::filesystem;
using enum Mount::Kind;

// HOME, if the caller's cannot be replaced by an empty directory.
constexpr const char* fallback_home = "/run/home";

// Limits on the search for tables: in a path that the job uses, and in any other entry of a
// writable directory.
constexpr std::size_t max_used_entry_count = 20'000;
constexpr std::size_t max_other_entry_count = 2'000;

// clang-format off
// Where package managers install, relative to a home directory. Their settings and credentials,
// such as .m2/settings.xml and .duckdb/stored_secrets, lie outside these.
constexpr std::array home_package_paths{
    ".local/bin", ".local/lib", ".local/lib64", ".local/pipx", ".pyenv", ".venv", ".virtualenvs",
    ".conda/envs", ".conda/pkgs", ".conda/environments.txt", ".mamba", ".pixi", ".rye", ".pex",
    "micromamba", "miniconda3", "miniforge3", "mambaforge", "anaconda3",
    ".m2/repository", ".m2/wrapper", ".ivy2/cache", ".ivy2/jars", ".ivy2/local", ".ivy2.5.2",
    ".gradle/caches", ".gradle/jdks", ".gradle/wrapper", ".sbt/boot", ".sdkman", ".jdks", ".jbang",
    "go/bin", "go/pkg", ".npm", ".nvm", ".volta", ".bun", ".node_modules", "node_modules",
    ".cargo/bin", ".cargo/git", ".cargo/registry", ".rustup", ".asdf", ".tool-versions",
    ".python-version", ".duckdb/cli", ".duckdb/extensions"};
constexpr std::array data_package_paths{
    "uv/python", "uv/tools", "pipx", "pypoetry", "virtualenvs", "hatch", "pdm", "mamba", "mise",
    "pnpm", "fnm", "coursier"};
constexpr std::array cache_package_paths{
    "uv", "pip", "pypoetry", "rattler", "go-build", "coursier", "node", "yarn", "deno"};

// Directories of a home that many programs share. A reference exposes one entry, never the whole.
constexpr std::array shared_home_directories{
    ".local", ".local/share", ".local/state", ".config", ".cache", ".m2", ".gradle", ".cargo",
    ".duckdb"};

// Settings that stay hidden in a home directory even if a variable or the command refers to them.
constexpr std::array home_settings_paths{
    ".aws", ".boto", ".s3cfg", ".azure", ".gsutil", ".config/gcloud", ".oci", ".kube", ".docker",
    ".databricks", ".databrickscfg", ".snowflake", ".snowsql", ".config/snowflake", ".duckdbrc",
    ".duckdb/stored_secrets", ".config/fsspec", ".config/rclone", ".pgpass", ".my.cnf", ".netrc",
    ".ssh", ".gnupg"};
// Settings that Iceberg's libraries also look for outside the home directory.
constexpr std::array catalog_settings_files{
    ".pyiceberg.yaml", ".pyiceberg.yml", ".iceberg-go.yaml"};
constexpr std::array system_settings_paths{
    "/etc/spark/conf", "/etc/hadoop/conf", "/etc/hive/conf", "/etc/boto.cfg", "/etc/kubernetes",
    "/etc/rancher"};
// Each variable with the path, relative to its value, that holds settings.
constexpr auto settings_variables = std::to_array<std::pair<const char*, const char*>>({
    {"SPARK_HOME", "conf"}, {"HADOOP_HOME", "etc/hadoop"}, {"HIVE_HOME", "conf"},
    {"SPARK_CONF_DIR", "spark-defaults.conf"}, {"SPARK_CONF_DIR", "hive-site.xml"},
    {"HADOOP_CONF_DIR", "core-site.xml"}, {"HIVE_CONF_DIR", "hive-site.xml"},
    {"SNOWFLAKE_HOME", "connections.toml"}, {"SNOWFLAKE_HOME", "config.toml"},
    {"AWS_CONFIG_FILE", ""}, {"AWS_SHARED_CREDENTIALS_FILE", ""},
    {"AWS_WEB_IDENTITY_TOKEN_FILE", ""}, {"GOOGLE_APPLICATION_CREDENTIALS", ""},
    {"CLOUDSDK_CONFIG", ""}, {"AZURE_CONFIG_DIR", ""}, {"AZURE_FEDERATED_TOKEN_FILE", ""},
    {"DATABRICKS_CONFIG_FILE", ""}, {"KUBECONFIG", ""}});
// clang-format on

// From the caller's environment, before any variable is removed. Returns "" if it is unset.
std::string get_variable(const char* name) {
  const char* const value = std::getenv(name);
  return value == nullptr ? "" : value;
}

// Returns an empty path if `path` does not exist.
fs::path resolve_path(const fs::path& path) {
  std::error_code ignored;
  return fs::canonical(path, ignored);
}

bool is_at_or_below(const fs::path& path, const fs::path& directory) {
  return std::ranges::mismatch(directory, path).in1 == directory.end();
}

bool contains_any(const fs::path& directory, const Paths& paths) {
  return std::ranges::any_of(paths,
                             [&](const fs::path& path) { return is_at_or_below(path, directory); });
}

// Returns "" for a system account's home, such as /usr/sbin, which the user does not own.
std::string get_passwd_home() {
  const passwd* user = getpwuid(geteuid());
  struct stat status{};
  const bool is_owned =
      user != nullptr && stat(user->pw_dir, &status) == 0 && status.st_uid == geteuid();
  return is_owned ? user->pw_dir : "";
}

class MountPlanner {
 public:
  MountPlan build_plan(const std::set<fs::path>& referenced_paths) && {
    const std::string home = add_private_directories();
    add_writable_directories();
    add_packages();
    add_job_files(referenced_paths);
    MountPlan plan{.working_directory = working_directory_, .home = home};
    for (const auto& [path, kind] : mounts_) {  // A directory sorts before its contents.
      if (kind == read_only && !is_hidden(path.parent_path())) continue;
      plan.mounts.push_back(
          {path, kind, fs::is_directory(path, ignored_) || path == fallback_home});
    }
    for (const fs::path& table : find_tables(referenced_paths)) {
      if (is_hidden(table)) continue;
      if (!contains_any(table, writable_directories_)) {
        plan.mounts.push_back({table, write_protected});
        continue;
      }
      // The job must still be able to write next to the table's files.
      for (const char* name : {"metadata", "data"})
        plan.mounts.push_back({table / name, write_protected});
    }
    for (const fs::path& path : find_settings(referenced_paths)) {
      plan.mounts.push_back({path, masked, fs::is_directory(path, ignored_)});
    }
    return plan;
  }

 private:
  // Returns the nearest mount at or above `path`, or null.
  [[nodiscard]] const std::pair<const fs::path, Mount::Kind>* find_mount(fs::path path) const {
    for (; path.has_relative_path(); path = path.parent_path()) {
      if (const auto mount = mounts_.find(path); mount != mounts_.end()) return &*mount;
    }
    return nullptr;
  }

  [[nodiscard]] bool is_hidden(const fs::path& path) const {
    const auto* mount = find_mount(path);
    return mount != nullptr && mount->second == empty_directory;
  }

  // Returns false for a directory that others need too, such as HOME=/ or XDG_RUNTIME_DIR=/tmp.
  bool hide_directory(const fs::path& path) {
    const fs::path directory = resolve_path(path);
    if (!fs::is_directory(directory, ignored_) || !directory.has_relative_path() ||
        directory == "/tmp" || directory == "/var/tmp") {
      return false;
    }
    mounts_[directory] = empty_directory;
    return true;
  }

  // Returns the job's HOME.
  std::string add_private_directories() {
    for (const char* path : {"/run", "/var/run", "/dev/shm"}) hide_directory(path);
    std::string job_home;
    for (const std::string& home : {get_passwd_home(), get_variable("HOME")}) {
      if (!hide_directory(home)) continue;
      homes_.insert(resolve_path(home));
      job_home = home;
    }
    for (const char* name : {"XDG_CONFIG_HOME", "XDG_DATA_HOME", "XDG_CACHE_HOME", "XDG_STATE_HOME",
                             "XDG_RUNTIME_DIR"}) {
      hide_directory(get_variable(name));
    }
    if (!job_home.empty()) return job_home;
    mounts_[fallback_home] = empty_directory;
    return fallback_home;
  }

  void add_writable_directories() {
    for (const fs::path& directory : {working_directory_, resolve_path(get_variable("TMPDIR")),
                                      resolve_path("/tmp"), resolve_path("/var/tmp")}) {
      if (directory.has_relative_path() && mounts_.try_emplace(directory, writable).second) {
        writable_directories_.push_back(directory);
      }
    }
  }

  // Package managers write lock files and caches even when they only run what is installed.
  void add_packages() {
    const auto add_all = [&](const fs::path& base, const auto& relative_paths) {
      if (base.empty()) return;
      for (const char* relative_path : relative_paths) {
        const fs::path path = base / relative_path;
        if (!fs::exists(path, ignored_)) continue;
        mounts_.try_emplace(path, writable);
        expose_path(resolve_path(path));
      }
    };
    for (const fs::path& home : homes_) {
      add_all(home, home_package_paths);
      add_all(home / ".local/share", data_package_paths);
      add_all(home / ".cache", cache_package_paths);
    }
    add_all(resolve_path(get_variable("XDG_DATA_HOME")), data_package_paths);
    add_all(resolve_path(get_variable("XDG_CACHE_HOME")), cache_package_paths);
  }

  void add_job_files(const std::set<fs::path>& referenced_paths) {
    std::set<fs::path> script_directories{working_directory_};
    for (const fs::path& path : referenced_paths) {
      expose_path(path);
      expose_path(resolve_path(path));
      const bool is_script = path.extension() == ".py" || path.extension() == ".js";
      if (is_script) script_directories.insert(resolve_path(path).parent_path());
    }
    for (const fs::path& home : homes_) {
      // Editable installs and wrapper scripts refer to these where retsim cannot see it.
      for (const fs::path& path : find_code_directories(home)) mounts_.try_emplace(path, read_only);
      if (!script_directories.contains(home)) continue;
      for (const fs::directory_entry& entry : fs::directory_iterator{home, ignored_}) {
        if (!entry.path().filename().native().starts_with('.')) expose_path(entry.path());
      }
    }
    // The rest of the project that contains the working directory.
    if (is_hidden(working_directory_.parent_path())) expose_path(working_directory_);
  }

  // If `path` lies in a home or XDG directory, makes visible the entry that contains it.
  void expose_path(const fs::path& path) {
    fs::path current;
    fs::path hidden_root;
    for (const fs::path& component : path) {
      if (component.empty()) return;
      current /= component;
      if (hidden_root.empty() && !resolve_path(current).empty()) current = resolve_path(current);
      if (const auto mount = mounts_.find(current);
          mount != mounts_.end() && mount->second == empty_directory) {
        hidden_root = current;
      } else if (!hidden_root.empty() &&
                 !std::ranges::contains(shared_home_directories,
                                        current.lexically_relative(hidden_root).native())) {
        const bool is_runtime = is_at_or_below(current, "/run") && !homes_.contains(hidden_root);
        if (!is_runtime && fs::exists(current, ignored_)) mounts_.try_emplace(current, read_only);
        return;
      }
    }
  }

  // Tables outside the writable directories are read-only already. Each entry of those is searched
  // separately, so that a large one cannot use up the limit for the others. One that is too large
  // to search counts as a table, unless the job uses it.
  std::set<fs::path> find_tables(const std::set<fs::path>& referenced_paths) {
    Paths used_paths{std::from_range, mounts_ | std::views::keys};
    std::set<fs::path> used_roots;
    if (std::ranges::contains(writable_directories_, working_directory_)) {
      used_roots.insert(working_directory_);
    }
    for (const fs::path& path : referenced_paths) {
      const fs::path target = resolve_path(path);
      const auto* mount = find_mount(target);
      used_paths.append_range(std::array{path, target});
      if (mount != nullptr && std::ranges::contains(writable_directories_, mount->first))
        used_roots.insert(target);
    }
    std::set<fs::path> tables;
    for (const fs::path& directory : writable_directories_) {
      for (const fs::directory_entry& entry : fs::directory_iterator{directory, ignored_}) {
        if (entry.is_symlink(ignored_)) continue;
        if (contains_any(entry.path(), used_paths)) {
          used_roots.insert(entry.path());
          continue;
        }
        const LocalTables found = find_local_tables(entry.path(), max_other_entry_count);
        if (found.is_complete || directory == working_directory_) {
          tables.insert_range(found.paths);
        } else {
          tables.insert(entry.path());
        }
      }
    }
    for (const fs::path& root : used_roots) {
      tables.insert_range(find_local_tables(root, max_used_entry_count).paths);
    }
    return tables;
  }

  std::set<fs::path> find_settings(const std::set<fs::path>& referenced_paths) {
    std::set<fs::path> paths{std::from_range, system_settings_paths};
    std::set<fs::path> directories = homes_;
    for (const std::string& home : {get_passwd_home(), get_variable("HOME")}) {
      if (home.empty()) continue;
      for (const char* name : home_settings_paths) paths.insert(fs::path{home} / name);
    }
    for (const char* name : {"PYICEBERG_HOME", "GOICEBERG_HOME"}) {
      directories.insert(resolve_path(get_variable(name)));
    }
    std::set<fs::path> job_paths = referenced_paths;
    job_paths.insert(working_directory_);
    for (fs::path path : job_paths) {
      for (; path.has_relative_path(); path = path.parent_path()) directories.insert(path);
    }
    directories.insert("/");
    for (const fs::path& directory : directories) {
      for (const char* name : catalog_settings_files) paths.insert(directory / name);
    }
    for (const auto& [name, relative_path] : settings_variables) {
      const std::string value = get_variable(name);
      for (const std::string_view base : split(value, ':')) {
        if (base.empty()) continue;
        paths.insert(*relative_path == '\0' ? fs::path{base} : fs::path{base} / relative_path);
      }
    }
    std::set<fs::path> existing;
    for (const fs::path& path : paths) {
      const fs::path target = resolve_path(path);
      if (target.empty() || is_at_or_below(working_directory_, target)) continue;
      if (fs::is_regular_file(target, ignored_) || fs::is_directory(target, ignored_)) {
        existing.insert(fs::absolute(path, ignored_));
      }
    }
    return existing;
  }

  fs::path working_directory_ = fs::current_path();
  std::set<fs::path> homes_;
  Paths writable_directories_;
  std::map<fs::path, Mount::Kind> mounts_;
  std::error_code ignored_;
};

}  // namespace

MountPlan plan_mounts(const std::string& command, const Variables& job_environment) {
  return MountPlanner{}.build_plan(find_referenced_paths(command, job_environment));
}

}  // namespace retsim::client
