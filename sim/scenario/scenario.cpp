#include "sim/scenario/scenario.hpp"

#include <array>

#include "base/text.hpp"
#include "model/vacuum/properties.hpp"

namespace retsim::sim {

std::span<const Step> steps_of(Verb verb) {
  using enum Step;
  static constexpr std::array writer{upload, load, commit, remove};
  static constexpr std::array reader{load, scan};
  static constexpr std::array retention{load, backup, commit};
  static constexpr std::array vacuum{load, trace, list, commit, compare, remove};
  static constexpr std::array compactor{load, scan, upload, commit, remove};
  static constexpr std::array edit{commit};
  static constexpr std::array ref_mover{load, commit};
  static constexpr std::array analyzer{load, insert};
  static constexpr std::array scheduler{load, claim, launch, confirm};
  static constexpr std::array launched{load, trace, list, remove, report};
  static constexpr std::array any{load,   upload, backup, commit, scan,    trace,  list,
                                  remove, insert, claim,  launch, confirm, report, compare};
  switch (verb) {
    case Verb::write:
    case Verb::overwrite:
      return writer;
    case Verb::compact:
      return compactor;
    case Verb::read:
      return reader;
    case Verb::retention:
      return retention;
    case Verb::vacuum:
      return vacuum;
    case Verb::set:
    case Verb::alter:
    case Verb::untag:
      return edit;
    case Verb::tag:
    case Verb::branch:
    case Verb::rollback:
    case Verb::publish:
      return ref_mover;
    case Verb::analyze:
      return analyzer;
    case Verb::schedule:
      return scheduler;
    case Verb::work:
    case Verb::maintain:
      return launched;
    case Verb::resume:
      return any;
    case Verb::settle:
      break;
  }
  return {};
}

bool can_strike(Fault fault, Step step) {
  switch (fault) {
    case Fault::none:
    case Fault::crash:
      return true;
    case Fault::conflict:
      return step == Step::commit;
    case Fault::lost_request:
      return step == Step::commit || step == Step::launch || step == Step::report;
    case Fault::lost_reply:
      return step == Step::commit || step == Step::launch || step == Step::claim;
    case Fault::failed_read:
      return step == Step::trace;
    case Fault::unreadable:
      return step == Step::trace || step == Step::compare || step == Step::scan;
    case Fault::failed_delete:
    case Fault::partial_delete:
      return step == Step::remove;
    case Fault::refused_launch:
      return step == Step::launch;
    case Fault::failed_job:
      return step == Step::report;
  }
  return false;
}

TableProperties default_properties() {
  TableProperties properties = property::opted_in();
  properties[analyzer_opt_in_property] = "true";
  return properties;
}

std::vector<std::size_t> tables_named(const Scenario& scenario, std::string_view name) {
  const std::size_t dot = name.rfind('.');
  std::vector<std::size_t> exactly;
  std::vector<std::size_t> loosely;
  for (std::size_t index = 0; index < scenario.tables.size(); ++index) {
    const TableSpec& table = scenario.tables[index];
    const bool ends_alike = equal_ignoring_case(table.name, name.substr(dot + 1));
    if (ends_alike) loosely.push_back(index);
    if (table.name == name ||
        (ends_alike && dot != std::string_view::npos && table.database == name.substr(0, dot))) {
      exactly.push_back(index);
    }
  }
  return exactly.empty() ? loosely : exactly;
}

std::string uuid_of(const TableSpec& table) {
  return table.uuid.value_or(table.database + '.' + table.name);
}

std::string default_location(const TableSpec& table) {
  return '/' + table.database + '/' + table.name;
}

}  // namespace retsim::sim
