"""SAFE needs every table found, and every file that its snapshots need looked for."""

import csv
import gzip
import json
import shutil
import subprocess
from datetime import timedelta

import pytest
from audit_samples import (
    EVENTS,
    LOCATION,
    NOW,
    assert_as_expected,
    audit,
    copy_of,
    current_metadata,
    edit_metadata,
    expected_of,
    finished,
    inventory_rows,
)
from table_writer import TableWriter, block, milliseconds

OLD = NOW - timedelta(days=9)
VIEW = {"view-uuid": "v", "format-version": 1, "location": "s3://lake/db/v", "versions": []}


def commit(table, *paths, at=OLD):
    entries = [table.entry(path, 1) for path in paths]
    name = f"m{table.next_id}"
    table.commit([table.manifest(name, block(table.codec, entries), len(entries), at)], at)


def table_with(folder, *paths, location="s3://lake/db/t", properties=None):
    table = TableWriter(folder, location)
    table.metadata["properties"] |= properties or {}
    commit(table, *paths)
    return finished(table, [path[5:] for path in paths if path.startswith("data/")], OLD)


def listing(folder, *tables, more=()):
    rows = [row for table in tables for row in inventory_rows(table)]
    rows += [(path, 1, OLD.isoformat()) for path in more]
    with (folder / "listing.csv").open("w") as out:
        csv.writer(out).writerows([("path", "size", "modified_at"), *rows])
    return folder / "listing.csv"


def causes(found):
    return " ".join(doubt["cause"] for doubt in found["doubts"])


@pytest.mark.parametrize(
    ("more", "flags", "safety"),
    [
        (["s3://lake/apart/a"], [], "safe"),
        (["s3://lake/apart/b"], [], "damaged"),
        (["s3://lake/other/x"], [], "damaged"),
        (["s3://lake/apart/"], [], "damaged"),
        (["s3://lake/db/u/x"], [], "unknown"),
        (["s3://pond/apart/a"], [], "unknown"),
        (["s3://pond/apart/a"], ["--alias", "pond=lake"], "safe"),
        ([], [], "unknown"),
        ([], ["--inventory-covers", "s3://lake/apart"], "damaged"),
        ([], ["--inventory-covers", "s3://lake/apar"], "unknown"),
    ],
)
def test_a_file_outside_the_location_is_looked_for(retsim, tmp_path, more, flags, safety):
    table = table_with(tmp_path / "lake" / "t", "s3://lake/apart/a")
    file = listing(tmp_path, table, more=more)
    for target in [table, table.parent]:
        assert audit(retsim, target, *flags, inventory=file, status=None)["safety"] == safety


def test_paths_from_the_table_cover_nothing_else(retsim, tmp_path):
    table = table_with(tmp_path, "s3://lake/apart/a", "data/b")
    file = table / "inventory.csv"
    file.write_text(file.read_text().replace("s3://lake/db/t/", ""))
    assert "--inventory-covers s3://lake/apart" in causes(audit(retsim, table, status=3))


def test_without_an_inventory_a_local_file_is_looked_for_where_it_is(retsim, tmp_path):
    data = tmp_path / "apart"
    table = table_with(tmp_path / "t", f"file://{data}", location=f"file:{tmp_path}/t")
    assert audit(retsim, f"file://{table}", inventory=None, status=1)["safety"] == "damaged"
    data.touch()
    audit(retsim, f"file:{table}", inventory=None)
    audit(retsim, shutil.copytree(table, tmp_path / "copy"), inventory=None, status=3)


def test_a_file_uri_may_be_escaped_but_not_remote(retsim, tmp_path):
    copy_of(EVENTS, tmp_path / "a b")
    uri = (tmp_path / "a b" / "table").as_uri()
    assert_as_expected(audit(retsim, uri, inventory=f"{uri}/inventory.csv"), EVENTS)
    assert "names the host" in audit(retsim, "file://db/t", status=2)


def test_a_metadata_file_on_its_own_has_no_listing(retsim, tmp_path):
    folder = shutil.copytree(EVENTS / "metadata", tmp_path / "files")
    assert "--inventory" in causes(audit(retsim, folder, inventory=None, status=3))
    assert_as_expected(audit(retsim, folder, inventory=EVENTS / "inventory.csv"), EVENTS)


def test_a_table_without_a_snapshot_needs_no_listing(retsim, tmp_path):
    table = TableWriter(tmp_path / "t")
    (tmp_path / "new").mkdir()
    first = tmp_path / "new" / "00000-a.metadata.json"
    first.write_text(json.dumps(table.metadata))
    assert "--inventory" in audit(retsim, first.parent, inventory=None)["notes"][0]
    commit(table, "data/a")
    first.with_name("00001-b.metadata.json").write_text(json.dumps(table.metadata))
    assert "may be newer" in causes(audit(retsim, first, inventory=None, status=3))


@pytest.mark.parametrize(
    ("is_orphan", "store"), [(False, "s3://lake"), (True, "s3://lake"), (True, "s3://pond")]
)
def test_a_file_that_another_table_needs_is_not_garbage(retsim, tmp_path, is_orphan, store):
    source = TableWriter(tmp_path / "db" / "source", "s3://lake/db/source")
    commit(source, "data/b" if is_orphan else "data/a")
    commit(source, "data/b")
    finished(source, "ab", OLD)
    borrowed = f"{store}/db/source/data/a"
    clone = table_with(tmp_path / "db" / "clone", borrowed, location="s3://lake/db/clone")
    file = listing(tmp_path, source.folder, clone, more=[borrowed])
    fleet = audit(retsim, tmp_path / "db", inventory=file, status=1 if "lake" in store else 0)
    of_clone, of_source = fleet["tables"]
    is_garbage = "data/a" in [each["path"] for each in of_source["removed_files"]]
    needed = [(each["path"], "'clone'" in each["reason"]) for each in of_source["needed_elsewhere"]]
    assert (is_garbage, needed) == ((False, [("data/a", True)]) if "lake" in store else (True, []))
    assert of_clone["safety"] == "safe"


def test_a_copied_fleet_stands_for_the_folder_around_its_tables(retsim, tmp_path):
    table_with(
        tmp_path / "db" / "t",
        "s3://lake/apart/data/a",
        properties={"write.data.path": "s3://lake/apart/data"},
    )
    audit(retsim, tmp_path, inventory=None, status=3)
    (tmp_path / "apart" / "data").mkdir(parents=True)
    (tmp_path / "apart" / "data" / "b.parquet").touch()
    assert audit(retsim, tmp_path, inventory=None, status=1)["safety"] == "damaged"
    (tmp_path / "apart" / "data" / "a").touch()
    assert len(audit(retsim, tmp_path, inventory=None)["tables"]) == 1


@pytest.mark.parametrize("lost", ["metadata/*.json", "metadata/*"])
def test_a_table_without_its_metadata_file_is_named(retsim, tmp_path, lost):
    table_with(tmp_path / "db" / "t", "data/a")
    for file in copy_of(EVENTS, tmp_path / "db").glob(lost):
        file.unlink()
    whole, found = audit(retsim, tmp_path, status=3)["tables"]
    assert (whole["safety"], found["table"]) == ("safe", "db/table")
    assert "no *.metadata.json" in causes(found)


def test_a_namesake_in_another_database_hides_no_lost_table(retsim, tmp_path):
    table_with(tmp_path / "db" / "t", "data/a")
    (table_with(tmp_path / "t", "data/a") / "metadata" / "v1.metadata.json").unlink()
    assert "no *.metadata.json" in causes(audit(retsim, tmp_path, status=3)["tables"][1])


def test_the_version_hint_shows_that_the_newest_metadata_file_is_lost(retsim, tmp_path):
    table = table_with(tmp_path, "data/a")
    (table / "metadata" / "version-hint.text").write_text("2\n")
    assert "names version 2" in audit(retsim, table, status=3)["refusal"]
    audit(retsim, table, "--current")


def test_a_link_to_more_tables_is_named(retsim, tmp_path):
    table_with(tmp_path / "lake" / "t", "data/a")
    table_with(tmp_path / "apart" / "u", "data/a")
    (tmp_path / "lake" / "db").symlink_to(tmp_path / "apart")
    assert "links to" in causes(audit(retsim, tmp_path / "lake", status=3)["tables"][0])


@pytest.mark.parametrize("name", ["metadata", "files"])
def test_metadata_that_is_kept_apart_needs_an_inventory(retsim, tmp_path, name):
    table = TableWriter(tmp_path / "lake" / "apart", "s3://lake/apart")
    commit(table, "s3://lake/db/t/data/a")
    table.metadata["location"] = "s3://lake/db/t"
    table.metadata["properties"]["write.metadata.path"] = "s3://lake/apart/metadata"
    file = listing(
        tmp_path, finished(table, [], OLD), more=["s3://lake/db/t/data/a", "s3://lake/db/t/data/x"]
    )
    (table.folder / "metadata").rename(table.folder / name)
    [found] = audit(retsim, tmp_path / "lake", inventory=None, status=3)["tables"]
    assert found["table"].startswith("apart") and "--inventory" in causes(found)
    [found] = audit(retsim, tmp_path / "lake", inventory=file)["tables"]
    assert found["orphans"] == ["data/x"]

    only_metadata = listing(tmp_path, table.folder)
    [found] = audit(retsim, tmp_path / "lake", inventory=only_metadata, status=3)["tables"]
    assert "does not cover" in causes(found) and not found["missing"]


def test_the_older_of_two_copies_of_a_table_is_out_of_date(retsim, tmp_path):
    copy_of(EVENTS, tmp_path / "a")
    newer = copy_of(EVENTS, tmp_path / "b")
    edit_metadata(newer, lambda metadata: metadata.update({"last-updated-ms": 2**42}))
    assert [bool(each["orphans"]) for each in audit(retsim, tmp_path, status=3)["tables"]] == [
        False,
        True,
    ]


def test_a_view_is_skipped_and_said_so(retsim, tmp_path):
    (tmp_path / "v" / "metadata").mkdir(parents=True)
    file = tmp_path / "v" / "metadata" / "00000-x.gz.metadata.json"
    file.write_bytes(gzip.compress(json.dumps(VIEW).encode()))
    assert "describes a view" in audit(retsim, tmp_path / "v", status=2)
    assert "only views" in audit(retsim, tmp_path, status=2)
    copy_of(EVENTS, tmp_path)
    fleet = audit(retsim, tmp_path)
    assert (len(fleet["tables"]), fleet["skipped_views"]) == (1, ["v"])
    assert "Skipped 1 view" in retsim("audit", tmp_path, "--inventory", "inventory.csv").stdout


def test_a_dropped_view_hides_no_table(retsim, tmp_path):
    table_with(tmp_path / "t", "data/a")
    for name in ["u", "v"]:
        (tmp_path / name / "metadata").mkdir(parents=True)
        for file in ["00001-x.metadata.json", "00002-x.metadata.json"]:
            (tmp_path / name / "metadata" / file).write_text(json.dumps(VIEW))
    table_with(tmp_path / "u", "data/a", location="s3://lake/db/u")
    fleet = audit(retsim, tmp_path, status=3)
    assert [each["table"] for each in fleet["tables"]] == ["t", "u"]
    assert fleet["skipped_views"] == ["v"]
    audit(retsim, tmp_path, "--current")


def test_a_listing_of_another_bucket_shows_nothing(retsim, tmp_path):
    table = table_with(tmp_path, "data/a")
    file = table / "inventory.csv"
    file.write_text(file.read_text().replace("s3://lake", "s3://pond"))
    assert "--alias pond=lake" in causes(audit(retsim, table, "--statement", "VACUUM t", status=3))
    audit(retsim, table, "--alias", "pond=lake")


def test_a_listing_from_before_the_last_commit_shows_no_damage(retsim, tmp_path):
    table = TableWriter(tmp_path / "t")
    commit(table, "data/a")
    early = listing(tmp_path, finished(table, "a", OLD))
    commit(table, "data/a", "data/b", at=NOW)
    folder = finished(table, "b", NOW)
    found = audit(retsim, folder, inventory=early, status=3)
    assert "later --inventory" in causes(found) and not found["missing"]

    rows = [f'"lake","{path[10:]}","1","{at}"\n' for path, _, at in inventory_rows(folder)]
    (tmp_path / "part.csv").write_text("".join(rows))
    manifest = {"fileFormat": "CSV", "fileSchema": "Bucket, Key, Size, LastModifiedDate"}
    manifest["files"] = [{"key": "part.csv"}]
    for lead, status in [(1, 3), (0, 0)]:
        manifest["creationTimestamp"] = str(milliseconds(NOW) - lead)
        (tmp_path / "manifest.json").write_text(json.dumps(manifest))
        found = audit(retsim, folder, inventory=tmp_path / "manifest.json", status=status)
        assert ("it was taken at" in causes(found)) == (status == 3)


@pytest.mark.parametrize("head", ["bucket,key,size,last_modified_date\n", ""])
def test_a_querys_keys_are_not_decoded(retsim, tmp_path, head):
    table = table_with(tmp_path / "t", "data/k=a+b/1", "data/k=%3A/2")
    rows = [f"lake,{path[10:]},1,{at}\n" for path, _, at in inventory_rows(table)]
    (tmp_path / "export").mkdir()
    parts = {"part-0.csv": head + "".join(rows[:2]), "part-1.csv": head + "".join(rows[2:])}
    for name, text in (parts | {"part-2.csv": "", "_SUCCESS": ""}).items():
        (tmp_path / "export" / name).write_text(text)
    found = audit(retsim, table, "--variant", "openhouse", inventory=tmp_path / "export")
    assert found["orphans"] == found["kept_files"] == found["missing"] == []


def test_a_table_that_was_dropped_and_created_again(retsim, events):
    dropped = json.loads(current_metadata(events).read_text())["table-uuid"]
    table = TableWriter(events, LOCATION)
    commit(table, "data/new", at=NOW)
    before = (events / "inventory.csv").read_text()
    finished(table, ["new"], NOW)
    with (events / "inventory.csv").open("a") as out:
        out.write(before)
    found = audit(retsim, events, status=3)
    assert found["uuid"] == table.metadata["table-uuid"] and not found["orphans"]
    assert found["uuid"] in causes(found) and f"--dropped {dropped}" in causes(found)
    assert found["doubts"][0]["file"] == expected_of(EVENTS)["metadata"]
    assert audit(retsim, current_metadata(events), status=3)["uuid"] == dropped
    orphans = audit(retsim, events, "--dropped", dropped)["orphans"]
    assert expected_of(EVENTS)["expired_files"][0] in orphans


@pytest.mark.parametrize(
    ("flags", "by"),
    [
        (["--opt-in", "--keep", "1d"], "3 d, by OpenHouse's default"),
        (["--history", "2d"], "2 d, by the table's history policy"),
        (["--statement", "VACUUM t RETAIN 24 HOURS"], "1 d, by the statement's RETAIN"),
        (["--runner", "expiry-call", "--older-than", "4d"], "4 d, by the call's older_than"),
        (["--runner", "expiry-call"], None),
    ],
)
def test_it_says_what_overrides_icebergs_own_property(retsim, tmp_path, flags, by):
    age = {"history.expire.max-snapshot-age-ms": str(30 * 86_400_000)}
    table = table_with(tmp_path, "data/a", properties=age)
    notes = " ".join(audit(retsim, table, *flags)["notes"])
    assert f"for 30 d, but it is overridden with {by}" in notes if by else not notes
    text = retsim("audit", table, "--inventory", "inventory.csv", *flags).stdout
    assert ("ago: the history policy" in text) == ("--history" in flags)


def test_a_direct_call_takes_its_arguments(retsim):
    def call(runner, *flags):
        return audit(retsim, EVENTS, "--runner", runner, *flags)

    assert call("orphan-call", "--older-than", "2020-01-01T00:00Z")["orphans"] == []
    assert call("orphan-call", "--older-than", "3d")["orphans"] == expected_of(EVENTS)["orphans"]
    expired = call("expiry-call", "--older-than", "2d")["expired_snapshots"]
    assert expired == expected_of(EVENTS)["expired_snapshots"]
    assert not call("expiry-call", "--older-than", "2d", "--retain-last", "9")["expired_snapshots"]
    assert "--runner" in audit(retsim, EVENTS, "--older-than", "2d", status=2)


@pytest.mark.parametrize(
    ("content", "name", "tool"),
    [
        (b"PAR1\x15\x04", "Parquet", "read_parquet"),
        (b"ORC\x0a\x00\x01", "ORC", "read_orc"),
        (b"\x28\xb5\x2f\xfd\x01", "zstd", "zstdcat"),
        (b'{"Contents": [{"Key": "a"}]}', "aws s3api", "jq"),
        (b'{"path": "a", "size": 1}\n{"path": "b", "size": 1}\n', "JSON", "jq"),
        (b".:\ntotal 4\n", "ls -lR", "find"),
    ],
)
def test_another_format_is_named_with_a_conversion(retsim, tmp_path, content, name, tool):
    (tmp_path / "it's").write_bytes(content)
    *cause, command = audit(retsim, EVENTS, inventory=tmp_path / "it's", status=2).splitlines()
    assert name in " ".join(cause) and tool in command
    subprocess.run(["bash", "-n", "-c", command], check=True)


def test_the_conversion_gives_a_listing_that_is_read(retsim, tmp_path):
    rows = (f"{size:>10}  {at}  {path}\n" for path, size, at in inventory_rows())
    file = tmp_path / "gs listing"
    file.write_text("".join(rows).replace("s3://", "gs://").replace("+00:00", "Z"))
    command = audit(retsim, EVENTS, inventory=file, status=2).splitlines()[-1]
    subprocess.run(["bash", "-c", command], cwd=tmp_path, check=True)
    converted = tmp_path / "listing.csv"
    converted.write_text(converted.read_text().replace("gs://", "s3://"))
    assert_as_expected(audit(retsim, EVENTS, inventory=converted), EVENTS)
