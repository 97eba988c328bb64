#include "model/analyzer/strategy.hpp"

namespace retsim {

Strategy compaction() {
  using std::chrono::hours;
  return {.operation_type = "DATA_COMPACTION",
          .opt_in_property = "maintenance.optimizer.compaction.enabled",
          .success_wait = hours{7 * 24},
          .failure_wait = hours{4},
          .timeout = hours{12},
          .strikes = 3,
          .breaker_wait = hours{48}};
}

}  // namespace retsim
