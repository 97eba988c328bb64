#include "connect/client/sandbox/landlock.hpp"

#include <fcntl.h>
#include <linux/landlock.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <cstdint>

#include "connect/adapter/process.hpp"

namespace retsim::client {
namespace {

// Debian 12's kernel headers predate these definitions.
struct RulesetAttributes {
  std::uint64_t handled_access_fs = 0;
  std::uint64_t handled_access_net = 0;
  std::uint64_t scoped = 0;
};
constexpr long scope_signal_abi = 6;
constexpr std::uint64_t scope_signal = 1U << 1U;
constexpr long resolve_unix_abi = 9;
constexpr std::uint64_t access_fs_resolve_unix = 1U << 16U;

}  // namespace

int restrict_to_own_processes() {
  const long abi =
      syscall(SYS_landlock_create_ruleset, nullptr, 0, LANDLOCK_CREATE_RULESET_VERSION);
  if (abi < scope_signal_abi) return 0;
  // Landlock can forbid renames between directories unless a rule allows them.
  RulesetAttributes attributes{.handled_access_fs = LANDLOCK_ACCESS_FS_REFER,
                               .scoped = scope_signal};
  if (abi >= resolve_unix_abi) attributes.handled_access_fs |= access_fs_resolve_unix;
  const Descriptor root{open("/", O_PATH | O_CLOEXEC)};
  const Descriptor ruleset{
      static_cast<int>(syscall(SYS_landlock_create_ruleset, &attributes, sizeof attributes, 0))};
  const landlock_path_beneath_attr allow_renames{.allowed_access = LANDLOCK_ACCESS_FS_REFER,
                                                 .parent_fd = root.number()};
  if (!ruleset.is_open() || syscall(SYS_landlock_add_rule, ruleset.number(),
                                    LANDLOCK_RULE_PATH_BENEATH, &allow_renames, 0) != 0) {
    return -1;
  }
  return static_cast<int>(syscall(SYS_landlock_restrict_self, ruleset.number(), 0));
}

}  // namespace retsim::client
