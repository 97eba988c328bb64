#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string_view>

#include "model/variant.hpp"
#include "properties/result.hpp"

namespace retsim {

enum class Effort : std::uint8_t { quick, standard, full };

// "quick", "standard", "full". effort_named throws Error.
std::string_view name_of(Effort effort);
Effort effort_named(std::string_view name);

// "2/8". Throws Error.
Shard parse_shard(std::string_view text);

struct GateOptions {
  Effort effort = Effort::standard;
  std::uint64_t seed = 1;
  InvariantSet selected = InvariantSet::all();
  Shard shard;
  // All tasks stop after this long, and any left unfinished means that there is no verdict.
  std::optional<Duration> time_limit;
  bool fail_fast = false;  // No task starts once one has failed.
  bool self_test = true;
  int threads = 0;  // 0 for one on each core. The result is the same at any number.
  // Called from any thread.
  std::function<void(std::uint64_t done, std::uint64_t total)> on_progress;
};

// Checks the selected invariants by every method, and that each of them can catch its quirks.
Result verify(const Variant& variant, const GateOptions& options);

// The parts of a RunInfo that do not depend on the kind of subject.
RunInfo run_info(const Subject& subject, const GateOptions& options);
// Drops what concerns only invariants that the run does not report on.
void keep_selected(Result& result);
// Adds what safety rests on. Every result states that, however little was checked.
void state_assumptions(Result& result);

}  // namespace retsim
