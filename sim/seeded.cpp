#include "sim/seeded.hpp"

#include <algorithm>
#include <cassert>

#include "model/policies.hpp"
#include "model/vacuum/properties.hpp"
#include "sim/fingerprint.hpp"

namespace retsim::sim {
namespace {

using namespace std::chrono_literals;
using std::chrono::days;

// Every call is a statement of its own, or the only one in its expression, because compilers
// evaluate arguments in different orders.
class Random {
 public:
  explicit Random(std::uint64_t seed) : seed_(seed) {}

  std::int64_t between(std::int64_t low, std::int64_t high) {
    assert(low <= high);
    const std::uint64_t bits = Fingerprint{}.add(seed_, draws_++).value();
    return low + static_cast<std::int64_t>(bits % static_cast<std::uint64_t>(high - low + 1));
  }
  bool percent(std::int64_t chance) { return between(1, 100) <= chance; }
  // In whole minutes, so that events often coincide with each other and with cutoffs.
  Duration up_to(Duration most) { return between(0, most / 1min) * 1min; }

  template <typename Options>
  auto from(const Options& options) {
    return *std::next(std::begin(options), between(0, std::ssize(options) - 1));
  }
  template <typename T>
  T one_of(std::initializer_list<T> options) {
    return from(options);
  }

 private:
  std::uint64_t seed_;
  std::uint64_t draws_ = 0;
};

Zone any_zone(Random& random) {
  return Zone::named(random.one_of({"America/Los_Angeles", "America/Santiago", "America/Sao_Paulo",
                                    "America/St_Johns", "America/Havana", "Europe/Berlin",
                                    "Antarctica/Troll", "Australia/Lord_Howe", "Pacific/Apia",
                                    "Pacific/Chatham", "Asia/Tehran", "Asia/Kolkata", "-08:00"}));
}

OffsetChange any_change(Random& random, const Zone& zone) {
  constexpr Instant first = std::chrono::sys_days{std::chrono::year{2005} / 1 / 1};
  constexpr Duration era = days{18 * 365};
  const Instant from = first + random.up_to(era);
  const OffsetSpan span = zone.span_at(from);
  const Instant at = span.end < first + era ? span.end : std::chrono::floor<days>(from);
  return {at, span.offset, zone.offset_at(at)};
}

void set_history(Random& random, Settings& settings) {
  HistoryPolicy history{.max_age = random.between(0, 3)};
  history.versions = random.one_of({history.max_age == 0 ? 2 : 0, 2, 3});
  settings.properties[std::string{policies_property}] = write_policies({}, history);
}

void set_flag(Random& random, Settings& settings, const char* key) {
  settings.properties[key] = random.one_of({"true", "false"});
}

class Generator {
 public:
  explicit Generator(std::uint64_t seed) : random_(seed) {}

  Scenario run() && {
    choose_mix();
    choose_period();
    for (std::int64_t count = random_.one_of({1, 1, 2, 3}); count > 0; --count) add_table();
    add_routine();
    for (std::int64_t bursts = random_.between(6, 14); bursts > 0; --bursts) add_burst();
    std::ranges::stable_sort(scenario_.timeline, {}, &Event::at);
    scenario_.timeline.push_back({std::max(end_, scenario_.timeline.back().at), Verb::settle});
    return std::move(scenario_);
  }

 private:
  void choose_mix() {
    for (std::size_t fault = 1; fault < fault_names.size(); ++fault) {
      if (random_.percent(50)) faults_.push_back(static_cast<Fault>(fault));
    }
    fault_chance_ = random_.one_of({0, 10, 30});
    pause_chance_ = random_.one_of({20, 50, 80});
    longest_pause_ = random_.one_of<Duration>({2min, 10min, 8h, 30h});
    if (random_.percent(30)) scenario_.skew_bound = seeded_skew_bound;
    verbs_ = {Verb::write, Verb::write, Verb::retention, Verb::vacuum};
    for (const Verb verb : {Verb::write, Verb::read, Verb::vacuum, Verb::set, Verb::tag}) {
      if (random_.percent(50)) verbs_.push_back(verb);
    }
    for (const Verb verb :
         {Verb::branch, Verb::rollback, Verb::publish, Verb::overwrite, Verb::compact}) {
      if (random_.percent(35)) verbs_.push_back(verb);
    }
    null_chance_ = random_.one_of({0, 0, 15});
    if (random_.percent(50)) {
      verbs_.insert(verbs_.end(), {Verb::analyze, Verb::analyze, Verb::schedule, Verb::work});
    }
  }

  void choose_period() {
    zone_ = any_zone(random_);
    scenario_.zone = zone_;
    if (random_.percent(50)) scenario_.session_zone = any_zone(random_);
    change_ = any_change(random_, zone_);
    start_ = change_.at - 2 * 24h - random_.up_to(days{4});
    end_ = change_.at + 3 * 24h + random_.up_to(days{4});
  }

  void add_table() {
    TableSpec table{.name = "t" + std::to_string(scenario_.tables.size() + 1)};
    choose_retention(table);
    choose_location(table);
    Settings& settings = table.settings;
    if (random_.percent(50)) set_history(random_, settings);
    if (random_.percent(50)) set_flag(random_, settings, backup_enabled_property);
    if (random_.percent(40)) set_flag(random_, settings, property::one_day_ttl);
    if (random_.percent(10)) settings.properties[property::table_type] = "REPLICA_TABLE";
    if (random_.percent(10)) set_flag(random_, settings, property::vacuum_enabled);
    if (random_.percent(15)) settings.quota = random_.between(4, 16);
    if (random_.percent(5)) table.uuid = "";
    if (random_.percent(40)) table.catalog = CatalogKind::rest;
    if (random_.percent(30)) table.page_size = random_.between(2, 6);
    if (random_.percent(30)) table.rows_per_file = 3;
    table.rows = some_rows(table, start_, random_.between(2, 6));
    const std::string& folder = table.listed_location();
    for (std::int64_t count = random_.between(0, 3); count > 0; --count) {
      const std::string name = random_.one_of({"/data/stray-", "/metadata/stray-", "/_temporary/"});
      table.files.push_back(
          {folder + name + std::to_string(count), start_ - random_.up_to(days{8})});
    }
    scenario_.tables.push_back(std::move(table));
  }

  void choose_retention(TableSpec& table) {
    const Unit unit = random_.one_of({Unit::day, Unit::day, Unit::hour, Unit::hour, Unit::month});
    table.settings.keep = any_keep(unit);
    if (random_.percent(80)) table.settings.zone = random_.percent(70) ? zone_ : any_zone(random_);
    table.column = random_.one_of(
        {ColumnKind::instant, ColumnKind::wall_clock, ColumnKind::label, ColumnKind::label});
    if (table.column != ColumnKind::label) return;
    table.pattern = Pattern{random_.one_of({"yyyy-MM-dd", "yyyy-MM-dd-HH", "yyyy/MM/dd/HH",
                                            unit == Unit::month ? "yyyy-MM" : "yyyyMMdd"})};
  }

  Keep any_keep(Unit unit) {
    if (unit == Unit::hour) return {random_.one_of({1, 2, 24, 36}), unit};
    return {unit == Unit::day ? random_.between(1, 3) : 1, unit};
  }

  void choose_location(TableSpec& table) {
    table.metadata.location = default_location(table);
    if (!scenario_.tables.empty() && scenario_.tables[0].listed_as.empty() && random_.percent(25)) {
      table.metadata.location =
          scenario_.tables[0].metadata.location + random_.one_of({"", "/inner"});
    } else if (random_.percent(15)) {
      table.listed_as = "hdfs://nn1:8020" + table.metadata.location;
      table.metadata.location.insert(0, "hdfs://ns1");
      if (random_.percent(60)) table.aliases["nn1:8020"] = "ns1";
    }
  }

  // Labels come last, as they do in a file.
  std::vector<RowSpec> some_rows(const TableSpec& table, Instant now, std::int64_t count) {
    std::vector<RowSpec> rows;
    for (; count > 0; --count) rows.push_back(any_row(table, now));
    std::stable_partition(rows.begin(), rows.end(),
                          [](const RowSpec& row) { return !row.is_label(); });
    return rows;
  }

  // Mostly near the cutoff, and now and then NULL, from the future, malformed or of another
  // width.
  RowSpec any_row(const TableSpec& table, Instant now) {
    const Keep keep = table.settings.keep.value_or(Keep{});
    if (table.column == ColumnKind::label && random_.percent(10)) {
      return {.label = random_.one_of({"1999-24-02", "", "latest", "0"})};
    }
    if (random_.percent(null_chance_)) return {.is_null = true};
    if (random_.percent(5)) return {now + random_.up_to(days{400})};
    RowSpec row{now - random_.up_to((keep.count + 2) * average_length(keep.granularity))};
    if (table.column != ColumnKind::label && random_.percent(15)) {
      row.width = random_.one_of({Unit::hour, Unit::day, Unit::month});
    }
    return row;
  }

  // Daily maintenance, at a time that the clock change skips or repeats.
  void add_routine() {
    const WallClock awkward = utc_reading(change_.at + std::min(change_.before, change_.after));
    const Instant first = first_reaching(zone_, awkward + random_.up_to(29min) - days{2});
    Recurrence daily{days{1}, end_};
    daily.skips_gap = random_.percent(30);
    daily.repeats_overlap = random_.percent(50);
    for (std::size_t table = 0; table < scenario_.tables.size(); ++table) {
      for (const Verb verb : {Verb::write, Verb::retention, Verb::vacuum}) {
        if (random_.percent(30)) continue;
        Event& event = scenario_.timeline.emplace_back(Event{first, verb, table});
        if (verb == Verb::vacuum) choose_cleanup(event);
        event.recurrence = daily;
      }
    }
    Event& rounds = scenario_.timeline.emplace_back(Event{start_, Verb::maintain});
    rounds.recurrence = {random_.one_of<Duration>({7h, 13h, 25h}), end_};
    if (random_.percent(20)) rounds.fault = Fault::failed_job;
  }

  // Jobs that start within minutes of each other, so that their steps interleave.
  void add_burst() {
    const Instant at = random_.percent(20) ? change_.at + random_.up_to(2h)
                                           : start_ + random_.up_to(end_ - start_);
    const auto table =
        static_cast<std::size_t>(random_.between(0, std::ssize(scenario_.tables) - 1));
    for (std::int64_t jobs = random_.between(2, 6); jobs > 0; --jobs) {
      Event event{at + random_.up_to(5min)};
      event.verb = random_.from(verbs_);
      if (!is_fleet_wide(event.verb)) event.table = table;
      choose_arguments(event, scenario_.tables[table]);
      if (event.verb == Verb::rollback || event.verb == Verb::publish) add_target(event);
      if (event.verb == Verb::branch) {
        add_in_stretches(event);
        event = {.at = event.at + random_.up_to(5min),
                 .verb = Verb::write,
                 .table = table,
                 .ref = event.ref};
      }
      add_in_stretches(std::move(event));
    }
  }

  // An earlier write, for the event to roll back to or to publish.
  void add_target(Event& event) {
    const Instant at = std::max(start_, event.at - random_.up_to(days{4}));
    event.snapshot = "target" + std::to_string(++jobs_);
    scenario_.timeline.push_back({.at = at,
                                  .verb = Verb::write,
                                  .table = event.table,
                                  .job = event.snapshot,
                                  .staged = event.verb == Verb::publish});
  }

  void choose_arguments(Event& event, const TableSpec& table) {
    if (event.verb == Verb::vacuum) choose_cleanup(event);
    if (event.verb == Verb::set) choose_edit(event.settings, table);
    if (event.verb == Verb::write) event.staged = random_.percent(10);
    if (event.verb == Verb::write || event.verb == Verb::overwrite) {
      event.rows = some_rows(table, event.at, random_.between(0, 2));
    }
    if (event.verb == Verb::tag || event.verb == Verb::branch) {
      event.ref = event.verb == Verb::tag ? random_.one_of({"v1", "v2"}) : "audit";
      if (random_.percent(25)) event.verb = Verb::untag;
      if (event.verb != Verb::untag) event.snapshot = random_.one_of({"", first_snapshot});
    }
  }

  void choose_cleanup(Event& event) {
    event.runner = random_.one_of({Runner::command, Runner::command, Runner::command,
                                   Runner::expiry_job, Runner::orphan_job});
    if (event.runner == Runner::orphan_job && random_.percent(50)) event.job_ttl = 24h;
    if (event.runner != Runner::command) return;
    event.statement = "VACUUM " + scenario_.tables[event.table.value_or(0)].name +
                      random_.one_of({"", " REMOVE ORPHAN FILES", " REMOVE ORPHAN FILES",
                                      " RETAIN 0 HOURS", " REMOVE ORPHAN FILES RETAIN 24 HOURS",
                                      " REMOVE ORPHAN FILES RETAIN 23 HOURS"});
  }

  void choose_edit(Settings& settings, const TableSpec& table) {
    const std::int64_t kind = random_.between(0, 5);
    if (kind == 0) settings.keep = any_keep(table.settings.keep.value_or(Keep{}).granularity);
    if (kind == 1) set_history(random_, settings);
    if (kind == 2) settings.quota = random_.one_of<std::int64_t>({0, 10, no_quota});
    // Labels and wall-clock values that are already written would change their meaning.
    if (kind == 3 && table.column == ColumnKind::instant) settings.zone = any_zone(random_);
    if (kind == 3 && table.column != ColumnKind::label) {
      settings.width = random_.one_of({Unit::hour, Unit::day, Unit::month});
    }
    if (kind < 4) return;
    set_flag(
        random_, settings,
        random_.one_of({backup_enabled_property, analyzer_opt_in_property, property::one_day_ttl,
                        property::vacuum_enabled, property::gc_enabled}));
  }

  // The job pauses a few times. Each stretch may meet a fault or a jump of its clock.
  void add_in_stretches(Event event) {
    const Verb verb = event.verb;
    const Instant latest = event.at + (uploads_files(verb) ? seeded_longest_write : days{3});
    const std::string name = std::string{name_of(verb)} + std::to_string(++jobs_);
    if (starts_job(verb)) event.job = name;
    const std::span<const Step> steps = steps_of(verb);
    for (int pauses_left = steps.size() > 1 ? 3 : 0;; --pauses_left) {
      if (pauses_left > 0 && random_.percent(pause_chance_))
        event.until = random_.from(steps.subspan(1));
      if (scenario_.skew_bound > 0s && random_.percent(50)) {
        event.skew = random_.up_to(2 * seeded_skew_bound) - seeded_skew_bound;
      }
      if (!faults_.empty() && random_.percent(fault_chance_)) {
        const Fault fault = random_.from(faults_);
        const auto is_struck = [&](Step step) { return can_strike(fault, step); };
        if (std::ranges::any_of(steps, is_struck)) event.fault = fault;
      }
      // The reference is safe only under these assumptions.
      assert(event.at <= latest);
      assert(std::chrono::abs(event.skew.value_or(0s)) <= scenario_.skew_bound);
      scenario_.timeline.push_back(event);
      if (!event.until || event.fault == Fault::crash) return;
      const Instant next = std::min(event.at + random_.up_to(longest_pause_), latest);
      event =
          starts_job(verb) ? Event{next, Verb::resume, {}, name} : Event{next, verb, event.table};
    }
  }

  Random random_;
  Scenario scenario_;
  std::vector<Fault> faults_;
  std::vector<Verb> verbs_;  // Those of the bursts, the likelier ones more than once.
  std::int64_t fault_chance_ = 0;
  std::int64_t pause_chance_ = 0;
  std::int64_t null_chance_ = 0;
  Duration longest_pause_{};
  Zone zone_;
  OffsetChange change_{};
  Instant start_;
  Instant end_;
  int jobs_ = 0;
};

}  // namespace

Scenario seeded_scenario(std::uint64_t seed) { return Generator{seed}.run(); }

}  // namespace retsim::sim
