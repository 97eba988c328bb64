"""A small optimizer database with a table for each outcome, and the ways people export one."""

import csv
import io
import json
import sqlite3

NOW = "2026-01-10T00:00:00Z"
KEY = "maintenance.optimizer.ofd.enabled"
TYPE = "ORPHAN_FILES_DELETION"
COLUMNS = {
    "table_stats": "table_uuid database_name table_name snapshot table_properties updated_at",
    "table_operations": "id table_uuid database_name table_name operation_type status created_at "
    "scheduled_at job_id",
    "table_operations_history": "id table_uuid database_name table_name operation_type "
    "completed_at status",
}
SCHEDULED = ["ESCAPED-KEY", "due", "lost", "new", "other-type", "reported"]
STALLED = {"broken": "2026-01-09T22:00:00Z", "unclaimed": "2026-01-01T06:00:00Z"}


def tables():
    """Each table's rows, header first, with None for null."""
    on = json.dumps({"policies": json.dumps({"note": 'a, "b"; c | d\te\\'}), KEY: "true"})
    properties = {
        **dict.fromkeys(["new", "due", "recent", "running", "lost", "reported"], on),
        **dict.fromkeys(["broken", "unclaimed", "other-type", None], on),
        "ESCAPED-KEY": '{"\\u006d' + KEY[1:] + '": "true"}',
        "off": json.dumps({KEY: "false", "comment": f'"{KEY}":"true"'}),
        "bare": None,
    }
    stats = [
        [uuid, "sales" if uuid != "due" else "ads", f"té_{uuid}", None, text, "2026-01-10 00:00:00"]
        for uuid, text in properties.items()
    ]
    operations = [
        [f"op-{uuid}", uuid, "sales", f"té_{uuid}", kind, status, at, claimed and at, None]
        for uuid, kind, status, at, claimed in [
            ("running", TYPE, "SCHEDULED", "2026-01-09 18:00:00.000000", True),
            ("lost", TYPE, "SCHEDULING", "2026-01-09 17:59:59.999999", True),
            ("reported", TYPE, "SCHEDULED", "2026-01-09 20:00:00.000000", True),
            ("unclaimed", TYPE, "PENDING", "2026-01-01 00:00:00.000000", None),
            ("other-type", "DATA_COMPACTION", "PENDING", "2026-01-09 23:00:00.000000", None),
        ]
    ]
    history = [
        [identifier, uuid, "sales", f"té_{uuid}", TYPE, at, status]
        for identifier, uuid, at, status in [
            ("h1", "due", "2026-01-08 23:59:59.999999", "SUCCESS"),
            ("h2", "recent", "2026-01-09 00:00:00.000000", "SUCCESS"),
            ("h3", "dropped", "2026-01-09 00:00:00.000000", "SUCCESS"),
            ("op-reported", "reported", "2026-01-09 21:00:00.000000", "FAILED"),
            *((f"f{h}", "broken", f"2026-01-09 {h}:00:00.000000", "FAILED") for h in range(18, 23)),
        ]
    ]
    return {
        name: [header.split(), *rows]
        for (name, header), rows in zip(COLUMNS.items(), [stats, operations, history], strict=True)
    }


def as_csv(rows, null="", **dialect):
    text = io.StringIO()
    cells = [[null if cell is None else cell for cell in row] for row in rows]
    csv.writer(text, **{"lineterminator": "\n", **dialect}).writerows(cells)
    return text.getvalue()


def as_batch(rows, raw=False):
    """As `mysql --batch` prints them."""
    escapes = str.maketrans({} if raw else {"\\": "\\\\", "\t": "\\t", "\n": "\\n"})
    return "".join(
        "\t".join("NULL" if cell is None else cell.translate(escapes) for cell in row) + "\n"
        for row in rows
    )


def as_box(rows):
    """As the interactive client prints them."""
    rows = [["NULL" if cell is None else cell for cell in row] for row in rows]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    rule = "+" + "+".join("-" * (width + 2) for width in widths) + "+"
    lines = ["| " + " | ".join(map(str.ljust, row, widths, strict=True)) + " |" for row in rows]
    footer = f"{len(rows) - 1} rows in set (0.00 sec)"
    return "\n".join(["mysql> SELECT * FROM t;", rule, lines[0], rule, *lines[1:], rule, footer])


def write(folder, render=as_csv, suffix=".csv", source=None):
    folder.mkdir(exist_ok=True)
    for name, rows in (source or tables()).items():
        content = render(rows)
        (folder / (name + suffix)).write_bytes(
            content if isinstance(content, bytes) else content.encode()
        )
    return folder


def write_sqlite(path, source=None):
    with sqlite3.connect(path) as database:
        for name, (header, *rows) in (source or tables()).items():
            database.execute(f"CREATE TABLE {name} ({', '.join(header)})")
            database.executemany(f"INSERT INTO {name} VALUES ({','.join('?' * len(header))})", rows)
    database.close()
    return path
