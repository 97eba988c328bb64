#include "sim/optimizer.hpp"

#include <algorithm>
#include <cassert>

#include "sim/fingerprint.hpp"

namespace retsim::sim {

Operation* OptimizerRows::find(std::string_view id, OperationStatus status) {
  for (OperationRow& row : operations) {
    if (row.operation.id == id && row.operation.status == status) return &row.operation;
  }
  return nullptr;
}

bool OptimizerRows::is_unanswered(const Operation& operation) const {
  return operation.scheduled_at && operation.status != OperationStatus::canceled &&
         std::ranges::find(history, operation.id, &HistoryRow::id) == history.end();
}

void OptimizerRows::add_result(HistoryRow result, int strikes) {
  assert(result.id && result.status != ResultStatus::unknown);
  assert(strikes >= 0);
  std::erase_if(history, [&](const HistoryRow& row) { return row.id == result.id; });
  history.push_back(std::move(result));
  if (std::ssize(history) <= strikes + 2) return;
  const auto oldest = std::ranges::min_element(history, {}, &HistoryRow::at);
  std::erase_if(operations, [&](const OperationRow& row) {
    const Operation& operation = row.operation;
    return (oldest->id && operation.id == oldest->id) ||
           (operation.status == OperationStatus::canceled && operation.created_at < oldest->at);
  });
  history.erase(oldest);
}

std::uint64_t fingerprint_of(const OptimizerRows& optimizer) {
  Fingerprint hash;
  for (const OperationRow& row : optimizer.operations) {
    const Operation& operation = row.operation;
    hash.add(operation.id, operation.status, operation.created_at, operation.scheduled_at);
  }
  for (const HistoryRow& row : optimizer.history) hash.add(row.id, row.status, row.at);
  return hash.add(optimizer.running_jobs, optimizer.maintained_at).value();
}

}  // namespace retsim::sim
