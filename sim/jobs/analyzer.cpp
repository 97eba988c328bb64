// A pass of the analyzer: load every table's rows and decide, then insert one row at a time.

#include <algorithm>
#include <cassert>

#include "base/error.hpp"
#include "base/text.hpp"
#include "sim/job.hpp"
#include "sim/prefetch.hpp"

namespace retsim::sim {
namespace {

class Analyzer final : public Job {
 public:
  using Job::Job;

  [[nodiscard]] std::shared_ptr<Job> clone() const override {
    return std::make_shared<Analyzer>(*this);
  }

 private:
  struct Plan {
    std::size_t table;
    ScheduleReply reply;
    std::size_t operations_seen;
  };

  void on_step(StepContext& context) override {
    try {
      next() == Step::load ? analyze(context) : insert_operation(context);
    } catch (const Error& error) {
      return end(context, Outcome::failed, error.what());
    }
    plans_.empty() ? end(context, Outcome::done, "") : go_to(Step::insert);
  }

  void add_memory(Fingerprint& hash) const override {
    for (const Plan& plan : plans_) {
      hash.add(plan.table, plan.reply.cancels.size());
      for (const Operation& operation : plan.reply.cancels) hash.add(operation.id);
    }
  }

  // What its queries return for one table.
  [[nodiscard]] ScheduleRequest rows_of(const StepContext& context, std::size_t index) const {
    prefetch_after(context.world, index, Verb::analyze);
    const Table& rows = context.world.tables[index];
    const TableNames names = context.world.info(index).names();
    const Filter pass = context.rules.analyzer.pass_of(event().filter, names);
    ScheduleRequest request{.now = clock(context.world).shown(),
                            .properties = rows.state->metadata.properties,
                            .history = rows.optimizer->history,
                            .operation_type = event().filter.operation_type};
    request.operations.reserve(rows.optimizer->operations.size());
    for (const OperationRow& row : rows.optimizer->operations) {
      if (context.rules.analyzer.sees_operation(pass, row.names(names))) {
        request.operations.push_back(row.operation);
      }
    }
    return request;
  }

  [[nodiscard]] static std::string about(const StepContext& context, std::size_t index) {
    return context.world.tables.size() == 1 ? "" : " for " + context.world.info(index).spec->name;
  }

  void analyze(StepContext& context) {
    record(context, PassBegan{event().filter});
    for (std::size_t index = 0; index < context.world.tables.size(); ++index) {
      const TableInfo& info = context.world.info(index);
      if (info.uuid.empty() || !event().filter.admits(info.names())) continue;
      ScheduleReply reply = decide(context.rules.analyzer, rows_of(context, index));
      const char* verdict = reply.schedule ? "plans an operation" : "plans nothing";
      say(
          context, [&] { return verdict + about(context, index) + ": " + reply.reason; },
          !reply.schedule);
      if (reply.schedule) {
        plans_.push_back(
            {index, std::move(reply), context.world.tables[index].optimizer->operations.size()});
      } else {
        record(context, TableAnalyzed{index, false});
      }
    }
    std::ranges::reverse(plans_);
  }

  void insert_operation(StepContext& context) {
    assert(next() == Step::insert && !plans_.empty());
    const Plan plan = std::move(plans_.back());
    plans_.pop_back();
    const ScheduleReply reply =
        insert(context.rules.analyzer, rows_of(context, plan.table), plan.reply);
    if (context.world.tables[plan.table].optimizer->operations.size() != plan.operations_seen) {
      context.journal.probe(Probe::insert_overtaken);
    }
    if (!reply.schedule) {
      say(context,
          [&] { return "inserts nothing" + about(context, plan.table) + ": " + reply.reason; });
      return record(context, TableAnalyzed{plan.table, false});
    }
    const std::string id =
        context.world.tables.size() == 1 ? name() : name() + '.' + std::to_string(plan.table + 1);
    say(context, [&] {
      std::string words = "inserts operation " + id + about(context, plan.table);
      if (reply.cancels.empty()) return words;
      return words + ", and cancels " + count_of(reply.cancels.size(), "timed-out operation");
    });
    record(context, TableAnalyzed{plan.table, true});

    OptimizerRows& optimizer = context.world.tables[plan.table].optimizer.edit();
    for (OperationRow& row : optimizer.operations) {
      if (optimizer.is_unanswered(row.operation)) context.journal.probe(Probe::timed_out_replaced);
      if (std::ranges::find(reply.cancels, row.operation) == reply.cancels.end()) continue;
      row.operation.status = OperationStatus::canceled;
    }
    optimizer.operations.push_back({{id, OperationStatus::pending, clock(context.world).shown()}});
  }

  std::vector<Plan> plans_;  // The last is inserted first.
};

}  // namespace

std::shared_ptr<Job> make_analyzer(std::string name, const Event& event) {
  return std::make_shared<Analyzer>(std::move(name), event, 0, Step::load);
}

}  // namespace retsim::sim
