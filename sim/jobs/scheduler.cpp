// A pass of the scheduler: load the pending operations, then claim, launch and confirm each.

#include <algorithm>
#include <cassert>

#include "sim/job.hpp"

namespace retsim::sim {
namespace {

using enum OperationStatus;

bool is_waiting(const OperationRow& row) {
  return row.operation.status == pending && row.operation.id;
}

class Scheduler final : public Job {
 public:
  using Job::Job;

  [[nodiscard]] std::shared_ptr<Job> clone() const override {
    return std::make_shared<Scheduler>(*this);
  }

 private:
  struct Pick {
    std::size_t table;
    std::string operation;
  };

  void on_step(StepContext& context) override {
    if (next() == Step::load) return pick(context);
    assert(!picks_.empty());
    if (next() == Step::claim) return claim(context);
    if (next() == Step::launch) return launch(context);
    assert(next() == Step::confirm);
    if (change(context, scheduling, scheduled) == nullptr)
      return move_on(context, "finds {} cancelled");
    move_on(context, "marks {} SCHEDULED");
  }

  void add_memory(Fingerprint& hash) const override {
    for (const Pick& pick : picks_) hash.add(pick.table, pick.operation);
    hash.add(claimed_at_);
  }

  // Keeps each table's oldest pending operation, and deletes the others.
  void pick(StepContext& context) {
    for (std::size_t index = context.world.tables.size(); index-- > 0;) {
      Shared<OptimizerRows>& optimizer = context.world.tables[index].optimizer;
      const Operation* oldest = nullptr;
      int waiting = 0;
      for (const OperationRow& row : optimizer->operations) {
        if (!is_waiting(row)) continue;
        ++waiting;
        if (oldest == nullptr || row.operation.created_at < oldest->created_at) {
          oldest = &row.operation;
        }
      }
      if (oldest == nullptr) continue;
      const std::string& id = picks_.emplace_back(Pick{index, oldest->id.value_or("")}).operation;
      if (waiting == 1) continue;
      say(context, [&] { return "deletes the pending duplicates of " + id; });
      std::erase_if(optimizer.edit().operations, [&](const OperationRow& row) {
        return is_waiting(row) && row.operation.id != id;
      });
    }
    picks_.empty() ? end(context, Outcome::done, "finds nothing pending") : go_to(Step::claim);
  }

  void claim(StepContext& context) {
    Operation* operation = change(context, pending, scheduling);
    if (operation == nullptr) return move_on(context, "finds {} no longer pending");
    operation->scheduled_at = clock(context.world).shown();
    if (context.fault == Fault::lost_reply)
      return move_on(context, "claims {}, but sees a timeout");
    claimed_at_ = context.world.now;
    tell(context, "claims {}");
    go_to(Step::launch);
  }

  void launch(StepContext& context) {
    World& world = context.world;
    assert(claimed_at_ <= world.now);
    const Instant deadline = claimed_at_ + world.scenario->job_limit;
    claimed_at_ = {};
    if (context.fault == Fault::refused_launch || world.now >= deadline) {
      change(context, scheduling, pending);
      return move_on(context, "is refused a launch for {}, and releases its claim");
    }
    // Unsure whether the job runs, it leaves the claim to time out. Releasing it could start two.
    if (context.fault == Fault::lost_request) return move_on(context, "launches {}, which is lost");
    const Pick& pick = picks_.back();
    tell(context, "launches job:{}");
    world.jobs.push_back(make_launched(pick.operation, pick.table, deadline));
    ++world.tables[pick.table].optimizer.edit().running_jobs;
    record(context, JobLaunched{pick.table});
    context.fault == Fault::lost_reply ? move_on(context, "sees a timeout for {}")
                                       : go_to(Step::confirm);
  }

  // Compares and sets the status of the operation in hand. Null if that fails.
  Operation* change(StepContext& context, OperationStatus from, OperationStatus to) const {
    const Pick& pick = picks_.back();
    Operation* operation =
        context.world.tables[pick.table].optimizer.edit().find(pick.operation, from);
    if (operation != nullptr) operation->status = to;
    return operation;
  }

  void tell(StepContext& context, fmt::format_string<const std::string&> words) const {
    say(context, [&] { return fmt::format(words, picks_.back().operation); });
  }

  void move_on(StepContext& context, fmt::format_string<const std::string&> words) {
    tell(context, words);
    picks_.pop_back();
    picks_.empty() ? end(context, Outcome::done, "") : go_to(Step::claim);
  }

  std::vector<Pick> picks_;  // The last is in hand.
  Instant claimed_at_;
};

}  // namespace

std::shared_ptr<Job> make_scheduler(std::string name, const Event& event) {
  return std::make_shared<Scheduler>(std::move(name), event, 0, Step::load);
}

}  // namespace retsim::sim
