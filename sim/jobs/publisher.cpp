// Iceberg's cherry-pick: load, then commit. The main branch moves on to a child of its head. Of any
// other append, it takes the new files into a snapshot of its own.

#include "sim/job.hpp"

namespace retsim::sim {
namespace {

class Publisher final : public Job {
 public:
  using Job::Job;

  [[nodiscard]] std::shared_ptr<Job> clone() const override {
    return std::make_shared<Publisher>(*this);
  }

 private:
  // The snapshot to publish, as the job first found it.
  struct Source {
    std::string id;
    std::optional<std::string> parent;
    bool is_append = false;
    std::uint64_t hash = 0;
    std::vector<std::string> files;  // The data files that it added.
    std::vector<Row> rows;
  };

  void on_step(StepContext& context) override {
    next() == Step::load ? choose(context) : publish(context);
  }

  void add_memory(Fingerprint& hash) const override {
    if (source_) hash.add(source_->id, source_->hash);
  }

  void choose(StepContext& context) {
    const TableState& state = load(context);
    const Snapshot* source =
        source_ ? state.snapshot(source_->id) : state.resolve(event().snapshot);
    if (source == nullptr) return end(context, Outcome::refused, "the table has no such snapshot");
    if (!source_) remember(*source);
    if (!is_fast_forward()) {
      if (const std::string why = objection(); !why.empty()) {
        return end(context, Outcome::refused, why);
      }
      if (!can_read(context, source) || !can_read(context, state.resolve(""))) {
        return end(context, Outcome::failed, "it cannot tell which files to publish");
      }
    }
    say(context, [&] { return "will publish snapshot " + source_->id; });
    go_to(Step::commit);
  }

  void remember(const Snapshot& snapshot) {
    const Summary& summary = base().summary(snapshot);
    Source source{snapshot.id, snapshot.parent, summary.is_append, summary.hash};
    for (const FileId file : summary.added) source.files.push_back(base().path(file));
    for (const Row* row : base().rows_in(summary.added)) source.rows.push_back(*row);
    source_ = std::make_shared<const Source>(std::move(source));
  }

  [[nodiscard]] bool is_fast_forward() const {
    return source_->parent == unchanged_ref(base(), main_branch).snapshot;
  }

  [[nodiscard]] std::string objection() const {
    const std::string& id = source_->id;
    for (const Snapshot* ancestor : base().ancestors(base().resolve(""))) {
      if (ancestor->id == id || base().summary(*ancestor).source == id) {
        return "snapshot " + id + " is published already";
      }
    }
    if (source_->is_append) return "";
    return "snapshot " + id + " is neither an append nor a child of main";
  }

  void publish(StepContext& context) {
    const bool applied = is_fast_forward() ? fast_forward(context) : cherry_pick(context);
    if (applied) end(context, Outcome::done, "");
  }

  bool fast_forward(StepContext& context) {
    const auto make = [&] {
      return CommitRequest{Purpose::publish,
                           {unchanged_ref(base(), main_branch)},
                           {moved_ref(base(), main_branch, source_->id)}};
    };
    return commit_or_fail(context, make, [&](const CommitRequest& /*request*/) {
      say(context,
          [&] { return "publishes snapshot " + source_->id + ", and main moves on to it"; });
    });
  }

  bool cherry_pick(StepContext& context) {
    const std::string id = free_id(base(), name());
    const std::vector<std::string>& files = source_->files;
    const auto make = [&] {
      CommitRequest request = request_for(base(), {.purpose = Purpose::publish,
                                                   .id = id,
                                                   .at = clock(context.world).shown(),
                                                   .added = files,
                                                   .rows = source_->rows,
                                                   .source = source_->id});
      if (context.rules.vacuum.publish_asserts_source) require_source(request);
      return request;
    };
    return commit_or_fail(context, make, [&](const CommitRequest& /*request*/) {
      context.journal.probe(Probe::cherry_picked);
      upload(context, manifest_path(base().metadata, id));
      say(context, [&] { return fmt::format("publishes snapshot {} as {}", source_->id, id); });
      record(context, FilesCommitted{files});
    });
  }

  // No REST requirement says that a snapshot exists. But a catalog refuses a ref to one that does
  // not, so the commit sets such a ref and removes it again.
  void require_source(CommitRequest& request) const {
    std::string ref = "publishing";
    while (base().metadata.refs.contains(ref)) ref += '+';
    request.requirements.push_back({ref});
    request.updates.emplace_back(SetRef{ref, {source_->id, RefType::tag}});
    request.updates.emplace_back(RemoveRef{ref});
  }

  std::shared_ptr<const Source> source_;
};

}  // namespace

std::shared_ptr<Job> make_publisher(std::string name, const Event& event, std::size_t table) {
  return std::make_shared<Publisher>(std::move(name), event, table, Step::load);
}

}  // namespace retsim::sim
