#include "connect/runner/declined.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/text.hpp"
#include "connect/runner/compare.hpp"
#include "connect/runner/refusals.hpp"
#include "connect/runner/traits.hpp"

namespace retsim {

void Declined::note(const Request& request, std::span<const Reply> replies) {
  const std::string operation{operation_of(request)};
  if (is_answer(replies[0]) && !is_error(replies[0]))
    first_answered_.try_emplace(operation, request);
  note_left_out(request, replies[0]);

  constexpr std::size_t most_reasons = 6;
  const auto declined = std::ranges::find_if(replies, is_unsupported);
  if (declined == replies.end()) return;
  const std::string reason = in_quotes(why_declined(*declined));
  std::set<std::string>& reasons = reasons_[operation];
  if (reasons.size() < most_reasons) reasons.insert(reason);
  ++result_->not_checked[fmt::format("`{}` requests that it declined: {}", operation,
                                     reasons.contains(reason) ? reason : "other reasons")];
}

void Declined::note_left_out(const Request& request, const Reply& reply) {
  const auto* retention = std::get_if<RetentionReply>(&reply);
  if (retention == nullptr || !retention->delete_before) return;
  if (!retention->has_backup) ++result_->not_checked["The backup: no `backup_before` was given"];
  if (!retention->has_dropped && !std::get<RetentionRequest>(request).labels.empty()) {
    ++result_->not_checked["Malformed labels: no `dropped` was given"];
  }
}

void Declined::check_that_it_still_answers(const std::string& operation) {
  const auto first = first_answered_.find(operation);
  if (first == first_answered_.end()) return;
  const Reply reply = subject_->ask({&first->second, 1}).at(0);
  if (is_answer(reply)) return;
  result_->gaps.insert(fmt::format(
      "It answered a `{}` request, and later declined the very same one: {}. A reply must depend "
      "on its request alone.",
      operation, in_quotes(why_declined(reply))));
  first_answered_.erase(first);
}

}  // namespace retsim
