#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "base/secrets.hpp"
#include "base/text.hpp"
#include "model/time/time_text.hpp"
#include "model/vacuum/path.hpp"
#include "model/vacuum/properties.hpp"
#include "properties/invariants/judge/vacuum_files.hpp"
#include "reports/stories/commands.hpp"
#include "sim/scenario/request_fields.hpp"

namespace retsim {
namespace {

std::string doubled_commas(std::string_view text) {
  std::string doubled;
  for (const char c : text) doubled.append(c == ',' ? 2 : 1, c);
  return doubled;
}

class FlagWriter {
 public:
  explicit FlagWriter(const VacuumRequest& request) : request_(request), table_(request.table) {}

  std::string write() && {
    write_run();
    write_properties();
    write_snapshots();
    write_refs();
    write_files();
    return join(flags_, " ");
  }

 private:
  void add(std::string_view flag, std::string_view value) {
    flags_.push_back(shell_flag(flag, value));
  }

  void add_argument(const char* flag, bool /*is_set*/) { flags_.emplace_back(flag); }
  void add_argument(const char* flag, std::optional<Instant> at) { add(flag, moment(*at)); }
  void add_argument(const char* flag, std::optional<Duration> age) {
    add(flag, compact_text(*age));
  }
  void add_argument(const char* flag, std::optional<std::int64_t> number) {
    add(flag, std::to_string(*number));
  }

  [[nodiscard]] std::string moment(Instant at) const {
    const Duration age = request_.now - at;
    return age < Duration{} || age > std::chrono::days{1000} ? to_text(at) : compact_text(age);
  }

  [[nodiscard]] std::string file_option(std::string_view path) const {
    return ",file=" + doubled_commas(relative_path(path, table_.location));
  }

  void write_run() {
    add("--now", to_text(request_.now));
    if (request_.session_zone != Zone{}) add("--session-zone", request_.session_zone.id());
    if (request_.runner != Runner::command) {
      add("--runner", name_of(request_.runner));
    } else if (request_.statement != usual_statement) {
      add("--statement", request_.statement);
    }
    for_each_runner_argument(
        [&](const RunnerArgument& argument, const auto& field) {
          if (field) add_argument(argument.flag, field);
        },
        request_);
    if (request_.out_of_quota) flags_.emplace_back("--out-of-quota");
    if (table_.location != usual_location) add("--location", table_.location);
    for (const auto& [one, other] : request_.aliases)
      add("--alias", fmt::format("{}={}", one, other));
  }

  void write_properties() {
    const TableProperties usual = property::opted_in();
    for (const auto& [key, value] : table_.properties) {
      if (!usual.contains(key) || usual.at(key) != value)
        add("--property", fmt::format("{}={}", key, redact_property(key, value)));
    }
    for (const auto& named : usual) {
      if (!table_.properties.contains(named.first)) add("--unset", named.first);
    }
  }

  void write_snapshots() {
    const auto main = table_.refs.find(main_branch);
    // Every snapshot after the head of main is staged. Without main, all are.
    bool staged = main == table_.refs.end();
    std::optional<std::string> tip;
    for (const Snapshot& snapshot : table_.snapshots) {
      std::string text = doubled_commas(snapshot.id) + "@" + moment(snapshot.at);
      if (snapshot.parent != tip) text += ",parent=" + doubled_commas(snapshot.parent.value_or(""));
      for (const std::string_view path : files_needed(table_, snapshot)) {
        text += file_option(path);
        implied_.try_emplace(file_key(path), ListedFile{std::string{path}, snapshot.at});
      }
      add("--snapshot",
          text + (staged ? ",staged" : "") + (snapshot.unreadable ? ",unreadable" : ""));
      if (!staged) tip = snapshot.id;
      staged = staged || snapshot.id == main->second.snapshot;
    }
  }

  void write_refs() {
    for (const auto& [name, ref] : table_.refs) {
      if (name == main_branch && ref == Ref{ref.snapshot}) continue;
      std::string text = doubled_commas(fmt::format("{}={}", name, ref.snapshot));
      for (const RefLimit& limit : ref_limits) {
        if (ref.*limit.field) text += fmt::format(",{}={}", limit.option, *(ref.*limit.field));
      }
      add(ref.type == RefType::tag ? "--tag" : "--branch", text);
    }
  }

  void write_files() {
    const std::string& location = table_.location;
    for (const Neighbour& neighbour : table_.neighbours) {
      std::string text = doubled_commas(neighbour.name);
      for (const std::string& path : neighbour.files) text += file_option(path);
      add("--neighbour", text);
    }
    for (const auto& path : table_.metadata_files)
      add("--metadata-file", relative_path(path, location));
    for (const std::string& field : table_.partition_fields) add("--partition-field", field);
    for (const ListedFile& file : request_.listing) {
      const auto implied = implied_.extract(file_key(file.path));
      if (implied && implied.mapped() == file) continue;
      add("--file", relative_path(file.path, location) + "@" +
                        (file.modified_at ? moment(*file.modified_at) : "unknown"));
    }
    for (const auto& unlisted : implied_) {
      add("--file", relative_path(unlisted.second.path, location) + "@missing");
    }
  }

  const VacuumRequest& request_;
  const TableMetadata& table_;
  std::map<std::string, ListedFile> implied_;  // The files that --snapshot lists, by key.
  std::vector<std::string> flags_;
};

}  // namespace

std::string vacuum_flags(const VacuumRequest& request) { return FlagWriter{request}.write(); }

}  // namespace retsim
