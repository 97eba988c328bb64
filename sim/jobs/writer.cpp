#include "sim/jobs/writer.hpp"

#include <algorithm>
#include <cassert>
#include <set>

#include "sim/rows.hpp"

namespace retsim::sim {

std::shared_ptr<Job> Writer::clone() const { return std::make_shared<Writer>(*this); }

std::optional<Instant> Writer::writing_since() const {
  if (!has_uploaded() || (next() != Step::load && next() != Step::commit)) return {};
  return uploaded_at_;
}

void Writer::on_step(StepContext& context) {
  if (next() == Step::upload) return upload_files(context);
  if (next() == Step::load) return validate(context);
  if (next() == Step::commit) return commit_files(context);
  assert(next() == Step::remove);
  abandon_files(context);
}

void Writer::add_memory(Fingerprint& hash) const {
  if (!has_uploaded()) return;
  for (const Row& row : batch_->rows) hash.add(row.partition, row.happened_at, row.timestamp);
  hash.add(uploaded_at_);
  if (may_have_committed_) hash.add(name());  // The table may now tell it from another writer.
}

Writer::Batch Writer::make_batch(const StepContext& context) const {
  const TableSpec& spec = *context.world.info(table()).spec;
  const std::vector<RowSpec>& rows = event().rows;
  if (rows.size() > 1) {
    std::vector<Row> made = make_rows(spec, current(context), rows, name());
    return {files_holding(made), std::move(made)};
  }
  const RowSpec only = rows.empty() ? RowSpec{context.world.now} : rows[0];
  Batch batch;
  batch.files.push_back(
      batch.rows.emplace_back(make_row(spec, current(context), only, name())).file);
  return batch;
}

std::string Writer::objection(StepContext& /*context*/) const {
  const auto ref = base().metadata.refs.find(branch());
  const bool is_tag = ref != base().metadata.refs.end() && ref->second.type == RefType::tag;
  return is_tag && !event().ref.empty() ? branch() + " is a tag, not a branch" : "";
}

// As Iceberg's overwrites do by default, it replaces even what was committed since it began.
std::vector<std::string> Writer::replaced_files() const {
  if (event().verb != Verb::overwrite) return {};
  if (event().rows.empty()) return base().data_files();
  std::set<std::pair<std::string_view, bool>> partitions;
  for (const Row& row : batch_->rows) partitions.emplace(row.partition, row.is_null);
  std::vector<std::string> files;
  for (const Row* row : base().rows) {
    if (partitions.contains({row->partition, row->is_null})) files.push_back(row->file);
  }
  return files;
}

void Writer::upload_files(StepContext& context) {
  assert(!has_uploaded());
  if (!context.world.storage(table()).has_room()) {
    return end(context, Outcome::failed, "the table is out of quota");
  }
  Batch batch = make_batch(context);
  // Real names are unique, but here the first file of `w` is named as the only file of `w-1`.
  const std::vector<ListedFile>& listing = context.world.storage(table()).listing();
  for (std::string& file : batch.files) {
    while (std::ranges::binary_search(listing, file, {}, &ListedFile::path)) {
      for (Row& row : batch.rows) row.file += row.file == file ? "~" : "";
      file += '~';
    }
  }
  batch_ = std::make_shared<const Batch>(std::move(batch));
  uploaded_at_ = context.world.now;
  for (const std::string& path : paths(context)) upload(context, path);
  say(context, [&] { return "uploads " + list_of_paths(context, paths(context)); });
  go_to(Step::load);
}

void Writer::validate(StepContext& context) {
  load(context);
  if (can_read(context, head_for(base(), branch()))) {
    const std::string why = objection(context);
    if (why.empty()) return go_to(Step::commit);
    say(context, [&] { return "cannot commit: " + why; });
  }
  forget_base();
  go_to(Step::remove);
}

void Writer::commit_files(StepContext& context) {
  assert(has_uploaded() && uploaded_at_ <= context.world.now);
  const std::string id = free_id(base(), name());
  const auto make = [&] {
    return request_for(base(), {.purpose = purpose(),
                                .id = id,
                                .at = clock(context.world).shown(),
                                .branch = branch(),
                                .staged = event().staged,
                                .added = batch_->files,
                                .removed = replaced_files(),
                                .rows = batch_->rows});
  };
  const Commit result = commit(context, make, [&](const CommitRequest& /*request*/) {
    if (id != name()) upload(context, manifest_path(base().metadata, id));
    say(context, [&] { return words_for_commit(context, id); });
    record(context, FilesCommitted{paths(context), context.world.now - uploaded_at_});
  });
  if (result == Commit::retry) return;
  if (result == Commit::applied) return end(context, Outcome::done, "");
  const VacuumRules& rules = context.rules.vacuum;
  if (result == Commit::unknown && rules.retries_unknown_commit) {
    may_have_committed_ = true;
    return go_to(Step::load);
  }
  if (rules.writer_may_clean_up(result == Commit::rejected ? CommitOutcome::rejected
                                                           : CommitOutcome::unknown)) {
    return go_to(Step::remove);
  }
  end(context, Outcome::failed, "its commit may have applied, so it leaves its files alone");
}

void Writer::abandon_files(StepContext& context) {
  if (context.fault == Fault::failed_delete) {
    return end(context, Outcome::failed, "it did not commit, and cannot delete its files");
  }
  std::vector<std::string> unwanted = paths(context);
  if (context.fault == Fault::partial_delete) unwanted = fail_in_part(context, unwanted);
  say(context, [&] { return "deletes " + list_of_paths(context, unwanted); });
  Storage& storage = context.world.edit_storage(table());
  for (const std::string& path : unwanted) {
    if (const ListedFile* file = storage.find(path)) {
      record(context, FileRemoved{storage.take(*file), FileRemoved::As::abandoned, false, nullptr});
    }
  }
  end(context, Outcome::failed, "it saw no commit succeed");
}

std::string Writer::branch() const { return event().ref.empty() ? main_branch : event().ref; }

Purpose Writer::purpose() const {
  if (event().verb == Verb::compact) return Purpose::compaction;
  return event().verb == Verb::overwrite ? Purpose::overwrite : Purpose::append;
}

std::string Writer::words_for_commit(const StepContext& context, const std::string& id) const {
  std::string words = (event().staged ? "stages snapshot " : "commits snapshot ") + id;
  if (branch() != main_branch) words += " to branch " + branch();
  std::vector<std::string> replaced = replaced_files();
  replaced.erase(std::unique(replaced.begin(), replaced.end()), replaced.end());
  if (!replaced.empty()) words += ", replacing " + list_of_paths(context, std::move(replaced));
  return words;
}

std::vector<std::string> Writer::paths(const StepContext& context) const {
  std::vector<std::string> all;
  all.reserve(batch_->files.size() + 1);
  all.assign(batch_->files.begin(), batch_->files.end());
  all.push_back(manifest_path(current(context).metadata, name()));
  return all;
}

std::string Writer::list_of_paths(const StepContext& context,
                                  std::vector<std::string> paths) const {
  for (std::string& path : paths) path = short_path(context, path);
  return some_of(paths);
}

std::shared_ptr<Job> make_writer(std::string name, const Event& event, std::size_t table) {
  return std::make_shared<Writer>(std::move(name), event, table, Step::upload);
}

}  // namespace retsim::sim
