"""Exports and databases past a limit are refused quickly, in little memory."""

import gzip
import os
import sqlite3
from contextlib import closing

import pytest
from optimizer_exports import NOW, TYPE, tables, write, write_sqlite

MIB = 1 << 20


def refusal(retsim, *arguments):
    return retsim("analyze", *arguments, status=2, capped=True).stderr


def stats_row(size):
    return "u,d,t,".ljust(size - len(",{},\n"), "x") + ",{},\n"


ROWS = {
    "long row": ("table_stats", lambda: stats_row(16 * MIB + 2), "longer than 16 MiB"),
    "open quote": ("table_stats", lambda: '"' + "x\n" * 20 * MIB, "longer than 16 MiB"),
    "cells": ("table_stats", lambda: "x" + "," * 15 * MIB + "\n", "65,536 cells"),
    "uuid": ("table_stats", lambda: "x" * 65_536 + ",d,t,,{},\n", "65,535 bytes"),
    "id": ("table_operations", lambda: "x" * 65_536 + f",u,d,t,{TYPE},PENDING,{NOW},,", "65,535"),
    "nesting": ("table_stats", lambda: f"u,d,t,,{'[' * MIB}{']' * MIB},\n", "1,024 levels"),
}


@pytest.mark.parametrize("name", ROWS)
def test_a_row_past_a_limit_is_named(retsim, tmp_path, name):
    table, row, cause = ROWS[name]
    path = write(tmp_path) / f"{table}.csv"
    good = path.read_text()
    path.write_text(good + row())
    error = refusal(retsim, tmp_path)
    assert f"{table}.csv:{len(good.splitlines()) + 1}: " in error and cause in error


def test_a_row_at_the_limit_is_read(retsim, tmp_path):
    with (write(tmp_path) / "table_stats.csv").open("a") as file:
        file.write(stats_row(16 * MIB))
    assert "of 14 tables" in retsim("analyze", tmp_path).stdout


def test_a_header_must_be_near_the_top(retsim, tmp_path):
    path = write(tmp_path) / "table_stats.csv"
    path.write_text("title\n" * 101 + path.read_text())
    assert "no header" in refusal(retsim, tmp_path)


def test_endless_files(retsim, tmp_path):
    assert "neither a folder nor" in refusal(retsim, "/dev/zero")
    path = write(tmp_path) / "table_stats.csv"
    os.truncate(path, 8 << 30)
    assert "longer than 16 MiB" in refusal(retsim, tmp_path)
    path.unlink()
    os.mkfifo(path)
    assert "no export of table_stats" in refusal(retsim, tmp_path)


def test_a_gzip_bomb(retsim, tmp_path):
    path = write(tmp_path) / "table_operations_history.csv"
    path.write_bytes(gzip.compress(path.read_bytes()) + gzip.compress(b" " * MIB + b"\n") * 10_000)
    assert "200 times its size" in refusal(retsim, tmp_path)


def test_a_view_that_never_ends(retsim, tmp_path):
    path = write_sqlite(tmp_path / "o.db")
    with closing(sqlite3.connect(path)) as database:
        database.executescript(
            "ALTER TABLE table_stats RENAME TO kept; CREATE VIEW table_stats AS "
            "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i FROM n) SELECT * FROM n, kept"
        )
    assert "ordinary tables" in refusal(retsim, path)


def test_a_huge_cell_in_sqlite(retsim, tmp_path):
    source = tables()
    source["table_stats"][1][4] = " " * 16 * MIB + "{}"
    assert "16 MiB" in refusal(retsim, write_sqlite(tmp_path / "o.db", source))


def test_an_endless_option_file(retsim, tmp_path):
    url = f"mysql:///optimizer?socket={tmp_path}/none"
    assert "at most 1 MiB" in refusal(retsim, url, "--option-file", "/dev/zero")
