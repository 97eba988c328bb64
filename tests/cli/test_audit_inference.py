"""SAFE must hold for every value of each input that audit infers."""

import json
import os
import shutil
from datetime import timedelta

import pytest
from audit_samples import EVENTS, LOCATION, NOW, audit, copy_of, finished, inventory_rows
from table_writer import DELETED, EXISTING, ROWS, TableWriter, block, milliseconds
from test_audit_grounds import OLD, causes, commit, listing, table_with
from test_audit_rows import NOON, OPENHOUSE, REFERENCE, STATUS, check, days, file, micros, table_of

REPLICA = [*OPENHOUSE, "--property", "openhouse.tableType=REPLICA_TABLE"]
REPLICA += ["--statement", "VACUUM t REMOVE ORPHAN FILES RETAIN 24 HOURS"]


@pytest.mark.parametrize(
    ("column", "transform", "rows", "safety"),
    [
        ("string", "", file("2025-01-01", "2026-01-01"), "unknown"),
        ("string", "bucket[2]", file("2025-01-01", "2025-01-02", 1), "unknown"),
        ("string", "truncate[4]", file("2025-01-01", "2025-12-31", "2025"), "unknown"),
        ("string", "truncate[10]", file(partition="2025-01-01"), "unknown"),
        ("string", "", file("2025-01-01", "2026-01-01", nulls=ROWS - 2), "safe"),
        ("string", "", file("2025-01-01"), "safe"),
        ("string", "", file("2026-12-31", "2027-01-01"), "safe"),
        ("string", "identity", file(partition="2025-01-01"), "safe"),
        ("int", "", file(20251130, 20251201), "unknown"),
        ("int", "", file(20251101, 20251130), "safe"),
    ],
)
def test_malformed_label_between_bounds(retsim, tmp_path, column, transform, rows, safety):
    pattern = "yyyyMMdd" if column == "int" else "yyyy-MM-dd"
    table = table_of(tmp_path, column, transform, rows, pattern=pattern)
    report = audit(retsim, table, *OPENHOUSE, now=NOON, status=STATUS[safety])
    assert ("--valid-labels" in causes(report)) == (safety == "unknown")
    audit(retsim, table, *OPENHOUSE, "--valid-labels", now=NOON)
    audit(retsim, table, *REFERENCE, now=NOON)
    report = audit(retsim, table, now=NOON, status=STATUS[safety])
    assert ("--valid-labels" in causes(report)) == (safety == "unknown")
    audit(retsim, table, "--valid-labels", now=NOON)


def test_default_variant_checks_merged_retention(retsim, tmp_path):
    table = table_of(
        tmp_path, "string", "identity", file(partition="2025-13-45"), file(partition="2027-01-01")
    )
    assert "--variant openhouse-main" in causes(audit(retsim, table, now=NOON, status=3))
    audit(retsim, table, "--variant", "openhouse-main", now=NOON, status=1)
    audit(retsim, table, *REFERENCE, now=NOON)


def test_default_variant_checks_merged_orphan_job(retsim, tmp_path):
    table = write_replica(tmp_path, 0)
    with (table / "inventory.csv").open("a") as inventory:
        inventory.write("s3://lake/db/t/data/x,1,1970-01-01T00:00:00Z\n")
    flags = ["--property", "openhouse.vacuum.enabled=false"]
    assert "--variant openhouse-main" in causes(audit(retsim, table, *flags, status=3))
    audit(retsim, table, *flags, "--variant", "openhouse-main", status=1)
    audit(retsim, table, *flags, *REFERENCE)


HOUR = days("2026-12-30") * 24 + 19
MIDNIGHT = micros("2026-12-31T00:00")


@pytest.mark.parametrize(
    ("column", "transform", "rows"),
    [
        ("timestamptz", "hour", file(micros("2026-12-31T03:00"), partition=HOUR)),
        ("timestamptz", "day", file(MIDNIGHT - 1, MIDNIGHT, days("2026-12-30"))),
        ("timestamp", "month", file(MIDNIGHT, partition=56 * 12 + 10)),
        ("date", "year", file(days("2027-01-01"), partition=55)),
        ("date", "identity", file(days("2026-12-31"), partition=days("2026-12-30"))),
        ("timestamptz", "identity", file(MIDNIGHT + 1000, partition=MIDNIGHT)),
        ("string", "identity", file("2026-12-30", "2026-12-31", "2026-12-30")),
        ("string", "truncate[7]", file("2026-12-31", partition="2026-11")),
        ("int", "truncate[100]", file(20261231, partition=20261100)),
        ("date", "bucket[16]", file(days("2017-11-16"), partition=11)),
        ("timestamptz", "day", file(MIDNIGHT, nulls=None)),
        ("timestamptz", "day", file(partition=days("2026-12-01"), nulls=1)),
        ("timestamptz", "", file(MIDNIGHT, MIDNIGHT - 1)),
    ],
)
@pytest.mark.parametrize("variant", ["reference", "openhouse"])
def test_partition_value_contradicts_statistics(retsim, tmp_path, column, transform, rows, variant):
    table = table_of(tmp_path, column, transform, rows, pattern="yyyyMMdd" * (column == "int"))
    report = audit(retsim, table, "--variant", variant, now=NOON, status=3)
    assert [each["file"] for each in report["doubts"] if "contradict" in each["cause"]] == [
        "data/0"
    ]


# The buckets follow from the hashes in appendix B of Iceberg's specification.
@pytest.mark.parametrize(
    ("column", "transform", "rows"),
    [
        ("date", "bucket[16]", file(days("2017-11-16"), partition=-653330422 % 16)),
        (
            "timestamp",
            "bucket[16]",
            file(micros("2017-11-16T22:31:08"), partition=-2047944441 % 16),
        ),
        ("string", "bucket[16]", file("iceberg", partition=1210000089 % 16)),
        ("int", "bucket[16]", file(34, partition=2017239379 % 16)),
        ("string", "identity", file("2026-12-", "2026-12.", "2026-12-30")),
        ("string", "truncate[7]", file("2026", "2027", "2026-12")),
        ("timestamptz", "identity", file(MIDNIGHT, MIDNIGHT + 999, MIDNIGHT + 123)),
    ],
)
def test_partition_value_agrees_with_bounds(retsim, tmp_path, column, transform, rows):
    table = table_of(tmp_path, column, transform, rows, pattern="yyyyMMdd" * (column == "int"))
    assert "contradict" not in causes(audit(retsim, table, now=NOON, status=None))


def save_metadata(table, version, at, previous=None):
    """Names the file as a catalog does, and returns its path."""
    name = f"metadata/{version:05}-{at:%d%H}.metadata.json"
    table.metadata["last-updated-ms"] = milliseconds(at)
    if previous:
        entry = {"metadata-file": f"{table.location}/metadata/{previous.name}", "timestamp-ms": 0}
        table.metadata.setdefault("metadata-log", []).append(entry)
    table.write(name, json.dumps(table.metadata).encode(), at)
    table.write_inventory(table.folder / "inventory.csv")
    return table.folder / name


def write_two_commits(directory, last_status, has_log=True):
    table = TableWriter(directory)
    table.listing |= dict.fromkeys(["data/a", "data/b"], OLD.isoformat())
    commit(table, "data/a", "data/b")
    first = save_metadata(table, 2, OLD)
    entries = [table.entry(path, 1, last_status) for path in ["data/a", "data/b"]]
    live_count = 0 if last_status == DELETED else 2
    table.commit([table.manifest("last", block(table.codec, entries), live_count, OLD)], OLD)
    return table, first, save_metadata(table, 3, OLD, first if has_log else None)


@pytest.mark.parametrize("runner", ["command", "expiry-call", "expiry-job"])
@pytest.mark.parametrize("previous", ["logged", "not logged", "not copied", "truncated"])
def test_unconfirmed_delete_lists_no_live_file(retsim, tmp_path, runner, previous):
    _, first, last = write_two_commits(tmp_path, DELETED, has_log=previous != "not logged")
    flags = ["--runner", runner]
    assert audit(retsim, first, *flags, "--current")["expired_files"] == []
    if previous == "not copied":
        first.unlink()
    if previous == "truncated":
        first.write_text(first.read_text()[:20])
    report = audit(retsim, tmp_path, *flags, status=3)
    assert "--current" in causes(report) and first.name in causes(report)
    assert report["removed_files"] == report["future_orphans"] == report["expired_snapshots"] == []
    report = audit(retsim, last, *flags, "--current")
    assert "data/a" in report["expired_files"] + report["future_orphans"]


def test_unconfirmed_delete_in_a_copy_of_the_metadata_lists_no_live_file(retsim, tmp_path):
    write_two_commits(tmp_path, DELETED)
    report = audit(retsim, tmp_path, inventory=None, status=3)
    assert report["expired_files"] == [] and "--current" in causes(report)


def test_unconfirmed_commit_that_keeps_every_file_is_safe(retsim, tmp_path):
    write_two_commits(tmp_path, EXISTING)
    assert len(audit(retsim, tmp_path)["expired_snapshots"]) == 1


def test_finished_expiry_confirms_the_last_commit(retsim, tmp_path):
    table, _, last = write_two_commits(tmp_path, DELETED)
    expired = table.metadata["snapshots"].pop(0)["snapshot-id"]
    table.metadata["properties"]["policies"] = '{"history": {"maxAge": 30}}'
    last.write_text(last.read_text().replace('"t",', '"t", "gc.enabled": "false",', 1))
    save_metadata(table, 4, NOW, last)
    assert audit(retsim, tmp_path, status=3)["orphans"] == []
    del table.listing[f"metadata/snap-{expired}.avro"]
    table.write_inventory(tmp_path / "inventory.csv")
    assert "data/a" in audit(retsim, tmp_path)["orphans"]


def test_verdict_differs_under_previous_metadata(retsim, tmp_path):
    table, _, last = write_two_commits(tmp_path, EXISTING)
    retention = {"count": 1, "granularity": "DAY", "timeZone": "Asia/Tokyo"}
    table.metadata["properties"]["policies"] = json.dumps({"retention": retention})
    unsafe = save_metadata(table, 4, OLD, last)
    audit(retsim, tmp_path, *OPENHOUSE, status=1)
    del table.metadata["properties"]["policies"]
    save_metadata(table, 5, OLD, unsafe)
    assert "the verdict is UNSAFE" in causes(audit(retsim, tmp_path, *OPENHOUSE, status=3))
    audit(retsim, tmp_path, *OPENHOUSE, "--current")


@pytest.mark.parametrize("is_descendant", [True, False])
def test_lower_numbered_metadata_file_may_be_newer(retsim, tmp_path, is_descendant):
    table, first, last = write_two_commits(tmp_path, EXISTING)
    save_metadata(table, 1, NOW, last if is_descendant else first)
    audit(retsim, tmp_path, status=3 if is_descendant else 0)


def write_replica(directory, age_hours):
    table = TableWriter(directory)
    commit(table, "data/a", at=OLD - timedelta(days=1))
    commit(table, "data/a")
    table.listing["data/new"] = (NOW - timedelta(hours=age_hours)).isoformat()
    return finished(table, "a", OLD)


@pytest.mark.parametrize(
    ("age_hours", "exact", "without_zone"),
    [
        (5, "safe", "safe"),
        (20, "safe", "unknown"),
        (30, "unsafe", "unknown"),
        (48, "unsafe", "unsafe"),
        (80, "safe", "unknown"),
        (90, "safe", "safe"),
    ],
)
def test_file_time_without_zone(retsim, tmp_path, age_hours, exact, without_zone):
    table = write_replica(tmp_path / "t", age_hours)
    lines = (f"{at[:10]} {at[11:19]} 1 {path[10:]}\n" for path, _, at in inventory_rows(table))
    inventory = tmp_path / "listing"
    inventory.write_text("".join(lines))
    report = audit(retsim, table, *REPLICA, inventory=inventory, status=STATUS[without_zone])
    assert ("--inventory-zone" in causes(report)) == (without_zone == "unknown")
    zone = ["--inventory-zone", "UTC"]
    audit(retsim, table, *REPLICA, *zone, inventory=inventory, status=STATUS[exact])


@pytest.mark.parametrize(
    ("times", "safety"),
    [
        (["2026-08-09"], "unknown"),
        (["2026-08-08"], "unsafe"),
        ([""], "unknown"),
        (["1970-01-01T00:00:00Z"], "unsafe"),
        (["2026-08-08T00:00:00Z", "2026-08-10T00:00:00Z"], "unknown"),
        (["2026-08-01T00:00:00Z", "2026-08-10T00:00:00Z"], "unknown"),
    ],
)
def test_imprecise_file_time(retsim, tmp_path, times, safety):
    table = write_replica(tmp_path, 0)
    with (table / "inventory.csv").open("a") as inventory:
        inventory.writelines(f"s3://lake/db/t/data/x,1,{time}\n" for time in times)
    audit(retsim, table, *REPLICA, "--inventory-zone", "UTC", status=STATUS[safety])


@pytest.mark.parametrize(("age_hours", "status"), [(0, 3), (30, 3), (100, 0)])
def test_local_copy_gives_only_an_upper_bound_on_file_times(retsim, tmp_path, age_hours, status):
    table = write_replica(tmp_path / "t", 30)
    (table / "inventory.csv").unlink()
    (table / "data").mkdir()
    for name in ["a", "new"]:
        (table / "data" / name).touch()
    os.utime(table / "data/new", ((NOW - timedelta(hours=age_hours)).timestamp(),) * 2)
    report = audit(retsim, table, *REPLICA, inventory=None, status=status)
    assert ("--inventory" in causes(report)) == (status == 3)
    audit(retsim, table, inventory=None)


def test_file_of_uncertain_age_that_another_table_needs(retsim, tmp_path):
    source = table_with(tmp_path / "db/source", "data/b", location="s3://lake/db/source")
    shared = "s3://lake/db/source/data/a"
    clone = table_with(tmp_path / "db/clone", shared, location="s3://lake/db/clone")
    inventory = listing(tmp_path, source, clone)
    inventory.write_text(f"{inventory.read_text()}{shared},1,2026-08-07 03:00:00\n")
    report = audit(retsim, tmp_path / "db", inventory=inventory, status=3)["tables"][1]
    assert "'clone' needs it" in causes(report)
    for zone, status in [("UTC", 0), ("Asia/Tokyo", 1)]:
        audit(retsim, tmp_path / "db", "--inventory-zone", zone, inventory=inventory, status=status)


def test_early_cutoff_is_unsafe_before_any_row_is_lost(retsim):
    flags = [*OPENHOUSE, "--keep", "300d", "--zone", "Asia/Tokyo"]
    report = audit(retsim, EVENTS, *flags, status=1)
    assert (report["safety"], report["retention"]["early_seconds"]) == ("unsafe", 9 * 3600)


def test_early_cutoff_of_a_job_that_fails_is_safe(retsim, tmp_path):
    rows = file(micros("2020-01-01T00:00"))
    backup = {"retention.backup.enabled": "true"}
    zone = {"timeZone": "Asia/Tokyo"}
    table = table_of(tmp_path, "timestamptz", "", rows, keep=zone, properties=backup)
    assert "job fails" in check(retsim, table, "safe", *OPENHOUSE)["retention"]["refusal"]


PARTIAL_LISTINGS = {
    "metadata": lambda path: "/metadata/" in path,
    "data": lambda path: "/data/" in path,
    "one partition": lambda path: "/metadata/" in path or "=2026-08-05/" in path,
    "two partitions": lambda path: "/metadata/" in path or "-07/" in path or "-09/" in path,
    "not recursive": lambda path: "ts_day=" not in path,
    "truncated": lambda path: path < f"{LOCATION}/metadata/snap-5",
}


@pytest.mark.parametrize("name", PARTIAL_LISTINGS)
def test_partial_inventory_proves_no_damage(retsim, tmp_path, name):
    rows = [row for row in inventory_rows() if PARTIAL_LISTINGS[name](row[0])]
    inventory = tmp_path / "listing.csv"
    inventory.write_text("".join(",".join(row) + "\n" for row in rows))
    report = audit(retsim, EVENTS, inventory=inventory, status=3)
    assert report["missing"] == [] and f"--inventory-covers {LOCATION}" in causes(report)
    audit(retsim, EVENTS, "--inventory-covers", LOCATION, inventory=inventory, status=1)


def test_declared_directory_proves_the_loss_of_most_files(retsim, tmp_path):
    rows = [row for row in inventory_rows() if PARTIAL_LISTINGS["two partitions"](row[0])]
    inventory = tmp_path / "listing.csv"
    inventory.write_text("".join(",".join(row) + "\n" for row in rows))
    flags = ["--inventory-covers", f"{LOCATION}/data"]
    assert audit(retsim, EVENTS, *flags, inventory=inventory, status=1)["safety"] == "damaged"


def test_each_inventory_covers_only_its_own_directory(retsim, tmp_path):
    flags = []
    for part in ["metadata", "2026-08-02", "2026-08-05"]:
        rows = [row for row in inventory_rows() if f"{part}/" in row[0]]
        (tmp_path / part).write_text("".join(",".join(row) + "\n" for row in rows))
        flags += ["--inventory", tmp_path / part]
    assert audit(retsim, EVENTS, *flags, inventory=None, status=3)["missing"] == []


def test_copy_of_metadata_proves_no_damage(retsim, tmp_path):
    table = copy_of(EVENTS, tmp_path)
    shutil.rmtree(table / "data/ts_day=2026-08-03")
    assert audit(retsim, table, inventory=None, status=1)["safety"] == "damaged"
    shutil.rmtree(table / "data")
    for target in [table, table / "metadata"]:
        report = audit(retsim, target, inventory=None, status=3)
        assert report["missing"] == [] and "--inventory" in causes(report)
