"""The rule of duckdb.sql as one Polars query. It saves its selection, and prints the seconds taken.

Starting Python and loading Polars are not counted.
"""

import sys
import time
from datetime import datetime, timedelta
from typing import Any

import polars as pl  # type: ignore[import-not-found, unused-ignore]

OPT_IN = "maintenance.optimizer.ofd.enabled"
IS_OURS = pl.col("operation_type") == "ORPHAN_FILES_DELETION"


def scan(folder: str, table: str, *times: str) -> Any:
    rows = pl.scan_csv(f"{folder}/{table}.csv", infer_schema=False)
    return rows.with_columns(pl.col(times).str.to_datetime("%Y-%m-%d %H:%M:%S%.6f"))


def selection(folder: str, now: datetime) -> Any:
    at, status = pl.col("completed_at"), pl.col("status")
    results = scan(folder, "table_operations_history", "completed_at").filter(IS_OURS)
    successes = results.filter(status == "SUCCESS").group_by("table_uuid").agg(success=at.max())
    failures = results.filter(status == "FAILED").group_by("table_uuid").agg(failures=at.top_k(5))
    current = (
        scan(folder, "table_operations", "created_at", "scheduled_at")
        .filter(IS_OURS)
        .group_by("table_uuid")
        .agg(pl.col("status", "scheduled_at").max_by("created_at"))
    )

    success, newest = pl.col("success"), pl.col("failures").list
    is_broken = (newest.len() == 5) & (success < newest.min()).fill_null(True)
    is_due = (
        pl.when(status.is_in(["PENDING", "SCHEDULING"]))
        .then(False)
        .when(status == "CANCELED")
        .then(True)
        .when(success.is_null() & newest.max().is_null())
        .then((pl.col("scheduled_at") < now - timedelta(hours=6)).fill_null(True))
        .when(newest.max().is_null() | (success >= newest.max()))
        .then(success < now - timedelta(hours=24))
        .otherwise(newest.max() < now - timedelta(hours=1))
    )
    properties = pl.col("table_properties").str.json_decode(pl.Struct({OPT_IN: pl.String}))
    tables = scan(folder, "table_stats").filter(properties.struct.field(OPT_IN) == "true")
    for facts in (successes, failures, current):
        tables = tables.join(facts, on="table_uuid", how="left")
    due = tables.filter(~is_broken.fill_null(False) & is_due)
    return due.select("table_uuid", "database_name", "table_name")


def main() -> None:
    folder, now, saved = sys.argv[1:]
    started = time.perf_counter()
    selection(folder, datetime.fromisoformat(now)).sink_csv(saved, engine="streaming")
    print(time.perf_counter() - started)


if __name__ == "__main__":
    main()
