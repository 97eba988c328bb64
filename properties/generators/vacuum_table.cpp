#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <limits>

#include "model/vacuum/properties.hpp"
#include "properties/generators/vacuum_case.hpp"

namespace retsim {
namespace {

using namespace std::chrono_literals;
using std::chrono::days;

// How the table's root is spelt by its location, by the paths in its metadata and by the listing.
struct Roots {
  std::string location;
  std::string recorded;
  std::string listed;
  Aliases aliases;
};

Roots draw_roots(Choices& choices, bool is_plain) {
  const std::string s3 = usual_location;
  const std::string hdfs = "hdfs://ns1/db/t";
  const std::string namenode = "hdfs://nn1:8020/db/t";
  const std::string hidden = "s3://lake/_staging/.db/t";
  if (!choices.one_in(2)) return {s3, s3, s3};
  if (is_plain) return choices.one_of<Roots>({{s3 + "/", s3, s3}, {hidden, hidden, hidden}});
  return choices.one_of<Roots>({{hdfs, hdfs, namenode},
                                {hdfs, hdfs, namenode, {{"nn1:8020", "ns1"}}},
                                {s3, "s3a://lake/db/t", s3},
                                {s3, s3, "s3a://lake/db/t"},
                                {s3, "s3n://lake/db/t", s3},
                                {s3, "S3://Lake/db/t", s3},
                                {s3, "gs://lake/db/t", s3},
                                {hdfs, "/db/t", hdfs},
                                {s3 + "/", s3, s3},
                                {hidden, hidden, hidden},
                                {"/db/t", "/db/t", "/db/t"}});
}

// d=1 may be marked for backup, and so may d=2/h=1. The others only resemble them.
constexpr std::array partitions{"d=0", "d=1", "d=10", "d=2/h=1", "d=2/h=2"};

class TableDrawer {
 public:
  TableDrawer(Choices& choices, VacuumDraft& draft)
      : choices_(choices),
        draft_(draft),
        now_(draft.request.now),
        table_(draft.request.table),
        is_plain_(draft.is_plain_iceberg),
        roots_(draw_roots(choices, is_plain_)),
        long_ids_(is_plain_ || choices.one_in(8)),
        odd_paths_(!is_plain_ && choices.one_in(3)),
        escapes_(!is_plain_ && choices.one_in(8)) {}

  void draw() {
    table_.location = roots_.location;
    draft_.request.aliases = roots_.aliases;
    draw_main();
    for (std::int64_t count = choices_.between(0, 3); count > 0; --count) draw_side_line();
    for (std::int64_t count = choices_.between(0, 2); count > 0; --count) draw_tag();
    if (choices_.one_in(5))
      table_.properties[property::max_ref_age] = std::to_string(age_ms(any()));
    draw_strays();
    if (!is_plain_) draw_backup();
    if (!draft_.in_protocol) draw_beyond_protocol();
    if (choices_.one_in(4)) std::ranges::reverse(table_.snapshots);
  }

 private:
  // Mostly at or beside the cutoff; otherwise between the cutoffs that other rules would give.
  Instant near(Instant cutoff) {
    if (!choices_.one_in(3)) {
      return std::min(now_, cutoff + choices_.one_of<Duration>({-24h, 0h, -1ms, 0h, -1ms, 1ms,
                                                                -30min, 30min, -240h, -120h}));
    }
    return now_ - choices_.one_of<Duration>({1h, 1min, 12h, 36h, 60h, 72h, 72h + 1ms, 96h, 144h,
                                             192h, days{40}, days{800}});
  }

  const Snapshot& any() { return choices_.from(table_.snapshots); }

  // A limit that this snapshot just meets or just misses, or one that is out of reach.
  std::int64_t age_ms(const Snapshot& snapshot) {
    const std::int64_t age = (now_ - snapshot.at) / 1ms;
    return std::max<std::int64_t>(
        1, choices_.one_of<std::int64_t>({age, age - 1, age, age - 1, age + 86'400'000, 1,
                                          std::numeric_limits<std::int64_t>::max()}));
  }

  void list(const std::string& relative, std::optional<Instant> modified_at) {
    draft_.request.listing.push_back({roots_.listed + "/" + relative, modified_at});
  }

  // Lists a new file, and returns the metadata's spelling of it.
  std::string write_data_file(Instant at) {
    const std::string folder = fmt::format("data/{}", choices_.from(partitions));
    const std::string name = fmt::format("f{}", ++files_written_);
    std::string listed = folder + "/" + name;
    std::string recorded = listed;
    if (escapes_ && choices_.one_in(2)) {
      listed += " x";
      recorded += "%20x";
      if (choices_.one_in(2)) std::swap(listed, recorded);
    } else if (odd_paths_) {
      recorded = folder + choices_.one_of<const char*>({"/", "//", "/./", "/x/../"}) + name;
    }
    // Expiry takes no notice of a file's own time.
    list(listed, choices_.one_in(6) ? now_ - 1min : at);
    return roots_.recorded + "/" + recorded;
  }

  const Snapshot& commit(const Snapshot* parent, Instant at) {
    const std::int64_t number = std::ssize(table_.snapshots) + 1;
    // Long ids differ only in bits that a double loses.
    Snapshot snapshot{.id = long_ids_ ? std::to_string(9'000'000'000'000'000'000 + number)
                                      : fmt::format("s{}", number),
                      .at = at};
    if (parent != nullptr) {
      snapshot.parent = parent->id;
      if (!choices_.one_in(3))
        snapshot.files.assign(parent->files.begin() + 1, parent->files.end());
    }
    // A file can return, by a rollback or a cherry-pick.
    if (parent != nullptr && choices_.one_in(6)) {
      const std::string& file = any().files.back();
      if (std::ranges::count(snapshot.files, file) == 0) snapshot.files.push_back(file);
    }
    const std::string manifest_list = fmt::format("metadata/snap-{}.avro", number);
    list(manifest_list, at);
    snapshot.files.insert(snapshot.files.begin(), roots_.recorded + "/" + manifest_list);
    snapshot.files.push_back(write_data_file(at));
    return table_.snapshots.emplace_back(std::move(snapshot));
  }

  // Returns the head's id.
  std::string draw_line(const Snapshot* parent, std::int64_t length) {
    std::vector<Instant> times;
    for (; length > 0; --length) {
      times.push_back(
          std::max(near(draft_.expiry_cutoff), parent != nullptr ? parent->at : Instant{}));
    }
    const bool clock_ran_backwards = !is_plain_ && choices_.one_in(16);
    if (!clock_ran_backwards) std::ranges::sort(times);
    for (const Instant at : times) parent = &commit(parent, at);
    return table_.snapshots.back().id;
  }

  Ref branch_at(std::string head, std::int64_t odds_of_a_limit) {
    Ref ref{std::move(head)};
    if (choices_.one_in(odds_of_a_limit)) ref.min_snapshots_to_keep = choices_.between(1, 4);
    if (choices_.one_in(odds_of_a_limit)) ref.max_snapshot_age_ms = age_ms(any());
    if (choices_.one_in(odds_of_a_limit)) ref.max_ref_age_ms = age_ms(table_.snapshots.back());
    return ref;
  }

  void draw_main() {
    table_.refs[main_branch] = branch_at(draw_line(nullptr, choices_.between(1, 8)), 7);
    if (choices_.one_in(4)) table_.snapshots.front().parent = "1";  // It has already expired.
  }

  // A branch or, without a ref, what is staged or was rolled back.
  void draw_side_line() {
    const Snapshot& fork = choices_.one_in(2) ? any() : table_.snapshots.front();
    const bool named = choices_.one_in(2);
    std::string head = draw_line(&fork, choices_.between(1, named ? 3 : 2));
    if (named) {
      const std::string name = fmt::format("b{}", table_.refs.size());
      table_.refs[name] = branch_at(std::move(head), 3);
    }
  }

  void draw_tag() {
    const Snapshot& target = any();
    Ref tag{target.id, RefType::tag};
    if (choices_.one_in(2)) tag.max_ref_age_ms = age_ms(target);
    const std::string name = fmt::format("v{}", table_.refs.size());
    table_.refs[name] = tag;
  }

  [[nodiscard]] Instant long_ago() const { return std::min(draft_.orphan_cutoff, now_) - days{10}; }

  void draw_strays() {
    const Instant cutoff = std::min(draft_.orphan_cutoff, now_);
    list("data/d=0/at-cutoff", cutoff);
    list("data/d=0/past-cutoff", cutoff - 1ms);
    for (const char* partition : partitions)
      list(fmt::format("data/{}/stray", partition), near(cutoff));
    // All of these are orphans, whatever they resemble.
    for (const char* name : {"stray", "data/d=0/F1", "data/f1", "data/d=0/a_b.c", "data/d=0/a%20b",
                             "metadata/snap-0.avro", "metadata/snap-1.avro.tmp"}) {
      if (choices_.one_in(2)) list(name, long_ago());
    }
    for (const char* name : {"_SUCCESS", "data/d=0/.f1.crc", "_temporary/0/part",
                             "data/.stage/part", "data/_d=1/part"}) {
      if (choices_.one_in(2)) list(name, long_ago());
    }
    if (!is_plain_) {
      if (choices_.one_in(2)) list("data/d=0/no-time", {});
      if (choices_.one_in(2)) list("data/d=0/epoch", Instant{});
      if (choices_.one_in(4)) list("data/d=0/before-epoch", Instant{-1ms});
    }
    if (choices_.one_in(4)) list("data/d=0/after-epoch", Instant{1ms});
    if (choices_.one_in(4)) list("data/d=0/future", now_ + days{10});
    for (const char* sibling : {"2/data/other", "-old/data/other", "/../other"}) {
      if (is_plain_ && sibling[0] == '/') continue;
      if (choices_.one_in(2))
        draft_.request.listing.push_back({roots_.listed + sibling, long_ago()});
    }
  }

  void draw_backup() {
    if (!choices_.one_in(2)) return;
    std::string folder = ".backup";
    if (!draft_.in_protocol && choices_.one_in(2)) {
      folder = "backup";
      table_.properties[property::backup_dir] = roots_.recorded + "/" + folder;
    }
    // A mark counts whether or not backup is still on.
    if (choices_.one_in(2)) {
      table_.properties["retention.backup.enabled"] =
          choices_.one_of<const char*>({"true", "false"});
    }
    list(folder + "/data/d=1/data_manifest_1.json", long_ago());
    if (choices_.one_in(2)) list(folder + "/data/d=2/h=1/data_manifest_2.json", long_ago());
    if (choices_.one_in(2)) list(folder + "/data/d=0/not-a-mark", long_ago());
  }

  void draw_beyond_protocol() {
    list("metadata/version-hint.text", long_ago());
    list("metadata/v1.metadata.json", long_ago());
    list("metadata/v2.metadata.json", long_ago());
    table_.metadata_files = {roots_.recorded + "/metadata/v2.metadata.json"};
    if (choices_.one_in(6)) draft_.request.listing.push_back({"gs://other/db/t/a", long_ago()});
    // A mark counts only below data/, and only for what is in the location.
    if (choices_.one_in(4)) list(".backup/metadata/data_manifest_3.json", long_ago());
    if (choices_.one_in(4)) table_.snapshots.front().files.emplace_back("/imported/data/d=1/a");
    if (choices_.one_in(2)) table_.partition_fields = {"_d"};
    if (choices_.one_in(8)) {
      list("data/theirs", long_ago());
      table_.neighbours = {{"other", {roots_.recorded + "/data/theirs"}}};
    }
    const auto last = std::ssize(table_.snapshots) - 1;
    if (choices_.one_in(8)) table_.snapshots.begin()[choices_.between(0, last)].unreadable = true;
    if (choices_.one_in(12)) {  // A rollback, so that it alone may still need the oldest file.
      Snapshot& head =
          *std::ranges::find(table_.snapshots, table_.refs.at(main_branch).snapshot, &Snapshot::id);
      const std::string oldest = table_.snapshots.front().files.at(1);
      if (std::ranges::count(head.files, oldest) == 0) head.files.push_back(oldest);
      head.unreadable = true;
    }
    if (choices_.one_in(4)) {  // One writer spells a shared file in its own way.
      std::string& path = table_.snapshots.begin()[choices_.between(0, last)].files.back();
      path.insert(path.rfind('/'), "/");
    }
    if (choices_.one_in(24)) table_.location.clear();
  }

  Choices& choices_;
  VacuumDraft& draft_;
  Instant now_;
  TableMetadata& table_;
  bool is_plain_;
  Roots roots_;
  bool long_ids_;
  bool odd_paths_;
  bool escapes_;
  int files_written_ = 0;
};

}  // namespace

void draw_table(Choices& choices, VacuumDraft& draft) { TableDrawer{choices, draft}.draw(); }

}  // namespace retsim
