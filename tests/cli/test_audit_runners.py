"""Audit checks the procedures that really maintain a table, and names the faults of its writer."""

import json
from dataclasses import replace

import pytest
from audit_samples import EVENTS, NOW, audit, edit_metadata, finished
from table_writer import DELETED, EXISTING, POSITION_DELETES, TableWriter, block
from test_audit_grounds import OLD, causes, commit, table_with

OPTED_IN = {"openhouse.tableId": "t", "openhouse.vacuum.enabled": "true"}
EXPIRY_CALL = ["--runner", "expiry-call"]


def get_text(retsim, table, *flags):
    arguments = ["--inventory", "inventory.csv", "--now", NOW.isoformat(), *flags]
    return " ".join(retsim("audit", table, *arguments).stdout.split())


@pytest.mark.parametrize(
    ("properties", "variant", "runners"),
    [
        ({}, "reference", ["expiry-call", "orphan-call"]),
        ({}, "openhouse-main", ["expiry-call", "orphan-call"]),
        ({"openhouse.tableId": "t"}, "openhouse", ["expiry-job", "orphan-job"]),
        (OPTED_IN, "openhouse-main", ["expiry-job", "orphan-job"]),
    ],
)
def test_default_runners(retsim, events, tmp_path, properties, variant, runners):
    edit_metadata(events, lambda metadata: metadata.update(properties=properties))
    flags = ["--variant", variant, "--current"]
    report = audit(retsim, events, *flags)
    expiry, orphans = (audit(retsim, events, *flags, "--runner", runner) for runner in runners)
    assert (report["runners"], report["refusal"]) == (runners, None)
    assert report["expired_snapshots"] == expiry["expired_snapshots"] != []
    assert report["expired_files"] == expiry["expired_files"]
    assert report["orphans"] == orphans["orphans"] != []
    arguments = ["--inventory", "inventory.csv", "--now", NOW.isoformat(), "--format", "scenario"]
    scenario = retsim("audit", events, *flags, *arguments).stdout
    assert all(runner in scenario for runner in runners)
    (tmp_path / "table.yaml").write_text(scenario)
    retsim("run", tmp_path / "table.yaml")


def test_disabled_job_does_not_stop_the_other(retsim):
    flags = ["--variant", "jobs-only"]
    flags += ["--property", "maintenance.SNAPSHOTS_EXPIRATION.disabled=true"]
    report = audit(retsim, EVENTS, *flags)
    assert report["orphans"] and not report["expired_snapshots"]
    assert "OpenHouse's expiry job stops." in get_text(retsim, EVENTS, *flags)


def test_report_names_the_procedure_its_property_and_removed_refs(retsim, tmp_path):
    table = TableWriter(tmp_path)
    table.metadata["properties"] = {"history.expire.max-snapshot-age-ms": "86400000"}
    commit(table, "data/a")
    tag = {"snapshot-id": table.next_id - 1, "type": "tag", "max-ref-age-ms": 1}
    table.metadata["refs"] = {"v1": tag}
    text = get_text(retsim, finished(table, "a", OLD))
    assert "remove 1 ref and 0 files." in text and "expire_snapshots (expiry-call)" in text
    assert "1 d ago: history.expire.max-snapshot-age-ms" in text and "VACUUM" not in text


def add_manifest(table, *entries, content=0):
    """Each entry is a path and a status."""
    records = [table.entry(path, 1, status, content) for path, status in entries]
    live_count = sum(status != DELETED for _, status in entries)
    name = f"m{table.next_id}-{content}"
    return table.manifest(name, block(table.codec, records), live_count, OLD, content)


def write_readded_file(table, second_path="data/a"):
    commit(table, "data/a")
    table.commit([add_manifest(table, ("data/a", DELETED))], OLD)
    commit(table, second_path)
    return "data/a"


def write_shared_puffin(table):
    path = "data/v.puffin"
    data = add_manifest(table, ("data/a", EXISTING))
    for status in [EXISTING, DELETED]:
        vectors = add_manifest(table, (path, EXISTING), (path, status), content=POSITION_DELETES)
        table.commit([data, vectors], OLD)
    table.commit([data, vectors], OLD)
    return path


def write_rolled_back_file(table):
    commit(table, "data/b")
    commit(table, "data/a")
    commit(table, "data/a", "data/b")
    table.metadata["snapshots"][2]["parent-snapshot-id"] -= 1
    return "data/a"


def write_shared_manifest_list(table):
    commit(table, "data/a")
    commit(table, "data/a")
    first, second = table.metadata["snapshots"]
    second["manifest-list"] = first["manifest-list"]
    return f"metadata/snap-{first['snapshot-id']}.avro"


@pytest.mark.parametrize(
    ("write_history", "last_affected", "first_fixed"),
    [
        (write_readded_file, "1.12.0", None),
        (write_shared_puffin, "1.12.0", "1.13.0"),
        (write_rolled_back_file, "1.9.2", "1.10.0"),
        (write_shared_manifest_list, "1.12.0", None),
    ],
)
def test_java_expiry_deletes_a_live_file(
    retsim, tmp_path, write_history, last_affected, first_fixed
):
    table = TableWriter(tmp_path, version=3)
    path = write_history(table)
    finished(table, ["a", "b", "v.puffin"], OLD)
    [doubt] = audit(retsim, tmp_path, *EXPIRY_CALL, status=3)["doubts"]
    assert doubt["file"] == path and last_affected in doubt["cause"]
    report = audit(retsim, tmp_path, *EXPIRY_CALL, "--iceberg", last_affected, status=1)
    assert [loss["name"] for loss in report["too_early"]] == [path]
    for implementation in filter(None, ["spark", first_fixed]):
        audit(retsim, tmp_path, *EXPIRY_CALL, "--iceberg", implementation)
    audit(retsim, tmp_path)


def test_java_expiry_checks_reachability_if_a_tag_keeps_old_history(retsim, tmp_path):
    table = TableWriter(tmp_path)
    table.metadata["refs"] = {"v1": {"snapshot-id": table.next_id, "type": "tag"}}
    write_readded_file(table)
    assert audit(retsim, finished(table, "a", OLD), *EXPIRY_CALL)["expired_snapshots"]


def test_every_expiry_compares_paths_as_text(retsim, tmp_path):
    table = TableWriter(tmp_path)
    write_readded_file(table, "s3a://lake/db/t/data/a")
    report = audit(retsim, finished(table, "a", OLD), *EXPIRY_CALL, "--iceberg", "spark", status=1)
    assert [loss["name"] for loss in report["too_early"]] == ["data/a"]


@pytest.mark.parametrize("text", ["", "2.0", "1", "1.x", "flink"])
def test_invalid_iceberg_implementation(retsim, text):
    assert "--iceberg" in audit(retsim, EVENTS, "--iceberg", text, status=2)


@pytest.mark.parametrize("source", ["two manifests", "one manifest", "repeated manifest"])
def test_duplicate_file_is_the_writers_fault(retsim, tmp_path, source):
    table = TableWriter(tmp_path)
    entries = [table.entry("data/a", 1)] * (2 if source == "one manifest" else 1)
    names = {"two manifests": "mn", "one manifest": "m", "repeated manifest": "mm"}[source]
    blocks = block(table.codec, entries)
    table.commit([table.manifest(name, blocks, len(entries), OLD) for name in names], OLD)
    [doubt] = audit(retsim, finished(table, "a", OLD), status=3)["doubts"]
    assert doubt["file"] == "data/a" and "fault of the writer" in doubt["cause"]


@pytest.mark.parametrize("recorded_count", [0, 1, 3])
def test_wrong_file_count_is_the_writers_fault(retsim, tmp_path, recorded_count):
    table = TableWriter(tmp_path)
    blocks = block(table.codec, [table.entry(f"data/{name}", 1) for name in "ab"])
    table.commit([replace(table.manifest("m", blocks, recorded_count, OLD), live_files=2)], OLD)
    [doubt] = audit(retsim, finished(table, "ab", OLD), status=3)["doubts"]
    assert doubt["file"] == "metadata/m.avro" and "fault of the writer" in doubt["cause"]


def test_wrong_summary_count_may_be_the_writers_fault(retsim, tmp_path):
    path = table_with(tmp_path, "data/a") / "metadata/v1.metadata.json"
    metadata = json.loads(path.read_text())
    metadata["snapshots"][0]["summary"]["total-data-files"] = "2"
    path.write_text(json.dumps(metadata))
    assert "fault of the writer" in causes(audit(retsim, tmp_path, status=3))
