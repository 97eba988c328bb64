#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "model/variant.hpp"
#include "properties/result.hpp"

// Which revisions of OpenHouse have a defect. That is measured, because a revision's list of quirks
// can hold one that nothing reaches, and can have the same defect under another name.
namespace retsim {

// The text of scenarios/quirks/QUIRK.yaml. The build embeds it: see cmake/embed_witnesses.cmake.
std::string_view witness_text(std::string_view quirk);

// Whether the quirk's witness breaks the quirk's invariant under `variant`, in the same way as it
// does under that quirk alone.
bool has_defect(const Variant& variant, const Quirk& quirk);

struct Attribution {
  std::vector<std::string> revisions;  // Oldest first.
  bool is_merged = false;
};
Attribution attribution_of(const Quirk& quirk);

struct KnownDefect {
  const Quirk* quirk;
  Attribution attribution;
};
// Each quirk whose defect some revision has, in the order of the catalogues.
std::vector<KnownDefect> defects_of_openhouse();

// Adds the variant's revisions and caveat to its result, and to each finding its attribution. A
// finding that has no picture gets the steps of its scenario.
void attribute(Result& result, const Variant& variant);

}  // namespace retsim
