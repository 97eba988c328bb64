"""`retsim analyze` notices tables that no analyzer has reached."""

import csv
import io
import json

import pytest
from optimizer_exports import COLUMNS, KEY, NOW, TYPE, write, write_sqlite

OVERDUE = {
    "succeeded": "2025-11-12T00:00:00Z",  # 59 days.
    "failed": "2025-12-01T01:00:00Z",
    "broken": "2025-12-06T00:00:00Z",
    "timed-out": "2025-12-20T06:00:00Z",
    "never-ran": "2026-01-02T00:00:00Z",
    "just-over": "2026-01-08T23:59:59.999999Z",
}


def fleet():
    updates = {"never-ran": "2026-01-02 00:00", "new": NOW, "undated": "last week", "blank": None}
    results = [
        ("succeeded", "2025-11-11 00:00", "SUCCESS"),
        ("opted-out", "2025-11-11 00:00", "SUCCESS"),
        ("timed-out", "2025-11-11 00:00", "SUCCESS"),
        ("cancelled", "2025-11-11 00:00", "SUCCESS"),
        ("failed", "2025-12-01 00:00", "FAILED"),
        ("just-over", "2026-01-07 23:59:59.999999", "SUCCESS"),
        ("just-under", "2026-01-08 00:00", "SUCCESS"),
        *(("broken", f"2025-12-0{day} 00:00", "FAILED") for day in range(1, 6)),
    ]
    operations = [
        ("timed-out", "SCHEDULED", "2025-12-19 00:00", "2025-12-20 00:00"),
        ("cancelled", "CANCELED", "2026-01-09 12:00", None),  # An analyzer was here.
    ]
    updates |= {name: "2020-01-01 00:00" for name, *_ in results}
    rows = [
        [
            [name, "db", name, None, json.dumps({KEY: name != "opted-out"}), at]
            for name, at in updates.items()
        ],
        [["op", name, "db", name, TYPE, *rest, None] for name, *rest in operations],
        [["result", name, "db", name, TYPE, *rest] for name, *rest in results],
    ]
    return {
        table: [header.split(), *body]
        for (table, header), body in zip(COLUMNS.items(), rows, strict=True)
    }


@pytest.fixture(params=["exports", "sqlite"])
def analyze(request, retsim, tmp_path):
    exports = request.param == "exports"
    source = write(tmp_path, source=fleet()) if exports else write_sqlite(tmp_path / "db", fleet())
    return lambda *flags, status=0: retsim("analyze", source, "--now", NOW, *flags, status=status)


def test_every_format_says_since_when(analyze):
    report = json.loads(analyze("--format", "json").stdout)
    assert [(each["table"], each["since"]) for each in report["overdue"]] == list(OVERDUE.items())
    assert (len(report["scheduled"]), report["stalled"]) == (11, [])

    rows = csv.DictReader(io.StringIO(analyze("--format", "csv").stdout))
    since = {row["table_name"]: row["overdue_since"] for row in rows if row["overdue_since"]}
    assert since == OVERDUE

    text = " ".join(analyze().stdout.split())
    assert "6 overdue, 0 stalled" in text
    assert "db.succeeded 2025-11-12T00:00:00Z 59 d" in text
    for name in ["succeeded", "never-ran"]:
        assert f"due since {OVERDUE[name]}" in " ".join(analyze("--table", name).stdout.split())
    assert "overdue" not in analyze("--table", "just-under").stdout.split("Run")[0]


def test_only_the_flag_fails_on_them(analyze):
    analyze("--fail-on-stall")
    analyze("--fail-on-overdue", status=1)
    analyze("--fail-on-overdue", "--overdue-after", "58d", status=1)
    analyze("--fail-on-overdue", "--overdue-after", "59d")
    assert "--overdue-after" in analyze("--overdue-after=-1h", status=2).stderr
