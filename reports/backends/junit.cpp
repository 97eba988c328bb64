#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <ranges>

#include "base/text.hpp"
#include "reports/backends/backends.hpp"
#include "reports/backends/text.hpp"

namespace retsim::reports {
namespace {

using Outcome = TestCase::Outcome;

std::string attribute(std::string_view text) { return xml_text(printable(text)); }

std::string system_out(const Blocks& blocks, std::string_view indent) {
  const std::string text = xml_text(to_terminal(blocks));
  return text.empty() ? "" : fmt::format("{}<system-out>{}</system-out>\n", indent, text);
}

std::string totals_xml(const std::vector<Outcome>& outcomes) {
  return fmt::format(R"(tests="{}" failures="{}" errors="{}")", outcomes.size(),
                     std::ranges::count(outcomes, Outcome::failure),
                     std::ranges::count(outcomes, Outcome::error));
}

std::string case_xml(const TestCase& test, const std::string& suite) {
  constexpr std::array elements{"", "failure", "error", "skipped"};
  std::string xml = fmt::format("    <testcase classname=\"{}\" name=\"{}\" time=\"0\">\n",
                                attribute(suite), attribute(test.name));
  if (test.outcome != Outcome::pass) {
    xml += fmt::format("      <{0} message=\"{1}\">{2}</{0}>\n",
                       elements.at(static_cast<std::size_t>(test.outcome)), attribute(test.message),
                       xml_text(to_terminal(test.detail)));
  }
  return xml + system_out(test.output, "      ") + "    </testcase>\n";
}

std::string suite_xml(const TestSuite& suite, const std::vector<Outcome>& outcomes) {
  std::string xml = fmt::format(
      "  <testsuite name=\"{}\" {} skipped=\"{}\" time=\"0\">\n    <properties>\n",
      attribute(suite.name), totals_xml(outcomes), std::ranges::count(outcomes, Outcome::skipped));
  for (const Fact& property : suite.properties) {
    xml += fmt::format("      <property name=\"{}\" value=\"{}\"/>\n", attribute(property.name),
                       attribute(property.value));
  }
  xml += "    </properties>\n";
  for (const TestCase& test : suite.cases) xml += case_xml(test, suite.name);
  return xml + system_out(suite.output, "    ") + "  </testsuite>\n";
}

}  // namespace

std::string to_junit(const std::vector<TestSuite>& suites) {
  std::vector<Outcome> all_outcomes;
  std::string xml;
  for (const TestSuite& suite : suites) {
    const auto outcomes =
        suite.cases | std::views::transform(&TestCase::outcome) | std::ranges::to<std::vector>();
    xml += suite_xml(suite, outcomes);
    all_outcomes.insert(all_outcomes.end(), outcomes.begin(), outcomes.end());
  }
  return fmt::format(
      "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites name=\"retsim\" {}>\n{}"
      "</testsuites>\n",
      totals_xml(all_outcomes), xml);
}

}  // namespace retsim::reports
