#include "connect/runner/zone_reader.hpp"

#include <algorithm>
#include <array>

#include "connect/runner/compare.hpp"
#include "model/time/time_text.hpp"

namespace retsim {
namespace {

using namespace std::chrono_literals;

constexpr std::array<std::chrono::seconds, 6> small_gaps{1h, -1h, 30min, -30min, 2h, -2h};

// Runs on both sides of the hour show a difference of any size.
std::vector<Request> runs_around(Instant hour, const Zone& zone) {
  std::vector<Request> requests;
  for (const Instant now : {hour, hour - 1s}) {
    requests.emplace_back(
        RetentionRequest{.now = now,
                         .policy = {1, Unit::hour, zone},
                         .column = {ColumnKind::label, Pattern{"yyyy-MM-dd-HH"}}});
  }
  return requests;
}

}  // namespace

OffsetGap ZoneReader::gap_at(const Zone& zone, Instant at) {
  const std::pair key{zone.id(), at};
  if (const auto known = known_.find(key); known != known_.end()) return known->second;
  const std::optional<OffsetGap> seen = gap_in_format(zone, at);
  return known_[key] = seen ? *seen : gap_in_retention(zone, at);
}

std::optional<OffsetGap> ZoneReader::gap_in_format(const Zone& zone, Instant at) const {
  const Pattern clock{"yyyy-MM-dd HH:mm:ss"};
  const std::array<Request, 1> request{FormatRequest{at, zone, clock}};
  const std::vector<Reply> replies = subject_->ask(request);
  const auto* reply = std::get_if<FormatReply>(&replies.front());
  if (reply == nullptr || !reply->label) return {};
  const auto has_gap = [&](std::chrono::seconds gap) {
    return reply->label == clock.format(zone.wall(at) + gap, {}, {});
  };
  if (has_gap(0s)) return OffsetGap::none;
  return std::ranges::any_of(small_gaps, has_gap) ? OffsetGap::small : OffsetGap::large;
}

// Far from any change a zone must act as its fixed offset does, even in code that has other bugs.
OffsetGap ZoneReader::gap_in_retention(const Zone& zone, Instant at) const {
  const OffsetSpan span = zone.span_at(at);
  if (span.begin > at - 5h || span.end < at + 5h) return OffsetGap::none;
  const Instant hour = as_if_utc(round_down(zone.wall(at), Unit::hour)) - span.offset;
  const std::vector<Reply> in_zone = subject_->ask(runs_around(hour, zone));
  if (!std::ranges::all_of(in_zone, is_answer)) return OffsetGap::none;

  // Nothing if it cannot be asked about that offset.
  const auto has_gap = [&](std::chrono::seconds gap) -> std::optional<bool> {
    const std::optional<Zone> fixed = Zone::find(offset_text(span.offset + gap));
    if (!fixed) return {};
    const std::vector<Reply> at_offset = subject_->ask(runs_around(hour, *fixed));
    if (!std::ranges::all_of(at_offset, is_answer)) return {};
    return disagreement(in_zone[0], at_offset[0]).empty() &&
           disagreement(in_zone[1], at_offset[1]).empty();
  };
  if (has_gap(0s).value_or(true)) return OffsetGap::none;
  const bool is_small =
      std::ranges::any_of(small_gaps, [&](auto gap) { return has_gap(gap).value_or(false); });
  return is_small ? OffsetGap::small : OffsetGap::large;
}

}  // namespace retsim
