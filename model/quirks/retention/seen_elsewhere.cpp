#include "base/text.hpp"
#include "model/quirks/retention/quirks.hpp"

namespace retsim {
namespace {

// Replaces the delete cutoff with one that may call the stage that it replaces.
template <typename Stage>
void wrap_delete(Rules& rules, Stage stage) {
  rules.retention.delete_cutoff = [stage, before = rules.retention.delete_cutoff](
                                      const RetentionRequest& request, Derivation* derivation) {
    return stage(request, [&](const RetentionRequest& asked) { return before(asked, derivation); });
  };
}

void aged_from_first_instant(Rules& rules) {
  wrap_delete(rules, [](RetentionRequest request, const auto& before) {
    --request.policy.count;
    return before(request);
  });
}

void missing_midnight_throws(Rules& rules) {
  wrap_delete(rules, [](const RetentionRequest& request, const auto& before) {
    const Zone zone = request.policy.zone_or_utc();
    const auto midnight = resolve(zone, round_down(zone.wall(request.now), Unit::day));
    if (request.policy.granularity == Unit::day && std::holds_alternative<Skipped>(midnight)) {
      return Cutoff{.failure = "today's midnight does not exist"};
    }
    return before(request);
  });
}

void expiry_wraps_around(Rules& rules) {
  wrap_delete(rules, [](RetentionRequest request, const auto& before) {
    constexpr Instant last_in_32_bits{std::chrono::seconds{0xffff'ffff}};
    const Duration period = average_length(request.policy.granularity);
    // A row's time plus the policy then lands in the past, so every row looks expired.
    if (request.policy.count > (last_in_32_bits - request.now) / period) request.policy.count = -1;
    return before(request);
  });
}

void malformed_label_aborts(Rules& rules) {
  wrap_delete(rules, [](const RetentionRequest& request, const auto& before) {
    const Pattern& pattern = request.column.pattern;
    for (const std::string& label : request.labels) {
      if (pattern.disorder().empty() && !pattern.parse(label)) {
        return Cutoff{.failure = "label " + in_quotes(label) + " does not parse"};
      }
    }
    return before(request);
  });
}

void zone_stops_sliding(Rules& rules) {
  wrap_delete(rules, [](RetentionRequest request, const auto& before) {
    if (const auto zone = request.policy.zone; zone && request.policy.granularity == Unit::day) {
      request.now = first_reaching(*zone, round_down(settled(*zone, request.now), Unit::day));
    }
    return before(request);
  });
}

void whole_days_padded(Rules& rules) {
  wrap_delete(rules, [](RetentionRequest request, const auto& before) {
    RetentionPolicy& policy = request.policy;
    if (policy.granularity == Unit::hour && policy.count % 24 == 0) policy.count += 2;
    return before(request);
  });
}

}  // namespace

std::vector<Quirk> retention_quirks_seen_elsewhere() {
  return {
      {"aged-from-first-instant", "",
       "A partition's age is that of its oldest row, not its newest.", "never-delete-early", false,
       aged_from_first_instant},
      {"missing-midnight-throws", "", "The run fails on a day that has no midnight.",
       "bounded-over-retention", false, missing_midnight_throws},
      {"expiry-wraps-around", "", "A row's expiry is held in 32 bits of seconds, and wraps around.",
       "never-delete-early", false, expiry_wraps_around},
      {"malformed-label-aborts", "", "One label that does not parse stops every run.",
       "bounded-over-retention", false, malformed_label_aborts},
      {"zone-stops-sliding", "", "Naming a zone, even UTC, rounds a sliding window to whole days.",
       "utc-unchanged", false, zone_stops_sliding},
      {"whole-days-padded", "",
       "Only whole days of hours get a margin for clock changes, so 25 hours keep less than 24.",
       "idempotent", false, whole_days_padded},
  };
}

}  // namespace retsim
