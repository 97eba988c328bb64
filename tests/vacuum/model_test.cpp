#include <algorithm>
#include <map>

#include "cli/flags/vacuum.hpp"
#include "model/time/time_text.hpp"
#include "model/vacuum/backup.hpp"
#include "model/vacuum/expiry.hpp"
#include "model/vacuum/orphans.hpp"
#include "model/vacuum/path.hpp"
#include "model/vacuum/statement.hpp"
#include "model/vacuum/wording.hpp"
#include "properties/generators/vacuum_case.hpp"
#include "tests/support/catch.hpp"

namespace retsim::test {
namespace {

using Names = std::vector<std::string>;
using Flags = std::map<std::string, Names, std::less<>>;

const VacuumRules reference;

VacuumRequest request_of(const Flags& flags) {
  return cli::request_from_flags(
      [&](std::string_view flag) {
        return flags.contains(flag) ? flags.find(flag)->second : Names{};
      },
      plainest_now);
}

VacuumReply run(const Flags& flags) { return decide(reference, request_of(flags)); }
Names expired(const Flags& flags) { return run(flags).expired_snapshots; }
std::string refusal(const Flags& flags) {
  return error_of([&] { run(flags); });
}

OrphanVerdict verdict_on(const std::string& file, Flags flags = {}) {
  flags["--file"] = {file};
  const VacuumRequest request = request_of(flags);
  const Phase phase = plan(reference, request).front();
  return scan_orphans(reference, phase, request.table, request.listing, request.aliases)
      .verdicts[0];
}

TEST_CASE("the grammar accepts what Spark accepts") {
  CHECK(parse_vacuum("VACUUM t") == VacuumStatement{{"t"}});
  CHECK(parse_vacuum(" vacuum/**/a . `b``c` -- x\nRemove orphan FILES retain 007 hours ") ==
        VacuumStatement{{"a", "b`c"}, true, 7});
  CHECK(parse_vacuum("VACUUM remove.retain RETAIN 2147483647 HOURS") ==
        VacuumStatement{{"remove", "retain"}, false, 2147483647});
  CHECK(parse_vacuum("VACUUM 1st").table == Names{"1st"});
  const VacuumStatement odd{{"a b", "30d", "x`"}, true, 0};
  CHECK(parse_vacuum(to_text(odd)) == odd);
}

TEST_CASE("the grammar refuses the rest, and names the character") {
  for (const char* text :
       {"", "VACUUM", "VACUUM t;", "VACUUM TABLE db.t", "VACUUM 123", "VACUUM 30d", "VACUUM t.",
        "VACUUM `t", "VACUUM t /*", "VACUUM t RETAIN 5 DAYS", "VACUUM t RETAIN 1 HOUR",
        "VACUUM t RETAIN 24HOURS", "VACUUM t RETAIN -1 HOURS", "VACUUM t RETAIN 1.5 HOURS",
        "VACUUM t RETAIN 2147483648 HOURS", "VACUUM t RETAIN 99999999999999999999 HOURS",
        "VACUUM t RETAIN 24 HOURS REMOVE ORPHAN FILES"}) {
    INFO(text);
    CHECK(contains(error_of([&] { parse_vacuum(text); }), "character"));
  }
  CHECK(contains(error_of([] { parse_vacuum("VACUUM t RETAIN 5 DAYS"); }), "character 19"));
}

TEST_CASE("each gate refuses, and says how to pass it") {
  CHECK(contains(refusal({{"--unset", {"openhouse.tableId"}}}), "OpenHouse"));
  CHECK(contains(refusal({{"--property", {"openhouse.vacuum.enabled= true"}}}), "to true"));
  CHECK(contains(refusal({{"--property", {"gc.enabled=no"}}}), "gc.enabled"));
  CHECK(
      contains(refusal({{"--statement", {"VACUUM t REMOVE ORPHAN FILES RETAIN 23 HOURS"}}}), "24"));
  CHECK(refusal({{"--statement", {"VACUUM t REMOVE ORPHAN FILES RETAIN 24 HOURS"}}}).empty());
  CHECK(refusal({{"--property", {"maintenance.disabled=true"}}}).empty());
  CHECK(contains(
      refusal({{"--property", {"maintenance.disabled=true"}}, {"--runner", {"orphan-job"}}}),
      "skips"));
}

TEST_CASE("a snapshot exactly at the cutoff stays") {
  CHECK(expired({{"--snapshot", {"3d1ms", "3d", "1h"}}}) == Names{"s1"});
  CHECK(expired({{"--snapshot", {"2629746001ms", "2629746s", "1h"}}, {"--history", {"1mo"}}}) ==
        Names{"s1"});
}

TEST_CASE("RETAIN replaces the policy's age and its count, but not a branch's") {
  Flags flags{
      {"--snapshot", {"9d", "8d", "7d", "6d"}}, {"--history", {"1d"}}, {"--versions", {"3"}}};
  CHECK(expired(flags) == Names{"s1"});
  flags["--statement"] = {"VACUUM t RETAIN 0 HOURS"};
  CHECK(expired(flags) == Names{"s1", "s2", "s3"});
  flags["--branch"] = {"main=s4,max-snapshot-age=8d"};
  CHECK(expired(flags) == Names{"s1"});
  flags["--branch"] = {"main=s4,min-snapshots=2"};
  CHECK(expired(flags) == Names{"s1", "s2"});
}

TEST_CASE("a tag keeps one snapshot until it lapses, and main never lapses") {
  Flags flags{{"--snapshot", {"9d", "8d", "7d"}}, {"--tag", {"v=s2,max-ref-age=8d"}}};
  CHECK(expired(flags) == Names{"s1"});
  flags["--tag"] = {"v=s2"};
  flags["--property"] = {"history.expire.max-ref-age-ms=1"};
  CHECK(expired(flags) == Names{"s1", "s2"});
  CHECK(run(flags).removed_refs == Names{"v"});
}

TEST_CASE("a ref's ages count whole milliseconds, as Iceberg's clock does") {
  VacuumRequest request = request_of({{"--snapshot", {"9d", "8d", "7d"}},
                                      {"--tag", {"v=s1,max-ref-age=9d"}},
                                      {"--branch", {"main=s3,max-snapshot-age=8d"}}});
  request.now += Duration{999};
  CHECK(decide(reference, request).expired_snapshots.empty());
  request.now += Duration{1};
  CHECK(decide(reference, request).expired_snapshots == Names{"s1", "s2"});
}

TEST_CASE("the walk along a branch stops at the first snapshot that fails") {
  CHECK(expired({{"--snapshot", {"1h", "9d", "1m"}}}) == Names{"s1", "s2"});
}

TEST_CASE("no count protects a snapshot that is on no branch") {
  CHECK(expired({{"--snapshot", {"9d", "4d,staged", "3d,staged"}}, {"--versions", {"5"}}}) ==
        Names{"s2"});
}

TEST_CASE("expiry frees what no remaining snapshot needs, spelt as listed") {
  const VacuumReply reply =
      run({{"--snapshot", {"9d,file=s3a://lake/db/t//a,file=b,file=/elsewhere/c", "8d,file=b"}},
           {"--file", {"a@1m"}}});
  CHECK(reply.expired_files == Names{"/elsewhere/c", "s3://lake/db/t/a"});
}

TEST_CASE("manifests and pooled paths count as a snapshot's files") {
  VacuumRequest request = request_of({{"--snapshot", {"9d", "8d"}}});
  request.table.pool = {"/old", "/shared"};
  request.table.manifests = {{{"/m0"}, {0, 1}}, {{"/m1"}, {1}}};
  request.table.snapshots[0].manifests = {0};
  request.table.snapshots[1].manifests = {1};
  CHECK(decide(reference, request).expired_files == Names{"/m0", "/old"});
}

TEST_CASE("out of quota, only a run that must commit fails") {
  Flags flags{{"--snapshot", {"9d"}}, {"--file", {"o@9d"}}, {"--out-of-quota", {""}}};
  CHECK(run(flags) == VacuumReply{.orphans = {"s3://lake/db/t/o"}});
  flags["--snapshot"].emplace_back("8d");
  CHECK(run(flags).error.has_value());
  CHECK(run(flags).orphans.size() == 1);
  CHECK(expired(flags).empty());
}

TEST_CASE("each listed file gets a verdict with its reason") {
  using enum OrphanVerdict;
  CHECK(verdict_on("a@3d1ms") == remove);
  CHECK(verdict_on("a@3d") == keep_too_young);
  CHECK(verdict_on("a@unknown") == keep_age_unknown);
  CHECK(verdict_on("a@1970-01-01T00:00Z") == keep_age_unknown);
  CHECK(verdict_on("s3://lake/db/t2/a@9d") == keep_outside);
  CHECK(verdict_on("s3://other/db/t/a@9d") == keep_outside);
  CHECK(verdict_on("../a@9d") == keep_outside);
  CHECK(verdict_on(".backup/a@9d") == keep_backup);
  CHECK(verdict_on("data/_d=1/a@9d") == keep_hidden);
  CHECK(verdict_on("data/_d=1/a@9d", {{"--partition-field", {"_d"}}}) == remove);
  CHECK(verdict_on("a@9d", {{"--location", {"/_x/.t"}}}) == remove);
  CHECK(verdict_on("metadata/version-hint.text@9d") == keep_referenced);
  CHECK(verdict_on("a b@9d", {{"--snapshot", {"1h,file=a%20b"}}}) == keep_other_spelling);
  CHECK(verdict_on("a b@9d", {{"--snapshot", {"1h,file=a+b"}}}) == keep_other_spelling);
  CHECK(verdict_on("a@9d", {{"--snapshot", {"1h,file=S3A://LAKE/db/t/x/../a"}}}) ==
        keep_referenced);
  CHECK(verdict_on("a@9d", {{"--snapshot", {"1h,file=A"}}}) == remove);
  CHECK(verdict_on("a@9d", {{"--snapshot", {"1h,unreadable"}}}) == keep_in_doubt);
  CHECK(verdict_on("a@9d", {{"--neighbour", {"u"}}}) == keep_in_doubt);
}

TEST_CASE("aliases join authorities in either direction, through chains and circles") {
  const StoredPath one{"hdfs://a/x"};
  const StoredPath other{"hdfs://c/x"};
  CHECK(in_store_of(one, other, {{"a", "b"}, {"b", "c"}}));
  CHECK(in_store_of(one, other, {{"C", "a"}}));
  CHECK(in_store_of(one, other, {{"a", "b"}, {"c", "b"}}));
  CHECK_FALSE(in_store_of(one, other, {{"a", "b"}, {"b", "a"}}));
}

TEST_CASE("no path that needs resolving or unescaping is taken for plain") {
  for (std::size_t size = 17; size < 52; ++size) {
    const std::string plain = '/' + std::string(size - 1, 'a');
    CHECK(is_surely_plain(plain));
    CHECK_FALSE(is_surely_plain('a' + plain));
    CHECK_FALSE(is_surely_plain(plain + '/'));
    for (const std::string_view odd : {"//", "/.", "%", "+"}) {
      for (std::size_t at = 0; at + odd.size() <= size; ++at) {
        const std::string path = std::string{plain}.replace(at, odd.size(), odd);
        CAPTURE(path);
        CHECK_FALSE(is_surely_plain(path));
      }
    }
  }
}

TEST_CASE("a mark covers exactly its own folder") {
  const VacuumRequest request =
      request_of({{"--file", {".backup/data/d=1/data_manifest_1.json@9d"}}});
  const Backup backup{request.table, request.listing};
  CHECK(backup.destination("s3://lake/db/t/data/d=1/a") == "s3://lake/db/t/.backup/data/d=1/a");
  CHECK_FALSE(backup.destination("s3://lake/db/t/data/d=10/a"));
  CHECK_FALSE(backup.destination("s3://lake/db/t/data/d=1/h=0/a"));
  CHECK(Backup::mark_beside("/b/data/d=1/a", parse_instant("1970-01-01T00:00:01Z")) ==
        "/b/data/d=1/data_manifest_1000.json");
}

TEST_CASE("no age overflows into a deletion") {
  const Names old{"1971-01-01T00:00Z", "1h"};
  CHECK(expired({{"--snapshot", old}, {"--history", {"2147483647y"}}}).empty());
  CHECK(expired({{"--snapshot", old}, {"--statement", {"VACUUM t RETAIN 2147483647 HOURS"}}})
            .empty());
  CHECK(
      expired({{"--snapshot", old}, {"--tag", {"v=s1,max-ref-age=9223372036854775807"}}}).empty());
}

TEST_CASE("a broken history is refused before any orphan goes") {
  CHECK(contains(refusal({{"--snapshot", {"9d,parent=s2", "8d"}}, {"--file", {"o@9d"}}}),
                 "ancestor"));
  VacuumRequest request = request_of({{"--snapshot", {"9d", "8d"}}, {"--file", {"o@9d"}}});
  request.table.refs[main_branch].snapshot = "gone";
  CHECK(contains(error_of([&] { decide(reference, request); }), "does not have"));
}

TEST_CASE("a snapshot's reason names the limits that decided it") {
  VacuumRequest request =
      request_of({{"--snapshot", {"10d", "9d", "8d", "7d"}}, {"--versions", {"2"}}});
  request.table.snapshots[0].at = request.now;
  const auto fates = expire(plan(reference, request).back(), request.table).snapshots;
  CHECK(fates[0].expires());
  CHECK(reason_of(fates[0]) == "a later commit on branch 'main' has a time before the cutoff");
  CHECK(contains(reason_of(fates[1]), "and not among its newest 2 snapshots"));
  CHECK(contains(reason_of(fates[2]), "but is among its newest 2 snapshots"));
}

TEST_CASE("the steps compose to the decision") {
  VacuumRequest request =
      request_of({{"--snapshot", {"9d,file=a", "8d,file=b"}}, {"--tag", {"v=s1,max-ref-age=1"}}});
  const Expiry expiry = expire(plan(reference, request).back(), request.table);
  CHECK(files_freed(reference, request.table, expiry) ==
        std::vector<std::string_view>{"s3://lake/db/t/a"});
  remove_expired(expiry, request.table);
  CHECK(request.table.snapshots.size() == 1);
  CHECK(request.table.refs.size() == 1);
  CHECK(decide(reference, request).expired_snapshots.empty());
}

}  // namespace
}  // namespace retsim::test
