#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "model/error.hpp"
#include "model/quirks/quirk.hpp"
#include "model/rules.hpp"
#include "model/subject.hpp"

namespace retsim {

// The reference with named stages swapped. Immutable, so threads may share one.
class Variant final : public Subject {
 public:
  // One of variant_names(), a quirk or a setting, or several of these joined by '+'. Throws Error,
  // with a suggestion, for any other name.
  explicit Variant(std::string_view name = "reference");
  // Rules that no catalogue lists, such as a formula's. `flag` selects them on a command line.
  Variant(std::string name, std::string flag, Rules rules);

  [[nodiscard]] const std::string& name() const { return name_; }
  [[nodiscard]] const Rules& rules() const { return rules_; }
  [[nodiscard]] const std::vector<const Quirk*>& quirks() const { return quirks_; }
  [[nodiscard]] const std::vector<const Revision*>& revisions() const { return revisions_; }
  // What a reader must know if the name could mislead, or "".
  [[nodiscard]] std::string_view caveat() const { return caveat_; }
  // This variant's settings with only the given quirks, to find out which one causes a failure.
  [[nodiscard]] Variant with_quirks(const std::vector<const Quirk*>& quirks) const;

  [[nodiscard]] Reply answer(const Request& request) const;
  [[nodiscard]] std::vector<Reply> ask(std::span<const Request> requests) const override;
  [[nodiscard]] std::string flag() const override;
  [[nodiscard]] const Rules& settings() const override { return rules_; }

 private:
  void add(std::string_view part);

  std::string name_;
  std::string_view caveat_;
  std::string flag_;
  std::vector<const Revision*> revisions_;
  std::vector<const Setting*> settings_;
  std::vector<const Quirk*> quirks_;
  Rules rules_;
};

std::vector<const Catalogue*> catalogues();
std::string_view feature_of(const Quirk& quirk);
// "reference", the variants that combine a revision of each feature, and then every revision.
std::vector<std::string> variant_names();
// The variant that is exactly what OpenHouse has merged.
inline constexpr std::string_view merged_variant = "openhouse-main";

// Null if nothing has that name.
const Quirk* find_quirk(std::string_view name);
const Revision* find_revision(std::string_view name);
// The revisions of "retention", "vacuum" or "analyzer", oldest first.
const std::vector<Revision>& revisions_of(std::string_view feature);
// "linkedin/openhouse pull request 661 at 153fc943"
std::string source_of(const Revision& revision);
// The same, and then ", merged" or ", not merged".
std::string source_and_status_of(const Revision& revision);

}  // namespace retsim
