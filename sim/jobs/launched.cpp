#include <algorithm>
#include <cassert>

#include "sim/jobs/cleanup.hpp"

namespace retsim::sim {
namespace {

// The orphan job as the scheduler launches it: when its work is over, it reports.
class Launched final : public Cleanup {
 public:
  Launched(const std::string& operation, const Event& event, std::size_t table, Instant deadline)
      : Cleanup("job:" + operation, event, table, Step::load),
        operation_(operation),
        deadline_(deadline) {}

  [[nodiscard]] std::shared_ptr<Job> clone() const override {
    return std::make_shared<Launched>(*this);
  }
  [[nodiscard]] Instant deadline() const override { return deadline_; }

 private:
  void on_step(StepContext& context) override {
    next() == Step::report ? report(context) : Cleanup::on_step(context);
  }

  void add_memory(Fingerprint& hash) const override {
    Cleanup::add_memory(hash.add(deadline_, has_succeeded_));
  }

  void end(StepContext& context, Outcome outcome, std::string_view why) override {
    Job::end(context, outcome, why);
    if (outcome == Outcome::crashed) return leave(context);
    has_succeeded_ = outcome == Outcome::done;
    go_to(Step::report);
  }

  void leave(StepContext& context) {
    assert(context.world.tables[table()].optimizer->running_jobs > 0);
    --context.world.tables[table()].optimizer.edit().running_jobs;
    go_to(Step::end);
  }

  void report(StepContext& context) {
    const bool has_failed = !has_succeeded_ || context.fault == Fault::failed_job;
    const ResultStatus status = has_failed ? ResultStatus::failed : ResultStatus::success;
    if (context.fault == Fault::lost_request) {
      say(context, [] { return "reports, but the report is lost"; });
    } else {
      OptimizerRows& optimizer = context.world.tables[table()].optimizer.edit();
      const int strikes = context.rules.analyzer.strategies.front().strikes;
      optimizer.add_result({operation_, status, context.world.now}, strikes);
      if (context.fault == Fault::none && !could_not_read())
        optimizer.maintained_at = context.world.now;
      const auto successes =
          std::ranges::count(optimizer.history, ResultStatus::success, &HistoryRow::status);
      if (successes == 0 && std::ssize(optimizer.history) >= strikes) {
        context.journal.probe(Probe::breaker_opened);
      }
      say(context, [&] { return fmt::format("reports {}", name_of(status)); });
    }
    leave(context);
  }

  std::string operation_;
  Instant deadline_;
  bool has_succeeded_ = false;
};

}  // namespace

std::shared_ptr<Job> make_launched(const std::string& operation, std::size_t table,
                                   Instant deadline) {
  static const Event event{.verb = Verb::work, .runner = Runner::orphan_job};
  return std::make_shared<Launched>(operation, event, table, deadline);
}

}  // namespace retsim::sim
