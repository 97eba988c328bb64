// Compaction rewrites each partition of the main branch as one file, and every row keeps its true
// instant: load, scan the files, and then the steps of a writer.

#include <algorithm>
#include <map>
#include <set>

#include "base/text.hpp"
#include "model/vacuum/path.hpp"
#include "sim/jobs/writer.hpp"
#include "sim/rows.hpp"

namespace retsim::sim {
namespace {

class Compactor final : public Writer {
 public:
  using Writer::Writer;

  [[nodiscard]] std::shared_ptr<Job> clone() const override {
    return std::make_shared<Compactor>(*this);
  }

 private:
  // The main branch when the job began.
  struct Input {
    std::string snapshot;
    std::vector<std::string> files;
    std::vector<Row> rows;
    std::uint64_t hash = 0;
  };

  void on_step(StepContext& context) override {
    if (!input_) return choose(context);
    next() == Step::scan ? scan(context) : Writer::on_step(context);
  }

  void add_memory(Fingerprint& hash) const override {
    Writer::add_memory(hash.add(input_ ? input_->hash : 0));
  }

  void choose(StepContext& context) {
    const TableState& state = current(context);
    const Snapshot* head = state.resolve("");
    Input input{.files = state.data_files()};
    for (const Row* row : state.rows) input.rows.push_back(*row);
    if (input.files.empty()) return end(context, Outcome::done, "finds nothing to compact");
    input.snapshot = head->id;
    Fingerprint hash;
    for (const Row& row : input.rows) hash.add(row.id, row.happened_at, row.timestamp);
    input.hash = hash.add(input.snapshot, input.files).value();
    say(context, [&] {
      return fmt::format("will rewrite {} of snapshot {}", count_of(input.files.size(), "file"),
                         input.snapshot);
    });
    input_ = std::make_shared<const Input>(std::move(input));
    go_to(Step::scan);
  }

  void scan(StepContext& context) {
    const Snapshot scanned{.id = input_->snapshot};
    if (!can_read(context, &scanned)) return end(context, Outcome::failed, "it cannot scan");
    for (const std::string& path : input_->files) {
      if (context.world.find_file(table(), path) != nullptr) continue;
      return end(context, Outcome::failed, short_path(context, path) + " is gone");
    }
    go_to(Step::upload);
  }

  [[nodiscard]] Batch make_batch(const StepContext& context) const override {
    Batch batch{.rows = input_->rows};
    std::map<std::pair<std::string, bool>, std::string> file_of_partition;
    for (Row& row : batch.rows) {
      // The NULL partition and one that is labelled "null" share a folder.
      const auto [file, is_new] = file_of_partition.try_emplace(
          {row.partition, row.is_null}, file_beside(row.file, name() + (row.is_null ? "~" : "")));
      if (is_new) batch.files.push_back(file->second);
      row.file = file->second;
    }
    // A scenario may state files without their rows. Those count as one partition.
    if (files_holding(input_->rows).size() < input_->files.size()) {
      batch.files.push_back(absolute_path("data/" + name(), current(context).metadata.location));
    }
    return batch;
  }

  // Iceberg's RewriteFiles: it must be able to tell what has happened since its snapshot, and every
  // file that it replaces must still be there.
  [[nodiscard]] std::string objection(StepContext& context) const override {
    if (!context.rules.vacuum.validates_compaction) return "";
    const std::vector<const Snapshot*> line = base().ancestors(base().resolve(""));
    const bool descends = std::ranges::any_of(line, [&](const Snapshot* snapshot) {
      return snapshot->id == input_->snapshot || snapshot->parent == input_->snapshot;
    });
    if (!descends) return "the history of main does not reach back to " + input_->snapshot;
    std::set<std::string_view> live;
    for (const FileId file : base().files(line[0])) live.insert(base().path(file));
    for (const std::string& path : input_->files) {
      if (live.contains(path)) continue;
      context.journal.probe(Probe::compaction_overtaken);
      return short_path(context, path) + " has left the table";
    }
    return "";
  }

  [[nodiscard]] std::vector<std::string> replaced_files() const override { return input_->files; }

  std::shared_ptr<const Input> input_;
};

}  // namespace

std::shared_ptr<Job> make_compactor(std::string name, const Event& event, std::size_t table) {
  return std::make_shared<Compactor>(std::move(name), event, table, Step::load);
}

}  // namespace retsim::sim
