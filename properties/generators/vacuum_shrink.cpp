#include <algorithm>
#include <functional>
#include <utility>

#include "model/vacuum/properties.hpp"
#include "properties/generators/clock_changes.hpp"
#include "properties/generators/vacuum_case.hpp"
#include "properties/invariants/judge/vacuum_files.hpp"

namespace retsim {
namespace {

// From the listing and from everything that refers to it.
void drop_files(VacuumRequest& request, const std::set<std::string>& keys) {
  const auto dropped = [&](const std::string& path) { return keys.contains(file_key(path)); };
  std::erase_if(request.listing, [&](const ListedFile& file) { return dropped(file.path); });
  std::erase_if(request.table.metadata_files, dropped);
  for (Snapshot& snapshot : request.table.snapshots) std::erase_if(snapshot.files, dropped);
  for (Neighbour& neighbour : request.table.neighbours) std::erase_if(neighbour.files, dropped);
}

// Its children and its refs pass to its parent.
void drop_snapshot(TableMetadata& table, std::size_t index) {
  const Snapshot dropped = table.snapshots[index];
  table.snapshots.erase(table.snapshots.begin() + static_cast<std::ptrdiff_t>(index));
  for (Snapshot& snapshot : table.snapshots) {
    if (snapshot.parent == dropped.id) snapshot.parent = dropped.parent;
  }
  for (auto& named : table.refs) {
    if (named.second.snapshot == dropped.id) named.second.snapshot = dropped.parent.value_or("");
  }
  std::erase_if(table.refs, [&](const auto& named) {
    return std::ranges::count(table.snapshots, named.second.snapshot, &Snapshot::id) == 0;
  });
}

void move_now(VacuumRequest& request, Instant now) {
  const Duration shift = now - request.now;
  request.now = now;
  if (request.older_than) *request.older_than += shift;
  for (Snapshot& snapshot : request.table.snapshots) snapshot.at += shift;
  for (ListedFile& file : request.listing) {
    if (file.modified_at && *file.modified_at > Instant{}) *file.modified_at += shift;
  }
}

// Oldest first, from 1, after the prefix.
void renumber(TableMetadata& table, const std::string& prefix) {
  std::ranges::stable_sort(table.snapshots, {}, &Snapshot::at);
  std::map<std::string, std::string> names;
  for (Snapshot& snapshot : table.snapshots) {
    const std::string name = prefix + std::to_string(names.size() + 1);
    names[std::exchange(snapshot.id, name)] = name;
  }
  for (Snapshot& snapshot : table.snapshots) {
    if (snapshot.parent)
      snapshot.parent = names.contains(*snapshot.parent) ? names[*snapshot.parent] : "0";
  }
  for (auto& named : table.refs) named.second.snapshot = names[named.second.snapshot];
}

class Simplifier {
 public:
  explicit Simplifier(const VacuumInput& input) : input_(input), request_(input.request) {}

  std::vector<VacuumInput> inputs() && {
    files();
    snapshots();
    refs();
    properties();
    statement();
    surroundings();
    ages();
    younger_files();
    younger_snapshot();
    return std::move(inputs_);
  }

 private:
  // Such a table stays one: it gains no OpenHouse property, and its ids stay numbers.
  [[nodiscard]] bool is_plain_iceberg() const {
    return request_.runner != Runner::command &&
           !request_.table.properties.contains(property::table_id);
  }

  void offer_input(const std::function<void(VacuumInput&)>& change) {
    VacuumInput simpler = input_;
    change(simpler);
    const bool lost_main = !simpler.request.table.snapshots.empty() &&
                           request_.table.refs.contains(main_branch) &&
                           !simpler.request.table.refs.contains(main_branch);
    if (simpler.request != request_ && !lost_main) inputs_.push_back(std::move(simpler));
  }

  void offer(const std::function<void(VacuumRequest&)>& change) {
    offer_input([&](VacuumInput& input) { change(input.request); });
  }

  // All of them, then halves, and so on down to single files.
  void files() {
    const auto& listing = request_.listing;
    for (std::size_t count = listing.size(); count > 0; count /= 2) {
      for (std::size_t first = 0; first < listing.size(); first += count) {
        std::set<std::string> keys;
        for (std::size_t at = first; at < std::min(first + count, listing.size()); ++at) {
          keys.insert(file_key(listing[at].path));
        }
        offer([&](VacuumRequest& request) { drop_files(request, keys); });
      }
    }
  }

  void snapshots() {
    const auto& snapshots = request_.table.snapshots;
    for (std::size_t at = 0; at < snapshots.size(); ++at) {
      offer([&](VacuumRequest& request) { drop_snapshot(request.table, at); });
      offer([&](VacuumRequest& request) { request.table.snapshots[at].files.clear(); });
      offer([&](VacuumRequest& request) { request.table.snapshots[at].unreadable = false; });
      if (std::ranges::count(snapshots, snapshots[at].parent.value_or(""), &Snapshot::id) == 0) {
        offer([&](VacuumRequest& request) { request.table.snapshots[at].parent.reset(); });
      }
    }
  }

  void refs() {
    for (const auto& named : request_.table.refs) {
      offer([&](VacuumRequest& request) { request.table.refs.erase(named.first); });
      for (const auto limit :
           {&Ref::max_ref_age_ms, &Ref::max_snapshot_age_ms, &Ref::min_snapshots_to_keep}) {
        offer([&](VacuumRequest& request) { (request.table.refs[named.first].*limit).reset(); });
      }
    }
  }

  void properties() {
    const TableProperties usual = property::opted_in();
    for (const auto& named : request_.table.properties) {
      if (usual.contains(named.first)) continue;
      offer_input([&](VacuumInput& input) {
        input.request.table.properties.erase(named.first);
        if (named.first == policies_property) input.intent.history = {};
      });
    }
    for (const auto& named : usual) {
      if (is_plain_iceberg()) break;
      offer([&](VacuumRequest& request) { request.table.properties[named.first] = named.second; });
    }
    if (request_.table.properties.contains(policies_property)) {
      offer([&](VacuumRequest& request) {
        request.table.properties[std::string{policies_property}] =
            write_policies({}, input_.intent.history);
      });
    }
  }

  void statement() {
    if (!input_.intent.statement || request_.runner != Runner::command) return;
    const auto reword = [&](bool remove_orphans, std::optional<std::int64_t> retain_hours) {
      offer_input([&](VacuumInput& input) {
        input.request.statement = to_text(
            input.intent.statement.emplace(VacuumStatement{{"t"}, remove_orphans, retain_hours}));
      });
    };
    const VacuumStatement& statement = *input_.intent.statement;
    reword(false, statement.retain_hours);
    reword(statement.remove_orphans, {});
    reword(statement.remove_orphans, statement.retain_hours);
  }

  void surroundings() {
    offer([](VacuumRequest& request) { request.session_zone = Zone{}; });
    offer([](VacuumRequest& request) { request.out_of_quota = false; });
    offer([](VacuumRequest& request) { request.aliases.clear(); });
    if (request_.table.location.empty()) {
      offer([](VacuumRequest& request) { request.table.location = usual_location; });
    }
    offer([](VacuumRequest& request) { request.table.neighbours.clear(); });
    offer([](VacuumRequest& request) { request.table.partition_fields.clear(); });
    offer([](VacuumRequest& request) { move_now(request, plainest_now); });
    familiar_clock_changes();
    offer([&](VacuumRequest& request) { renumber(request.table, is_plain_iceberg() ? "" : "s"); });
  }

  // As long after a well-known clock change as it is now after its own.
  void familiar_clock_changes() {
    const Zone familiar = familiar_zones().front();
    const OffsetSpan summer = familiar.span_at(plainest_now);
    const Instant change = request_.session_zone.span_at(request_.now).begin;
    if (change == summer.begin || change == summer.end) return;
    if (change < request_.now - std::chrono::days{400}) return;
    for (const Instant target : {summer.begin, summer.end}) {
      offer([&](VacuumRequest& request) {
        request.session_zone = familiar;
        move_now(request, target + (request.now - change));
      });
    }
  }

  // An age of whole days or hours reads better.
  void ages() {
    const Instant now = request_.now;
    for (const Duration unit : {Duration{std::chrono::days{1}}, Duration{std::chrono::hours{1}}}) {
      const auto round = [&](Instant& at) {
        if (at > Instant{} && now - at > unit) at += (now - at) % unit;
      };
      for (std::size_t at = 0; at < request_.listing.size(); ++at) {
        offer([&](VacuumRequest& request) {
          if (auto& time = request.listing[at].modified_at) round(*time);
        });
      }
      offer([&](VacuumRequest& request) {
        for (Snapshot& snapshot : request.table.snapshots) round(snapshot.at);
      });
    }
  }

  // The loss of a young file is easier to recognise as wrong.
  void younger_files() {
    for (std::size_t at = 0; at < request_.listing.size(); ++at) {
      const auto& time = request_.listing[at].modified_at;
      if (!time || *time <= Instant{} || request_.now - *time <= std::chrono::days{2}) continue;
      offer([&](VacuumRequest& request) {
        request.listing[at].modified_at = request.now - std::chrono::days{2};
      });
    }
  }

  void younger_snapshot() {
    const Instant recently = request_.now - std::chrono::hours{1};
    const auto& snapshots = request_.table.snapshots;
    if (snapshots.empty() || snapshots.back().at >= recently) return;
    offer([&](VacuumRequest& request) { request.table.snapshots.back().at = recently; });
  }

  const VacuumInput& input_;
  const VacuumRequest& request_;
  std::vector<VacuumInput> inputs_;
};

}  // namespace

std::vector<VacuumInput> simpler_inputs(const VacuumInput& input) {
  return Simplifier{input}.inputs();
}

}  // namespace retsim
