"""The sample tables, and ways to audit and to spoil them."""

import csv
import json
import shutil
import sys
from datetime import UTC, datetime
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
sys.path.append(str(ROOT / "bench" / "audit"))
from table_writer import TableWriter, block  # noqa: E402

NOW = datetime(2026, 8, 10, 2, tzinfo=UTC)
EVENTS = ROOT / "examples" / "table"
SAMPLES = [EVENTS, *sorted(path for path in (ROOT / "tests/tables").iterdir() if path.is_dir())]
LOCATION = "s3://lake/warehouse/db/events_daily"


def expected_of(table):
    return json.loads((table / "expected.json").read_text())


def audit(
    retsim, table, *flags, status=0, inventory="inventory.csv", now="2026-08-10T02:00Z", **how
):
    listing = ["--inventory", inventory] if inventory else []
    done = retsim(
        "audit", table, "--now", now, "--format", "json", *listing, *flags, status=status, **how
    )
    return done.stderr if status == 2 else json.loads(done.stdout)


def assert_as_expected(found, table):
    expected = expected_of(table)
    found = found | {"retention": {"dropped_files": found["retention"]["dropped_files"]}}
    assert {key: found[key] for key in expected} == expected


def copy_of(table, folder):
    return Path(shutil.copytree(table, folder / table.name))


def finished(table, data_files, at):
    """The folder of a TableWriter, with its metadata file and an inventory."""
    table.listing |= {f"data/{name}": at.isoformat() for name in data_files}
    table.finish(at)
    table.write_inventory(table.folder / "inventory.csv")
    return table.folder


def one_commit(folder, values, **shape):
    """A table with a file for each partition value."""
    table = TableWriter(folder, **shape)
    entries = [table.entry(f"data/{n}", value) for n, value in enumerate(values)]
    table.commit([table.manifest("m", block(table.codec, entries), len(entries), NOW)], NOW)
    return finished(table, range(len(values)), NOW)


def inventory_rows(table=EVENTS):
    with (table / "inventory.csv").open() as file:
        return [tuple(row) for row in csv.reader(file)][1:]


def add_to_inventory(table, path, at="2026-07-01T00:00:00Z", size=1):
    with (table / "inventory.csv").open("a") as file:
        file.write(f'"{LOCATION}/{path}",{size},{at}\n')


def current_metadata(table):
    return table / expected_of(table)["metadata"]


def edit_metadata(table, change):
    metadata = json.loads(current_metadata(table).read_text())
    change(metadata)
    current_metadata(table).write_text(json.dumps(metadata))
