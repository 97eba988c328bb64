#pragma once

#include <fmt/core.h>

#include <cassert>
#include <functional>
#include <memory>
#include <string>

#include "sim/journal.hpp"

namespace retsim::sim {

// What a job has to hand while it takes a step.
struct StepContext {
  World& world;
  const Rules& rules;
  Journal& journal;
  Fault fault;
};

// An actor: a small state machine, whose steps interleave with those of the others. Between steps
// it knows only what it has read, which may by then be stale. Each kind has a file in sim/jobs/.
class Job {
 public:
  Job(std::string name, const Event& event, std::size_t table, Step first)
      : name_(std::move(name)), event_(&event), table_(table), next_(first) {}
  virtual ~Job() = default;

  [[nodiscard]] virtual std::shared_ptr<Job> clone() const = 0;
  [[nodiscard]] const std::string& name() const { return name_; }
  [[nodiscard]] const Event& event() const { return *event_; }
  [[nodiscard]] std::size_t table() const { return table_; }
  [[nodiscard]] Step next() const { return next_; }
  [[nodiscard]] bool has_ended() const { return next_ == Step::end; }
  [[nodiscard]] ClockReading clock(const World& world) const { return {world.now, skew_}; }
  // When it is killed. Only a job that the scheduler launched ever is.
  [[nodiscard]] virtual Instant deadline() const { return Instant::max(); }
  // When it uploaded files that it has yet to commit, if it has any.
  [[nodiscard]] virtual std::optional<Instant> writing_since() const { return {}; }
  // Whether it runs from start to end with no fault and nothing in between.
  [[nodiscard]] bool is_undisturbed() const { return undisturbed_; }
  [[nodiscard]] std::uint64_t fingerprint() const;
  // The same, apart from its name.
  [[nodiscard]] std::uint64_t progress() const;

  void set_skew(Duration skew);
  void set_undisturbed(bool undisturbed) { undisturbed_ = undisturbed; }
  void step(StepContext& context);

 protected:
  enum class Commit : std::uint8_t { applied, retry, rejected, unknown };

  virtual void on_step(StepContext& context) = 0;
  // Adds whatever it remembers that can change what it does later, and that its name does not tell.
  virtual void add_memory(Fingerprint& hash) const = 0;

  void go_to(Step next) { next_ = next; }
  virtual void end(StepContext& context, Outcome outcome, std::string_view why);
  void record(StepContext& context, const Entry& entry) const {
    context.journal.record(context.world, *this, entry);
  }
  // `words` returns the line, and is called only if somebody will read it.
  template <typename Words>
  void say(StepContext& context, Words words, bool idle = false) const {
    if (!context.journal.narrates) return;
    context.journal.narrate(context.world, {name_, words(), context.fault != Fault::none, idle});
  }

  [[nodiscard]] const TableState& current(const StepContext& context) const {
    return *context.world.tables[table_].state;
  }
  // Reads the table's metadata, which base() then holds until the next commit or forget_base().
  const TableState& load(StepContext& context);
  [[nodiscard]] const TableState& base() const { return *base_; }
  TableState& edit_base() { return base_.edit(); }
  void forget_base() { base_ = {}; }
  [[nodiscard]] bool is_out_of_date(const StepContext& context) const {
    return base_->version != current(context).version;
  }
  [[nodiscard]] bool is_retrying() const { return attempts_ > 0; }
  // Sends the commit that `make` builds from base(). If the catalog accepts it, `announce` runs
  // just before it applies. After `retry` the job's next step is `load`.
  using MakeRequest = std::function<CommitRequest()>;
  using Announce = std::function<void(const CommitRequest&)>;
  Commit commit(StepContext& context, const MakeRequest& make, const Announce& announce,
                const CleanupPlan* plan = nullptr);
  // Ends the job unless the commit applied or is to be retried. True if it applied.
  bool commit_or_fail(StepContext& context, const MakeRequest& make, const Announce& announce,
                      const CleanupPlan* plan = nullptr);
  // Applies a commit that the catalog has accepted, and records it. The judge is not told that the
  // table had the `hidden_refs`.
  void apply(StepContext& context, CommitRequest request, CatalogKind catalog,
             const CleanupPlan* plan, std::span<const std::string> hidden_refs = {}) const;

  // False, and says so, if a fault has made the snapshot's manifest unreadable. True for null.
  bool can_read(StepContext& context, const Snapshot* snapshot) const;
  // One request for all the paths, which partly fails. Returns those that it is to delete.
  std::vector<std::string> fail_in_part(StepContext& context, std::vector<std::string> paths) const;

  // Paths are spelt as in the table's metadata.
  void upload(StepContext& context, const std::string& path) const;
  [[nodiscard]] std::string short_path(const StepContext& context, const std::string& path) const;

 private:
  Commit send(StepContext& context, const MakeRequest& make, const Announce& announce,
              const CleanupPlan* plan);
  Commit meet_conflict(StepContext& context, std::string_view why);

  std::string name_;
  const Event* event_;
  std::size_t table_;
  Step next_;
  bool undisturbed_ = false;
  int attempts_ = 0;
  Duration skew_{};
  Shared<TableState> base_;
  mutable std::uint64_t hash_ = 0;
};

// "a, b, c", or "a, b, ... z (26 in all)".
std::string some_of(const std::vector<std::string>& names);

// The job that an event starts. The event must outlive it.
std::shared_ptr<Job> make_job(std::string name, const Event& event, std::size_t table);
std::shared_ptr<Job> make_writer(std::string name, const Event& event, std::size_t table);
std::shared_ptr<Job> make_compactor(std::string name, const Event& event, std::size_t table);
std::shared_ptr<Job> make_ref_mover(std::string name, const Event& event, std::size_t table);
std::shared_ptr<Job> make_publisher(std::string name, const Event& event, std::size_t table);
std::shared_ptr<Job> make_reader(std::string name, const Event& event, std::size_t table);
std::shared_ptr<Job> make_retention(std::string name, const Event& event, std::size_t table);
std::shared_ptr<Job> make_cleanup(std::string name, const Event& event, std::size_t table);
std::shared_ptr<Job> make_owner(std::string name, const Event& event, std::size_t table);
std::shared_ptr<Job> make_analyzer(std::string name, const Event& event);
std::shared_ptr<Job> make_scheduler(std::string name, const Event& event);
// The orphan job for an operation, which reports its result unless `deadline` comes first.
std::shared_ptr<Job> make_launched(const std::string& operation, std::size_t table,
                                   Instant deadline);

}  // namespace retsim::sim
