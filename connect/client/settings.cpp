#include "connect/client/settings.hpp"

#include <fmt/core.h>

namespace retsim::client {

Settings::Settings(DeclaredSettings declared) {
  const auto take = [&](const char* name, std::int64_t lowest, std::int64_t highest) {
    const auto setting = declared.extract(name);
    if (setting.empty()) return std::int64_t{0};
    if (setting.mapped() >= lowest && setting.mapped() <= highest) return setting.mapped();
    throw Error{fmt::format("the setting {} must be from {} to {}, not {}.", name, lowest, highest,
                            setting.mapped())};
  };
  if (const std::int64_t hours = take("fixed_age_hours", 24, 8760); hours > 0) {
    fixed_age = std::chrono::hours{hours};
  }
  takes_retain_last = take("takes_retain_last", 0, 1) == 1;
  catalog_guards_refs = take("catalog_guards_refs", 0, 1) == 1;
  try {
    apply_settings(declared, rules);
  } catch (const Error& error) {
    throw Error{fmt::format(
        "{} A client also has fixed_age_hours, takes_retain_last and catalog_guards_refs.",
        error.what())};
  }
}

}  // namespace retsim::client
