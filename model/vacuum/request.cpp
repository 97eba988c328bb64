#include "model/vacuum/request.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "base/error.hpp"
#include "base/text.hpp"

namespace retsim {
namespace {

constexpr std::array<std::string_view, 5> runners{"command", "expiry-job", "orphan-job",
                                                  "expiry-call", "orphan-call"};

}  // namespace

std::vector<std::string_view> files_needed(const TableMetadata& table, const Snapshot& snapshot) {
  std::vector<std::string_view> files{snapshot.files.begin(), snapshot.files.end()};
  for (const std::uint32_t index : snapshot.manifests) {
    const Manifest& manifest = table.manifests.at(index);
    files.insert(files.end(), manifest.files.begin(), manifest.files.end());
    for (const std::uint32_t entry : manifest.pooled) files.emplace_back(table.pool.at(entry));
  }
  return files;
}

std::string_view name_of(Runner runner) { return runners.at(static_cast<std::size_t>(runner)); }

std::vector<std::string> runner_names() { return {runners.begin(), runners.end()}; }

Runner runner_named(std::string_view name) {
  for (std::size_t index = 0; index < runners.size(); ++index) {
    if (equal_ignoring_case(runners[index], name)) return static_cast<Runner>(index);
  }
  throw Error{fmt::format("{} is not a runner. {}Use one of {}.", in_quotes(name),
                          did_you_mean(name, runner_names()), join(runner_names(), ", "))};
}

bool fits_protocol(const VacuumRequest& request) {
  const TableMetadata& table = request.table;
  return request.runner == Runner::command && !request.owner_opts_in &&
         table.metadata_files.empty() && table.partition_fields.empty() &&
         table.neighbours.empty() && std::ranges::none_of(table.snapshots, &Snapshot::unreadable);
}

}  // namespace retsim
