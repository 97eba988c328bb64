"""Each known defect that the engine can show, on its smallest witness."""

import json
from datetime import datetime, timedelta

from . import audit, retention, vacuum
from .harness import Json, Rig, to_text
from .table import Table

LOS_ANGELES = "America/Los_Angeles"


def run(now: str, keep: str, pattern: str | None = None, **zones: str) -> Json:
    count, granularity = keep.split()
    column = {"column": "label", "pattern": pattern} if pattern else {"column": "instant"}
    policy = {"count": int(count), "granularity": granularity}
    return {"op": "retention", "now": now, **policy, **column, **zones}


# The defect, the run, and a row that the policy keeps but the DELETE takes.
ROWS_LOST = [
    ("R1", run("2024-06-01T12:00:00Z", "1 HOUR", zone="Asia/Kolkata"), "2024-06-01T11:59:59Z"),
    (
        "R2",
        run("2024-03-10T10:00:00Z", "1 HOUR", "yyyy-MM-dd-HH", zone=LOS_ANGELES),
        "2024-03-10-01",
    ),
    ("R3", run("2024-01-01T12:00:00Z", "1 DAY", "MM-dd-yyyy"), "01-01-2024"),
    ("R5", run("2024-06-01T12:00:00Z", "1 HOUR", session_zone=LOS_ANGELES), "2024-06-01T11:59:59Z"),
    ("labels-never-parsed", run("2025-03-25T06:00:00Z", "20 DAY", "yyyy.MM.dd"), "2024.24.02"),
]
# A row that the DELETE takes although the backup did not list it.
NOT_BACKED_UP = [
    ("R7", run("2024-03-01T00:00:00Z", "1 MONTH", "yyyy-MM"), "2024-01"),
    ("R8", run("2024-03-11T07:30:00Z", "1 DAY", "yyyy-MM-dd", zone=LOS_ANGELES), "2024-03-09"),
    ("R9", run("2024-06-01T12:00:00Z", "1 HOUR", zone="Asia/Tokyo"), "2024-06-01T11:30:00Z"),
]
# A pattern under which nothing goes, and whether the DELETE at least fails.
NEVER_TRIMMED = [
    ("R10", "uuuu-MM-dd", True),
    ("R11", "yyyy-MM-dd'T'HH", True),
    ("R11", "yyyy'-'MM", False),
    ("R12", "'yyyy-MM-dd'", True),
]


def confirm(rig: Rig, defect: str, seen: Json, **expected: object) -> None:
    rig.compare({"defect": defect}, engine=seen, expected=expected)
    rig.reach(defect)


def check_retention(rig: Rig) -> None:
    for defect, request, row in ROWS_LOST:
        seen = retention.delete(rig, request, [row])
        seen["reference_deletes"] = retention.predict(rig.reference, request, [row])
        confirm(rig, defect, seen, deleted=[row], reference_deletes=[])

    sliding = run("2024-06-02T12:01:00Z", "1 DAY", "yyyy-MM-dd-HH")
    seen = retention.delete(rig, sliding, ["2024-06-01-11", "2024-06-01-12"])
    confirm(rig, "R4", seen, deleted=["2024-06-01-11"])

    seen = retention.delete(rig, run("2024-06-01T12:00:00Z", "1 MONTH"), ["2020-01-01T00:00:00Z"])
    confirm(rig, "R6", seen, backup=None)

    for defect, request, row in NOT_BACKED_UP:
        seen = retention.delete(rig, request, [row])
        confirm(rig, defect, seen, deleted=[row], backup={"rows": [], "has_residual": False})

    split = run("2024-02-01T02:00:00Z", "30 DAY", zone=LOS_ANGELES)
    seen = retention.delete(rig, split, ["2024-01-01T01:00:00Z"])
    confirm(rig, "R9", seen, backup={"rows": [0], "has_residual": True})

    for defect, pattern, fails in NEVER_TRIMMED:
        seen = retention.delete(rig, run("2024-06-01T12:00:00Z", "1 DAY", pattern), ["1999"])
        confirm(rig, defect, seen | {"fails": bool(seen["failure"])}, deleted=[], fails=fails)


def table(
    clauses: str, *ages: float, stray: tuple[str, float] | None = None, **more: object
) -> Json:
    """Snapshots S1, S2, ... of these ages in hours, each with its own file, on main."""
    now = datetime.fromisoformat(str(more.get("now", "2026-08-10T12:00:00Z")))

    def ago(hours: float) -> str:
        return to_text(now - timedelta(hours=hours))

    snapshots = [
        {"id": f"S{n}", "parent": f"S{n - 1}", "at": ago(age), "files": [f"/t/data/d={n}/a"]}
        for n, age in enumerate(ages, 1)
    ]
    files = [{"path": each["files"][0], "modified_at": each["at"]} for each in snapshots]
    if stray:
        files.append({"path": stray[0], "modified_at": ago(stray[1])})
    return {
        "op": "vacuum",
        "now": to_text(now),
        "statement": f"VACUUM t {clauses}",
        "properties": vacuum.OPTED_IN,
        "location": "/t",
        "snapshots": snapshots,
        "refs": {"main": {"snapshot": snapshots[-1]["id"], "type": "branch"}},
        "files": files,
        **more,
    }


def history(**policy: int) -> Json:
    return vacuum.OPTED_IN | {"policies": json.dumps({"history": policy})}


def check_vacuum(rig: Rig) -> None:
    def witness(defect: str, request: Json, **expected: object) -> None:
        confirm(rig, defect, vacuum.vacuum(rig, request), **({"failed": False} | expected))

    orphans = "REMOVE ORPHAN FILES"
    replica = vacuum.OPTED_IN | {
        "openhouse.tableType": "REPLICA_TABLE",
        "ofd.one_day_ttl.enabled": "true",
    }
    backup_manifest = ("/t/.backup/data/d=1/data_manifest_1.json", 190)
    fall_back: Json = {"now": "2024-11-04T09:30:00Z", "session_zone": LOS_ANGELES}
    old_metadata = "/t/metadata/v1.metadata.json"

    witness(
        "V1", table("", 3, 2, 1, properties=history(maxAge=3, versions=2)), expired_snapshots=[]
    )
    witness("V2", table(f"{orphans} RETAIN 23 HOURS", 36, 12), failed=True, expired_snapshots=[])
    witness("V3", table("", 220, 190, stray=backup_manifest), expired_files=["/t/data/d=1/a"])
    witness("V4", table(orphans, 1, stray=("/t/w", 48), properties=replica), orphans=["/t/w"])
    witness("V5", table("RETAIN 24 HOURS", 24.5, 9, **fall_back), expired_snapshots=[])
    witness(
        "V8",
        table(orphans, 220, 190, stray=("/t/o", 220), out_of_quota=True),
        failed=True,
        orphans=["/t/o"],
        expired_snapshots=[],
    )
    witness("V11", table(orphans, 1, stray=("/t/o", 96)), orphans=["/t/o"])
    witness("V12", table(orphans, 1, stray=(old_metadata, 220)), orphans=[old_metadata])


def check_file_identity(rig: Rig) -> None:
    """Where Iceberg is sure of itself and the reference is not."""
    escaped = table("REMOVE ORPHAN FILES", 100)
    escaped["files"][0]["path"] = "/t/data/d%3D1/a"
    seen = vacuum.vacuum(rig, escaped)
    confirm(rig, "escaped-path-unmatched", seen, orphans=["/t/data/d%3D1/a"])

    respelt = table("", 100, 1)
    respelt["snapshots"][1]["files"].append("/t/data//d=1/a")
    seen = vacuum.vacuum(rig, respelt)
    confirm(rig, "expiry-compares-text", seen, expired_files=["/t/data/d=1/a"])


def check_whole_milliseconds(rig: Rig) -> None:
    for fraction, expired in [("000999", []), ("001", ["S1"])]:
        request = table("RETAIN 0 HOURS", 1, 0.5)
        request["now"] = f"2026-08-10T12:00:00.{fraction}Z"
        request["refs"]["tag"] = {"snapshot": "S1", "type": "tag", "max_ref_age_ms": 3_600_000}
        confirm(rig, "whole milliseconds", vacuum.vacuum(rig, request), expired_snapshots=expired)


def two_writes(rig: Rig, name: str, properties: Json, second: str) -> Table:
    """Writes row 1 at 11:00 and runs a second statement at 11:30. It is then noon."""
    written = Table(rig, name, datetime.fromisoformat("2026-08-10T11:00:00Z"))
    written.create("(id int)", properties)
    for statement in ["INSERT INTO $t VALUES (1)", second]:
        written.sql(statement)
        written.now += timedelta(minutes=30)
    return written


def rows_around_vacuum(written: Table, snapshot: int, statement: str) -> Json:
    """What one snapshot reads as before and after the statement, and how many data files go."""
    snapshots = written.column("SELECT snapshot_id FROM $t.snapshots ORDER BY committed_at")
    query = f"SELECT id FROM $t VERSION AS OF {snapshots[snapshot]} ORDER BY id"
    before, files = written.column(query), written.files()
    written.sql(statement)
    lost = [file for file in files - written.files() if file.startswith("data/")]
    return {"before": before, "after": written.attempt(query).get("rows"), "files_lost": len(lost)}


def check_history_lost(rig: Rig) -> None:
    overwritten = two_writes(rig, "v9", vacuum.OPTED_IN, "INSERT OVERWRITE $t VALUES (2)")
    seen = rows_around_vacuum(overwritten, 0, "VACUUM $t RETAIN 99999999 HOURS")
    confirm(rig, "V9", seen, before=["1"], after=None, files_lost=1)
    seen = vacuum.vacuum(rig, table("RETAIN 99999999 HOURS", 1, 0.5))
    confirm(rig, "V9", seen, expired_snapshots=["S1"])

    properties = history(maxAge=0, versions=5) | {"write.wap.enabled": "true"}
    staged = two_writes(rig, "v6", properties, "SET spark.wap.id = audit")
    staged.sql("INSERT INTO $t VALUES (2)")
    staged.sql("RESET spark.wap.id")
    staged.now += timedelta(minutes=1)
    seen = rows_around_vacuum(staged, 1, "VACUUM $t")
    confirm(rig, "V6", seen, before=["1", "2"], after=None, files_lost=1)


def check_null_lost(rig: Rig) -> None:
    """In plain SQL, so that the adapter's own way of writing tables plays no part."""
    labelled = Table(rig, "e1", datetime.fromisoformat("2024-06-01T12:00:00Z"))
    pattern = {"columnName": "dt", "pattern": "yyyy-MM-dd"}
    policy = {"retention": {"count": 31, "granularity": "DAY", "columnPattern": pattern}}
    properties = vacuum.OPTED_IN | {"policies": json.dumps(policy)}
    labelled.create("(id int, dt string) PARTITIONED BY (dt)", properties)
    labelled.sql("INSERT INTO $t VALUES (1, '2024-01-01'), (2, '2024-06-01'), (3, NULL)")
    labelled.sql("INSERT INTO $t VALUES (4, NULL)")
    selected = labelled.column("SELECT id FROM $t WHERE dt < '2024-05-01'")
    # OpenHouse's DELETE loses a row here, so the default verdict is UNKNOWN.
    notes = audit.run_audit(labelled, status=3)["notes"]
    warned = any("null partition" in note for note in notes)
    labelled.sql("DELETE FROM $t WHERE dt < '2024-05-01'")
    left = sorted(labelled.column("SELECT id FROM $t"))
    seen = {"selected": selected, "left": left, "audit_warned": warned}
    confirm(rig, "E1", seen, selected=["1"], left=["2", "4"], audit_warned=True)


def check(rig: Rig) -> None:
    check_null_lost(rig)
    check_retention(rig)
    check_vacuum(rig)
    check_file_identity(rig)
    check_whole_milliseconds(rig)
    check_history_lost(rig)
