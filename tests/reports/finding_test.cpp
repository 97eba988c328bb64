#include "reports/compose/finding.hpp"

#include "reports/compose/extent.hpp"
#include "tests/support/catch.hpp"

namespace retsim::reports {
namespace {

TEST_CASE("years are given as ranges") {
  CHECK(ranges_text({1970, 1971, 1972, 1980, 2000, 2001}) == "1970-1972, 1980, 2000-2001");
  CHECK(ranges_text({}).empty());
}

TEST_CASE("no line of a scenario can end its here-document") {
  const Finding finding{.witness = {.scenario = "SCENARIO\nSCENARIO_"}};
  CHECK(self_contained_command({.subject_flag = "--variant v"}, finding) ==
        "retsim run --variant v - <<'SCENARIO__'\nSCENARIO\nSCENARIO_\nSCENARIO__");
}

}  // namespace
}  // namespace retsim::reports
