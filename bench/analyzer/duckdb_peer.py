"""Runs duckdb.sql on a fleet's folder, saves its selection as CSV, and prints the seconds taken.

Starting Python and loading DuckDB are not counted.
"""

import sys
import time
from pathlib import Path

import duckdb  # type: ignore[import-not-found, unused-ignore]


def main() -> None:
    folder, now, selection = sys.argv[1:]
    query = Path(__file__).with_name("duckdb.sql").read_text(encoding="utf-8")
    connection = duckdb.connect(
        config={"preserve_insertion_order": False, "temp_directory": f"{folder}/spill"}
    )
    connection.execute("SET enable_progress_bar = false")
    started = time.perf_counter()
    connection.execute(
        f"COPY ({query}) TO $selection (FORMAT csv)",
        {"folder": folder, "now": now, "selection": selection},
    )
    print(time.perf_counter() - started)


if __name__ == "__main__":
    main()
