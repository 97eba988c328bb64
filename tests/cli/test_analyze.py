"""`retsim analyze` and `retsim fleet`, on files. tests/conformance/mariadb.sh covers a server."""

import csv
import gzip
import io
import json
import sqlite3
from contextlib import closing
from datetime import datetime, timedelta

import pytest
from optimizer_exports import (
    KEY,
    NOW,
    SCHEDULED,
    STALLED,
    TYPE,
    as_batch,
    as_box,
    as_csv,
    tables,
    write,
    write_sqlite,
)


@pytest.fixture
def analyze(retsim):
    def run(source, *flags, status=0):
        done = retsim("analyze", source, "--now", NOW, "--format", "json", *flags, status=status)
        return json.loads(done.stdout) if status != 2 else done.stderr

    return run


def selected(report):
    return [table["table_uuid"] for table in report["scheduled"]]


def check_sample(report):
    assert selected(report) == SCHEDULED
    assert {table["table_uuid"]: table["since"] for table in report["stalled"]} == STALLED
    assert (report["tables"], report["queries"], report["rows"]) == (13, 3, 27)
    assert report["warnings"] == []


def each_cell(change):
    return lambda rows: as_csv([[cell and change(cell) for cell in row] for row in rows])


def each_time(change):
    return each_cell(
        lambda cell: change(datetime.fromisoformat(cell)) if cell.startswith("2026") else cell
    )


PROPOSED = {"database_name": "database_id", "snapshot": "stats", "completed_at": "submitted_at"}
FORMS = {
    "csv": as_csv,
    "NULL": lambda rows: as_csv(rows, "NULL"),
    "backslash-N": lambda rows: as_csv(rows, "\\N"),
    "excel": lambda rows: as_csv(rows, lineterminator="\r\n").encode("utf-8-sig"),
    "old-mac": lambda rows: as_csv(rows, lineterminator="\r"),
    "semicolons": lambda rows: "sep=;\n" + as_csv(rows, delimiter=";"),
    "all-quoted": lambda rows: as_csv(rows, quoting=csv.QUOTE_ALL),
    "escaped-quotes": lambda rows: as_csv(
        rows, quoting=csv.QUOTE_ALL, doublequote=False, escapechar="\\"
    ),
    "unicode-text": lambda rows: as_csv(rows, delimiter="\t").encode("utf-16"),
    "latin-1": lambda rows: as_csv(rows).encode("latin-1"),
    "gzip": lambda rows: gzip.compress(as_csv(rows).encode()),
    "title": lambda rows: 'Export of "optimizer", by table_uuid order\n\n' + as_csv(rows),
    "empty-rows": lambda rows: as_csv([rows[0], [], [None] * len(rows[0]), *rows[1:], []]),
    "no-last-newline": lambda rows: as_csv(rows)[:-1],
    "joined": lambda rows: as_csv(rows[:3]) + as_csv([rows[0], *rows[3:]]),
    "columns-reversed": lambda rows: as_csv([["x", *row[::-1]] for row in rows]),
    "rows-reversed": lambda rows: as_csv([rows[0], *rows[:0:-1]]),
    "titles": lambda rows: as_csv([[t.replace("_", " ").title() for t in rows[0]], *rows[1:]]),
    "proposed-names": each_cell(lambda cell: PROPOSED.get(cell, cell)),
    "lower-case": each_cell(
        lambda cell: cell.lower() if cell in (TYPE, "SUCCESS", "PENDING") else cell
    ),
    "multi-line-json": each_cell(lambda cell: cell.replace('{"p', '{\n  "p')),
    "iso-offset": each_time(lambda at: (at + timedelta(hours=5.5)).isoformat() + "+05:30"),
    "batch": as_batch,
    "batch-raw": lambda rows: as_batch(rows, raw=True),
    "boxed": as_box,
    "boxed-multi-line": lambda rows: as_box(
        [[cell and cell.replace('{"p', '{\n\n  "p') for cell in row] for row in rows]
    ),
}


@pytest.mark.parametrize("form", FORMS)
def test_every_form_of_export_gives_the_same_result(analyze, tmp_path, form):
    suffix = ".csv.gz" if form == "gzip" else ".txt" if form == "boxed" else ".csv"
    check_sample(analyze(write(tmp_path, FORMS[form], suffix)))


def test_each_table_has_one_reason(analyze, tmp_path):
    report = analyze(write(tmp_path))
    assert {reason: n for reason, n in report["reasons"][TYPE].items() if n} == {
        "never-run": 3,
        "wait-over": 2,
        "replaces-timed-out": 1,
        "no-uuid": 1,
        "not-opted-in": 2,
        "operation-pending": 1,
        "operation-running": 1,
        "breaker-open": 1,
        "success-wait": 1,
    }
    assert report["unmatched_rows"] == 2
    assert (report["format"], report["version"]) == ("retsim-analysis", 1)


@pytest.mark.parametrize("flags", [[], ["--table", "due"], ["--format=json"], ["--format=csv"]])
@pytest.mark.parametrize("save", [write, lambda folder: write_sqlite(folder / "o.db")])
def test_every_output_states_the_zone_that_it_assumed(retsim, tmp_path, save, flags):
    done = retsim("analyze", save(tmp_path), *flags)
    assert "without an offset were read as UTC" in done.stdout + done.stderr


@pytest.mark.parametrize("journal", ["delete", "wal"])
def test_sqlite_is_read_and_not_changed(analyze, tmp_path, journal):
    path = write_sqlite(tmp_path / "optimizer?mode=rw#%41.db")
    with closing(sqlite3.connect(path)) as database:
        database.execute(f"PRAGMA journal_mode = {journal}")
    before = path.read_bytes()
    check_sample(analyze(path))
    assert path.read_bytes() == before
    assert list(tmp_path.iterdir()) == [path]


def test_sqlite_is_read_with_what_a_writer_has_only_logged(analyze, tmp_path):
    path = write_sqlite(tmp_path / "optimizer.db")
    with closing(sqlite3.connect(path, isolation_level=None)) as database:
        database.execute("PRAGMA journal_mode = wal")
        database.execute("DELETE FROM table_stats WHERE table_uuid = 'new'")
        assert selected(analyze(path)) == [uuid for uuid in SCHEDULED if uuid != "new"]


@pytest.mark.parametrize("save", [write, lambda folder: write_sqlite(folder / "o.db")])
def test_filters(analyze, tmp_path, save):
    source = save(tmp_path)
    assert selected(analyze(source, "--database", "ads")) == ["due"]
    assert selected(analyze(source, "--table-name", "té_lost")) == ["lost"]
    assert selected(analyze(source, "--table-uuid", "running")) == []
    assert selected(analyze(source, "--operation-type", TYPE)) == SCHEDULED
    assert analyze(source, "--database", "x' OR '1'='1", status=3)["tables"] == 0
    assert TYPE in analyze(source, "--operation-type", "RETENTION", status=2)
    analyze(source, "--fail-on-stall", status=1)
    analyze(source, "--fail-on-stall", "--database", "ads")


def test_a_rename_hides_an_operation_only_from_upstream(analyze, tmp_path):
    source = tables()
    source["table_operations"][4][2] = "former"
    write(tmp_path, source=source)
    for variant, flags, hidden in [
        ("reference", ["--database", "sales"], False),
        ("openhouse", [], False),
        ("openhouse", ["--database", "sales"], True),
        ("openhouse-merged", [], True),
        ("openhouse-merged", ["--variant-queries"], True),
        ("openhouse-merged", ["--table", "unclaimed"], True),
    ]:
        assert ("unclaimed" in selected(analyze(tmp_path, "--variant", variant, *flags))) == hidden
    assert analyze(tmp_path, "--variant", "openhouse-merged", "--variant-queries")["queries"] == 7


def test_one_table_is_explained(retsim, analyze, tmp_path):
    write(tmp_path)
    text = retsim("analyze", tmp_path, "--now", NOW, "--table", "sales.té_broken").stdout
    assert "would not be scheduled" in text and "5 failures in a row" in text
    assert selected(analyze(tmp_path, "--table", "té_lost")) == ["lost"]
    assert analyze(tmp_path, "--table", "té_None")["reasons"][TYPE]["no-uuid"] == 1
    assert "no table 'nothing'" in analyze(tmp_path, "--table", "nothing", status=2)


def test_the_zone_of_an_export(analyze, tmp_path):
    write(tmp_path, each_time(lambda at: str(at - timedelta(hours=8))))
    check_sample(analyze(tmp_path, "--export-zone", "America/Los_Angeles"))
    assert selected(analyze(tmp_path)) != SCHEDULED


def test_the_order_of_day_and_month_is_never_guessed(analyze, tmp_path):
    write(tmp_path, each_time(lambda at: at.strftime("%m/%d/%Y %I:%M:%S.%f %p")))
    assert "--date-order" in analyze(tmp_path, status=2)
    check_sample(analyze(tmp_path, "--date-order", "mdy"))


@pytest.mark.parametrize(
    ("name", "row", "cause"),
    [
        ("table_operations_history", f"x,due,d,t,{TYPE},yesterday,SUCCESS", "not a date"),
        ("table_operations_history", f"x,due,d,t,{TYPE},NULL,SUCCESS", "is null"),
        ("table_operations_history", f"x,due,d,t,{TYPE},2026-01-01,", "status is null"),
        ("table_operations_history", f"x,,d,t,{TYPE},2026-01-01,FAILED", "table_uuid is null"),
        ("table_operations", f"x,NULL,d,t,{TYPE},PENDING,2026-01-01,,", "table_uuid is null"),
        ("table_operations_history", "x,due,d,t", "4 cells, but the header has 7"),
        ("table_operations_history", f"x,due,d,t,u,{TYPE},2026-01-01,FAILED", "8 cells"),
        ("table_operations", 'x,due,"d,t', "quoted cell"),
        ("table_stats", "x,d,t,,{oops,2026-01-01", "not a JSON object"),
        ("table_stats", "due,d,t,,{},2026-01-01", "primary key"),
    ],
    ids=lambda value: value[:30],
)
def test_a_bad_row_is_named(analyze, tmp_path, name, row, cause):
    path = write(tmp_path) / f"{name}.csv"
    good = path.read_text()
    path.write_text(good + row + "\n")
    error = analyze(tmp_path, status=2)
    assert f"{name}.csv:{len(good.splitlines()) + 1}: " in error and cause in error


def test_a_cut_row_of_a_box_swallows_no_other(analyze, tmp_path):
    path = write(tmp_path, as_box) / "table_operations_history.csv"
    lines = path.read_text().splitlines()
    for kept in (len(lines), 6):
        path.write_text("\n".join([*lines[:5], "| h2", *lines[6:]][:kept]))
        assert "table_operations_history.csv:6: " in analyze(tmp_path, status=2)


def test_an_unknown_status_is_named_and_used(analyze, tmp_path):
    source = tables()
    source["table_operations"][1][5] = "RUNNING"
    report = analyze(write(tmp_path, source=source))
    assert "table_operations.csv:2: " in report["warnings"][0] and "running" in selected(report)
    assert "unknown status" in analyze(tmp_path, "--variant", "openhouse-merged", status=2)


def test_stray_quotes_swallow_no_row(analyze, tmp_path):
    path = write(tmp_path) / "table_operations_history.csv"
    path.write_text(path.read_text().replace("té_due", '5" disk').replace("té_recent", '3" disk'))
    check_sample(analyze(tmp_path))


def test_bad_sources(analyze, tmp_path):
    assert "retsim fleet" in analyze(tmp_path / "missing", status=2)
    assert "no export of table_stats" in analyze(tmp_path, status=2)
    stats = write(tmp_path) / "table_stats.csv"
    assert "name the folder" in analyze(stats, status=2)
    for content, cause in [
        (b"", "the file is empty"),
        (b"a,b,c\n", "no header"),
        (b"table_uuid,table_name\n", "no column database_name"),
        (gzip.compress(stats.read_bytes())[:-9], "cut short"),
    ]:
        stats.write_bytes(content)
        assert cause in analyze(tmp_path, status=2)
    write(tmp_path, suffix=".tsv")
    assert "are both exports" in analyze(tmp_path, status=2)
    partial = write_sqlite(tmp_path / "o.db", {"table_stats": tables()["table_stats"]})
    assert "no table table_operations" in analyze(partial, status=2)


def test_a_bad_row_in_sqlite_is_named(analyze, tmp_path):
    source = tables()
    source["table_operations_history"][2][5] = "never"
    error = analyze(write_sqlite(tmp_path / "o.db", source), status=2)
    assert "table_operations_history, row 2, with id 'h2'" in error


def test_names_stay_text(retsim, analyze, tmp_path):
    names = ["=1+1", "-2", "@x", " +y", 'a,"b"', "\x1b[2Jclear"]
    source = tables()
    source["table_stats"][1:] = [
        [f"u{i}", "db", name, None, json.dumps({KEY: "true"}), None] for i, name in enumerate(names)
    ]
    write(tmp_path, lambda rows: as_csv(rows, quoting=csv.QUOTE_ALL), source=source)
    assert [table["table"] for table in analyze(tmp_path)["scheduled"]] == names
    rows = csv.DictReader(io.StringIO(retsim("analyze", tmp_path, "--format", "csv").stdout))
    safe = ["'=1+1", "'-2", "'@x", "' +y", 'a,"b"', "\\x1b[2Jclear"]
    assert [row["table_name"] for row in rows] == safe
    assert "\x1b" not in retsim("analyze", tmp_path).stdout


def test_rows_that_span_lines_and_chunks(retsim, analyze, tmp_path):
    retsim("fleet", tmp_path, "--tables", 5000)
    expected = selected(analyze(tmp_path))
    stats = tmp_path / "table_stats.csv"
    stats.write_text(stats.read_text().replace('"",""', '"",\n\n""'))
    history = tmp_path / "table_operations_history.csv"
    lines = history.read_text().splitlines(keepends=True)
    history.write_text("".join(lines), encoding="utf-16")
    assert selected(analyze(tmp_path)) == expected

    for number in range(30_001, 50_000, 1500):
        lines[number - 1] = "broken\n"
    history.write_text("".join(lines))
    assert "table_operations_history.csv:30001: " in analyze(tmp_path, status=2)
