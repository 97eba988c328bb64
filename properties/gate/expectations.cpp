#include "properties/gate/expectations.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "model/time/time_text.hpp"
#include "model/vacuum/wording.hpp"

namespace retsim {
namespace {

using sim::Observable;

std::string list_text(const std::set<std::string>& values) {
  if (values.empty()) return "none";
  std::vector<std::string> shown;
  shown.reserve(values.size());
  for (const std::string& value : values) shown.push_back(value.empty() ? "''" : printable(value));
  return shown.size() <= 40 ? join(shown, ", ") : sim::some_of(shown);
}

// Adds what the table holds now.
void look_at(const sim::TableState& table, std::map<Observable, std::set<std::string>>& seen) {
  for (const sim::Row* row : table.rows) seen[Observable::partitions].insert(row->partition);
  for (const Snapshot& snapshot : table.metadata.snapshots) {
    seen[Observable::snapshots].insert(snapshot.id);
  }
  for (const auto& named : table.metadata.refs) seen[Observable::refs].insert(named.first);
}

}  // namespace

bool expects(const std::vector<sim::Expectation>& expectations, Invariant invariant) {
  return std::ranges::any_of(expectations, [&](const sim::Expectation& expectation) {
    return expectation.what == Observable::violation &&
           std::ranges::count(expectation.values, name_of(invariant)) > 0;
  });
}

void ExpectationJudge::record(const sim::World& world, const sim::Job& job,
                              const sim::Entry& entry) {
  observe(world, job, entry);
  WorldJudge::record(world, job, entry);
}

void ExpectationJudge::observe(const sim::World& world, const sim::Job& job,
                               const sim::Entry& entry) {
  if (const auto* decided = std::get_if<sim::RetentionDecided>(&entry)) {
    const RetentionReply& reply = decided->reply;
    if (reply.promise) see(Observable::promise, to_text(*reply.promise));
    if (reply.delete_before) {
      const bool is_label = std::holds_alternative<std::string>(*reply.delete_before);
      see(is_label ? Observable::cutoff_label : Observable::cutoff, to_text(*reply.delete_before));
    }
    for (const std::string& label : reply.malformed) see(Observable::malformed, label);
  } else if (const auto* run = std::get_if<sim::RetentionConcluded>(&entry)) {
    for (std::size_t index = 0; index < run->dropped.size(); ++index) {
      if (run->dropped[index]) see(Observable::dropped, run->table.rows[index]->partition);
    }
  } else if (const auto* planned = std::get_if<sim::CleanupPlanned>(&entry)) {
    for (const Phase& phase : planned->phases) see(Observable::cutoff, cutoff_text(phase.cutoff));
  } else if (const auto* expiring = std::get_if<sim::SnapshotsExpiring>(&entry)) {
    for (const std::string& id : expiring->snapshots) see(Observable::expired, id);
  } else if (const auto* removed = std::get_if<sim::FileRemoved>(&entry)) {
    see(removed->moved ? Observable::moved : Observable::deleted,
        world.short_path(job.table(), removed->file.path));
  } else if (const auto* analyzed = std::get_if<sim::TableAnalyzed>(&entry)) {
    if (!analyzed->inserted) return;
    see(Observable::inserted_at, to_text(world.now));
    for (Scope* scope : open_scopes()) ++scope->inserted;
  } else if (const auto* ended = std::get_if<sim::JobEnded>(&entry)) {
    has_ended_a_job_ = true;
    see(Observable::outcome, std::string{name_of(ended->outcome)});
  } else if (const auto* step = std::get_if<sim::StepTaken>(&entry)) {
    note_step(job, step->fault);
  }
}

void ExpectationJudge::note_step(const sim::Job& job, sim::Fault fault) {
  if (current_ == nullptr) return;
  has_paused_a_job_ = has_paused_a_job_ || job.next() == event_->until;
  current_->has_stepped = true;
  current_->has_paused = current_->has_paused || has_paused_a_job_;
  current_->has_met_fault = current_->has_met_fault || fault == event_->fault;
}

// These are no errors, because a counterexample may take other steps once its defect is fixed.
void ExpectationJudge::warn_if_idle(const sim::Event& event, const Scope& scope) {
  std::string text;
  if (event.verb == sim::Verb::resume && !scope.has_stepped) {
    text = fmt::format("job {} is not running, so nothing resumes.", in_quotes(event.job));
  } else if (event.until && !scope.has_paused) {
    text = fmt::format("no job comes to the step '{}', so none pauses and there is no race.",
                       name_of(*event.until));
  } else if (event.fault != sim::Fault::none && !scope.has_met_fault) {
    text = fmt::format("no step comes that {} can strike.", name_of(event.fault));
  }
  if (!text.empty()) warnings.push_back({event.line, std::move(text)});
}

std::vector<ExpectationJudge::Scope*> ExpectationJudge::open_scopes() {
  if (current_ == nullptr) return {&timeline_};
  return {&timeline_, current_};
}

void ExpectationJudge::see(Observable what, const std::string& value) {
  for (Scope* scope : open_scopes()) {
    for (const sim::Expectation& expectation : *scope->expectations) {
      if (expectation.what != what) continue;
      if (what != Observable::says) scope->seen[what].insert(value);
      for (const std::string& part : expectation.values) {
        const bool is_said = what == Observable::says && value.find(part) != std::string::npos;
        if (is_said) scope->seen[what].insert(part);
      }
    }
  }
}

void ExpectationJudge::narrate(const sim::World& world, const sim::Line& line) {
  see(Observable::says, line.text);
  TracingJudge::narrate(world, line);
}

void ExpectationJudge::on_violation(const sim::World& world, const Violation& violation) {
  TracingJudge::on_violation(world, violation);
  see(Observable::violation, std::string{name_of(violation.invariant)});
  const bool is_expected = std::ranges::any_of(open_scopes(), [&](const Scope* scope) {
    return expects(*scope->expectations, violation.invariant);
  });
  if (!is_expected) unexpected.try_emplace(violation.invariant, violation);
}

void ExpectationJudge::begin_event(const sim::World& world, const sim::Event& event) {
  current_ = &by_event_.try_emplace(&event, Scope{&event.expectations}).first->second;
  event_ = &event;
  has_ended_a_job_ = has_paused_a_job_ = false;
  see(Observable::ran_at, to_text(world.now));
}

void ExpectationJudge::end_event(const sim::World& world, const sim::Event& event,
                                 bool is_last_run) {
  if (current_ != nullptr && has_paused_a_job_ && !has_ended_a_job_) {
    current_->seen[Observable::outcome].emplace(name_of(sim::Outcome::paused));
  }
  current_ = nullptr;
  if (!is_last_run) return;
  Scope& scope = by_event_.try_emplace(&event, Scope{&event.expectations}).first->second;
  answer(world, event.table, scope);
  warn_if_idle(event, scope);
  by_event_.erase(&event);
}

void ExpectationJudge::finish(const sim::World& world) { answer(world, {}, timeline_); }

void ExpectationJudge::answer(const sim::World& world, std::optional<std::size_t> table,
                              Scope& scope) {
  if (scope.expectations->empty()) return;
  std::size_t rows = 0;
  for (std::size_t index = 0; index < world.tables.size(); ++index) {
    if (table.value_or(index) != index) continue;
    look_at(*world.tables[index].state, scope.seen);
    rows += world.tables[index].state->rows.size();
  }
  scope.seen[Observable::rows] = {std::to_string(rows)};
  scope.seen[Observable::inserted] = {std::to_string(scope.inserted)};

  for (const sim::Expectation& expectation : *scope.expectations) {
    const std::set<std::string> wanted(expectation.values.begin(), expectation.values.end());
    const std::set<std::string>& seen = scope.seen[expectation.what];
    const std::string_view key = name_of(expectation.what);
    answers.push_back({expectation.line, wanted == seen,
                       wanted == seen ? fmt::format("{}: {}, as expected.", key, list_text(seen))
                                      : fmt::format("{}: expected {}, but found {}.", key,
                                                    list_text(wanted), list_text(seen))});
  }
}

}  // namespace retsim
