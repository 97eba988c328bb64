#include "sim/shrink.hpp"

#include <algorithm>
#include <set>
#include <utility>

#include "sim/replay.hpp"
#include "sim/scenario/references.hpp"

namespace retsim::sim {
namespace {

Scenario written_out(const Scenario& scenario) {
  Scenario flat = scenario;
  flat.timeline.clear();
  for (const Occurrence& run : occurrences_of(scenario)) {
    if (run.hour == Occurrence::Hour::missed) continue;
    Event& event = flat.timeline.emplace_back(*run.event);
    event.at = run.at;
    event.recurrence.reset();
  }
  return flat;
}

// A file may resume only a job that it has started.
void drop_stray_resumes(Scenario& scenario) {
  std::set<std::string> started;
  std::erase_if(scenario.timeline, [&](const Event& event) {
    if (event.verb != Verb::resume) {
      if (!event.job.empty()) started.insert(event.job);
      return false;
    }
    return !event.job.starts_with("job:") && !started.contains(event.job);
  });
}

// No file may name such a snapshot, and a read of it fails just as one of an expired snapshot does.
bool names_what_never_existed(const Scenario& scenario) {
  SnapshotNames names;
  for (const TableSpec& table : scenario.tables) names.add(table);
  for (const Event& event : scenario.timeline) {
    const std::string& name = snapshot_named_by(event);
    if (!name.empty() && !names.has(name)) return true;
    names.add(event);
  }
  return false;
}

void remove_table(Scenario& scenario, std::size_t table) {
  scenario.tables.erase(scenario.tables.begin() + static_cast<std::ptrdiff_t>(table));
  std::erase_if(scenario.timeline, [&](const Event& event) { return event.table == table; });
  for (Event& event : scenario.timeline) {
    if (event.table && *event.table > table) --*event.table;
  }
}

// The job runs on through the stretch that its next `resume` would have given it.
bool join_next_stretch(Scenario& scenario, std::size_t index) {
  Event& event = scenario.timeline[index];
  if (!event.until || event.fault == Fault::crash) return false;
  const auto later = scenario.timeline.begin() + static_cast<std::ptrdiff_t>(index) + 1;
  const auto next = std::ranges::find(later, scenario.timeline.end(), event.job, &Event::job);
  if (event.job.empty() || next == scenario.timeline.end()) {
    event.until.reset();
    return true;
  }
  if (next->fault != Fault::none && event.fault != Fault::none) return false;
  if (next->fault != Fault::crash || next->until) event.until = next->until;
  if (next->fault != Fault::none) event.fault = next->fault;
  scenario.timeline.erase(next);
  return true;
}

template <typename T>
bool clear(std::optional<T>& value) {
  return std::exchange(value, std::nullopt).has_value();
}

template <typename T>
bool reset(T& value, const T& plain = {}) {
  return std::exchange(value, plain) != plain;
}

class Shrinker {
 public:
  Shrinker(Scenario scenario, const std::function<bool(const Scenario&)>& fails)
      : best_(std::move(scenario)), fails_(fails) {}

  Scenario run() && {
    do {
      has_shrunk_ = false;
      remove_items([](Scenario& scenario) -> auto& { return scenario.timeline; });
      for (std::size_t table = best_.tables.size(); table-- > 0;) simplify_table(table);
      for (std::size_t event = 0; event < best_.timeline.size(); ++event) simplify_event(event);
      simplify_setting();
    } while (has_shrunk_);
    return std::move(best_);
  }

 private:
  // `change` says whether it found anything to change.
  bool attempt(const std::function<bool(Scenario&)>& change) {
    Scenario candidate = best_;
    if (!change(candidate)) return false;
    drop_stray_resumes(candidate);
    if (candidate.timeline.empty() || names_what_never_existed(candidate)) return false;
    if (!fails_(candidate)) return false;
    best_ = std::move(candidate);
    has_shrunk_ = true;
    return true;
  }

  // Halves first, then quarters, and so on down to single items, each time from the end.
  template <typename Select>
  void remove_items(Select items_of) {
    for (auto length = std::ssize(items_of(best_)); length > 0; length /= 2) {
      for (auto end = std::ssize(items_of(best_)); end > 0; end -= length) {
        end = std::min(end, std::ssize(items_of(best_)));
        attempt([&](Scenario& scenario) {
          auto& items = items_of(scenario);
          items.erase(std::next(items.begin(), std::max(end - length, decltype(end){0})),
                      std::next(items.begin(), end));
          return end > 0;
        });
      }
    }
  }

  void simplify_table(std::size_t index) {
    const bool is_gone = best_.tables.size() > 1 && attempt([&](Scenario& scenario) {
                           remove_table(scenario, index);
                           return true;
                         });
    if (is_gone) return;
    remove_items([&](Scenario& scenario) -> auto& { return scenario.tables[index].rows; });
    remove_items([&](Scenario& scenario) -> auto& { return scenario.tables[index].files; });
    remove_items([&](Scenario& scenario) -> auto& { return scenario.tables[index].history; });
    remove_items([&](Scenario& scenario) -> auto& { return scenario.tables[index].operations; });
    remove_items(
        [&](Scenario& scenario) -> auto& { return scenario.tables[index].settings.properties; });
    const auto on_table = [&](bool (*change)(TableSpec&)) {
      attempt([&](Scenario& scenario) { return change(scenario.tables[index]); });
    };
    on_table([](TableSpec& table) { return clear(table.settings.zone); });
    on_table([](TableSpec& table) { return clear(table.settings.keep); });
    on_table([](TableSpec& table) { return clear(table.settings.width); });
    on_table([](TableSpec& table) { return clear(table.settings.quota); });
    on_table([](TableSpec& table) { return reset(table.aliases); });
    on_table([](TableSpec& table) { return reset(table.catalog); });
    on_table([](TableSpec& table) { return clear(table.page_size); });
    on_table([](TableSpec& table) { return reset<std::int64_t>(table.rows_per_file, 1); });
    on_table([](TableSpec& table) { return table.files.empty() && reset(table.listed_as); });
  }

  void simplify_event(std::size_t index) {
    const auto on_event = [&](bool (*change)(Event&)) {
      attempt([&](Scenario& scenario) { return change(scenario.timeline[index]); });
    };
    while (attempt([&](Scenario& scenario) { return join_next_stretch(scenario, index); })) {
    }
    on_event([](Event& event) { return reset(event.fault); });
    on_event([](Event& event) { return clear(event.skew); });
    on_event([](Event& event) { return reset(event.staged); });
    on_event([](Event& event) { return event.verb == Verb::write && reset(event.ref); });
    if (std::ranges::count(best_.timeline, best_.timeline[index].job, &Event::job) == 1) {
      on_event([](Event& event) { return event.verb != Verb::resume && reset(event.job); });
    }
    remove_items([&](Scenario& scenario) -> auto& { return scenario.timeline[index].rows; });
  }

  void simplify_setting() {
    attempt([](Scenario& scenario) { return reset(scenario.session_zone); });
    attempt([](Scenario& scenario) { return clear(scenario.zone); });
    if (std::ranges::none_of(best_.timeline,
                             [](const Event& event) { return event.skew.has_value(); })) {
      attempt([](Scenario& scenario) { return reset(scenario.skew_bound); });
    }
  }

  Scenario best_;
  const std::function<bool(const Scenario&)>& fails_;
  bool has_shrunk_ = false;
};

}  // namespace

Scenario shrink(const Scenario& scenario, const std::function<bool(const Scenario&)>& fails) {
  return Shrinker{written_out(scenario), fails}.run();
}

}  // namespace retsim::sim
