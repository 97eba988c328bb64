#include "base/text.hpp"
#include "model/time/calendar.hpp"
#include "model/time/pattern.hpp"
#include "model/time/time_text.hpp"
#include "tests/support/catch.hpp"

using namespace retsim;
using namespace retsim::test;
using namespace std::chrono_literals;

namespace {

WallClock reading(std::string_view text) { return parse_time(text).reading; }

}  // namespace

TEST_CASE("a reading is unique, skipped or repeated") {
  const Zone zone = Zone::named("America/Los_Angeles");
  CHECK(to_text(std::get<Unique>(resolve(zone, reading("2038-07-01 00:00"))).at) ==
        "2038-07-01T07:00:00Z");
  CHECK(to_text(std::get<Skipped>(resolve(zone, reading("2024-03-10 02:30"))).gap_end) ==
        "2024-03-10T10:00:00Z");
  CHECK(std::holds_alternative<Skipped>(resolve(zone, reading("2024-03-10 02:00"))));
  CHECK(std::holds_alternative<Unique>(resolve(zone, reading("2024-03-10 03:00"))));
  CHECK(std::holds_alternative<Unique>(resolve(zone, reading("2024-11-03 02:00"))));
  const auto repeated = std::get<Repeated>(resolve(zone, reading("2024-11-03 01:00")));
  CHECK(to_text(repeated.first) == "2024-11-03T08:00:00Z");
  CHECK(to_text(repeated.second) == "2024-11-03T09:00:00Z");

  CHECK(to_text(resolve_as_java(zone, reading("2024-03-10 02:30"))) == "2024-03-10T10:30:00Z");
  CHECK(resolve_as_java(zone, reading("2024-11-03 01:00")) == repeated.first);
  CHECK(resolve_as_java(zone, reading("2024-11-03 01:00"), repeated.second + 48h) ==
        repeated.second);
}

TEST_CASE("a time that is cut short or out of range is not read as another") {
  CHECK(parse_instant("2024/2/1 2:00:05,1234569 +1") ==
        parse_instant("2024-02-01T01:00:05.123456Z"));
  for (const char* text :
       {"2024-02-01T12:3", "2024-02-01T12:30:4", "2016-12-31T23:59:60", "2023-02-29", "0000-01-01",
        "-001-01-01", "24-02-01", "2024-02-01-08", "infinite-future"}) {
    INFO(text);
    CHECK_THROWS_AS(parse_time(text), Error);
  }
}

TEST_CASE("the settled clock differs from the wall clock only just before it goes back") {
  const Zone zone = Zone::named("America/St_Johns");
  CHECK(to_text(settled(zone, parse_instant("2010-11-07T02:30:30Z"))) == "2010-11-06 23:01");
  CHECK(to_text(settled(zone, parse_instant("2010-11-07T01:30:00Z"))) == "2010-11-06 23:00");
  CHECK(to_text(settled(zone, parse_instant("2010-11-07T02:40:00Z"))) == "2010-11-06 23:10");
}

TEST_CASE("calendar arithmetic clamps month ends and never wraps around") {
  CHECK(to_text(add_periods(reading("2024-03-31 12:00"), -1, Unit::month)) == "2024-02-29 12:00");
  CHECK(to_text(add_periods(reading("2024-02-29"), 76, Unit::year)) == "2100-02-28 00:00");
  CHECK(to_text(add_periods(reading("2024-02-29"), -40'000, Unit::year)) == "-37976-02-29 00:00");
  CHECK(to_text(round_down(reading("1969-12-31 23:59"), Unit::day)) == "1969-12-31 00:00");
  CHECK(to_text(round_down(reading("2024-09-30"), Unit::quarter)) == "2024-07-01 00:00");
  for (const Unit unit : {Unit::hour, Unit::day, Unit::month, Unit::year}) {
    CHECK(add_periods(reading("2024-01-01"), -2'147'483'647, unit) < utc_reading(start_of_year_1));
    CHECK(add_periods(reading("2024-01-01"), INT64_MIN, unit) < utc_reading(start_of_year_1));
    CHECK(add_periods(reading("2024-01-01"), INT64_MAX, unit) > utc_reading(end_of_year_9999));
  }
}

TEST_CASE("times are read as people type them, but never given an offset") {
  for (const char* text : {"2024-02-01T02:00Z", "2024-02-01t02:00:00z", "2024/2/1 2:00 UTC",
                           " 2024-01-31 18:00:00.000 -08:00 ", "2024-02-01T07:30+0530",
                           "2024-02-01T02:00:00.0000009Z"}) {
    CAPTURE(text);
    CHECK(to_text(parse_instant(text)) == "2024-02-01T02:00:00Z");
  }
  CHECK(to_text(parse_instant("2024-02-01T02:00:00.12Z")) == "2024-02-01T02:00:00.120Z");
  CHECK(contains(error_of([] { parse_instant("2024-02-01T02:00"); }), "has no offset"));
  for (const char* text : {"", "01/02/2024", "2024-02-30T00:00Z", "2024-02-01T24:00Z",
                           "0000-01-01T00:00Z", "2024-02-01T02:00+25:00", "2024-02-01T02Z"}) {
    CAPTURE(text);
    CHECK(contains(error_of([&] { parse_instant(text); }), "is not a date and time"));
  }
  const Zone zone = Zone::named("America/Los_Angeles");
  CHECK(to_text(parse_instant("2024-01-31 18:00", zone)) == "2024-02-01T02:00:00Z");
  CHECK(contains(error_of([&] { parse_instant("2024-03-10 02:30", zone); }), "does not exist"));
  CHECK(contains(error_of([&] { parse_instant("2024-11-03 01:30", zone); }), "-07:00 or -08:00"));
}

TEST_CASE("lengths of time print and read back") {
  for (const Duration length :
       {0us, 1us, Duration{90min}, Duration{-25h - 1ms}, Duration{400 * 24h}}) {
    CHECK(parse_duration(to_text(length)) == length);
  }
  CHECK(parse_duration("1D12H") == 36h);
  CHECK(parse_duration("3 days") == 72h);
  for (const char* text : {"", "5", "h", "1.5h", "1w", "9999999999d", "99999999999999999999s"}) {
    CHECK(contains(error_of([&] { parse_duration(text); }), "is not a length of time"));
  }
}

TEST_CASE("a pattern sorts exactly when its labels rise with time") {
  // Steps of several sizes across a century's end, so that every field wraps around.
  const auto labels_rise = [](const Pattern& pattern) {
    for (const Duration step : {Duration{7s}, Duration{7min}, Duration{1h}, Duration{23h}}) {
      Instant at = parse_instant("1999-12-31T00:00Z") - 300 * step;
      for (int i = 0; i < 800; ++i, at += step) {
        if (pattern.format(at + step, Zone{}) < pattern.format(at, Zone{})) return false;
      }
    }
    return true;
  };
  for (const char* text : {"yyyy",
                           "yyyyMM",
                           "uuuu/LL/dd",
                           "yyyy-DDD",
                           "yyyy-QQQ",
                           "yyyy-QQQQ-MM",
                           "yyyy-MM-dd EEEE HH",
                           "'dt='yyyy-MM-dd'T'HH:mm:ss.SSS",
                           "yyyy-MM-dd[-HH]",
                           "yyyy-MM-dd-HH a XXX",
                           "MM-dd-yyyy",
                           "yyyy-M",
                           "yyyy-MM-d",
                           "yyyy-MM-dd-hh",
                           "yyyy-MM-dd-kk",
                           "yyyy-MM-dd-H",
                           "YYYY-MM-dd",
                           "yyMMdd",
                           "yyyy-MMM",
                           "yyyy-dd",
                           "yyyy-MM-HH",
                           "yyyy-mm-dd",
                           "yyyy-ww",
                           "yyyy-DD",
                           "yyyy-MM-dd-mm",
                           "EEE yyyy-MM-dd"}) {
    const Pattern pattern{text};
    CAPTURE(text, pattern.disorder());
    CHECK(pattern.disorder().empty() == labels_rise(pattern));
    if (!pattern.disorder().empty()) continue;
    for (const char* time : {"2024-12-31 23:59:58.123456", "1970-01-01", "2024-02-29 13:05"}) {
      const std::string label = pattern.format(as_if_utc(reading(time)), Zone{});
      CHECK(pattern.parse(label) == round_down(reading(time), pattern.unit()));
    }
  }
  CHECK(Pattern{"'yyyy'"}.disorder() == "it prints no date");
}

TEST_CASE("only a label that prints back as itself parses") {
  for (const char* label : {"", "2026-02-30", "2024-24-02", "2024-1-02", "2024-01-02 ", "2024-01",
                            "0000-01-01", "-024-01-01", "2024/01/02", "unknown"}) {
    CAPTURE(label);
    CHECK_FALSE(Pattern{"yyyy-MM-dd"}.parse(label));
  }
  CHECK_FALSE(Pattern{"yyyy-DDD"}.parse("2023-366"));
  CHECK_FALSE(Pattern{"yyyy-Q-MM"}.parse("2023-1-04"));
  CHECK_FALSE(Pattern{"yyyy-MM-dd EEE"}.parse("2024-01-01 Tue"));
  CHECK_FALSE(Pattern{"yyyy-MM-dd-HHXXX"}.parse("2024-01-01-00-08:00"));
}

TEST_CASE("users' text stays text") {
  CHECK(printable("é\x1b[2J\xff") == "é\\x1b[2J\\xff");
  CHECK(printable("\xe2\x82 \xed\xa0\x80\xc2\x85") == R"(\xe2\x82 \xed\xa0\x80\xc2\x85)");
  CHECK(display_width("a表e\u0301😀") == 6);
  CHECK(cut_to_width("a表e\u0301😀", 2) == "a");
  CHECK(cut_to_width("a表e\u0301😀", 5) == "a表e\u0301");
  CHECK(cut_to_width("a表", 3) == "a表");
  CHECK(shell_word("America/Los_Angeles") == "America/Los_Angeles");
  CHECK(shell_word("") == "''");
  CHECK(shell_word("a'T'b") == "\"a'T'b\"");
  CHECK(shell_word("$(x)'") == "'$(x)'\\'''");
  CHECK(shell_word("a\n'\\") == "$'a\\x0a\\'\\\\'");
  CHECK(did_you_mean("los_angeles", zone_names()) == "Did you mean 'America/Los_Angeles'? ");
  CHECK(did_you_mean("zzzzzzzzzz", zone_names()).empty());
}
