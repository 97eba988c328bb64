#include "properties/generators/sized_case.hpp"

#include <fmt/core.h>

#include "base/text.hpp"

namespace retsim {
namespace {

// Up to this length a case is shown whole, and shrinks in its other ways too.
constexpr std::size_t short_length = 12;
// Past this, a command would be over the limits of `explain`, or of anyone's patience.
constexpr std::size_t longest_command_bytes = 16'000;

void abridge(Derivation& story) {
  constexpr std::ptrdiff_t shown_at_each_end = 5;
  constexpr std::size_t widest_value = 200;
  if (const std::ptrdiff_t hidden = std::ssize(story) - 2 * shown_at_each_end; hidden > 1) {
    const auto first = story.begin() + shown_at_each_end;
    *first = {"...", count_of(static_cast<std::size_t>(hidden), "more line")};
    story.erase(first + 1, first + hidden);
  }
  for (Fact& fact : story) {
    if (display_width(fact.value) <= widest_value) continue;
    fact.value = std::string{cut_to_width(fact.value, widest_value)} + "...";
  }
}

class SizedCase final : public Case {
 public:
  explicit SizedCase(LongList list) : list_(std::move(list)) {}

  [[nodiscard]] std::vector<Request> requests() const override { return inner().requests(); }
  [[nodiscard]] std::optional<Place> place() const override { return inner().place(); }
  [[nodiscard]] Judgement judge(std::span<const Reply> replies,
                                const Rules& settings) const override {
    return inner().judge(replies, settings);
  }

  [[nodiscard]] Witness witness(std::span<const Reply> replies, const Violation& violation,
                                const Subject& subject) const override {
    Witness witness = inner().witness(replies, violation, subject);
    if (list_.length <= short_length) return witness;
    abridge(witness.story);
    witness.story.insert(witness.story.begin(),
                         {"size", fmt::format("{} {}", with_commas(list_.length), list_.items)});
    witness.picture = {};
    witness.vacuum = {};
    // Without these two, the report gives the `verify` command that finds the case again.
    if (witness.command.size() > longest_command_bytes) witness.command = witness.scenario = "";
    return witness;
  }

  // The shortest first: lengths that most faults need, and then ever closer to this one.
  [[nodiscard]] std::vector<CasePtr> simpler() const override {
    std::vector<CasePtr> cases;
    const auto offer = [&](std::size_t length) {
      if (length >= list_.length) return;
      cases.push_back(std::make_shared<SizedCase>(LongList{list_.items, list_.make, length}));
    };
    offer(short_length);
    for (std::size_t cut = list_.length / 2; cut > 0; cut /= 2) offer(list_.length - cut);
    if (list_.length <= short_length)
      std::ranges::move(inner().simpler(), std::back_inserter(cases));
    return cases;
  }

 private:
  // Made on first use, because shrinking offers many lengths that it never tries.
  const Case& inner() const {
    if (!inner_) inner_ = list_.make(list_.length);
    return *inner_;
  }

  LongList list_;
  mutable CasePtr inner_;
};

}  // namespace

Property with_long_lists(Property property, std::vector<LongList> lists) {
  property.quick_cases = lists.size();
  property.is_list = true;
  property.generate = [lists = std::move(lists)](Choices& choices) -> CasePtr {
    return std::make_shared<SizedCase>(choices.from(lists));
  };
  return property;
}

}  // namespace retsim
