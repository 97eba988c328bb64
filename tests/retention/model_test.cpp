#include "model/retention/set_policy.hpp"
#include "model/time/time_text.hpp"
#include "model/variant.hpp"
#include "tests/retention/requests.hpp"
#include "tests/support/catch.hpp"

using namespace retsim;
using namespace retsim::test;

namespace {

RetentionReply reply_of(const char* variant, const RetentionRequest& request) {
  return decide(Variant{variant}.rules().retention, request);
}

std::string text_of(const std::optional<ColumnValue>& value) {
  return value ? to_text(*value) : "null";
}

std::string cutoffs(const char* variant, const RetentionRequest& request) {
  const RetentionReply reply = reply_of(variant, request);
  return text_of(reply.delete_before) + " / " + text_of(reply.backup_before);
}

constexpr const char* los_angeles = "America/Los_Angeles";

}  // namespace

TEST_CASE("the reference's promise and cutoff") {
  struct Row {
    const char *now, *zone, *keep, *column, *promise, *cutoff;
  };
  // clang-format off
  const std::vector<Row> rows{
    {"2024-02-01T02:00Z", los_angeles, "30d", "instant", "2024-01-01T08:00Z", "2024-01-01T00:00:00Z"},
    {"2024-02-01T02:00Z", los_angeles, "30d", "yyyy-MM-dd", "2024-01-01T08:00Z", "2024-01-01"},
    {"2024-06-01T12:00Z", "Asia/Kolkata", "1h", "instant", "2024-06-01T10:30Z", "2024-06-01T10:00:00Z"},
    {"2024-06-01T12:00Z", "Asia/Kolkata", "1h", "wall-clock", "2024-06-01T10:30Z", "2024-06-01T16:00:00Z"},
    {"2024-06-02T12:01Z", "UTC", "1d", "yyyy-MM-dd", "2024-06-01T00:00Z", "2024-06-01"},
    {"2024-06-02T12:01Z", "UTC", "1d", "yyyy-MM-dd-HH", "2024-06-01T12:00Z", "2024-06-01-12"},
    {"2024-03-31T12:00Z", "UTC", "1m", "yyyy-MM-dd", "2024-02-29T00:00Z", "2024-02-29"},
    {"2024-03-10T19:30Z", los_angeles, "24h", "yyyy-MM-dd-HH", "2024-03-09T19:00Z", "2024-03-09-11"},
    {"2024-03-10T19:00Z", los_angeles, "1d", "yyyy-MM-dd-HH", "2024-03-09T20:00Z", "2024-03-09-12"},
    {"2024-10-05T15:40Z", "Australia/Lord_Howe", "1h", "instant", "2024-10-05T14:00Z", "2024-10-05T14:00:00Z"},
    {"2024-11-03T10:30Z", los_angeles, "1h", "yyyy-MM-dd-HH", "2024-11-03T09:00Z", "2024-11-03-01"},
    {"2024-10-27T01:30Z", "Antarctica/Troll", "1h", "yyyy-MM-dd-HH", "2024-10-27T00:00Z", "2024-10-27-01"},
    {"2018-11-05T12:00Z", "America/Sao_Paulo", "1d", "yyyy-MM-dd", "2018-11-04T03:00Z", "2018-11-04"},
    {"2011-12-30T10:00Z", "Pacific/Apia", "1d", "yyyy-MM-dd", "2011-12-29T10:00Z", "2011-12-29"},
    {"2010-11-07T02:30:30Z", "America/St_Johns", "1d", "yyyy-MM-dd", "2010-11-05T02:30Z", "2010-11-05"},
    {"2024-03-31T12:00Z", "Asia/Tokyo", "1m", "instant", "2024-01-31T15:00Z", "2024-01-01T00:00:00Z"},
    {"2050-07-01T07:30Z", los_angeles, "1d", "yyyy-MM-dd", "2050-06-30T07:00Z", "2050-06-30"},
    // A skipped date is not counted from afar either, and no count reaches before year 1.
    {"2012-01-10T00:00Z", "Pacific/Apia", "30d", "yyyy-MM-dd", "2011-12-10T10:00Z", "2011-12-10"},
    {"2026-04-04T00:00Z", "", "100y", "instant", "1926-01-01T00:00Z", "1926-01-01T00:00:00Z"},
    {"2026-04-04T00:00Z", los_angeles, "2147483647y", "yyyy-MM-dd", "0001-01-01T00:00Z", "0001-01-01"},
    {"2026-04-04T00:00Z", los_angeles, "2147483647d", "wall-clock", "0001-01-01T00:00Z", "0001-01-01T00:00:00Z"},
    {"2026-04-04T00:00Z", "", "2147483647h", "instant", "0001-01-01T00:00Z", "0001-01-01T00:00:00Z"},
  };
  // clang-format on
  for (const Row& row : rows) {
    CAPTURE(row.now, row.zone, row.keep, row.column);
    for (const char* session : {"UTC", "Pacific/Chatham"}) {
      const RetentionReply reply =
          reply_of("reference", run(row.now, row.zone, row.keep, row.column, session));
      CHECK(reply.promise == parse_instant(row.promise));
      CHECK(text_of(reply.delete_before) == row.cutoff);
      CHECK(reply.backup_before == reply.delete_before);
    }
  }
}

TEST_CASE("a label that does not parse is kept and named") {
  RetentionRequest request = run("2025-03-25T06:00Z", "", "20d", "yyyy.MM.dd");
  request.labels = {"2025.03.04", "2025.03.05", "2025.24.02", "2024.24.02"};
  const RetentionReply reply = reply_of("reference", request);
  CHECK(reply.dropped == std::vector<std::string>{"2025.03.04"});
  CHECK(reply.malformed == std::vector<std::string>{"2025.24.02", "2024.24.02"});
  CHECK(reply_of("openhouse", request).dropped ==
        std::vector<std::string>{"2025.03.04", "2024.24.02"});
}

TEST_CASE("the reference refuses what it cannot keep a promise about") {
  const auto refusal = [](const char* zone, const char* keep, const char* column) {
    return error_of([&] { reply_of("reference", run("2024-01-01T00:00Z", zone, keep, column)); });
  };
  CHECK(contains(refusal("", "0d", "instant"), "from 1 to 2147483647"));
  CHECK(contains(refusal("", "2147483648d", "instant"), "from 1 to 2147483647"));
  CHECK(contains(refusal("", "1d", "MM-dd-yyyy"), "do not sort"));
  CHECK(contains(refusal("", "1d", "yyyy-{"), "is not valid"));
  CHECK(contains(refusal("", "1d", "'yyyy-MM-dd'"), "Remove the quotes"));
  CHECK(contains(refusal("Asia/Tokyo", "1d", "yyyy-MM-ddXXX"), "carries a zone"));
  CHECK(refusal("Asia/Tokyo", "1d", "yyyy-MM-dd'Z'").empty());
}

TEST_CASE("each revision gives its recorded witnesses") {
  const auto a = [](const char* session) {
    return run("2024-06-01T12:00Z", "Asia/Kolkata", "1h", "instant", session);
  };
  const RetentionRequest b = run("2024-03-10T10:00Z", los_angeles, "1h", "yyyy-MM-dd-HH");
  const RetentionRequest c = run("2024-03-31T12:00Z", "", "1m", "yyyy-MM");
  CHECK(cutoffs("utc-only", a("UTC")) == "2024-06-01T11:00:00Z / 2024-06-01T11:00:00Z");
  CHECK(cutoffs("snapped-literal", b) == "2024-03-10-02 / 2024-03-10-01");
  CHECK(cutoffs("shared-label", b) == "2024-03-10-02 / 2024-03-10-02");
  CHECK(cutoffs("shared-label", a(los_angeles)) == "2024-06-01T17:00:00Z / 2024-06-01T10:00:00Z");
  CHECK(cutoffs("snapped-instant", a(los_angeles)) ==
        "2024-06-01T10:00:00Z / 2024-06-01T10:00:00Z");
  CHECK(cutoffs("snapped-instant", c) == "2024-02 / 2024-03");
  CHECK(cutoffs("single-shape", c) == "2024-02 / 2024-02");
  CHECK(cutoffs("templates-restored", b) == "2024-03-10-02 / 2024-03-10-02");
  CHECK(cutoffs("labels-only", c) == "2024-02 / 2024-03");
  CHECK(contains(error_of([&] { cutoffs("labels-only", a("UTC")); }), "allows no time zone"));
  CHECK(cutoffs("wall-clock-column", a("UTC")) == "2024-06-01T16:00:00Z / 2024-06-01T10:30:00Z");
}

TEST_CASE("OpenHouse pastes the pattern into SQL, and lets a count run past year 1") {
  const auto cutoff = [](const char* keep, const char* pattern) {
    return cutoffs("openhouse", run("2024-06-01T12:00Z", "", keep, pattern));
  };
  CHECK(cutoff("1d", "yyyy'-'MM") == "null / 2024-05");
  CHECK(cutoff("1d", "yyyy''MM") == "202405 / 2024'05");
  CHECK(cutoff("1d", "yyyy\\MM") == "202405 / 2024\\05");
  CHECK(cutoff("1d", "yyyy\\_MM") == "2024\\_05 / 2024\\_05");
  CHECK(cutoff("1d", "yyyy\\") == "null / 2024\\");
  CHECK(cutoff("2030y", "yyyy") == "-0006 / 0007");
  CHECK(cutoff("2147483647d", "yyyy") == "null / null");
}

TEST_CASE("SET POLICY stores the policy as JSON") {
  const auto stored = [](const char* variant, const std::string& statement) {
    return decide(Variant{variant}.rules().retention, SetPolicyRequest{statement}).policies;
  };
  const std::string zoned =
      "ALTER TABLE db.`my t` SET POLICY (RETENTION=30d WITH TIMEZONE 'America/Los_Angeles' ON "
      "COLUMN dt WHERE PATTERN='yyyy-MM-dd')";
  const std::string json =
      R"({"retention":{"count":30,"granularity":"DAY","timeZone":"America/Los_Angeles",)"
      R"("columnPattern":{"columnName":"dt","pattern":"yyyy-MM-dd"}}})";
  CHECK(stored("reference", zoned) == json);
  CHECK(stored("openhouse", zoned) == json);
  CHECK(read_retention(json) == parse_set_policy(zoned));
  CHECK(stored("reference", "set policy ( retention = 6M );") ==
        R"({"retention":{"count":6,"granularity":"MONTH"}})");

  const std::string unzoned = "SET POLICY (RETENTION=1h ON COLUMN dt WHERE PATTERN='yyyy-MM-dd')";
  CHECK(contains(stored("reference", unzoned), R"("pattern":"yyyy-MM-dd")"));
  CHECK(contains(stored("openhouse", unzoned), R"("pattern":"'yyyy-MM-dd'")"));

  const auto refusal = [&](const char* statement) {
    return error_of([&] { stored("reference", statement); });
  };
  CHECK(contains(refusal("SET POLICY (RETENTION=30 d)"), "character 23"));
  CHECK(contains(refusal("SET POLICY (RETENTION=30days)"), "a count with its unit"));
  CHECK(contains(refusal("SET POLICY (RETENTION=1d ON COLUMN dt WITH TIMEZONE 'UTC')"),
                 "expected ')'"));
  CHECK(contains(refusal("SET POLICY (RETENTION=1d WITH TIMEZONE 'UTC)"), "closing quote"));
  CHECK(contains(refusal("SET POLICY (RETENTION=1d WITH TIMEZONE 'PST')"), "unknown time zone"));
  CHECK(contains(refusal("SET POLICY (RETENTION=1m ON COLUMN dt)"), "no default pattern"));
  CHECK(contains(refusal("SET POLICY (RETENTION=1d) x"), "the end of the statement"));
}

TEST_CASE("the policies property: retention is strict, history lenient") {
  CHECK_FALSE(read_retention(" "));
  CHECK_FALSE(read_retention(R"({"retention":null,"sharingEnabled":true})"));
  CHECK(read_retention(R"({"retention":{"count":2,"granularity":"day","timeZone":""}})") ==
        StoredRetention{.policy = {.count = 2}});
  for (const char* text :
       {"{", "[]", R"({"retention":{"granularity":"DAY"}})", R"({"retention":3})",
        R"({"retention":{"count":1.5,"granularity":"DAY"}})",
        R"({"retention":{"count":1,"granularity":"WEEK"}})",
        R"({"retention":{"count":1,"granularity":"DAY","timeZone":8}})"}) {
    CAPTURE(text);
    CHECK(contains(error_of([&] { read_retention(text); }), "property 'policies'"));
  }
  CHECK(read_history(R"({"history":)") == HistoryPolicy{3, Unit::day, 0});
  CHECK(read_history(R"({"history":{"maxAge":0,"versions":"5"}})") ==
        HistoryPolicy{0, Unit::day, 5});
  CHECK(read_history(R"({"history":{"maxAge":"x","granularity":"hour"}})") ==
        HistoryPolicy{3, Unit::hour, 0});
  CHECK(read_history(R"({"history":{"maxAge":1e300}})").max_age > 1'000'000'000);
}
