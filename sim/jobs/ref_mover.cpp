// Creates a tag or a branch, or rolls the main branch back: load, then commit. After a conflict it
// checks again, for the snapshot that it found at first.

#include <algorithm>

#include "sim/job.hpp"

namespace retsim::sim {
namespace {

class RefMover final : public Job {
 public:
  using Job::Job;

  [[nodiscard]] std::shared_ptr<Job> clone() const override {
    return std::make_shared<RefMover>(*this);
  }

 private:
  void on_step(StepContext& context) override {
    next() == Step::load ? choose(context) : move_ref(context);
  }

  void add_memory(Fingerprint& hash) const override { hash.add(snapshot_); }

  [[nodiscard]] bool rolls_back() const { return event().verb == Verb::rollback; }

  void choose(StepContext& context) {
    const TableState& state = load(context);
    const Snapshot* target =
        is_retrying() ? state.snapshot(snapshot_) : state.resolve(event().snapshot);
    if (target == nullptr) {
      if (is_retrying()) context.journal.probe(Probe::tag_lost_its_snapshot);
      return end(context, Outcome::refused, "the table has no such snapshot");
    }
    if (const std::string why = objection(*target); !why.empty()) {
      return end(context, Outcome::refused, why);
    }
    snapshot_ = target->id;
    if (rolls_back() && target == state.resolve("")) {
      return end(context, Outcome::done, "finds main at snapshot " + snapshot_ + " already");
    }
    say(context, [&] { return "finds snapshot " + snapshot_; });
    go_to(Step::commit);
  }

  [[nodiscard]] std::string objection(const Snapshot& target) const {
    if (rolls_back()) {
      const bool is_ancestor =
          std::ranges::count(base().ancestors(base().resolve("")), &target) > 0;
      return is_ancestor ? "" : "snapshot " + target.id + " is not an ancestor of main";
    }
    const bool is_taken = base().metadata.refs.contains(event().ref);
    return is_taken ? "the table already has a ref " + event().ref : "";
  }

  void move_ref(StepContext& context) {
    const std::string ref = rolls_back() ? main_branch : event().ref;
    const auto make = [&] {
      SetRef set = moved_ref(base(), ref, snapshot_);
      if (event().verb == Verb::tag) set.ref.type = RefType::tag;
      return CommitRequest{rolls_back() ? Purpose::rollback : Purpose::set_ref,
                           {unchanged_ref(base(), ref)},
                           {std::move(set)}};
    };
    const bool applied = commit_or_fail(context, make, [&](const CommitRequest& /*request*/) {
      if (rolls_back()) context.journal.probe(Probe::rolled_back);
      say(context, [&] {
        if (rolls_back()) return "rolls main back to snapshot " + snapshot_;
        if (event().verb == Verb::tag) return fmt::format("tags snapshot {} as {}", snapshot_, ref);
        return fmt::format("starts branch {} at snapshot {}", ref, snapshot_);
      });
    });
    if (applied) end(context, Outcome::done, "");
  }

  std::string snapshot_;
};

}  // namespace

std::shared_ptr<Job> make_ref_mover(std::string name, const Event& event, std::size_t table) {
  return std::make_shared<RefMover>(std::move(name), event, table, Step::load);
}

}  // namespace retsim::sim
