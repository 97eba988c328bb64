#include "reports/compose/outside_code.hpp"

#include <fmt/core.h>

#include "base/text.hpp"
#include "connect/runner/waivers.hpp"

namespace retsim::reports {
namespace {

std::uint64_t total_of(const Result& result, const std::string& name) {
  std::uint64_t sum = 0;
  for (const auto& method : result.coverage) {
    const auto total = method.second.totals.find(name);
    if (total != method.second.totals.end()) sum += total->second;
  }
  return sum;
}

}  // namespace

std::string declined_text(const Result& result) {
  const std::uint64_t declined = total_of(result, declined_total);
  if (declined == 0) return "";
  return fmt::format(" declined {} of {}, and", with_commas(declined),
                     count_of(total_of(result, "cases"), "case"));
}

Blocks ready_waivers(const Result& result) {
  constexpr std::size_t most_on_a_terminal = 12;
  std::vector<std::string> waivers;
  for (const Finding& finding : result.findings) {
    if (std::string waiver = ready_waiver(finding); !waiver.empty()) {
      waivers.push_back(std::move(waiver));
    }
  }
  if (waivers.empty()) return {};
  Code file{"version: 1\nwaivers:\n" + join(waivers, "\n")};
  if (waivers.size() > most_on_a_terminal) {
    file.short_form = {fmt::format("# There are {}. Every saved report has them.", waivers.size())};
  }
  return blocks_of(Section{"Ready waivers, for --waivers FILE", blocks_of(std::move(file)),
                           Section::Importance::small_print});
}

}  // namespace retsim::reports
