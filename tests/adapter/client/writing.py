"""The jobs that add a snapshot: an append, and retention."""

import random
import time
import uuid
from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo

import avro
from lake import Failure

FILE = avro.record_type(("file_path", 100, "string"), ("record_count", 103, "long"))
ENTRY = avro.record_type(("status", 0, "int"), ("data_file", 2, FILE))
MANIFEST = avro.record_type(
    ("manifest_path", 500, "string"),
    ("manifest_length", 501, "long"),
    ("content", 517, "int"),
    ("sequence_number", 515, "long"),
    ("added_snapshot_id", 503, "long"),
)


def head_of(table):
    id = table["refs"].get("main", {}).get("snapshot-id")
    return next((s for s in table["snapshots"] if s["snapshot-id"] == id), None)


def manifests_of(lake, table):
    head = head_of(table)
    return lake.records(head["manifest-list"]) if head else []


def upload(lake, table, folder, data):
    path = f"{table['location']}/{folder}{uuid.uuid4()}"
    lake.object("PUT", path, data)
    return path


def new_manifest(lake, table, schema, entries):
    data = avro.write(schema, entries)
    path = upload(lake, table, "metadata/", data)
    return {"manifest_path": path, "manifest_length": len(data), "content": 0}


def commit_snapshot(lake, table, id, manifests):
    """False if another commit came first."""
    parent, number = (head_of(table) or {}).get("snapshot-id"), table["last-sequence-number"] + 1
    own = {"sequence_number": number, "added_snapshot_id": id}
    listed = avro.write(MANIFEST, [own | manifest for manifest in manifests])
    snapshot = {
        "snapshot-id": id,
        "parent-snapshot-id": parent,
        "sequence-number": number,
        "timestamp-ms": int(time.time() * 1000),
        "manifest-list": upload(lake, table, "metadata/snap-", listed),
    }
    required = [{"type": "assert-ref-snapshot-id", "ref": "main", "snapshot-id": parent}]
    moved = {"action": "set-snapshot-ref", "ref-name": "main", "type": "branch", "snapshot-id": id}
    try:
        lake.commit(required, [{"action": "add-snapshot", "snapshot": snapshot}, moved])
    except Failure as failure:
        if failure.status == 409:
            return False
        raise
    return True


def append(lake, env):
    table = lake.load()
    file = upload(lake, table, "data/", random.randbytes(8))
    entry = {"status": 1, "data_file": {"file_path": file, "record_count": 1}}
    added = new_manifest(lake, table, ENTRY, [entry])
    id = random.getrandbits(63)
    for _ in range(4):
        if commit_snapshot(lake, table, id, [added, *manifests_of(lake, table)]):
            return
        table = lake.load()
    raise Failure(409)


def promise_of(env, zone):
    """The instant from which every row is kept."""
    now, count = datetime.fromisoformat(env["RETSIM_NOW"]), int(env["RETSIM_COUNT"])
    clock, unit = now.astimezone(zone), env["RETSIM_GRANULARITY"]
    if unit == "HOUR":
        return now - timedelta(hours=count, minutes=clock.minute, seconds=clock.second)
    # While the clock can still go back to yesterday, today has not begun.
    today = min((now + timedelta(minutes=m)).astimezone(zone).date() for m in range(0, 61))
    if unit == "DAY":
        day = today
        while count > 0:
            day -= timedelta(days=1)
            count -= start_of(day, zone) != start_of(day + timedelta(days=1), zone)
        return start_of(day, zone)
    months = today.year * 12 + today.month - 1 - count * (12 if unit == "YEAR" else 1)
    day = today.replace(months // 12, months % 12 + 1, 1)
    if env["RETSIM_COLUMN"] == "instant":
        return start_of(day.replace(month=1) if unit == "YEAR" else day, zone)
    last = (day + timedelta(days=31)).replace(day=1) - timedelta(days=1)
    return start_of(day.replace(day=min(today.day, last.day)), zone)


def start_of(day, zone):
    return datetime(day.year, day.month, day.day, tzinfo=zone).astimezone(UTC)


def oldest_partition_kept(env):
    zone = ZoneInfo(env["RETSIM_ZONE"])
    promise = promise_of(env, zone)
    if env["RETSIM_COLUMN"] == "label":
        pattern = "%Y-%m-%d-%H" if "HH" in env["RETSIM_PATTERN"] else "%Y-%m-%d"
        later = (promise + timedelta(minutes=m) for m in range(0, 61))
        return min(at.astimezone(zone).strftime(pattern) for at in later)
    hours, years = int(promise.timestamp()) // 3600, promise.year - 1970
    numbers = {"HOUR": hours, "DAY": hours // 24, "MONTH": years * 12 + promise.month - 1}
    return numbers.get(env["RETSIM_GRANULARITY"], years)


def is_due(entry, kept):
    partition = entry["data_file"]["partition"]["p"]
    return partition is not None and partition < kept


def without_due_files(lake, table, kept):
    """The manifests of the next snapshot, or None if nothing is due."""
    manifests, is_changed = [], False
    for manifest in manifests_of(lake, table):
        schema, entries = avro.read(lake.object("GET", manifest["manifest_path"]))
        live = [entry for entry in entries if entry["status"] != 2]
        if any(is_due(entry, kept) for entry in live):
            marked = [entry | {"status": 2 if is_due(entry, kept) else 0} for entry in live]
            manifest, is_changed = new_manifest(lake, table, schema, marked), True
        manifests.append(manifest)
    return manifests if is_changed else None


def retention(lake, env):
    kept = oldest_partition_kept(env)
    for _ in range(4):
        current = lake.load()
        manifests = without_due_files(lake, current, kept)
        if not manifests or commit_snapshot(lake, current, random.getrandbits(63), manifests):
            return
    raise Failure(409)
