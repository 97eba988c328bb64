"""Holds the model to answers that real Spark and Iceberg gave, without starting Spark."""

import json
from pathlib import Path

import pytest

RECORDED = Path(__file__).resolve().parents[1] / "vectors" / "spark.jsonl"


def ask(retsim, requests):
    lines = "".join(json.dumps(request) + "\n" for request in requests)
    replies = retsim("eval", "--variant", "openhouse", stdin=lines).stdout
    return [json.loads(line) for line in replies.split("\n") if line]


def unordered(value):
    return sorted(value) if isinstance(value, list) else value


@pytest.mark.parametrize("op", ["retention", "vacuum"])
def test_the_model_gives_the_recorded_answers(retsim, op):
    cases = [json.loads(line) for line in RECORDED.read_text().splitlines()]
    cases = [case for case in cases if case["request"]["op"] == op]
    assert len(cases) > 40
    replies = ask(retsim, [case["request"] for case in cases])
    for case, reply in zip(cases, replies, strict=True):
        reply["failed"] = "error" in reply
        for key, value in case["expect"].items():
            assert unordered(reply.get(key)) == unordered(value), (key, case["request"])


@pytest.mark.parametrize(
    ("pattern", "delete_before", "backup_before"),
    [
        (r"yyyy\MM", "202405", r"2024\05"),
        (r"yyyy\-MM", "2024-05", r"2024\-05"),
        (r"yyyy\\MM", r"2024\05", r"2024\\05"),
        (r"yyyy\_MM", r"2024\_05", r"2024\_05"),
        (r"yyyy\0MM", "2024\x0005", r"2024\005"),
        ("yyyy\\", None, "2024\\"),
    ],
)
def test_a_backslash_is_an_sql_escape_for_the_delete_alone(
    retsim, pattern, delete_before, backup_before
):
    policy = {"granularity": "DAY", "count": 1, "column": "label", "pattern": pattern}
    [reply] = ask(retsim, [{"op": "retention", "now": "2024-06-01T12:00:00Z", **policy}])
    assert (reply["delete_before"], reply["backup_before"]) == (delete_before, backup_before)


@pytest.mark.parametrize(
    "refs",
    [
        {"tag": {"snapshot": "old", "type": "tag", "max_ref_age_ms": 3_600_000}},
        {"main": {"snapshot": "new", "type": "branch", "max_snapshot_age_ms": 3_600_000}},
    ],
)
@pytest.mark.parametrize(("fraction", "expired"), [("000999", []), ("001", ["old"])])
def test_the_limits_of_a_ref_count_whole_milliseconds(retsim, refs, fraction, expired):
    request = {
        "op": "vacuum",
        "now": f"2026-08-10T12:00:00.{fraction}Z",
        "statement": "VACUUM t RETAIN 0 HOURS",
        "properties": {"openhouse.tableId": "t", "openhouse.vacuum.enabled": "true"},
        "location": "/t",
        "snapshots": [
            {"id": "old", "at": "2026-08-10T11:00:00Z", "files": []},
            {"id": "new", "parent": "old", "at": "2026-08-10T11:30:00Z", "files": []},
        ],
        "refs": {"main": {"snapshot": "new", "type": "branch"}, **refs},
        "files": [],
    }
    assert ask(retsim, [request])[0]["expired_snapshots"] == expired
