#include "model/quirks/formula/formula.hpp"

#include "tests/retention/requests.hpp"
#include "tests/support/catch.hpp"

using namespace retsim;
using namespace retsim::test;

namespace {

// Half an hour before Los Angeles goes back from 02:00 to 01:00.
std::string value_of(std::string_view formula, std::string_view keep = "3h") {
  return to_text(cutoff_of(parse_formula(formula),
                           run("2024-11-03T08:30Z", "America/Los_Angeles", keep, "wall-clock")));
}

std::string repeated(std::string_view text, int times) {
  std::string all;
  while (times-- > 0) all += text;
  return all;
}

}  // namespace

TEST_CASE("each term of a formula means what the manual says") {
  CHECK(value_of("utc(now)") == "2024-11-03 08:30");
  CHECK(value_of("local(now)") == "2024-11-03 01:30");
  CHECK(value_of("settled(now)") == "2024-11-03 01:00");
  CHECK(value_of("trunc(month, local(now))") == "2024-11-01 00:00");
  CHECK(value_of("utc(instant(trunc(day, local(now))))") == "2024-11-03 07:00");
  CHECK(value_of("local(now + 1h)") == "2024-11-03 01:30");
  CHECK(value_of("local(now) + 1h") == "2024-11-03 02:30");
  CHECK(value_of("local(now) - 3d - 1mo") == "2024-09-30 01:30");
  CHECK(value_of("local(now) - (2 * n - 1) * 1y") == "2019-11-03 01:30");
  CHECK(value_of("local(now) - (1min * n - 90s) * 2") == "2024-11-03 01:27");
  CHECK(value_of(" LOCAL ( Now )\n- N*1 h ") == "2024-11-02 22:30");
}

TEST_CASE("no count takes a formula outside the years that rows can have") {
  CHECK(value_of("local(now) - n * 1000000000y", "2147483647h") == "0001-01-01 00:00");
  CHECK(value_of("local(now - n * 1000000000d)", "2147483647h") == "0001-01-01 00:00");
  const RetentionRequest labels = run("2024-01-01T00:00Z", "Europe/Berlin", "2147483647d", "yyyy");
  CHECK(civil_of(cutoff_of(parse_formula("settled(now + n * 1d)"), labels)).year == 9999);
}

TEST_CASE("a malformed formula gets the place and the remedy") {
  const std::vector<std::pair<std::string, std::string>> mistakes{
      {"", "at character 1, expected now, n, a number or a function, but found the end"},
      {"now - n * 1h", "at character 1, a formula must give a clock reading, but this is an inst"},
      {"trunc(day, now)", "at character 12, trunc() takes a clock reading, but this is an instant"},
      {"local(local(now))", "at character 7, local() takes an instant, but this is a clock read"},
      {"instant(now)", "Put it in local(), settled() or utc()."},
      {"local(now) - now", "at character 14, an instant cannot be taken from a clock reading"},
      {"local(now - 1mo)", "at character 13, months and years have no fixed length"},
      {"local(now) - n", "at character 14, the number has no unit"},
      {"local(now) - 1m", "at character 15, 'm' is not a unit"},
      {"local(now) - 1.5h", "at character 15, numbers are whole"},
      {"local(now) - n * n * 1h", "n is multiplied by itself"},
      {"local(now) - 1h * 1h", "only a number or a length can be multiplied"},
      {"local(now) * 2", "only a number or a length can be multiplied"},
      {"trunc(week, local(now))", "at character 7, trunc() takes hour, day, month or year"},
      {"locale(now)", "Did you mean 'local'?"},
      {"local(now", "at character 10, expected ')'"},
      {"local(now) − 1h", "at character 12, expected '+', '-' or the end"},
      {"local(now) - 99999999999999999999h", "the number is over 1,000,000,000"},
      {"local(now) - 100000 * 100000h", "the number is over 1,000,000,000"},
      {repeated("(", 900), "brackets nest 32 deep"},
      {"local(now)" + repeated("-1h", 32), "over 32 steps"},
      {repeated(" ", 1001), "longer than 1,000 characters"},
  };
  for (const auto& mistake : mistakes) {
    const std::string error = error_of([&] { parse_formula(mistake.first); });
    CAPTURE(mistake.first, error);
    CHECK(contains(error, mistake.second));
  }
}

TEST_CASE("a formula decides for its own layout only") {
  const RetentionRequest daily = run("2024-06-10T12:00Z", "Asia/Tokyo", "1d", "yyyyMMdd");
  const RetentionRequest hourly = run("2024-06-10T12:00Z", "Asia/Tokyo", "1d", "yyyyMMddHH");
  const Variant variant = formula_variant(parse_formula("local(now) - 5d"), layout_of(daily));
  CHECK(decide(variant.rules().retention, daily).delete_before == ColumnValue{"20240605"});
  CHECK(variant.answer(hourly) == Variant{}.answer(hourly));
}
