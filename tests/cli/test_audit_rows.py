"""What OpenHouse's DELETE does to each data file, by its partition and its bounds."""

import json
from datetime import datetime, timedelta

import pytest
from audit_samples import audit, finished
from table_writer import DELETED, EPOCH, POSITION_DELETES, ROWS, TableWriter, block

NOON = "2027-01-01T12:00Z"
WRITTEN = datetime.fromisoformat("2027-01-01T11:00Z")
OPENHOUSE = ["--variant", "openhouse"]
REFERENCE = ["--variant", "reference"]
VALID_LABELS = [*OPENHOUSE, "--valid-labels"]
STATUS = {"safe": 0, "unsafe": 1, "unknown": 3}


def micros(text):
    return (datetime.fromisoformat(text + "+00:00") - EPOCH) // timedelta(microseconds=1)


def days(text):
    return micros(text + "T00:00") // (86_400 * 10**6)


def file(lower=None, upper=None, partition=None, nulls=0, **more):
    bounds = (lower, lower if upper is None else upper)
    return {"value": partition, "bounds": bounds, "nulls": nulls} | more


def table_of(folder, column, transform, *files, pattern="", keep=None, properties=None, **shape):
    """Its files are data/0, data/1 and so on. The policy keeps one day of `ts`."""
    table = TableWriter(folder, column=column, transform=transform, **shape)
    name = "event.ts" if shape.get("is_nested") else "ts"
    retention = {"count": 1, "granularity": "DAY"} | (keep or {})
    retention["columnPattern"] = {"columnName": name, "pattern": pattern}
    table.metadata["properties"] |= {"policies": json.dumps({"retention": retention})}
    table.metadata["properties"] |= properties or {}
    manifests = []
    for content in sorted({each.get("content", 0) for each in files}):
        chosen = {n: each for n, each in enumerate(files) if each.get("content", 0) == content}
        entries = [table.entry(f"data/{n}", **each) for n, each in chosen.items()]
        live = sum(each.get("status") != DELETED for each in chosen.values())
        blocks = block(table.codec, entries)
        manifests.append(table.manifest(f"m{content}", blocks, live, WRITTEN, content))
    table.commit(manifests, WRITTEN)
    return finished(table, range(len(files)), WRITTEN)


def check(retsim, table, safety, *flags, now=NOON, **fates):
    """Each fate, such as `dropped`, is given as the numbers of its files."""
    found = audit(retsim, table, *flags, now=now, status=STATUS[safety])
    assert found["safety"] == safety
    for fate in ["dropped", "rewritten", "undecided"]:
        expected = [f"data/{n}" for n in fates.get(fate, [])]
        assert found["retention"][f"{fate}_files"] == expected, fate
    return found


def first_line(retsim, table, *flags, now=NOON):
    done = retsim("audit", table, "--inventory", "inventory.csv", "--now", now, *flags, status=None)
    return done.stdout.splitlines()[0]


@pytest.mark.parametrize(
    ("transform", "partition"), [("", None), ("bucket[2]", 1), ("void", None), ("truncate[0]", "")]
)
def test_todays_row_goes_though_no_partition_holds_it(retsim, tmp_path, transform, partition):
    rows = file("01-01-2027", "12-31-2026", partition)
    table = table_of(tmp_path, "string", transform, rows, pattern="MM-dd-yyyy")
    [loss] = check(retsim, table, "unsafe", *OPENHOUSE, rewritten=[0])["too_early"]
    assert "01-01-2027" in loss["reason"] and loss["early_seconds"] == 36 * 3600
    check(retsim, table, "unknown")


@pytest.mark.parametrize(
    ("pattern", "expired", "kept", "now"),
    [
        ("MM-dd-yyyy", "05-01-2026", "01-01-2027", "2026-06-02T00:00Z"),
        ("yyyy-M-d", "2026-6-1", "2026-6-10", "2026-06-10T00:00Z"),
        ("dd MMM yy", "01 Sep 26", "02 Oct 26", "2026-10-01T00:00Z"),
    ],
)
def test_a_label_that_does_not_sort_is_still_read(retsim, tmp_path, pattern, expired, kept, now):
    for label, safety in [(expired, "unknown"), (kept, "unsafe")]:
        table = table_of(tmp_path / safety, "string", "", file(label), pattern=pattern)
        found = check(retsim, table, safety, *OPENHOUSE, now=now, dropped=[0])
        assert f"'{pattern}' do not sort" in str(found["doubts"])


def test_each_file_goes_is_rewritten_stays_or_is_undecided(retsim, tmp_path):
    old, new = "2026-12-30", "2026-12-31"
    files = [file(old), file(old, new), file(new), file(old, nulls=1), file(nulls=ROWS)]
    table = table_of(tmp_path / "a", "string", "", *files, pattern="yyyy-MM-dd")
    check(retsim, table, "safe", *VALID_LABELS, dropped=[0], rewritten=[1, 3])
    table = table_of(tmp_path / "b", "string", "", file(), file(old, nulls=None), file(new))
    check(retsim, table, "unknown", *OPENHOUSE, undecided=[0, 1])


def test_a_truncated_partition_decides_without_bounds(retsim, tmp_path):
    files = [file(partition=month, nulls=None) for month in ["2026-11", "2026-12", "2027-01"]]
    table = table_of(tmp_path / "text", "string", "truncate[7]", *files)
    check(retsim, table, "unknown", *OPENHOUSE, dropped=[0], undecided=[1])
    files = [file(partition=month, nulls=None) for month in [20261100, 20270100]]
    table = table_of(tmp_path / "int", "int", "truncate[100]", *files, pattern="yyyyMMdd")
    check(retsim, table, "safe", *VALID_LABELS, dropped=[0])


@pytest.mark.parametrize(
    ("pattern", "safety", "fates"),
    [
        ("yyyy-MM-dd HH:mm:ss", "safe", {"dropped": [0], "rewritten": [1]}),
        ("yyyy/MM/dd HH:mm:ss", "unsafe", {"dropped": [0], "rewritten": [1]}),
    ],
)
def test_bounds_that_were_cut_short(retsim, tmp_path, pattern, safety, fates):
    # Raising the last character of an upper bound turns a 9 into a colon.
    files = [
        file("2026-12-31 11:00", "2026-12-31 11:5:"),
        file("2026-12-31 11:59", "2027-01-01 00:01"),
    ]
    table = table_of(tmp_path, "string", "", *files, pattern=pattern)
    check(retsim, table, safety, *VALID_LABELS, **fates)


def test_delete_files_blur_the_bounds(retsim, tmp_path):
    files = [file("2026-12-29", "2026-12-30"), file("2026-12-30", "2026-12-31")]
    table = table_of(tmp_path, "string", "", *files, file(content=POSITION_DELETES))
    check(retsim, table, "unknown", *OPENHOUSE, dropped=[0], undecided=[1])


def test_one_puffin_file_blurs_the_bounds_in_every_partition(retsim, tmp_path):
    table = TableWriter(tmp_path, column="long", transform="bucket[4]", version=3)
    rows = [table.entry(f"data/{n}", n, bounds=(20261230, 20261231), nulls=0) for n in range(3)]
    vectors = [table.entry("data/v.puffin", n, content=POSITION_DELETES) for n in range(2)]
    data = table.manifest("data", block(table.codec, rows), 3, WRITTEN)
    deletes = table.manifest("deletes", block(table.codec, vectors), 2, WRITTEN, POSITION_DELETES)
    table.commit([data, deletes], WRITTEN)
    finished(table, [0, 1, 2, "v.puffin"], WRITTEN)
    policy = ["--keep", "1d", "--column", "ts", "--pattern", "yyyyMMdd"]
    check(retsim, tmp_path, "unknown", *OPENHOUSE, *policy, undecided=[0, 1], rewritten=[2])


def test_rows_that_may_lie_between_the_promise_and_an_early_cutoff(retsim, tmp_path):
    def rows(name, first, last):
        bounds = file(micros(first), micros(last))
        return table_of(tmp_path / name, "timestamptz", "", bounds, keep={"timeZone": "Asia/Tokyo"})

    # The promise is 15:00 on the 30th, and the cutoff 00:00 on the 31st.
    expired = rows("a", "2026-12-30T00:00", "2026-12-30T14:59")
    assert check(retsim, expired, "unsafe", *OPENHOUSE, dropped=[0])["too_early"] == []
    kept = rows("b", "2026-12-30T00:00", "2026-12-30T15:00")
    assert check(retsim, kept, "unsafe", *OPENHOUSE, dropped=[0])["too_early"]
    around = rows("c", "2026-12-30T00:00", "2026-12-31T00:00")
    assert "may take" in str(check(retsim, around, "unsafe", *OPENHOUSE, rewritten=[0])["doubts"])


@pytest.mark.parametrize(
    ("column", "transform", "old", "new"),
    [
        ("string", "identity", "2026-12-30", "2026-12-31"),
        ("timestamptz", "day", days("2026-12-30"), days("2026-12-31")),
    ],
)
@pytest.mark.parametrize("variant", ["reference", "openhouse"])
def test_a_nested_column_partitions_like_any_other(
    retsim, tmp_path, column, transform, old, new, variant
):
    files = [file(partition=old), file(partition=new)]
    table = table_of(tmp_path, column, transform, *files, is_nested=True)
    check(retsim, table, "safe", "--variant", variant, dropped=[0])


def test_iceberg_fails_on_the_bounds_of_a_nested_column(retsim, tmp_path):
    table = table_of(tmp_path, "string", "", file("2026-12-30"), is_nested=True)
    assert "nested" in str(check(retsim, table, "unknown", *OPENHOUSE, undecided=[0])["doubts"])


# What Spark 3.5 casts each cutoff to decides whether today's row goes, and one of 2020.
@pytest.mark.parametrize(
    ("column", "pattern", "safety", "dropped"),
    [
        ("date", "yyyy-MM-dd", "safe", [0]),
        ("date", "yyyy-MM-dd HH:mm", "safe", [0]),
        ("date", "yyyy", "safe", [0]),
        ("date", "yyyy-dd-MM", "unsafe", [0, 1]),
        ("date", "yyyyMM", "unsafe", [0, 1]),
        ("date", "yyyyMMdd", "safe", []),
        ("date", "yyyy-MM-dd-HH", "safe", []),
        ("timestamp", "yyyy-MM-dd HH", "safe", [0]),
        ("timestamptz", "yyyy-MM-dd HH:mm:ss.SSS", "safe", [0]),
        ("timestamptz", "yyyyMM", "unsafe", [0, 1]),
        ("timestamptz", "yyyy-MM-dd HHmm", "safe", []),
        ("timestamptz", "yyyy-MM-dd HH:mm:ssXXX", "unknown", []),
        ("int", "yyyyMMdd", "safe", [0]),
        ("int", "yyyyMMddHH", "unsafe", [0, 1]),
        ("int", "yyyyMMddHHmm", "unknown", []),
        ("long", "yyyyMMddHHmm", "unsafe", [0, 1]),
        ("long", "yyyy-MM-dd", "unknown", []),
    ],
)
def test_the_cutoff_is_cast_to_the_columns_type(retsim, tmp_path, column, pattern, safety, dropped):
    def value(date):
        if column.startswith("timestamp"):
            return micros(date + "T00:00")
        return days(date) if column == "date" else int(date.replace("-", ""))

    files = [file(partition=value(date)) for date in ["2020-01-01", "2027-01-13"]]
    table = table_of(tmp_path, column, "identity", *files, pattern=pattern)
    found = check(retsim, table, safety, *OPENHOUSE, now="2027-01-13T12:00Z", dropped=dropped)
    assert dropped or "Spark casts" in found["retention"]["refusal"]


def test_a_date_is_compared_as_its_midnight(retsim, tmp_path):
    today = file(partition=days("2027-01-01"))
    table = table_of(tmp_path, "date", "identity", today, keep={"granularity": "HOUR"})
    check(retsim, table, "unsafe", *OPENHOUSE, dropped=[0])
    check(retsim, table, "safe", *REFERENCE)
    check(retsim, table, "unknown")


def test_the_null_partition_goes_with_whole_files(retsim, tmp_path):
    def table(name, transform, other):
        return table_of(tmp_path / name, "string", transform, file(nulls=ROWS), other)

    old = file("2026-12-30", partition="2026-12-30")
    check(retsim, table("a", "identity", old), "unsafe", *OPENHOUSE, dropped=[0, 1])
    check(
        retsim, table("b", "identity", old | {"status": DELETED}), "unsafe", *OPENHOUSE, dropped=[0]
    )
    check(retsim, table("c", "identity", old), "safe", *REFERENCE, dropped=[1])
    check(retsim, table("f", "identity", old), "unknown", dropped=[1])
    alone = ["--variant", "null-partition-dropped"]
    check(retsim, table("e", "identity", old), "unsafe", *alone, dropped=[0, 1])
    split = file("2026-12-30", "2026-12-31", "2026-12")
    check(retsim, table("d", "truncate[7]", split), "safe", *VALID_LABELS, rewritten=[1])


@pytest.mark.parametrize(
    ("column", "value", "policy", "cause"),
    [
        ("string", "2027-01-01", {"keep": {"count": 0}}, "keeps 0 days"),
        ("string", "2027-01-01", {"pattern": "yyyy-MM-dd{"}, "'yyyy-MM-dd{' is not valid"),
        ("string", "31-12-2026", {"pattern": "dd-MM-yyyy"}, "'dd-MM-yyyy' do not sort"),
        ("date", 0, {"pattern": "MM-dd-yyyy"}, "'MM-dd-yyyy' do not sort"),
        ("long", 1798761600, {}, "with the pattern 'yyyy-MM-dd'"),
        ("string", "20270101", {}, "Try --column ts --pattern yyyyMMdd."),
        ("double", 0, {}, "of type double"),
    ],
)
@pytest.mark.parametrize("variant", ["reference", "openhouse"])
def test_a_policy_that_is_not_understood(retsim, tmp_path, column, value, policy, cause, variant):
    table = table_of(tmp_path, column, "", file(value), **policy)
    found = audit(retsim, table, "--variant", variant, now=NOON, status=3)
    assert cause in " ".join(doubt["cause"] for doubt in found["doubts"])


@pytest.mark.parametrize(
    ("column", "transform", "rows", "flags"),
    [
        (
            "string",
            "identity",
            file(partition="2026-12-30-05"),
            "--column ts --pattern yyyy-MM-dd-HH",
        ),
        ("int", "", file(20261230), "--column ts --pattern yyyyMMdd"),
        ("date", "", file(0), "--column ts"),
        ("string", "", file("a", "b"), None),
    ],
)
def test_the_obvious_column_is_suggested(retsim, tmp_path, column, transform, rows, flags):
    table = table_of(tmp_path, column, transform, rows)
    what_if = ["--property", "policies={}", "--keep", "1d"]
    [doubt] = audit(retsim, table, *what_if, now=NOON, status=3)["doubts"]
    assert doubt["cause"].endswith(f"Try {flags}." if flags else "with --column.")
    if flags:
        check(retsim, table, "safe", *what_if, *flags.split(), *OPENHOUSE, dropped=[0])


@pytest.mark.parametrize(
    ("key", "value"),
    [
        ("maintenance.disabled", "true"),
        ("maintenance.RETENTION.disabled", "TRUE"),
        ("openhouse.tableType", "REPLICA_TABLE"),
    ],
)
def test_the_job_skips_a_disabled_table_and_a_replica(retsim, tmp_path, key, value):
    old = file(partition="2020-01-01")
    table = table_of(tmp_path, "string", "identity", old, properties={key: value})
    assert "skips this table" in check(retsim, table, "safe", *OPENHOUSE)["retention"]["refusal"]
    check(retsim, table, "safe", *OPENHOUSE, "--property", f"{key}=no", dropped=[0])


def test_a_backup_that_cannot_list_whole_partitions_fails_the_job(retsim, tmp_path):
    backup = {"retention.backup.enabled": "true"}
    table = table_of(tmp_path, "string", "", file("2020-01-01"), properties=backup)
    assert "job fails" in check(retsim, table, "safe", *OPENHOUSE)["retention"]["refusal"]


def test_the_first_line_tells_of_an_early_cutoff(retsim, tmp_path):
    now = file(partition=days("2027-01-01") * 24)
    table = table_of(tmp_path / "hours", "timestamptz", "hour", now)
    tokyo = ["--keep", "2d", "--zone", "Asia/Tokyo"]
    assert first_line(retsim, table, *OPENHOUSE, *tokyo).startswith(
        "UNSAFE  The cutoff is 9 h early"
    )
    assert "early" in first_line(retsim, tmp_path, *OPENHOUSE, *tokyo)
    assert "early" not in first_line(retsim, table, *tokyo) + first_line(retsim, table, *OPENHOUSE)
    london = ["--keep", "2h", "--zone", "Europe/London"]
    assert "will be up to 1 h early from 2027-03-28" in first_line(
        retsim, table, *OPENHOUSE, *london
    )


def test_a_partition_that_can_still_take_kept_rows_is_dropped_early(retsim, tmp_path):
    expired = file(micros("2026-12-30T01:00"), partition=days("2026-12-30"))
    table = table_of(tmp_path, "timestamptz", "day", expired, keep={"timeZone": "Asia/Tokyo"})
    [loss] = check(retsim, table, "unsafe", *OPENHOUSE, dropped=[0])["too_early"]
    assert "its bounds show none" in loss["reason"] and loss["early_seconds"] == 3 * 3600


def test_a_wide_partition_loses_only_expired_rows_and_the_reference_leaves_them(retsim, tmp_path):
    december = file(micros("2026-12-01T00:00"), micros("2026-12-31T00:00"), 56 * 12 + 11)
    table = table_of(tmp_path, "timestamptz", "month", december, keep={"count": 10})
    found = check(retsim, table, "safe", "--variant", "utc-only", rewritten=[0])
    assert found["outlook"] == found["retention"]["left_behind"] == []
    found = check(retsim, table, "safe")
    assert found["retention"]["left_behind"] == ["data/0"]
    assert "leaves expired rows behind in 1 file" in found["notes"][0]


@pytest.mark.parametrize(("lower", "upper"), [("2026-11", "2026-12"), ("2026-10-0", "2026-11-1")])
def test_bounds_of_an_earlier_metrics_mode_prove_nothing(retsim, tmp_path, lower, upper):
    flag = f"write.metadata.metrics.column.ts=truncate({len(lower)})"
    for name, whole in [("alone", []), ("among others", [file("2027-01-01")])]:
        table = table_of(tmp_path / name, "string", "", file(lower, upper), *whole)
        found = check(retsim, table, "unknown", *VALID_LABELS, dropped=[0])
        assert all(flag in doubt["cause"] for doubt in found["doubts"])
        check(retsim, table, "safe", *VALID_LABELS, "--property", flag, dropped=[0])


@pytest.mark.parametrize("bounds", [("1999", "2026-11-01"), ("00/11", "00/12"), ("2026-11",)])
def test_a_bound_that_no_metrics_mode_explains_is_malformed(retsim, tmp_path, bounds):
    table = table_of(tmp_path, "string", "", file(*bounds))
    check(retsim, table, "unsafe", *OPENHOUSE, dropped=[0])


def test_a_malformed_history_policy_hides_no_loss(retsim, tmp_path):
    retention = {"count": 1, "granularity": "DAY", "columnPattern": {"columnName": "ts"}}
    policies = {"policies": json.dumps({"retention": retention, "history": 7})}
    table = table_of(tmp_path, "string", "", file("1999"), properties=policies)
    assert "--history" in str(check(retsim, table, "unsafe", *OPENHOUSE, dropped=[0])["doubts"])
