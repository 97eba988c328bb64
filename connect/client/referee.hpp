#pragma once

#include <set>
#include <string>
#include <vector>

#include "connect/client/race.hpp"
#include "connect/client/settings.hpp"
#include "properties/gate/world_judge.hpp"
#include "properties/invariants/judge/vacuum_run.hpp"

namespace retsim::client {

// Shows the invariants what a client does. It has no checks of its own: it says which of the
// client's acts each invariant is to see, and by which terms.
class Referee : public WorldJudge {
 public:
  Referee(const Race& race, const Settings& settings);

  // Iceberg's own procedure, as the client was asked to run it on this table.
  [[nodiscard]] sim::CleanupPlan plan(Runner runner, const sim::World& world) const;

  // Call this before the table changes. A file that expiry frees may go at any age.
  void remember_files(const sim::World& world);
  // `unseen_refs` are newer than what the client has read, so it cannot be asked to spare them.
  void before_commit(const sim::World& world, const sim::Job& job, const sim::CommitRequest& commit,
                     const std::vector<std::string>& unseen_refs);
  void after_commit(const sim::World& before, const sim::World& after, const sim::Job& job);
  // `uploads` are the client's own, which it may give up at any age.
  void after_removal(const sim::World& world, const sim::Job& job,
                     const std::vector<ListedFile>& files, const std::set<std::string>& uploads);
  // Nothing disturbed the run, so it had to do all its work. `error` is "" if it succeeded.
  void after_whole_run(const sim::World& before, const sim::World& after, const sim::Job& job,
                       const std::string& error);
  // Whether a run that did nothing now would leave work undone.
  [[nodiscard]] bool is_work_left(const sim::World& world, const sim::Job& job) const;
  // Whether the table's properties forbid the job.
  [[nodiscard]] bool is_forbidden(const sim::World& world) const;

  // Keeps what the judge says about these invariants.
  void adopt_only(const InvariantSet& wanted, const Judge& judge);
  // Those that have come up since the last call.
  std::vector<Violation> take_violations() { return std::exchange(fresh_, {}); }
  [[nodiscard]] InvariantSet checked() const;

 protected:
  void on_violation(const sim::World& world, const Violation& violation) override;

 private:
  [[nodiscard]] Judge judge_cleanup(VacuumRequest request, const VacuumReply& reply) const;
  [[nodiscard]] Judge judge_retention(const sim::World& before, const sim::World& after,
                                      const sim::Job& job, const std::string& error) const;
  [[nodiscard]] std::vector<Judge> judge_whole_run(const sim::World& before,
                                                   const sim::World& after, const sim::Job& job,
                                                   const std::string& error) const;
  void judge_harm(VacuumRequest request, const VacuumReply& reply);

  const Race& race_;
  const Settings& settings_;
  std::set<std::string> once_needed_;  // By a snapshot that the table has, or has had.
  std::vector<Violation> fresh_;
  InvariantSet checked_;
};

}  // namespace retsim::client
