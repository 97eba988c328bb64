"""Exports that are valid in several dialects, and exports that overlap."""

import csv
import json

import pytest
from optimizer_exports import KEY, NOW, STALLED, TYPE, as_batch, as_csv, tables, write, write_sqlite

OPTED_IN = json.dumps({KEY: "true"})


def as_spark_csv(rows):
    def encode_cell(cell):
        if not any(character in cell for character in ',"\n'):
            return cell
        return '"' + cell.replace("\\", "\\\\").replace('"', '\\"') + '"'

    return "".join(",".join(encode_cell(cell or "") for cell in row) + "\n" for row in rows)


WRITERS = {
    "batch": as_batch,
    "raw": lambda rows: as_batch(rows, raw=True),
    "csv": as_csv,
    "spark": as_spark_csv,
    "escaped-csv": lambda rows: as_csv(
        rows, quoting=csv.QUOTE_ALL, doublequote=False, escapechar="\\"
    ),
}


def make_database(name="t", properties=OPTED_IN, uuid="u", filler_count=0):
    """Returns one table of interest, after `filler_count` tables that have not opted in."""
    database = {table: rows[:1] for table, rows in tables().items()}
    database["table_stats"] += [[f"f{i}", "db", "f", None, "{}", None] for i in range(filler_count)]
    database["table_stats"].append([uuid, "db", name, None, properties, None])
    return database


@pytest.fixture
def analyze(retsim):
    def run(source, *flags, status=0):
        done = retsim("analyze", source, "--now", NOW, "--format", "json", *flags, status=status)
        if status == 2:
            return done.stderr
        report = json.loads(done.stdout)
        return {key: report[key] for key in ["tables", "reasons", "scheduled", "stalled"]}

    return run


@pytest.fixture
def save_database(analyze, tmp_path):
    """Exports a database, and returns the directory and the result for the same rows in SQLite."""

    def save(database, writer):
        expected = analyze(write_sqlite(tmp_path / "o.db", database))
        return write(tmp_path / "exports", writer, source=database), expected

    return save


@pytest.mark.parametrize("filler_count", [0, 20_000])
@pytest.mark.parametrize(
    ("dialect", "values"),
    [
        ("raw", {"name": r"a\nb"}),
        ("raw", {"name": r"a\\b"}),
        ("batch", {"name": "a\tb"}),
        # Decoded twice, the key's first letter is "m".
        ("raw", {"properties": r'{"\\u006d' + KEY[1:] + '": "true"}'}),
        ("batch", {"properties": r'{"\u006d' + KEY[1:] + '": "true"}'}),
        ("spark", {"name": r"a\\b"}),
    ],
)
def test_an_ambiguous_export_needs_its_dialect(
    analyze, save_database, dialect, values, filler_count
):
    database = make_database(**values, filler_count=filler_count)
    directory, expected = save_database(database, WRITERS[dialect])
    error = analyze(directory, status=2)
    assert "table_stats.csv: the export is ambiguous" in error
    assert f"--export-dialect {dialect}" in error
    assert analyze(directory, "--export-dialect", dialect) == expected


@pytest.mark.parametrize("filler_count", [0, 20_000])
@pytest.mark.parametrize("dialect", ["batch", "raw", "csv", "escaped-csv"])
def test_a_later_row_determines_the_dialect(analyze, save_database, dialect, filler_count):
    database = make_database(properties=json.dumps({"a": '"'}), filler_count=filler_count)
    database["table_stats"].insert(1, ["first", "db", r"a\nb", None, OPTED_IN, None])
    directory, expected = save_database(database, WRITERS[dialect])
    assert analyze(directory) == expected


@pytest.mark.parametrize(
    ("dialect", "values"),
    [
        ("raw", {"name": r"a\qb"}),
        ("raw", {"name": "a\\"}),
        ("raw", {"name": r"a\nb", "properties": "{}"}),  # The name is not reported.
        ("raw", {"properties": json.dumps({"path": "a\\nb", KEY: "true"})}),
        ("batch", {"properties": json.dumps({"note": "a\nb", KEY: "true"})}),
        ("batch", {"name": '"quoted"'}),
        ("csv", {"name": r"a\\b"}),
        ("csv", {"name": r'a,"{\"'}),
        ("spark", {"name": r"a\b"}),
        ("spark", {"name": r"a,\\b"}),
    ],
)
def test_an_unambiguous_result_needs_no_flag(analyze, save_database, dialect, values):
    directory, expected = save_database(make_database(**values), WRITERS[dialect])
    assert analyze(directory) == expected


def test_an_ambiguous_join_key_is_refused(analyze, save_database):
    uuid = r"a\\b"
    database = make_database(uuid=uuid, properties=json.dumps({"a": '"', KEY: "true"}))
    database["table_operations_history"].append(["h", uuid, "db", "t", TYPE, NOW, "SUCCESS"])
    directory, expected = save_database(database, WRITERS["raw"])
    assert "table_operations_history.csv: the export is ambiguous" in analyze(directory, status=2)
    assert analyze(directory, "--export-dialect", "raw") == expected


def test_a_table_that_exists_in_only_one_dialect_is_ambiguous(analyze, tmp_path):
    write(tmp_path, WRITERS["raw"], source=make_database(name=r"a\nb", properties="{}"))
    assert "ambiguous" in analyze(tmp_path, "--table", r"a\nb", status=2)


@pytest.mark.parametrize("row_index", [1, 14])
@pytest.mark.parametrize("dialect", WRITERS)
def test_a_bad_row_is_reported_in_the_actual_dialect(analyze, tmp_path, dialect, row_index):
    database = tables()
    database["table_stats"].insert(row_index, ["bad", "db", "t", None, "{oops", None])
    error = analyze(write(tmp_path, WRITERS[dialect], source=database), status=2)
    assert f"table_stats.csv:{row_index + 1}: table_properties" in error


@pytest.mark.parametrize("flags", [[], ["--table", "u"]])
def test_duplicate_failures_count_once(analyze, tmp_path, flags):
    database = make_database()
    history = database["table_operations_history"]
    history += [[f"h{i}", "u", "db", "t", TYPE, f"2026-01-09 1{i}:00", "FAILED"] for i in range(3)]
    expected = analyze(write(tmp_path, source=database), *flags)
    history += history[1:]
    assert analyze(write(tmp_path, source=database), *flags) == expected
    assert expected["reasons"][TYPE]["wait-over"] == 1

    history[1:] = [[None, *row[1:]] for row in history[1:]]
    assert "its id column" in analyze(write(tmp_path, source=database), *flags, status=2)


def test_simultaneous_failures_with_distinct_ids_all_count(analyze, tmp_path):
    database = tables()
    for row in database["table_operations_history"][-5:]:
        row[5] = STALLED["broken"]
    stalled = analyze(write(tmp_path, source=database))["stalled"]
    assert {table["table_uuid"]: table["since"] for table in stalled} == STALLED


def test_conflicting_copies_of_an_operation_are_refused(analyze, tmp_path):
    database = tables()
    expected = analyze(write(tmp_path, source=database))
    database["table_operations"].append(list(database["table_operations"][2]))
    assert analyze(write(tmp_path, source=database)) == expected
    database["table_operations"][-1][5] = "PENDING"
    assert "'op-lost'" in analyze(write(tmp_path, source=database), status=2)


def test_an_ambiguous_update_time_cannot_hide_an_overdue_table(analyze, tmp_path):
    database = make_database()
    database["table_stats"][1][5] = "01/02/2025 00:00"
    write(tmp_path, source=database)
    assert "--date-order" in analyze(tmp_path, "--fail-on-overdue", status=2)
    analyze(tmp_path, "--fail-on-overdue", "--date-order", "dmy", status=1)
