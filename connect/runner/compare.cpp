#include "connect/runner/compare.hpp"

#include <algorithm>
#include <initializer_list>

namespace retsim {
namespace {

using Names = std::vector<std::string>;

bool has_more(const Names& these, const Names& those) {
  return std::ranges::any_of(these, [&](const std::string& name) {
    return std::ranges::find(those, name) == those.end();
  });
}

struct Kind {
  bool applies;
  std::string_view name;
};

std::string_view first_of(std::initializer_list<Kind> kinds) {
  const Kind* found = std::ranges::find(kinds, true, &Kind::applies);
  return found == kinds.end() ? "" : found->name;
}

std::string_view compare(const RetentionReply& a, const RetentionReply& b) {
  const bool labels = a.has_dropped && b.has_dropped;
  const bool backup = a.has_backup && b.has_backup;
  return first_of({{!a.delete_before && b.delete_before, "the delete fails only in A"},
                   {a.delete_before && !b.delete_before, "the delete fails only in B"},
                   {a.delete_before > b.delete_before, "A deletes more"},
                   {a.delete_before < b.delete_before, "B deletes more"},
                   {labels && has_more(a.dropped, b.dropped), "A drops a label that B keeps"},
                   {labels && has_more(b.dropped, a.dropped), "B drops a label that A keeps"},
                   {backup && !a.backup_before && b.backup_before, "the backup fails only in A"},
                   {backup && a.backup_before && !b.backup_before, "the backup fails only in B"},
                   {backup && a.backup_before > b.backup_before, "A backs up more"},
                   {backup && a.backup_before < b.backup_before, "B backs up more"}});
}

std::string_view compare(const VacuumReply& a, const VacuumReply& b) {
  return first_of({{has_more(a.expired_snapshots, b.expired_snapshots), "A expires more snapshots"},
                   {has_more(b.expired_snapshots, a.expired_snapshots), "B expires more snapshots"},
                   {has_more(a.orphans, b.orphans), "A deletes more orphans"},
                   {has_more(b.orphans, a.orphans), "B deletes more orphans"},
                   {has_more(a.expired_files, b.expired_files), "A deletes more expired files"},
                   {has_more(b.expired_files, a.expired_files), "B deletes more expired files"},
                   {has_more(a.moved, b.moved), "A moves more to the backup"},
                   {has_more(b.moved, a.moved), "B moves more to the backup"},
                   {a.error && !b.error, "only A stops part-way"},
                   {!a.error && b.error, "only B stops part-way"}});
}

std::string_view compare(const ScheduleReply& a, const ScheduleReply& b) {
  return first_of({{a.schedule && !b.schedule, "only A schedules"},
                   {!a.schedule && b.schedule, "only B schedules"}});
}

std::string_view compare(const ZoneReply& a, const ZoneReply& b) {
  return first_of({{a.valid && !b.valid, "only A accepts the zone"},
                   {!a.valid && b.valid, "only B accepts the zone"}});
}

std::string_view compare(const auto& a, const auto& b) {
  return a == b ? "" : "the answers differ";
}

}  // namespace

bool is_answer(const Reply& reply) {
  if (const auto* vacuum = std::get_if<VacuumReply>(&reply)) {
    return !vacuum->error || *vacuum != VacuumReply{.error = vacuum->error};
  }
  return !std::holds_alternative<Refused>(reply) && !std::holds_alternative<Unsupported>(reply);
}

std::string why_declined(const Reply& reply) {
  if (const auto* refused = std::get_if<Refused>(&reply)) return refused->why;
  if (const auto* unsupported = std::get_if<Unsupported>(&reply)) return unsupported->why;
  const auto* vacuum = std::get_if<VacuumReply>(&reply);
  return vacuum != nullptr ? vacuum->error.value_or("") : "";
}

std::string_view disagreement(const Reply& a, const Reply& b) {
  if (!is_answer(a) || !is_answer(b)) {
    return first_of({{is_answer(b), "only A refuses"}, {is_answer(a), "only B refuses"}});
  }
  return std::visit(
      [&]<typename Answer>(const Answer& first) { return compare(first, std::get<Answer>(b)); }, a);
}

}  // namespace retsim
