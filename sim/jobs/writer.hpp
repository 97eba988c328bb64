#pragma once

#include <memory>
#include <string>
#include <vector>

#include "sim/job.hpp"

namespace retsim::sim {

// A job that commits new data files: upload, load, commit, and if it gives up, delete what it
// uploaded. As it stands it appends or overwrites. Compaction builds on it.
class Writer : public Job {
 public:
  using Job::Job;

  [[nodiscard]] std::shared_ptr<Job> clone() const override;
  [[nodiscard]] std::optional<Instant> writing_since() const override;

 protected:
  struct Batch {
    std::vector<std::string> files;
    std::vector<Row> rows;
  };

  void on_step(StepContext& context) override;
  void add_memory(Fingerprint& hash) const override;

  // What it uploads.
  [[nodiscard]] virtual Batch make_batch(const StepContext& context) const;
  // Why it cannot commit on top of base(), or "".
  [[nodiscard]] virtual std::string objection(StepContext& context) const;
  // The files of base() that its own replace.
  [[nodiscard]] virtual std::vector<std::string> replaced_files() const;

  [[nodiscard]] bool has_uploaded() const { return batch_ != nullptr; }

 private:
  void upload_files(StepContext& context);
  void validate(StepContext& context);
  void commit_files(StepContext& context);
  void abandon_files(StepContext& context);

  [[nodiscard]] std::string branch() const;
  [[nodiscard]] Purpose purpose() const;
  [[nodiscard]] std::string words_for_commit(const StepContext& context,
                                             const std::string& id) const;
  [[nodiscard]] std::vector<std::string> paths(const StepContext& context) const;
  [[nodiscard]] std::string list_of_paths(const StepContext& context,
                                          std::vector<std::string> paths) const;

  std::shared_ptr<const Batch> batch_;
  Instant uploaded_at_;
  bool may_have_committed_ = false;
};

}  // namespace retsim::sim
