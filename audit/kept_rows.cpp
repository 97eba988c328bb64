#include "audit/kept_rows.hpp"

#include <algorithm>

#include "audit/labels.hpp"
#include "model/retention/cutoff.hpp"
#include "model/retention/rules.hpp"

namespace retsim::audit {

KeptRows::KeptRows(const TimeColumn& column, const RetentionPolicy& policy, Instant now)
    : column_(column),
      request_{now, policy, column.retention},
      promise_(promise_of({now, policy, column.stated})) {
  request_.column.width = column.type == ColumnType::date ? Unit::day : Unit::microsecond;
  first_kept_ = cutoff_of(request_, promise_);
  if (!column.holds_labels()) {
    least_kept_ = column.cell_of(as_if_utc(first_kept_));
    return;
  }
  const Pattern& pattern = column.retention.pattern;
  first_kept_ = round_down(first_kept_, pattern.unit());
  if (!pattern.disorder().empty()) return;
  static const RetentionRules reference;
  const Cutoff cutoff = reference.delete_cutoff(request_, nullptr);
  if (cutoff.value) least_kept_ = column.cell_of(*cutoff.value);
}

std::optional<WallClock> KeptRows::time_of(const Cell& label) const {
  return time_of_label(column_.retention.pattern, to_text(column_.value_of(label)));
}

bool KeptRows::is_malformed(const Range& range) const {
  if (!column_.holds_labels() || range.least == column_.least()) {
    return column_.holds_labels() && range.is_exact();
  }
  if (range.is_exact()) return !time_of(range.least);
  // What all of its values start with. Both ends of a range of numbers tell their length too.
  const Pattern& pattern = column_.retention.pattern;
  const std::string least = to_text(column_.value_of(range.least));
  if (column_.type == ColumnType::text) return !can_start_label(pattern, least);
  const std::string most = to_text(column_.value_of(range.most));
  const std::string shared{least.begin(), std::ranges::mismatch(least, most).in1};
  return most.size() != pattern.format(first_kept_, {}, Zone{}).size() ||
         !can_start_label(pattern, shared);
}

bool KeptRows::is_expired(const Range& range) const {
  if (is_malformed(range)) return false;
  if (least_kept_) return range.most < *least_kept_;
  return range.is_exact() && time_of(range.least) < first_kept_;
}

bool KeptRows::is_kept(const Range& range) const {
  if (is_malformed(range)) return true;
  if (least_kept_) return range.least >= *least_kept_;
  return range.is_exact() && !is_expired(range);
}

Harm KeptRows::harm_to(const FileValues& file, const Cell& cutoff) const {
  if (!file.may_match(cutoff)) return {};
  const bool lowest_is_lost = file.lowest.most < cutoff && is_kept(file.lowest);
  const bool highest_is_lost = file.highest.most < cutoff && is_kept(file.highest);
  // Without a count of nulls or a bound, there may be no value at all.
  const bool has_values = file.nulls != Nulls::unknown || file.lowest.least != column_.least() ||
                          file.lowest.is_exact();
  if (has_values &&
      (file.has_deletes ? lowest_is_lost && highest_is_lost : lowest_is_lost || highest_is_lost)) {
    return {Harm::Kind::certain, highest_is_lost ? file.highest.least : file.lowest.least};
  }
  const bool takes_malformed =
      is_malformed(file.lowest) || (file.highest.least < cutoff && is_malformed(file.highest));
  const bool reaches_kept = least_kept_ ? *least_kept_ < cutoff && *least_kept_ <= file.highest.most
                                        : file.lowest.least != file.highest.most;
  return {takes_malformed || reaches_kept ? Harm::Kind::possible : Harm::Kind::none};
}

bool KeptRows::may_delete_malformed(const FileValues& file, const Cell& cutoff) const {
  if (!column_.holds_labels() || file.lowest.least == file.highest.most) return false;
  // Any label with a suffix is malformed, and sorts before the next label.
  if (column_.type == ColumnType::text) return true;
  constexpr std::int64_t max_step_count = 100;  // Two digits of a field have a gap by then.
  std::int64_t value = std::get<std::int64_t>(file.lowest.least);
  for (std::int64_t step = 0; Cell{value} < std::min(file.highest.most, cutoff); ++step, ++value) {
    if (step == max_step_count || !time_of(value)) return true;
  }
  return false;
}

std::optional<Duration> KeptRows::earliness_of(const Cell& cutoff) const {
  if (!least_kept_ || cutoff <= *least_kept_) return {};
  ColumnValue value = column_.value_of(cutoff);
  if (auto* time = std::get_if<Instant>(&value)) {
    *time = std::min(*time, end_of_year_9999);
    if (column_.type == ColumnType::date) *time = std::chrono::ceil<std::chrono::days>(*time);
  }
  const std::optional<Instant> cut = instant_of(value, request_);
  const std::optional<Instant> kept = instant_of(column_.value_of(*least_kept_), request_);
  if (!cut || !kept || *cut <= *kept) return {};
  return *cut - *kept;
}

// The promise never moves back.
std::optional<Duration> KeptRows::time_left(const Cell& value) const {
  const auto is_expired_at = [&](Instant at) {
    return KeptRows{column_, request_.policy, at}.is_expired({value, value});
  };
  using std::chrono::seconds;
  auto kept = std::chrono::floor<seconds>(request_.now);
  auto gone = std::chrono::floor<seconds>(end_of_year_9999 - std::chrono::days{2});
  if (!is_expired_at(gone)) return {};
  while (gone - kept > seconds{1}) {
    const auto middle = kept + (gone - kept) / 2;
    (is_expired_at(middle) ? gone : kept) = middle;
  }
  return gone - request_.now;
}

}  // namespace retsim::audit
