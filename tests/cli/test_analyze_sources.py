"""What `retsim analyze` makes of Spark's folders, of other formats, and of MySQL's option files."""

import gzip
import json
import lzma
import subprocess

import pytest
from optimizer_exports import NOW, SCHEDULED, as_csv, tables, write


@pytest.fixture
def analyze(retsim):
    def run(source, *flags, status=0):
        done = retsim("analyze", source, "--now", NOW, "--format", "json", *flags, status=status)
        return (
            done.stderr
            if status
            else [t["table_uuid"] for t in json.loads(done.stdout)["scheduled"]]
        )

    return run


def write_parts(root, suffix="", source=None):
    """Two rows to a part, with Spark's escapes, markers and empty parts."""
    for name, (header, *rows) in (source or tables()).items():
        folder = root / (name + suffix)
        folder.mkdir()
        for number, first in enumerate(range(0, len(rows), 2)):
            text = as_csv([header, *rows[first : first + 2]])
            if number % 2:
                (folder / f"part-{number:05}-c000.csv.gz").write_bytes(gzip.compress(text.encode()))
            else:
                (folder / f"part-{number:05}-c000.csv").write_text(text)
        (folder / "part-00098-c000.csv").write_text(as_csv([header]))
        (folder / "part-00099-c000.csv").touch()
        (folder / "_SUCCESS").touch()
        (folder / ".part-00000-c000.csv.crc").write_bytes(b"crc\0")
    return root


@pytest.mark.parametrize("suffix", ["", ".csv"])
def test_sparks_parts_are_read_as_one_export(analyze, tmp_path, suffix):
    assert analyze(write_parts(tmp_path, suffix)) == SCHEDULED


def test_a_bad_row_names_its_part(analyze, tmp_path):
    source = tables()
    source["table_stats"][6][0] = "new"
    assert "part-00002-c000.csv:3: an earlier row" in analyze(
        write_parts(tmp_path, "", source), status=2
    )
    (tmp_path / "table_stats/part-00002-c000.csv").write_text("new,sales,t,,{},\n")
    assert 'option("header", true)' in analyze(tmp_path, status=2)


@pytest.mark.parametrize(
    ("folder", "cause"), [("_temporary", "not finished"), ("database_name=ads", "partitionBy")]
)
def test_rows_are_never_left_out_in_silence(analyze, tmp_path, folder, cause):
    (write_parts(tmp_path) / "table_operations" / folder).mkdir()
    assert cause in analyze(tmp_path, status=2)


@pytest.mark.parametrize(
    ("file", "name"),
    [
        ("table_stats.parquet", "Parquet"),
        ("table_stats.snappy.parquet", "Parquet"),
        ("table_stats/part-00000.snappy.parquet", "Parquet"),
        ("table_stats.json", "JSON"),
        ("optimizer.table_stats_20260110.jsonl.gz", "JSON"),
        ("table_stats.orc", "ORC"),
        ("TABLE_STATS.XLSX", "Excel"),
    ],
)
def test_another_format_is_named(analyze, tmp_path, file, name):
    (write(tmp_path) / file).parent.mkdir(exist_ok=True)
    (tmp_path / file).write_bytes(b"PAR1")
    assert analyze(tmp_path) == SCHEDULED
    (tmp_path / "table_stats.csv").unlink()
    message, command = analyze(tmp_path, status=2).splitlines()
    assert name in message and "table_stats.csv" in command


def test_the_conversion_works_as_printed(analyze, tmp_path):
    export = write(tmp_path / "it's $(here)") / "table_stats.csv"
    export.with_suffix(".csv.xz").write_bytes(lzma.compress(export.read_bytes()))
    export.unlink()
    subprocess.run(analyze(export.parent, status=2).splitlines()[1], shell=True, check=True)
    assert analyze(export.parent) == SCHEDULED


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("[client]\nssl-mode=VERIFY-ID", "my.cnf:2: ssl-mode is not one"),
        (
            "\ufeff[Client]\r\n\r\nssl-verify-server-cert=maybe\r\n",
            "my.cnf:3: the value of ssl-verify",
        ),
        ("[retsim]\ntls-ciphersuites=TLS_AES_256_GCM_SHA384", "cannot honour 'tls-ciphersuites'"),
        ("ssl-mode=REQUIRED", "my.cnf:1: this line is in no group"),
        ("!include {folder}/my.cnf\n!includedir {folder}/more", "tls.cnf:2: ssl-mode"),
        ("[mysqld]\ntls-ciphersuites=x\n[client]\nloose-ssl-fips-mode=ON", "Can't connect"),
        ("\n", "Can't connect"),
    ],
)
def test_a_tls_option_is_never_skipped(analyze, tmp_path, text, message):
    (tmp_path / "more").mkdir()
    (tmp_path / "more/tls.cnf").write_text("[client]\nssl-mode=yes\n")
    (tmp_path / "my.cnf").write_text(text.format(folder=tmp_path))
    url = f"mysql:///optimizer?socket={tmp_path}/none"
    assert message in analyze(url, "--option-file", tmp_path / "my.cnf", status=2)
