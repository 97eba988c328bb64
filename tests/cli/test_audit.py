"""What `retsim audit` finds in real tables, and how it tells it."""

import gzip
import json
import os
import shutil
from datetime import date, datetime, timedelta

import pytest
from audit_samples import (
    EVENTS,
    LOCATION,
    NOW,
    SAMPLES,
    add_to_inventory,
    assert_as_expected,
    audit,
    copy_of,
    current_metadata,
    edit_metadata,
    expected_of,
    finished,
    inventory_rows,
    one_commit,
)
from table_writer import DELETED, EPOCH, POSITION_DELETES, TableWriter, block

BACKUP = ["--property", "retention.backup.enabled=true"]
CLICKS, METRICS, ORDERS = SAMPLES[1:]


def sample(retsim, table, *flags, **more):
    return audit(retsim, table, *flags, now=expected_of(table)["now"], **more)


@pytest.mark.parametrize("table", SAMPLES, ids=lambda table: table.name)
def test_each_sample_gives_its_expected_answer(retsim, table):
    assert_as_expected(sample(retsim, table), table)


def test_the_json_names_its_format(retsim):
    found = audit(retsim, EVENTS)
    assert (found["format"], found["version"], found["safety"]) == ("retsim-audit", 1, "safe")


def test_a_metadata_file_or_its_folder_stands_for_the_table(retsim):
    assert_as_expected(audit(retsim, current_metadata(EVENTS)), EVENTS)
    assert_as_expected(audit(retsim, EVENTS / "metadata"), EVENTS)


def test_the_folder_is_the_listing_and_is_left_untouched(retsim, events):
    for path, _, at in inventory_rows():
        file = events / path.removeprefix(f"{LOCATION}/")
        file.touch()
        microseconds = (datetime.fromisoformat(at) - EPOCH) // timedelta(microseconds=1)
        os.utime(file, ns=(microseconds * 1000,) * 2)
    for name in ["expected.json", "inventory.csv"]:
        (events / name).unlink()
    before = {path: path.stat().st_mtime_ns for path in events.rglob("*")}
    assert_as_expected(audit(retsim, events, inventory=None), EVENTS)
    assert {path: path.stat().st_mtime_ns for path in events.rglob("*")} == before


def test_no_data_file_is_needed_and_metadata_may_be_gzipped(retsim, events):
    shutil.rmtree(events / "data")
    file = current_metadata(events)
    file.write_bytes(gzip.compress(file.read_bytes()))
    assert_as_expected(audit(retsim, events), EVENTS)
    file.rename(f"{file}.gz")
    assert_as_expected(audit(retsim, events), EVENTS)


def test_metadata_files_may_lie_at_the_top_of_the_table(retsim, events, tmp_path):
    for file in [events / "inventory.csv", *events.glob("metadata/*.json")]:
        (events / file.name).write_text(file.read_text().replace("/metadata/0000", "/0000"))
    for file in events.glob("metadata/*.json"):
        file.unlink()
    expected = expected_of(EVENTS)
    for found in [audit(retsim, events), audit(retsim, tmp_path)["tables"][0]]:
        assert "metadata/" + found["metadata"] == expected["metadata"]
        assert_as_expected(found | {"metadata": expected["metadata"]}, EVENTS)


def test_it_says_what_is_kept_past_its_age_and_why(retsim):
    found = sample(retsim, ORDERS)
    reasons = " ".join(one["reason"] for one in found["snapshots"] if one["pinned"])
    assert "tag" in reasons and "at any age" in reasons
    assert found["removed_refs"] and found["totals"]["pinned"]["files"] > 0
    assert "does not read as a time" in str(found["retention"]["partitions"])
    assert "no usable field" in str(sample(retsim, METRICS)["retention"]["partitions"])


def test_totals_add_up_to_the_listing(retsim):
    found = audit(retsim, EVENTS)
    sizes = {path.removeprefix(f"{LOCATION}/"): int(size) for path, size, _ in inventory_rows()}
    for key in ["orphans", "expired_files"]:
        assert found["totals"][key]["bytes"] == sum(sizes[path] for path in found[key])
    summary = json.loads(current_metadata(EVENTS).read_text())["snapshots"][-1]["summary"]
    assert found["totals"]["current"]["rows"] == int(summary["total-records"])


def test_a_variant_that_drops_early_exits_1_and_says_by_how_long(retsim):
    found = sample(retsim, CLICKS, "--variant", "openhouse", status=1)
    early = {loss["name"]: loss["early_seconds"] for loss in found["too_early"]}
    # Its last row is from 05:59:59, and 30 whole hours of Kolkata's clock end at 12:30 next day.
    assert early["ts_hour=2026-06-09-05"] == 30 * 60
    assert found["outlook"][0]["early_seconds"] > 0


def test_the_outlook_names_the_next_clock_change(retsim):
    what_if = ["--variant", "openhouse", "--keep", "24h", "--zone", "America/Los_Angeles"]
    found = sample(retsim, ORDERS, *what_if, "--pattern", "yyyy-MM-dd-HH", status=None)
    assert any("2027-03-14" in hazard["cause"] for hazard in found["outlook"])
    assert not sample(retsim, ORDERS, "--variant", "late-refusal")["outlook"]


def test_a_variant_that_vacuums_early_exits_1(retsim, events):
    huge = ["--statement", "VACUUM t RETAIN 99999999 HOURS", "--variant", "huge-retain-flips-era"]
    assert {loss["kind"] for loss in audit(retsim, events, *huge, status=1)["too_early"]} == {
        "snapshot",
        "file",
    }
    add_to_inventory(events, "data/copied", at="2026-08-08T02:00:00Z")
    replica = ["--property", "openhouse.tableType=REPLICA_TABLE", "--statement"]
    replica += ["VACUUM t REMOVE ORPHAN FILES RETAIN 24 HOURS", "--variant"]
    losses = audit(retsim, events, *replica, "replica-grace-ignored", status=1)["too_early"]
    assert {loss["name"]: loss["early_seconds"] for loss in losses}["data/copied"] == 86400


def test_a_marked_file_is_moved_and_openhouse_loses_it(retsim, events):
    add_to_inventory(events, ".backup/data/ts_day=2026-08-02/data_manifest_1.json")
    stray = "data/ts_day=2026-08-02/stray-old.parquet"
    found = audit(retsim, events)
    assert stray in found["moved"] and stray not in found["orphans"]
    losses = audit(retsim, events, "--variant", "backup-bypassed", status=1)["too_early"]
    assert stray in [loss["name"] for loss in losses]


def test_a_partition_dropped_without_its_backup_is_a_loss(retsim):
    # Clocks went forward on 8 March, so 24 hours before 00:30 on the 9th is still the 7th.
    now = "2026-03-09T00:30-07:00"
    flags = ["--keep", "1d", "--zone", "America/Los_Angeles", "--variant", "backup-dst-drift"]
    audit(retsim, ORDERS, *flags, now=now)
    found = audit(retsim, ORDERS, *flags, *BACKUP, now=now, status=1)
    assert [loss["name"] for loss in found["too_early"]] == ["datepartition=2026-03-07"]


def test_a_backup_that_splits_a_partition_is_noted(retsim):
    assert audit(retsim, EVENTS, *BACKUP)["notes"] == []
    [note] = audit(retsim, EVENTS, *BACKUP, "--variant", "openhouse")["notes"]
    assert "falls inside ts_day=2026-08-04" in note


def test_a_missing_file_is_named(retsim, events):
    lost = expected_of(events)["retention"]["dropped_files"][0]
    lines = (events / "inventory.csv").read_text().splitlines(keepends=True)
    (events / "inventory.csv").write_text("".join(line for line in lines if lost not in line))
    found = audit(retsim, events, status=1)
    assert [(file["path"], file["reason"]) for file in found["missing"]] == [
        (lost, "the current snapshot needs it")
    ]
    assert (found["verdict"], found["safety"]) == ("fail", "damaged")
    assert_as_expected(found, EVENTS)


def test_flags_stand_in_for_the_properties_of_a_table_outside_openhouse(retsim, events):
    edit_metadata(events, lambda metadata: metadata.update(properties={}))
    found = audit(retsim, events, "--runner", "command")
    assert "--opt-in" in found["refusal"] and "--keep" in found["retention"]["refusal"]
    assert not found["orphans"] + found["expired_snapshots"]
    what_if = ["--keep", "5d", "--zone", "America/Los_Angeles", "--history", "2d"]
    statement = ["--statement", expected_of(EVENTS)["vacuum"]]
    assert_as_expected(audit(retsim, events, *what_if, *statement), EVENTS)


def test_the_scheduled_jobs_can_stand_in_for_the_statement(retsim):
    expiry = audit(retsim, EVENTS, "--runner", "expiry-job")
    assert expiry["expired_snapshots"] == expected_of(EVENTS)["expired_snapshots"]
    assert not expiry["expired_files"] + expiry["orphans"]
    orphans = audit(retsim, EVENTS, "--runner", "orphan-job")["orphans"]
    assert orphans == ["data/ts_day=2026-08-02/stray-old.parquet"]


def day(number):
    return (date(2026, 8, number) - EPOCH.date()).days


def hour(at):
    return day(8) * 24 + at


# On the 10th in Tokyo, one day is kept from 00:00 on the 9th, which is 15:00Z on the 8th.
@pytest.mark.parametrize(
    ("column", "transform", "last_dropped", "first_kept"),
    [
        ("timestamptz", "day", day(7), day(8)),
        ("timestamptz", "hour", hour(14), hour(15)),
        ("timestamp", "hour", hour(23), hour(24)),
        ("timestamp", "day", day(8), day(9)),
        ("date", "identity", day(8), day(9)),
        ("date", "month", 56 * 12 + 6, 56 * 12 + 7),
        ("timestamp", "year", 55, 56),
        ("timestamptz", "identity", hour(15) * 3600 * 10**6 - 1, hour(15) * 3600 * 10**6),
        ("timestamptz_ns", "identity", hour(15) * 3600 * 10**9 - 1, hour(15) * 3600 * 10**9),
        ("string", "identity", "2026-08-08", "2026-08-09"),
    ],
)
def test_each_kind_of_partition_is_cut_at_its_edge(
    retsim, tmp_path, column, transform, last_dropped, first_kept
):
    absurd = "" if column == "string" else -(2**63) if column != "timestamptz_ns" else 2**63 - 1
    values = [last_dropped, first_kept, None, absurd]
    table = one_commit(tmp_path, values, column=column, transform=transform, version=3)
    found = audit(retsim, table, "--keep", "1d", "--zone", "Asia/Tokyo", "--column", "ts")
    assert found["retention"]["dropped_files"] == ["data/0"]
    assert "null partition" in found["notes"][0]


def test_a_pattern_on_a_column_of_times_is_not_ignored_in_silence(retsim, events):
    found = audit(retsim, events, "--column", "ts", "--pattern", "yyyy")
    assert "The pattern 'yyyy' is not used" in found["notes"][0]


def test_a_manifest_that_was_replaced_puts_no_null_partition_at_risk(retsim, tmp_path):
    table = TableWriter(tmp_path)
    entries = [table.entry("data/old", day(1)), table.entry("data/null", None)]
    table.commit([table.manifest("both", block("deflate", entries), 2, NOW)], NOW)
    apart = [table.manifest(f"m{n}", block("deflate", [e]), 1, NOW) for n, e in enumerate(entries)]
    table.commit(apart, NOW)
    found = audit(retsim, finished(table, ["old", "null"], NOW), "--keep", "1d")
    assert (found["retention"]["dropped_files"], found["notes"]) == (["data/old"], [])


@pytest.mark.parametrize("codec", ["null", "deflate", "snappy", "zstandard"])
def test_delete_files_are_needed_and_deleted_entries_are_not(retsim, tmp_path, codec):
    table = TableWriter(tmp_path, codec=codec)
    old = NOW - timedelta(days=9)

    def manifest(name, live, *entries, content=0):
        return table.manifest(name, block(codec, entries), live, old, content)

    first = manifest("m1", 2, table.entry("data/a", 1), table.entry("data/b", 1))
    expired = table.commit([first], old)
    second = manifest("m2", 1, table.entry("data/a", 1, DELETED), table.entry("data/b", 1))
    deletes = manifest("m3", 1, table.entry("data/d", 1, content=POSITION_DELETES), content=1)
    table.commit([second, deletes], old)
    found = audit(retsim, finished(table, "abdx", old), "--keep", "1d")
    assert found["expired_snapshots"] == [expired] == ["9000000000000000001"]
    assert found["expired_files"] == ["data/a", first.path, f"metadata/snap-{expired}.avro"]
    assert found["orphans"] == ["data/x"]
    assert found["retention"]["dropped_files"] == ["data/b"]


def test_format_1_may_list_manifests_in_the_metadata(retsim, tmp_path):
    table = one_commit(tmp_path, [day(1)], version=1)
    file = table / "metadata/v1.metadata.json"
    metadata = json.loads(file.read_text())
    del metadata["snapshots"][0]["manifest-list"]
    metadata["snapshots"][0]["manifests"] = ["s3://lake/db/t/metadata/m.avro"]
    metadata["schema"] = metadata.pop("schemas")[0]
    metadata["partition-spec"] = metadata.pop("partition-specs")[0]["fields"]
    file.write_text(json.dumps(metadata))
    assert audit(retsim, table, "--keep", "1d")["retention"]["dropped_files"] == ["data/0"]


def test_a_fleet_goes_on_past_a_broken_table(retsim, tmp_path):
    copy_of(EVENTS, tmp_path / "db")
    current_metadata(copy_of(CLICKS, tmp_path / "db")).write_text("{")
    fleet = audit(retsim, tmp_path, status=3)
    broken, whole = fleet["tables"]
    assert (broken["table"], broken["verdict"]) == ("db/clicks_hourly", "unknown")
    assert "not JSON" in broken["doubts"][0]["cause"]
    assert_as_expected(whole, EVENTS)


@pytest.mark.parametrize("store", ["s3://lake/", "/", ""])
def test_a_fleet_shares_one_inventory(retsim, tmp_path, store):
    rows = [row for table in SAMPLES for row in inventory_rows(table)]
    listing = tmp_path / "bucket.csv"
    listing.write_text("".join(",".join(row).replace("s3://lake/", store) + "\n" for row in rows))
    alone = [audit(retsim, copy_of(table, tmp_path / "lake")) for table in SAMPLES]
    fleet = audit(retsim, tmp_path / "lake", inventory=listing)["tables"]
    assert fleet == sorted(alone, key=lambda found: found["table"])


def test_text_and_html_keep_a_name_as_text(retsim, events):
    add_to_inventory(events, "data/<script>\x1b[2J")
    flags = ["audit", events, "--inventory", "inventory.csv", "--now", "2026-08-10T02:00Z"]
    text = retsim(*flags).stdout
    assert "<script>" in text and "\x1b" not in text
    page = retsim(*flags, "--format", "html").stdout
    assert "&lt;script&gt;" in page and "<script>" not in page and "<svg" in page


@pytest.mark.parametrize("table", SAMPLES, ids=lambda table: table.name)
@pytest.mark.parametrize("variant", ["reference", "openhouse"])
def test_the_scenario_carries_on_in_the_simulator(retsim, tmp_path, table, variant):
    flags = ["audit", table, "--inventory", "inventory.csv", "--now", expected_of(table)["now"]]
    scenario = tmp_path / "table.yaml"
    scenario.write_text(retsim(*flags, "--format", "scenario").stdout)
    audited = retsim(*flags, "--variant", variant, status=None).returncode
    retsim("run", scenario, "--variant", variant, status=audited)
