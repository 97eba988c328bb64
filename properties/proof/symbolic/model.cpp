#include "properties/proof/symbolic/model.hpp"

namespace retsim::symbolic {
namespace {

thread_local Calendar* current_calendar = nullptr;

// The contracts are proved only for arguments with room to spare, so using up that room counts as
// an overflow.
Term with_room(const Term& time) {
  Solver::current().checked(time - number(room_for_readings));
  Solver::current().checked(time + number(room_for_readings));
  return time;
}

}  // namespace

Theory::Theory(SolverOptions options) : solver(std::move(options)) { current_calendar = &calendar; }

WallClock round_down(const WallClock& reading, Unit unit) {
  return computed<WallClock>(current_calendar->round_down(reading.term(), unit));
}

WallClock add_periods(const WallClock& reading, const Count& count, Unit unit) {
  return WallClock{current_calendar->add_periods(reading.term(), count.term(), unit)};
}

OffsetSpan Zone::span_at(const Instant& at) const {
  if (any == nullptr) return {retsim::Instant::min(), retsim::Instant::max(), Duration{0}};
  const AnyZone::Span span = any->span_at(at.term());
  return {Instant{span.begin}, Instant{span.end}, Duration{span.offset}};
}

Duration Zone::offset_at(const Instant& at) const { return wall(at) - utc_reading(at); }

WallClock Zone::wall(const Instant& at) const {
  return any == nullptr ? utc_reading(at) : computed<WallClock>(any->wall(at.term()));
}

std::vector<OffsetChange> Zone::changes() const {
  if (listed == nullptr) throw GaveUp{};
  std::vector<OffsetChange> changes;
  changes.reserve(listed->changes.size());
  for (const auto& [at, before, after] : listed->changes) {
    changes.push_back({Instant{at}, Duration{before}, Duration{after}});
  }
  return changes;
}

Instant first_reaching(const Zone& zone, const WallClock& reading) {
  if (zone.any == nullptr) return as_if_utc(reading);
  return Instant{zone.any->first_reaching(with_room(reading.term()))};
}

WallClock settled(const Zone& zone, const Instant& at) {
  if (zone.any == nullptr) return utc_reading(at);
  return WallClock{zone.any->settled(with_room(at.term()))};
}

int dates_skipped(const Zone& zone, const WallClock& first, const WallClock& end) {
  if (zone.any == nullptr) return 0;
  const auto is_midnight = [](const WallClock& reading) {
    return current_calendar->round_down(reading.term(), Unit::day) == reading.term();
  };
  Solver::current().require(is_midnight(first));
  Solver::current().require(is_midnight(end));
  return Count{zone.any->dates_skipped(first.term(), end.term())} > 0 ? 1 : 0;
}

}  // namespace retsim::symbolic
