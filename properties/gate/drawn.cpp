#include "properties/gate/drawn.hpp"

#include <rapidcheck.h>

#include <algorithm>
#include <cassert>

// The only file that includes RapidCheck, whose templates are slow to compile.
namespace retsim {
namespace {

// Each choice, as its distance from the simplest option.
using Recipe = std::vector<std::uint64_t>;

// Follows a recipe as far as it goes, and then chooses at random. This stands in for gen::exec,
// whose state is global and so cannot be shared among threads.
class RecipeChoices final : public Choices {
 public:
  RecipeChoices(Recipe& recipe, const rc::Random& random) : recipe_(recipe), random_(random) {}

  std::int64_t between(std::int64_t low, std::int64_t high) override {
    assert(low <= high);
    const std::uint64_t options = static_cast<std::uint64_t>(high - low) + 1;
    if (used_ == recipe_.size()) recipe_.push_back(random_.next() % options);
    return low + static_cast<std::int64_t>(std::min(recipe_[used_++], options - 1));
  }

 private:
  Recipe& recipe_;
  rc::Random random_;
  std::size_t used_ = 0;
};

rc::Seq<Recipe> smaller_recipes(const Recipe& recipe) {
  return rc::shrink::eachElement(
      recipe, [](std::uint64_t choice) { return rc::shrink::towards<std::uint64_t>(choice, 0); });
}

rc::Gen<CasePtr> cases_of(const Property& property) {
  return [generate = property.generate](const rc::Random& random, int /*size*/) {
    Recipe recipe;
    RecipeChoices choices{recipe, random};
    CasePtr first = generate(choices);
    const auto follow = [generate, random](Recipe smaller) {
      RecipeChoices again{smaller, random};
      return generate(again);
    };
    const auto shrunk =
        rc::shrinkable::map(rc::shrinkable::shrinkRecur(recipe, &smaller_recipes), follow);
    return rc::shrinkable::just(std::move(first), shrunk.shrinks());
  };
}

// FNV-1a, so that properties do not share their random numbers.
std::uint64_t fingerprint(std::string_view name) {
  std::uint64_t hash = 0xcbf29ce484222325;
  for (const char c : name) hash = (hash ^ static_cast<unsigned char>(c)) * 0x100000001b3;
  return hash;
}

CasePtr shrink_choices(rc::Shrinkable<CasePtr> smallest, const StillFails& still_fails,
                       std::size_t tries) {
  for (auto candidates = smallest.shrinks(); tries > 0; --tries) {
    const auto candidate = candidates.next();
    if (!candidate) break;
    if (!still_fails(*candidate->value())) continue;
    smallest = *candidate;
    candidates = smallest.shrinks();
  }
  return smallest.value();
}

}  // namespace

Drawn draw(const Property& property, std::uint64_t seed, std::uint64_t index) {
  const rc::Random random{rc::Random::Key{seed, index, fingerprint(property.name), 0}};
  if (property.is_list) {
    Recipe recipe{index % property.quick_cases};
    RecipeChoices choices{recipe, random};
    return {property.generate(choices)};
  }
  const rc::Shrinkable<CasePtr> drawn = cases_of(property)(random, rc::kNominalSize);
  return {drawn.value(), [drawn](const StillFails& still_fails, std::size_t tries) {
            return shrink_choices(drawn, still_fails, tries);
          }};
}

CasePtr shrink(const Drawn& failing, const StillFails& still_fails, std::size_t budget) {
  const StillFails counted = [&](const Case& candidate) {
    if (budget == 0) return false;
    --budget;
    return still_fails(candidate);
  };
  // Most of the budget is kept for simpler(), which knows what a reader finds simple.
  CasePtr smallest =
      failing.shrink_choices ? failing.shrink_choices(counted, budget / 4) : failing.value;
  // After a success, go on from the same position: the earlier candidates would fail again.
  std::vector<CasePtr> candidates = smallest->simpler();
  for (std::size_t next = 0, misses = 0; budget > 0 && misses < candidates.size();) {
    next %= candidates.size();
    if (counted(*candidates[next])) {
      smallest = candidates[next];
      candidates = smallest->simpler();
      misses = 0;
    } else {
      ++next;
      ++misses;
    }
  }
  return smallest;
}

}  // namespace retsim
