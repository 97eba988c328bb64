#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <random>

#include "analyze/loop/bulk.hpp"
#include "analyze/sources/fleet_writer.hpp"
#include "analyze/sources/mysql_url.hpp"
#include "analyze/sources/property_reader.hpp"
#include "analyze/sources/separators.hpp"
#include "analyze/sources/sql_source.hpp"
#include "analyze/sources/timestamp_reader.hpp"
#include "base/decoder.hpp"
#include "base/text_file.hpp"
#include "model/time/time_text.hpp"
#include "tests/support/catch.hpp"

namespace retsim::optimizer {
namespace {

using test::contains;
using test::error_of;
using Offsets = std::vector<std::int32_t>;

struct Found {
  Offsets cell_ends{-1};
  Offsets line_ends;
};

std::optional<Found> byte_by_byte(std::string_view text, bool quotes) {
  Found found;
  bool quoted = false;
  for (std::int32_t i = 0; i < std::ssize(text); ++i) {
    quoted ^= quotes && text[i] == '"';
    if (text[i] == '\n' && quoted) return std::nullopt;
    if (text[i] == '\n') found.line_ends.push_back(i);
    if (text[i] == '\n' || (text[i] == ',' && !quoted)) found.cell_ends.push_back(i);
  }
  return found;
}

TEST_CASE("every instruction set finds the separators that a plain loop finds") {
  std::mt19937 random{1};
  const std::vector<std::string_view> alphabets{",\n", ",,,,\"\"a", "abcdefgh\xac\x8a,,\n",
                                                "abcdefghijklmnopqrstuvwxyz#\xa0, \r",
                                                "abcdefghijklmnopqrstuvwxyz,,,,\"\n"};
  for (int round = 0; round < 2000; ++round) {
    const std::string_view alphabet = alphabets[round % alphabets.size()];
    std::string padded(random() % 300 + Separators::padding, ' ');
    for (char& c : padded) c = alphabet[random() % alphabet.size()];
    const std::string_view text{padded.data(), padded.size() - Separators::padding};
    const bool quotes = random() % 4 != 0;
    const std::optional<Found> expected = byte_by_byte(text, quotes);
    for (const Instructions instructions : available_instructions()) {
      Separators separators{instructions};
      REQUIRE(separators.find(text, {',', quotes}) == expected.has_value());
      if (!expected) continue;
      REQUIRE(std::ranges::equal(separators.cell_ends(), expected->cell_ends));
      REQUIRE(std::ranges::equal(separators.line_ends(), expected->line_ends));
    }
  }
}

TEST_CASE("an export that shrinks during a run is an error") {
  const auto folder = std::filesystem::temp_directory_path() / fmt::format("retsim-{}", getpid());
  write_fleet_csv({.tables = 10}, folder);
  const auto source = open_source(folder.string(), {});
  const std::filesystem::path history = folder / "table_operations_history.csv";
  std::filesystem::resize_file(history, read_text_file(history, 1 << 20).find('\n') + 1);
  CHECK(contains(error_of([&] { analyze(AnalyzerRules{}, *source, {}, BenchmarkFleet::now); }),
                 "table_operations_history.csv: it changed while it was read"));
  std::filesystem::remove_all(folder);
}

std::string read_time(std::string_view text, const SourceOptions& options = {}) {
  return to_text(TimestampReader{options}.read(text));
}

TEST_CASE("spellings of one instant") {
  for (const auto text : {"2026-01-13 14:05:00",
                          "2026-01-13 14:05:00.000000",
                          "2026-01-13T14:05:00Z",
                          "2026-01-13T14:05:00.000000000Z",
                          "2026-01-13 14:05",
                          "2026/1/13 14:05:00 UTC",
                          "2026-01-13 19:35:00+05:30",
                          "2026-01-13 06:05:00.0 -0800",
                          "2026-01-13 15:05:00+01",
                          "13.01.2026 14:05",
                          "13/01/2026 14:05:00",
                          "1/13/2026 2:05 PM",
                          "1/13/2026\u00a02:05\u202fPM",
                          "13-Jan-2026 14:05:00",
                          "January 13, 2026, 2:05:00 pm",
                          "Tue, 13 Jan 2026 14:05:00 GMT",
                          "20260113T140500Z",
                          "2026-01-13 14:05:00,000",
                          "1768313100",
                          "1768313100000",
                          "1768313100000000",
                          "1768313100.0",
                          "20260113140500"}) {
    INFO(text);
    CHECK(read_time(text) == "2026-01-13T14:05:00Z");
  }
  CHECK(read_time("2026-01-13 12:05:00 AM") == "2026-01-13T00:05:00Z");
  CHECK(read_time("2026-01-13 14:05:00.1234567") == "2026-01-13T14:05:00.123456Z");
}

TEST_CASE("a time that is impossible or could be read two ways is refused") {
  for (const auto text :
       {"2026-02-29 00:00:00", "2026-01-00 00:00:00", "2026-13-01 00:00:00",
        "2026-01-13 24:00:00.000000", "2026-01-13 14:60:00", "0000-00-00 00:00:00",
        "2026-01-13 14:05:00.00000x", "2026-01-13 14:05:00 PST", "13/01/26 14:05", "46035.5",
        "05:00.0", "202601131405", "soon"}) {
    INFO(text);
    CHECK(contains(error_of([&] { read_time(text); }), "is not a date and time"));
  }
  CHECK(contains(error_of([] { read_time("01/02/2026 00:00"); }), "--date-order"));
  CHECK(read_time("01/02/2026", {.date_order = DateOrder::day_first}) == "2026-02-01T00:00:00Z");
  CHECK(read_time("01/02/2026", {.date_order = DateOrder::month_first}) == "2026-01-02T00:00:00Z");
}

TEST_CASE("what a reader remembers never changes what it reads") {
  std::mt19937 random{2};
  const SourceOptions options{.zone = Zone::named("America/Los_Angeles")};
  const std::vector<std::string_view> endings{"",       ".5",      ".250000", "Z",
                                              "+02:00", " -08:00", " PM UTC", " AM UTC"};
  TimestampReader reader{options};
  for (int round = 0; round < 5000; ++round) {
    std::string text = fmt::format("2024-{:02}-", round / 400 + 1);
    text += fmt::format("{:02} ", random() % 32);
    text += fmt::format("{:02}:30:00", random() % 13);
    text += endings[random() % endings.size()];
    INFO(text);
    std::string remembered;
    std::string fresh;
    // A space in front keeps the fresh reader off the fast path.
    const bool refused = !error_of([&] { fresh = read_time(" " + text, options); }).empty();
    REQUIRE(error_of([&] { remembered = to_text(reader.read(text)); }).empty() != refused);
    REQUIRE(remembered == fresh);
  }
}

TEST_CASE("a repeated time is the later instant, and a skipped one is refused") {
  const SourceOptions options{.zone = Zone::named("America/Los_Angeles")};
  CHECK(read_time("2024-11-03 01:30:00", options) == "2024-11-03T09:30:00Z");
  CHECK(contains(error_of([&] { read_time("2024-03-10 02:30:00", options); }), "skipped"));
}

TEST_CASE("properties are read as JSON") {
  PropertyReader reader{"k"};
  CHECK(reader.value_in(R"( { "k" : "true" } )") == "true");
  CHECK(reader.value_in(R"({"\u006b":"\u0074rue"})") == "true");
  CHECK(reader.value_in(R"({"k":"true","k":"false"})") == "false");
  CHECK(reader.value_in(R"({"k":true})") == "true");
  CHECK(reader.value_in("{\"owner\":\"Jos\xe9\",\"k\":\"true\"}") == "true");
  CHECK(reader.value_in(R"({"k":"true","k":null})").empty());
  CHECK(reader.value_in(R"({"a":"\"k\":\"true\"","b":{"k":"true"}})").empty());
  for (const std::string& bad :
       std::vector<std::string>{R"({"k":"true")", R"({"k":"true"} x)", "[]"})
    CHECK(contains(error_of([&] { reader.value_in(bad); }), "not a JSON object"));
}

TEST_CASE("the quick reading of properties agrees with the parser, or leaves the text to it") {
  std::mt19937 random{3};
  PropertyReader reader{"a.key.of.over.sixteen.bytes"};
  const std::string_view odd = "\"\"\\\\{}:, /nu\t\n\x01\x7f\xe9x";
  int quick = 0;
  for (int round = 0; round < 20'000; ++round) {
    std::string json =
        R"({"policies": "{\"keep\": \"a\/b\\\n\"}","a.key.of.over.sixteen.bytes":"no",)"
        R"( "a.key.of.over.sixteen.bytes":"true", "":"a value of over sixteen bytes"})";
    const bool is_doubled = round % 2 == 0;
    if (is_doubled) json = enclosed(json, '"').substr(1, enclosed(json, '"').size() - 2);
    for (auto edits = random() % 3; edits > 0; --edits) {
      const std::size_t at = random() % json.size();
      const std::size_t removed = random() % 2;
      json.replace(at, removed, random() % 3, odd[random() % odd.size()]);
    }
    const auto value = reader.plain_value_in({json, is_doubled});
    if (!value) continue;
    ++quick;
    INFO(json);
    std::string scratch;
    const std::string cell = '"' + json + '"';
    const std::string_view parsed =
        reader.value_in(is_doubled ? value_of(cell, {}, scratch) : json);
    REQUIRE(parsed == as_valid_utf_8(*value));
  }
  CHECK(quick > 8'000);
  CHECK(quick < 16'000);
}

TEST_CASE("contains_quote_or_backslash tests every byte value at every offset") {
  std::string text(1100, 'x');
  for (std::size_t offset = 0; offset < text.size(); ++offset) {
    int mismatch_count = 0;
    for (int byte = 0; byte < 256; ++byte) {
      text[offset] = static_cast<char>(byte);
      if (contains_quote_or_backslash(text) != (byte == '"' || byte == '\\')) ++mismatch_count;
    }
    text[offset] = 'x';
    REQUIRE(mismatch_count == 0);
  }
}

TEST_CASE("a MySQL URL is read, and a password in one is never repeated") {
  const MysqlUrl url =
      parse_mysql_url("jdbc:mariadb://a%40b@[::1]:3307/opt?ssl-ca=/etc/ca%201.pem");
  CHECK(address_of(url) == "mysql://a@b@[::1]:3307/opt");
  CHECK(url.ssl_ca == "/etc/ca 1.pem");
  CHECK(parse_mysql_url("mysql:///opt?socket=/run/s").socket == "/run/s");
  CHECK(address_of(parse_mysql_url("MySQL://me@corp@[fe80::1%eth0]/café #1")) ==
        "mysql://me@corp@[fe80::1%eth0]/café #1");
  CHECK(parse_mysql_url("mysql://h:/db?socket=/a+b=[c]&").socket == "/a+b=[c]");
  for (const auto text : {"mysql://u:hunter2@h/db",
                          "mysql://u:hunter2@/?#@h/db",
                          "mysql://u@h/db?password=hunter2",
                          "mysql://h/db?password=hunter2@x/y",
                          "mysql://u:hunter2/db",
                          "u:hunter2@h/db",
                          "postgres://u:hunter2@h/db",
                          "mysql://h/db;password=hunter2",
                          "mysql://h",
                          "mysql://h/d%2",
                          "mysql://h/d%00",
                          "mysql://h:65536/d",
                          "mysql://u%3Ahunter2@h/db",
                          "mysql://u%253Ahunter2@h/db",
                          "mysql://u%3Ahunter2%40h/db",
                          "mysql://h/db;pwd=hunter2",
                          "mysql://h/db%3Bx%3Dhunter2",
                          "mysql://h/db#x=hunter2",
                          "mysql://h/db -phunter2",
                          "mysql://h;x=hunter2/db",
                          "mysql://[u:hunter2]/db",
                          "mysql://u/hunter2@h/db",
                          "mysql://h/db?x=hunter2@a/b",
                          "mysql://h/db?socket=/s;x=hunter2",
                          "jdbc:mysql://(host=h,Password=hunter2)/db"}) {
    INFO(text);
    const std::string error = error_of([&] { parse_mysql_url(text); });
    CHECK(contains(error, "MYSQL_PWD"));
    CHECK_FALSE(contains(error, "hunter2"));
  }
}

}  // namespace
}  // namespace retsim::optimizer
