#pragma once

#include <memory>
#include <string>
#include <vector>

#include "model/vacuum/expiry.hpp"
#include "sim/job.hpp"

namespace retsim::sim {

// VACUUM, the scheduled jobs and the direct calls. Each runs the phases of its plan in turn:
//   orphans: load, trace what the snapshots need, list each page, delete each file
//   expiry:  load, commit, compare the expired snapshots with the others, delete each file
class Cleanup : public Job {
 public:
  using Job::Job;

  [[nodiscard]] std::shared_ptr<Job> clone() const override;

 protected:
  void on_step(StepContext& context) override;
  void add_memory(Fingerprint& hash) const override;

  [[nodiscard]] bool could_not_read() const { return could_not_read_; }

 private:
  [[nodiscard]] const Phase& phase() const { return plan_->phases.at(phase_); }
  [[nodiscard]] bool removes_orphans() const { return phase().kind == Phase::Kind::remove_orphans; }

  // cleanup.cpp
  void accept(StepContext& context);
  void begin_phase(StepContext& context);
  void trace(StepContext& context);
  [[nodiscard]] bool has_lost_manifest(const StepContext& context, const Snapshot& snapshot) const;
  void list_page(StepContext& context, std::size_t page_size);
  void find_orphans(StepContext& context, std::span<const ListedFile> listing);
  void remove_files(StepContext& context);
  void dispose_of(StepContext& context, const std::string& path);
  void remove_the_rest(StepContext& context);

  // cleanup_expiry.cpp
  void choose_snapshots(StepContext& context);
  void expire_snapshots(StepContext& context);
  void announce_expiry(StepContext& context, const CommitRequest& request);
  void compare(StepContext& context);

  std::shared_ptr<const CleanupPlan> plan_;
  std::uint64_t plan_hash_ = 0;
  std::size_t phase_ = 0;
  std::vector<std::string> chosen_snapshots_;
  std::vector<std::string> chosen_refs_;
  std::vector<ListedFile> listed_;  // The pages so far.
  // The last goes first. Before `compare` it holds every file of the expired snapshots.
  std::vector<std::string> to_delete_;
  bool could_not_read_ = false;
};

}  // namespace retsim::sim
