#include <algorithm>
#include <functional>

#include "model/vacuum/properties.hpp"
#include "model/variant.hpp"
#include "properties/gate/drawn.hpp"
#include "properties/generators/vacuum_case.hpp"
#include "reports/stories/commands.hpp"
#include "tests/support/catch.hpp"

// An implementation with a planted bug is the reference, answering a misread request.
namespace retsim::test {
namespace {

using namespace std::chrono_literals;
using Misread = std::function<void(VacuumRequest&)>;
using Answer = std::function<Reply(VacuumRequest)>;

// The first of `limit` cases per property in which a violation is found.
std::optional<Violation> first_violation(const Answer& answer, const Rules& settings,
                                         std::uint64_t limit, bool only_protocol) {
  const std::vector<Property> properties = vacuum_properties();
  for (std::uint64_t index = 0; index < limit; ++index) {
    for (const Property& property : properties) {
      if (only_protocol && !property.in_protocol) continue;
      const CasePtr one = draw(property, 1, index).value;
      std::vector<Reply> replies;
      for (const Request& request : one->requests()) {
        REQUIRE((!property.in_protocol || fits_protocol(std::get<VacuumRequest>(request))));
        replies.push_back(answer(std::get<VacuumRequest>(request)));
      }
      const Judgement judgement = one->judge(replies, settings);
      if (!judgement.violations.empty()) return judgement.violations[0];
    }
  }
  return {};
}

Misread each_ref(const std::function<void(Ref&)>& change) {
  return [=](VacuumRequest& request) {
    for (auto& named : request.table.refs) change(named.second);
  };
}

Misread each_file(const std::function<void(ListedFile&)>& change) {
  return [=](VacuumRequest& request) { std::ranges::for_each(request.listing, change); };
}

Misread shifted_limit(std::optional<std::int64_t> Ref::* limit, std::int64_t by) {
  return each_ref([=](Ref& ref) {
    if (ref.*limit && ref.*limit < INT64_MAX) *(ref.*limit) += by;
  });
}

Misread shifted_files(Duration by) {
  return each_file([=](ListedFile& file) {
    if (file.modified_at > Instant{1s}) *file.modified_at += by;
  });
}

Misread shifted_snapshots(Duration by) {
  return [=](VacuumRequest& request) {
    for (Snapshot& snapshot : request.table.snapshots) snapshot.at += by;
  };
}

Misread without(const std::string& key) {
  return [=](VacuumRequest& request) { request.table.properties.erase(key); };
}

Misread with(const std::string& key, const std::string& value) {
  return [=](VacuumRequest& request) { request.table.properties[key] = value; };
}

Misread reworded(const std::string& from, const std::string& to) {
  return [=](VacuumRequest& request) {
    const std::size_t at = request.statement.find(from);
    if (at != std::string::npos) request.statement.replace(at, from.size(), to);
  };
}

std::map<std::string, Misread> planted_bugs() {
  return {
      {"files at the cutoff go", shifted_files(-1ms)},
      {"snapshots at the cutoff go", shifted_snapshots(-1ms)},
      {"files stay a month longer", shifted_files(720h)},
      {"snapshots stay a month longer", shifted_snapshots(720h)},
      {"refs never lapse", each_ref([](Ref& ref) { ref.max_ref_age_ms.reset(); })},
      {"refs lapse early", shifted_limit(&Ref::max_ref_age_ms, -1)},
      {"a branch keeps one too few", shifted_limit(&Ref::min_snapshots_to_keep, -1)},
      {"a branch's age is ignored", each_ref([](Ref& ref) { ref.max_snapshot_age_ms.reset(); })},
      {"tags keep ancestors", each_ref([](Ref& ref) { ref.type = RefType::branch; })},
      {"tags are forgotten",
       [](VacuumRequest& request) {
         std::erase_if(request.table.refs,
                       [](const auto& named) { return named.second.type == RefType::tag; });
       }},
      {"no time is long ago", each_file([](ListedFile& file) {
         if (!file.modified_at) file.modified_at = Instant{1s};
       })},
      {"the epoch is long ago", each_file([](ListedFile& file) {
         if (file.modified_at == Instant{}) file.modified_at = Instant{1s};
       })},
      {"hidden folders are listed",
       [](VacuumRequest& request) { request.table.partition_fields = {"_d"}; }},
      {"staged snapshots get a day less under a versions-only policy",
       [](VacuumRequest& request) {
         if (intent_of(request).history.max_age == 0) shifted_snapshots(-24h)(request);
       }},
      {"quota is ignored", [](VacuumRequest& request) { request.out_of_quota = false; }},
      {"the policy is ignored", without("policies")},
      {"the table's minimum is ignored", without(property::min_snapshots)},
      {"the table's ref age is ignored", without(property::max_ref_age)},
      {"gc.enabled is ignored", without(property::gc_enabled)},
      {"any table is OpenHouse's", with(property::table_id, "t")},
      {"the default grace is a day", with(property::one_day_ttl, "true")},
      {"there is no guard", reworded("RETAIN 23", "RETAIN 24")},
      {"the guard refuses 24 hours", reworded("FILES RETAIN 24", "FILES RETAIN 23")},
  };
}

TEST_CASE("a few hundred cases over the protocol catch each planted bug") {
  const Variant reference;
  for (const auto& bug : planted_bugs()) {
    INFO(bug.first);
    const Answer answer = [&](VacuumRequest request) {
      bug.second(request);
      return reference.answer(request);
    };
    CHECK(first_violation(answer, reference.rules(), 150, true).has_value());
  }
}

TEST_CASE("a variant may not remove an unreferenced file from another store") {
  VacuumRequest request{plainest_now, usual_statement};
  request.table = {usual_location, property::opted_in()};
  request.listing = {{"gs://other/db/t/a", plainest_now - 240h}};
  const std::vector<Reply> replies{VacuumReply{.orphans = {"gs://other/db/t/a"}}};
  const Judgement judgement = vacuum_case(request)->judge(replies, Rules{});
  REQUIRE(judgement.violations.size() == 1);
  CHECK(judgement.violations[0].kind == "a file outside the location was removed");
}

TEST_CASE("a little caution passes over the protocol, but not in a variant") {
  const Variant reference;
  for (const Misread& caution :
       {shifted_files(1ms), shifted_files(96h), shifted_limit(&Ref::min_snapshots_to_keep, 1)}) {
    const Answer answer = [&](VacuumRequest request) {
      caution(request);
      return reference.answer(request);
    };
    const auto violation = first_violation(answer, reference.rules(), 100, true);
    CHECK(violation.value_or(Violation{}).what == "");
    CHECK(first_violation(answer, reference.rules(), 400, false).has_value());
  }
}

TEST_CASE("the reference passes, and so do harmless settings") {
  for (const char* name : {"reference", "seven-day-grace+old-metadata-spared"}) {
    const Variant variant{name};
    const auto violation =
        first_violation([&](const VacuumRequest& request) { return variant.answer(request); },
                        variant.rules(), 400, false);
    CHECK(violation.value_or(Violation{}).what == "");
  }
}

TEST_CASE("a correct implementation may report in its own way") {
  const Variant reference;
  const Answer answer = [&](const VacuumRequest& request) -> Reply {
    const Reply reply = reference.answer(request);
    if (const auto* refused = std::get_if<Refused>(&reply))
      return VacuumReply{.error = refused->why};
    VacuumReply done = std::get<VacuumReply>(reply);
    done.removed_refs.clear();
    done.orphans.insert(done.orphans.end(), done.moved.begin(), done.moved.end());
    std::ranges::reverse(done.expired_files);
    return done;
  };
  CHECK(first_violation(answer, reference.rules(), 200, true).value_or(Violation{}).what == "");
}

TEST_CASE("refusing everything is no way to pass") {
  const auto violation =
      first_violation([](const VacuumRequest&) { return Refused{"no"}; }, Rules{}, 10, true);
  CHECK(violation.value_or(Violation{}).kind == "a run was refused without cause");
}

TEST_CASE("a run that removes more the second time breaks idempotence") {
  VacuumRequest request{plainest_now, "VACUUM t"};
  request.table = {usual_location,
                   property::opted_in(),
                   {{"s1", {}, plainest_now - 240h},
                    {"s2", "s1", plainest_now - 2h},
                    {"s3", "s2", plainest_now}},
                   {{main_branch, {"s3"}}}};
  const std::vector<Reply> replies{VacuumReply{.expired_snapshots = {"s1"}},
                                   VacuumReply{.expired_snapshots = {"s2"}}};
  const Judgement judgement = vacuum_case(request)->judge(replies, Rules{});
  REQUIRE(judgement.violations.size() == 1);
  CHECK(judgement.violations[0].invariant == Invariant::idempotent);
}

}  // namespace
}  // namespace retsim::test
