#include <algorithm>
#include <array>

#include "properties/generators/clock_changes.hpp"
#include "properties/generators/retention_case.hpp"
#include "properties/generators/sized_case.hpp"
#include "properties/generators/unusual.hpp"
#include "properties/invariants/judge/labels.hpp"

namespace retsim {
namespace {

using namespace std::chrono_literals;

constexpr Instant summer_noon{1'717'243'200s};  // 2024-06-01T12:00Z
constexpr std::string_view hive_default = "__HIVE_DEFAULT_PARTITION__";

constexpr std::array real_patterns{"yyyy-MM-dd",
                                   "yyyyMMdd",
                                   "'year='yyyy'/month='MM'/day='dd",
                                   "yyyy-MM-dd'T'HH'%3A00'",
                                   "yyyy'\u5e74'MM'\u6708'dd'\u65e5'",
                                   "'Day ('yyyy.MM.dd')'"};

RetentionRequest run_at_noon(const RetentionPolicy& policy, Pattern pattern) {
  RetentionRequest run{.now = summer_noon, .policy = policy, .session_zone = Zone::named("UTC")};
  run.column = {ColumnKind::label, std::move(pattern)};
  return run;
}

// What careless writers leave beside a well-formed `label`, which holds the year 2024 or 2023.
std::vector<std::string> misspelt(const std::string& label) {
  const auto replaced = [&](std::string_view from, std::string_view to) {
    std::string text = label;
    const std::size_t at = text.find(from);
    return at == std::string::npos ? "" : text.replace(at, from.size(), to);
  };
  return {std::string{hive_default},
          "null",
          "NULL",
          "",
          " " + label,
          label + " ",
          label + "\n",
          label + ".0",
          '"' + label + '"',
          replaced("202", "20\uff12"),  // A digit, but not ASCII's.
          replaced("-0", "-"),
          replaced("-", "%2D"),
          replaced(".", "-"),
          replaced("Day", "DAY"),
          "0000-00-00",
          "-1"};
}

// From no label to three, each due, kept, in the future, misspelt, or the same as the one before.
CasePtr few_labels_case(Choices& choices) {
  const RetentionPolicy policy{.count = choices.one_of({1, 30})};
  RetentionRequest run = run_at_noon(policy, Pattern{choices.from(real_patterns)});
  if (choices.one_in(3)) run.policy.zone = choices.from(familiar_zones());
  for (auto count = choices.one_of({1, 0, 1, 2, 3, 3}); count > 0; --count) {
    const std::int64_t kind = choices.between(0, 7);
    const Duration age = kind == 0 ? 0h : kind == 1 ? -24h * 400 : 24h * (100 + count);
    const std::string label = label_of(run.now - age, run);
    if (kind == 2 && !run.labels.empty()) {
      run.labels.push_back(std::string{run.labels.back()});
    } else {
      run.labels.push_back(kind < 5 ? label : choices.from(misspelt(label)));
    }
  }
  return retention_case(std::move(run), {});
}

// One for each period up to now, oldest first, and a malformed one among them.
RetentionRequest run_on_labels(std::size_t length, RetentionPolicy policy) {
  RetentionRequest run = run_at_noon(policy, default_pattern(policy.granularity));
  for (auto age = static_cast<std::int64_t>(length); age-- > 0;) {
    run.labels.push_back(label_of(run.now - age * average_length(policy.granularity), run));
  }
  if (length > 2) run.labels[length / 4] += "_tmp";
  return run;
}

CasePtr many_due_labels(std::size_t length) {
  return retention_case(run_on_labels(length, {1, Unit::day}), {});
}

CasePtr many_due_labels_newest_first(std::size_t length) {
  RetentionRequest run = run_on_labels(length, {1, Unit::hour});
  std::ranges::reverse(run.labels);
  return retention_case(std::move(run), {});
}

CasePtr many_kept_labels(std::size_t length) {
  const std::int64_t count = std::max<std::int64_t>(1, static_cast<std::int64_t>(length) - 5);
  return retention_case(run_on_labels(length, {count, Unit::day}), {});
}

using LabelProbe = InputProbe<RetentionRequest>;

constexpr std::array<LabelProbe, 2> few_label_probes{{
    {"a table of one label", [](const RetentionRequest& run) { return run.labels.size() == 1; }},
    {"a label that Hive gives to NULL",
     [](const RetentionRequest& run) { return std::ranges::count(run.labels, hive_default) > 0; }},
}};
constexpr std::array<LabelProbe, 1> many_label_probes{{
    {"over 1,000 labels", [](const RetentionRequest& run) { return run.labels.size() > 1'000; }},
}};

}  // namespace

void add_unusual_retention(std::vector<Property>& properties) {
  const InvariantSet invariants{Invariant::never_delete_early, Invariant::bounded_over_retention,
                                Invariant::backup_covers_delete};
  properties.push_back(
      {.name = "real and degenerate labels",
       .bounds = "From 0 to 3 labels under 6 patterns, with repeats, stray spaces, missing zeros "
                 "and the words that writers put for NULL.",
       .invariants = invariants,
       .probes = names_of_probes(few_label_probes),
       .quick_cases = 300,
       .generate = few_labels_case});
  properties.push_back(with_long_lists({.name = "large retention",
                                        .bounds = "1,111 labels: due, in both orders, and kept.",
                                        .invariants = invariants,
                                        .probes = names_of_probes(many_label_probes)},
                                       {{"labels, nearly all due", many_due_labels},
                                        {"labels, newest first", many_due_labels_newest_first},
                                        {"labels, nearly all kept", many_kept_labels}}));
}

void note_unusual(const RetentionRequest& request, Judge& judge) {
  note_probes_reached(few_label_probes, request, judge);
  note_probes_reached(many_label_probes, request, judge);
}

}  // namespace retsim
