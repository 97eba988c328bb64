// Promises about sequences of commands, with rc::state. Each command changes a small model of what
// must be true (`apply`), and acts on the real thing and compares the two (`run`). A failure
// shrinks to a short sequence. promises_test.cpp says how to run these.

#include <rapidcheck.h>
#include <rapidcheck/state.h>

#include <map>
#include <set>

#include "sim/replay.hpp"
#include "sim/scenario/file_format.hpp"
#include "tests/properties/generators.hpp"

namespace retsim {
namespace {

using namespace std::chrono_literals;

namespace table {

constexpr Duration history = 7 * 24h;

// What its owner knows.
struct Model {
  Duration now{};
  std::vector<Duration> written_at;  // Snapshot s0, s1, and so on.
  std::set<std::size_t> tagged;

  [[nodiscard]] bool must_keep(std::size_t snapshot) const {
    return snapshot + 1 == written_at.size() || tagged.contains(snapshot) ||
           now - written_at[snapshot] <= history;
  }
};

std::string id(std::size_t snapshot) { return "s" + std::to_string(snapshot); }

// A simulated table, maintained by the subject.
class Table {
 public:
  void perform(Duration now, const sim::Event& event) {
    driver_.perform({scenario_.timeline.front().at + now, &event});
  }

  [[nodiscard]] bool can_read(std::size_t number) const {
    const sim::TableState& table = *world_.tables[0].state;
    const Snapshot* snapshot = table.snapshot(id(number));
    return snapshot != nullptr && std::ranges::all_of(table.files(snapshot), [&](sim::FileId file) {
             return world_.storage(0).find(table.path(file)) != nullptr;
           });
  }

 private:
  sim::Scenario scenario_ = sim::read_scenario(
      "{version: 1, table: {max_age: 7d}, timeline: [{at: 2024-06-01T00:00Z, do: read}]}", "table");
  sim::World world_{scenario_};
  sim::Journal journal_;
  sim::Driver driver_{world_, sim::JobNames{scenario_}, subject().rules(), journal_};
};

using Command = rc::state::Command<Model, Table>;

struct Wait : Command {
  Duration length = *rc::gen::element<Duration>(24h, 1h, 72h, 144h);

  void apply(Model& model) const override { model.now += length; }
  void show(std::ostream& out) const override { out << "wait " << to_text(length); }
};

struct Write : Command {
  void apply(Model& model) const override { model.written_at.push_back(model.now); }
  void run(const Model& model, Table& table) const override {
    table.perform(model.now, {.verb = sim::Verb::write, .job = id(model.written_at.size())});
  }
  void show(std::ostream& out) const override { out << "write"; }
};

struct Tag : Command {
  std::size_t snapshot = *rc::gen::inRange<std::size_t>(0, 5);

  void checkPreconditions(const Model& model) const override {
    RC_PRE(snapshot < model.written_at.size());
    RC_PRE(model.must_keep(snapshot));
  }
  void apply(Model& model) const override { model.tagged.insert(snapshot); }
  void run(const Model& model, Table& table) const override {
    table.perform(model.now,
                  {.verb = sim::Verb::tag, .ref = "v" + id(snapshot), .snapshot = id(snapshot)});
  }
  void show(std::ostream& out) const override { out << "tag " << id(snapshot); }
};

struct Vacuum : Command {
  void run(const Model& model, Table& table) const override {
    table.perform(model.now,
                  {.verb = sim::Verb::vacuum, .statement = "VACUUM t REMOVE ORPHAN FILES"});
    for (std::size_t snapshot = 0; snapshot < model.written_at.size(); ++snapshot) {
      RC_ASSERT(table.can_read(snapshot) == model.must_keep(snapshot));
    }
  }
  void show(std::ostream& out) const override { out << "VACUUM"; }
};

}  // namespace table

namespace analyzer {

const Strategy& strategy() { return subject().settings().analyzer.strategies.front(); }

struct Model {
  Duration now{};
  std::optional<Duration> launched_at;  // Of the job that has yet to report.
  std::optional<Duration> succeeded_at;

  [[nodiscard]] bool has_live_job() const {
    return launched_at && now - *launched_at <= strategy().timeout;
  }
  [[nodiscard]] bool is_due() const {
    return !has_live_job() && (!succeeded_at || now - *succeeded_at > strategy().success_wait);
  }
};

// The real thing is the table's rows in the optimizer's database.
using Command = rc::state::Command<Model, ScheduleRequest>;

struct Wait : Command {
  Duration length = *rc::gen::element<Duration>(1h, 1us, 6h, 24h);

  void apply(Model& model) const override { model.now += length; }
  void run(const Model& /*model*/, ScheduleRequest& rows) const override { rows.now += length; }
  void show(std::ostream& out) const override { out << "wait " << to_text(length); }
};

// A pass of the analyzer. The scheduler at once launches what it inserts.
struct Analyze : Command {
  void apply(Model& model) const override {
    if (model.is_due()) model.launched_at = model.now;
  }
  void run(const Model& model, ScheduleRequest& rows) const override {
    const ScheduleReply reply = decide(subject().rules().analyzer, rows);
    RC_ASSERT(reply.schedule == model.is_due());
    if (!reply.schedule) return;
    for (Operation& operation : rows.operations) {
      if (std::ranges::count(reply.cancels, operation) > 0) {
        operation.status = OperationStatus::canceled;
      }
    }
    rows.operations.push_back(
        {std::to_string(rows.operations.size()), OperationStatus::scheduled, rows.now, rows.now});
  }
  void show(std::ostream& out) const override { out << "analyze"; }
};

struct Succeed : Command {
  void checkPreconditions(const Model& model) const override { RC_PRE(model.has_live_job()); }
  void apply(Model& model) const override { model = {.now = model.now, .succeeded_at = model.now}; }
  void run(const Model& /*model*/, ScheduleRequest& rows) const override {
    rows.history.push_back({rows.operations.back().id, ResultStatus::success, rows.now});
  }
  void show(std::ostream& out) const override { out << "the job succeeds"; }
};

}  // namespace analyzer

TEST_CASE("a table over time") {
  rc::prop("VACUUM leaves exactly the head, the tags and the last week, all readable", [] {
    using namespace table;
    Table table;
    rc::state::check(Model{}, table, rc::state::gen::execOneOfWithArgs<Wait, Write, Tag, Vacuum>());
  });
}

TEST_CASE("the analyzer over time") {
  rc::prop("it starts a job exactly when none is live and the wait is over", [] {
    using namespace analyzer;
    ScheduleRequest rows{.now = parse_instant("2026-01-10T00:00Z"),
                         .properties = {{strategy().opt_in_property, "true"}}};
    rc::state::check(Model{}, rows, rc::state::gen::execOneOfWithArgs<Wait, Analyze, Succeed>());
  });
}

}  // namespace
}  // namespace retsim
