#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "base/error.hpp"
#include "base/text.hpp"
#include "cli/flags/vacuum.hpp"
#include "model/time/time_text.hpp"
#include "model/vacuum/path.hpp"
#include "model/vacuum/properties.hpp"
#include "properties/invariants/judge/vacuum_files.hpp"
#include "reports/stories/commands.hpp"
#include "sim/scenario/request_fields.hpp"

namespace retsim::cli {
namespace {

// Split at commas. A doubled comma stands for one.
std::vector<std::string> parts_of(std::string_view text) {
  std::vector<std::string> parts(1);
  for (std::size_t at = 0; at < text.size(); ++at) {
    if (text[at] == ',' && !text.substr(at + 1).starts_with(',')) {
      parts.emplace_back();
    } else {
      parts.back() += text[at];
      if (text[at] == ',') ++at;
    }
  }
  return parts;
}

struct Pair {
  std::string key;
  std::string value;
};

Pair option_of(const std::string& part, const std::vector<std::string>& known) {
  const std::size_t equals = std::min(part.find('='), part.size());
  const std::string key = lower_case(trim(part.substr(0, equals)));
  if (std::ranges::count(known, key) == 0) {
    throw Error{fmt::format("{} is not an option here. {}Use one of {}.", in_quotes(key),
                            did_you_mean(key, known), join(known, ", "))};
  }
  return {key, part.substr(std::min(equals + 1, part.size()))};
}

// A value is refused, because "staged=false" would otherwise stage the snapshot.
bool switched_on(const Pair& option) {
  if (option.value.empty()) return true;
  throw Error{fmt::format("{} takes no value. Write it alone, or leave it out.", option.key)};
}

Pair pair_of(const std::string& text, std::string_view form) {
  const std::size_t equals = text.find('=');
  if (equals == 0 || equals == std::string::npos) throw Error{fmt::format("Write it as {}.", form)};
  return {text.substr(0, equals), text.substr(equals + 1)};
}

std::int64_t whole_number(std::string_view text, std::int64_t least) {
  const auto number = parse_integer(trim(text));
  if (number && *number >= least) return *number;
  throw Error{
      fmt::format("{} is not a whole number of {} or more. Give one.", in_quotes(text), least)};
}

// A bare number is milliseconds, as in Iceberg's metadata, which allows only positive ones.
std::int64_t milliseconds_in(std::string_view text) {
  const auto number = parse_integer(trim(text));
  const std::int64_t age = number ? *number : parse_duration(text) / std::chrono::milliseconds{1};
  if (age < 1) throw Error{"A ref's age is at least 1 ms. Give a longer one."};
  return age;
}

class FlagReader {
 public:
  FlagReader(const FlagValues& values, Instant now) : values_(values) {
    request_.now = now;
    request_.statement = usual_statement;
    table_.location = usual_location;
    table_.properties = property::opted_in();
  }

  VacuumRequest read() && {
    read_run();
    read_properties();
    each("--snapshot", [&](const std::string& text) { add_snapshot(text); });
    if (tip_) table_.refs[main_branch] = {*tip_};
    each("--branch", [&](const std::string& text) { add_ref(text, RefType::branch); });
    each("--tag", [&](const std::string& text) { add_ref(text, RefType::tag); });
    each("--neighbour", [&](const std::string& text) { add_neighbour(text); });
    each("--metadata-file",
         [&](const std::string& text) { table_.metadata_files.push_back(full_path(text)); });
    table_.partition_fields = values_("--partition-field");
    each("--file", [&](const std::string& text) { add_file(text); });
    list_remaining_files();
    return std::move(request_);
  }

 private:
  void each(std::string_view flag, const std::function<void(const std::string&)>& take) {
    for (const std::string& text : values_(flag)) {
      try {
        take(text);
      } catch (const Error& error) {
        throw Error{fmt::format("{} {}: {}", flag, in_quotes(text), error.what())};
      }
    }
  }

  void require_runner(std::initializer_list<Runner> runners) const {
    if (std::ranges::count(runners, request_.runner) > 0) return;
    throw Error{fmt::format("The runner {} does not take it. Use --runner {}.",
                            name_of(request_.runner), name_of(*runners.begin()))};
  }

  void read_value(std::string_view text, std::optional<Instant>& at) const { at = moment(text); }
  static void read_value(std::string_view text, std::optional<Duration>& age) {
    age = parse_duration(text);
  }
  static void read_value(std::string_view text, std::optional<std::int64_t>& number) {
    number = whole_number(text, 0);
  }

  void read_argument(const RunnerArgument& argument, bool& is_set) {
    is_set = !values_(argument.flag).empty();
  }

  void read_argument(const RunnerArgument& argument, auto& field) {
    each(argument.flag, [&](const std::string& text) {
      require_runner(argument.runners);
      read_value(text, field);
    });
  }

  void read_run() {
    using Text = const std::string&;
    each("--session-zone", [&](Text text) { typed_zone_ = Zone::named(text); });
    request_.session_zone = typed_zone_.value_or(Zone{});
    each("--runner", [&](Text text) { request_.runner = runner_named(text); });
    each("--statement", [&](Text text) {
      require_runner({Runner::command});
      request_.statement = text;
    });
    for_each_runner_argument(
        [&](const RunnerArgument& argument, auto& field) { read_argument(argument, field); },
        request_);
    each("--location", [&](Text text) { table_.location = text; });
    each("--alias", [&](Text text) {
      Pair alias = pair_of(text, "AUTHORITY=AUTHORITY");
      request_.aliases[alias.key] = alias.value;
    });
    request_.out_of_quota = !values_("--out-of-quota").empty();
    if (request_.runner != Runner::command) request_.statement.clear();
  }

  void read_properties() {
    std::optional<HistoryPolicy> history;
    each("--history", [&](const std::string& text) { history = parse_history_age(text); });
    each("--versions", [&](const std::string& text) {
      history = history.value_or(HistoryPolicy{.max_age = 0});  // As the service stores it.
      history->versions = whole_number(text, 0);
    });
    if (history) table_.properties[std::string{policies_property}] = write_policies({}, history);
    each("--property", [&](const std::string& text) {
      Pair property = pair_of(text, "KEY=VALUE");
      if (history && property.key == policies_property) {
        throw Error{"--history and --versions also set this property. Use one way or the other."};
      }
      table_.properties[property.key] = property.value;
    });
    each("--unset", [&](const std::string& key) {
      if (table_.properties.erase(key) > 0) return;
      std::vector<std::string> keys;
      keys.reserve(table_.properties.size());
      for (const auto& property : table_.properties) keys.push_back(property.first);
      throw Error{fmt::format("The table has no such property. {}Name one of: {}.",
                              did_you_mean(key, keys), printable(join(keys, ", ")))};
    });
  }

  // An age, or a date and time.
  [[nodiscard]] Instant moment(std::string_view text) const {
    return parse_when(text, request_.now, typed_zone_);
  }

  [[nodiscard]] std::string full_path(const std::string& path) const {
    if (path.empty()) throw Error{"The path is empty. Name a file."};
    return absolute_path(path, table_.location);
  }

  void add_snapshot(const std::string& text) {
    const std::vector<std::string> parts = parts_of(text);
    const std::size_t at = parts[0].rfind('@');
    Snapshot snapshot{.id = at == std::string::npos
                                ? fmt::format("s{}", table_.snapshots.size() + 1)
                                : parts[0].substr(0, at),
                      .parent = tip_,
                      .at = moment(parts[0].substr(at + 1))};
    if (has_snapshot(snapshot.id)) throw Error{"An earlier snapshot has that id. Choose another."};
    bool staged = false;
    for (std::size_t index = 1; index < parts.size(); ++index) {
      const Pair option = option_of(parts[index], {"file", "parent", "staged", "unreadable"});
      if (option.key == "file") snapshot.files.push_back(full_path(option.value));
      if (option.key == "parent") snapshot.parent = option.value;
      if (option.key == "staged") staged = switched_on(option);
      if (option.key == "unreadable") snapshot.unreadable = switched_on(option);
    }
    if (snapshot.parent == "") snapshot.parent.reset();
    if (!staged) tip_ = snapshot.id;
    table_.snapshots.push_back(std::move(snapshot));
  }

  [[nodiscard]] bool has_snapshot(const std::string& id) const {
    return std::ranges::count(table_.snapshots, id, &Snapshot::id) > 0;
  }

  void add_ref(const std::string& text, RefType type) {
    const std::vector<std::string> parts = parts_of(text);
    const Pair target = pair_of(parts[0], "NAME=SNAPSHOT");
    if (!has_snapshot(target.value)) {
      throw Error{
          fmt::format("No --snapshot has the id {}. Unless named, they are s1, s2 and so on.",
                      in_quotes(target.value))};
    }
    if (!named_refs_.insert(target.key).second) throw Error{"That ref is given twice. Keep one."};
    Ref ref{target.value, type};
    std::vector<std::string> known;
    for (const RefLimit& limit : ref_limits) {
      if (type == RefType::branch || limit.is_for_tags) known.emplace_back(limit.option);
    }
    for (std::size_t index = 1; index < parts.size(); ++index) {
      const Pair option = option_of(parts[index], known);
      const RefLimit& limit = *std::ranges::find(ref_limits, option.key, &RefLimit::option);
      ref.*limit.field =
          limit.is_age ? milliseconds_in(option.value) : whole_number(option.value, 1);
    }
    table_.refs[target.key] = ref;
  }

  void add_neighbour(const std::string& text) {
    const std::vector<std::string> parts = parts_of(text);
    Neighbour neighbour{parts[0]};
    for (std::size_t index = 1; index < parts.size(); ++index) {
      neighbour.files.push_back(full_path(option_of(parts[index], {"file"}).value));
    }
    table_.neighbours.push_back(std::move(neighbour));
  }

  void add_file(const std::string& text) {
    const std::size_t at = text.rfind('@');
    if (at == std::string::npos) throw Error{"Write it as PATH@WHEN, such as data/a@10d."};
    ListedFile file{full_path(text.substr(0, at))};
    if (!named_files_.insert(file.path).second) throw Error{"That file is given twice. Keep one."};
    described_.insert(file_key(file.path));
    const std::string_view when = std::string_view{text}.substr(at + 1);
    if (equal_ignoring_case(when, "missing")) return;
    if (!equal_ignoring_case(when, "unknown")) file.modified_at = moment(when);
    request_.listing.push_back(std::move(file));
  }

  // A file that no --file describes is as old as the first snapshot that needs it.
  void list_remaining_files() {
    for (const Snapshot& snapshot : table_.snapshots) {
      for (const std::string& path : snapshot.files) {
        if (described_.insert(file_key(path)).second)
          request_.listing.push_back({path, snapshot.at});
      }
    }
  }

  const FlagValues& values_;
  VacuumRequest request_;
  TableMetadata& table_ = request_.table;
  std::optional<Zone> typed_zone_;
  std::optional<std::string> tip_;  // The last snapshot that is not staged.
  std::set<std::string> named_refs_;
  std::set<std::string> named_files_;  // As spelt.
  std::set<std::string> described_;    // By key.
};

}  // namespace

VacuumRequest request_from_flags(const FlagValues& values, Instant now) {
  return FlagReader{values, now}.read();
}

HistoryPolicy parse_history_age(std::string_view text) {
  // "3m" is refused: it means months in a policy, but minutes in the command's other ages.
  const bool is_ambiguous = lower_case(trim(text)).ends_with('m');
  const std::optional<RetentionPolicy> policy = find_keep(text);
  if (policy && !is_ambiguous && policy->count <= INT32_MAX) {
    return {policy->count, policy->granularity};
  }
  throw Error{"Give a count of up to 2147483647 and a unit, such as 36h, 3d, 1mo or 1y."};
}

}  // namespace retsim::cli
