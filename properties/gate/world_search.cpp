#include "properties/gate/world_search.hpp"

#include <algorithm>
#include <utility>

namespace retsim {
namespace {

class ShareJudge final : public sim::Inspector {
 public:
  ShareJudge(WorldJudge& whole, const OnViolation& on_violation, Deadline deadline)
      : whole_(whole),
        judge_(whole.variant(), whole.level()),
        on_violation_(on_violation),
        deadline_(deadline) {}

  sim::Journal& journal() override { return judge_; }

  bool accepts(const sim::Path& path) override {
    if (judge_.violations.empty()) return true;
    for (Violation& violation : std::exchange(judge_.violations, {})) {
      found_.emplace_back(std::move(violation), path);
    }
    return false;
  }

  bool hand_in() override {
    whole_.add_counts(judge_);
    return !should_stop(deadline_) && std::ranges::all_of(found_, [&](const auto& found) {
      return on_violation_(found.first, found.second);
    });
  }

 private:
  WorldJudge& whole_;
  WorldJudge judge_;
  const OnViolation& on_violation_;
  Deadline deadline_;
  std::vector<std::pair<Violation, sim::Path>> found_;
};

}  // namespace

sim::SearchReport search_world(const sim::Scenario& scenario, WorldJudge& judge,
                               const OnViolation& on_violation, sim::Reduction reduction,
                               Deadline deadline) {
  const auto make = [&] { return std::make_unique<ShareJudge>(judge, on_violation, deadline); };
  return sim::search(scenario, judge.variant().rules(), make, reduction);
}

}  // namespace retsim
