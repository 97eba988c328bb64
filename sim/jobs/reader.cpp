// A query, or a stream that restores from a snapshot: load, then scan.

#include "sim/job.hpp"

#include <cassert>

namespace retsim::sim {
namespace {

class Reader final : public Job {
 public:
  using Job::Job;

  [[nodiscard]] std::shared_ptr<Job> clone() const override {
    return std::make_shared<Reader>(*this);
  }

 private:
  void on_step(StepContext& context) override {
    next() == Step::load ? open(context) : scan(context);
  }
  void add_memory(Fingerprint& /*hash*/) const override {}

  void open(StepContext& context) {
    const std::string& wanted = event().snapshot;
    if (const Snapshot* snapshot = load(context).resolve(wanted)) {
      say(context, [&] { return "opens snapshot " + snapshot->id; });
      return go_to(Step::scan);
    }
    if (wanted.empty()) return end(context, Outcome::done, "finds the table empty");
    end(context, Outcome::failed, "the table has no snapshot or ref " + wanted);
    record(context, SnapshotRead{wanted, "the snapshot itself"});
  }

  void scan(StepContext& context) {
    assert(next() == Step::scan && base().resolve(event().snapshot) != nullptr);
    const Snapshot& snapshot = *base().resolve(event().snapshot);
    if (!can_read(context, &snapshot)) return end(context, Outcome::failed, "it cannot scan");
    for (const FileId file : base().files(&snapshot)) {
      const std::string& path = base().path(file);
      if (context.world.find_file(table(), path) != nullptr) continue;
      const std::string id = snapshot.id;
      const std::string missing = short_path(context, path);
      end(context, Outcome::failed, missing + " is gone");
      return record(context, SnapshotRead{id, missing});
    }
    record(context, SnapshotRead{snapshot.id, ""});
    end(context, Outcome::done, "reads every file");
  }
};

}  // namespace

std::shared_ptr<Job> make_reader(std::string name, const Event& event, std::size_t table) {
  return std::make_shared<Reader>(std::move(name), event, table, Step::load);
}

}  // namespace retsim::sim
