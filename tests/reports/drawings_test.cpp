#include "reports/drawings/drawings.hpp"

#include "reports/drawings/canvas.hpp"
#include "tests/support/catch.hpp"

namespace retsim::reports {
namespace {

using namespace std::chrono_literals;
using test::contains;

TEST_CASE("a long timeline keeps the partitions at the promise") {
  RetentionTimeline timeline{.now = Instant{1000h}, .promise = Instant{500h}};
  for (int hour = 0; hour < 1000; ++hour) {
    using Fate = RetentionTimeline::Fate;
    timeline.partitions.push_back({"p" + std::to_string(hour), Instant{hour * 1h},
                                   Instant{(hour + 1) * 1h},
                                   hour < 500 ? Fate::dropped : Fate::kept});
  }
  const std::string svg = svg_element(timeline);
  for (const char* name : {">p499<", ">p500<", ">p999<"}) CHECK(contains(svg, name));
  CHECK_FALSE(contains(svg, ">p250<"));
}

TEST_CASE("a moment with seconds keeps its date") {
  const std::string svg = svg_element(RetentionTimeline{.now = Instant{48h + 7s}});
  CHECK(contains(svg, ">1970-01-03<"));
  CHECK(contains(svg, ">00:00:07<"));
}

TEST_CASE("a long race keeps its losing step") {
  RaceLanes lanes;
  for (int step = 1; step <= 500; ++step) {
    lanes.steps.push_back({.actor = "a", .action = std::to_string(step), .losing = step == 300});
  }
  const std::string svg = svg_element(lanes);
  for (const char* words : {"260 earlier steps", "breaks here", "200 later steps"}) {
    CHECK(contains(svg, words));
  }
}

TEST_CASE("a VACUUM keeps its wrong fates among many, and takes any time") {
  VacuumTimeline timeline{.now = Instant{2000h}, .expiry_cutoff = start_of_year_1 - 1000h};
  for (int hour = 0; hour < 1000; ++hour) {
    timeline.files.push_back(
        {.name = "data/f" + std::to_string(hour), .at = Instant{hour * 3h}, .is_wrong = hour == 3});
  }
  for (const double width : {drawing_width, narrow_drawing_width}) {
    const std::string svg = svg_element(timeline, width);
    for (const char* words : {">data/f3<", "wrongly kept", "990 files", "year 1"}) {
      CHECK(contains(svg, words));
    }
  }
}

TEST_CASE("a word that does not fit is cut short by the columns that it takes") {
  CHECK(fitted("ééééé", 3.5 * letter_width) == "éé…");
  CHECK(fitted("ééé", 3.5 * letter_width) == "ééé");
  CHECK(fitted("表表表", 4.5 * letter_width) == "表…");
}

TEST_CASE("empty and backward pictures are drawn without a fault") {
  RetentionTimeline backward{.partitions = {{"p", Instant{2h}, Instant{1h}}}};
  for (const Picture& picture : {Picture{}, Picture{RetentionTimeline{}}, Picture{backward},
                                 Picture{RaceLanes{}}, Picture{AnalyzerTimeline{}}}) {
    const std::string svg = svg_file(picture, "caption", "footnote");
    CHECK(contains(svg, ">caption</text>"));
    CHECK_FALSE(contains(svg, "nan"));
    CHECK_FALSE(contains(svg, "height=\"-"));
  }
}

}  // namespace
}  // namespace retsim::reports
