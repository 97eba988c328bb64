"""The comparison of two saved runs of the analyzer's benchmark."""

import json
import subprocess
import sys

import pytest
from conftest import CAPS, ROOT

SCRIPT = ROOT / "bench" / "analyzer" / "compare.py"
FROZEN = ROOT / "tests" / "formats" / "baseline-1.json"
STEADY = [1.0, 1.01, 0.99, 1.0, 1.02]


def compare(*files):
    command = [*CAPS, sys.executable, SCRIPT, *files]
    return subprocess.run(command, capture_output=True, text=True)


def run_of(own, peer, tables=1000, spread=STEADY, memory=1e8, **extra):
    rows = [
        {
            "run_name": f"csv/{series}/tables:{tables}/iterations:1/manual_time",
            "run_type": "iteration",
            "real_time": seconds * factor,
            "time_unit": "s",
            "peak_bytes": peak,
            **extra,
        }
        for series, seconds, peak in [("retsim", own, memory), ("duckdb", peer, 5e8)]
        for factor in spread
    ]
    return {"context": {"retsim_bench_format": "1"}, "benchmarks": rows}


@pytest.mark.parametrize(
    ("run", "status", "words"),
    [
        (run_of(1, 8), 0, "PASS"),
        (run_of(3, 24), 0, "PASS"),  # A slower machine.
        (run_of(0.5, 8), 0, "better"),
        (run_of(1.2, 8), 1, "REGRESSION"),
        (run_of(0.6, 4), 1, "REGRESSION"),  # A faster machine hides nothing.
        (run_of(1, 8, memory=2e8), 1, "REGRESSION"),
        (run_of(1.2, 8, spread=[0.9, 0.95, 1, 1.07, 1.1]), 0, "same"),
        (run_of(1, 8, spread=[0.3, 0.6, 1, 1.5, 2]), 0, "too noisy"),
        (run_of(1, 8, tables=10), 1, "nothing to compare"),
        (run_of(1, 8, spread=[]), 1, "nothing to compare"),
        (run_of(1, 8, error_occurred=True, error_message="differs"), 2, "differs"),
        (run_of(0, 8), 2, "a time of 0"),
        (run_of(1, 8, memory=10**400), 2, "a memory of 1000"),
        ({"context": {"retsim_bench_format": "2"}}, 2, "the release that saved it"),
        ([], 2, "--save"),
    ],
)
def test_comparison(tmp_path, run, status, words):
    (tmp_path / "old.json").write_text(json.dumps(run_of(1, 8)))
    (tmp_path / "new.json").write_text(json.dumps(run))
    done = compare(tmp_path / "old.json", tmp_path / "new.json")
    assert done.returncode == status and words in done.stdout + done.stderr


def test_an_endless_baseline_is_refused():
    done = compare("/dev/zero", FROZEN)
    assert done.returncode == 2 and "16 MiB" in done.stderr


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_baseline_of_the_first_release_opens_whole(tmp_path, encoding):
    (tmp_path / "old.json").write_text(FROZEN.read_text(), encoding=encoding, newline="\r\n")
    rows = [line.split() for line in compare(tmp_path / "old.json").stdout.splitlines()[1:-1]]
    assert [" ".join(row[:6]) for row in rows] == [
        "csv memory 10,000 duckdb 107 MB",
        "csv memory 10,000 retsim 24 MB",
        "csv time 10,000 duckdb 0.123 s",
        "csv time 10,000 floor 0.001 s",
        "csv time 10,000 retsim 0.070 s",
        "memory time 10,000 plain-loop 0.042 s",
        "memory time 10,000 retsim 0.008 s",
    ]
    done = compare(tmp_path / "old.json", FROZEN)
    assert done.returncode == 0 and "PASS: 0 of 3 ratios" in done.stdout


def test_a_baseline_of_the_first_release_is_drawn(retsim):
    plots = json.loads(retsim("report", FROZEN, "--format", "json").stdout)["plots"]
    assert {plot["title"]: [one["name"] for one in plot["series"]] for plot in plots} == {
        "csv": ["floor", "retsim", "duckdb"],
        "memory": ["retsim", "plain-loop"],
    }
