"""`retsim fleet` writes the same rows every time, and all of them or none."""

import json
import signal
import subprocess
import time

import pytest
from conftest import RETSIM
from optimizer_exports import NOW


def analyze(retsim, source, *flags):
    return json.loads(retsim("analyze", source, "--now", NOW, "--format", "json", *flags).stdout)


def files_in(folder):
    return [path for path in folder.rglob("*") if not path.is_dir()]


def test_the_benchmark_fleet(retsim, tmp_path):
    assert "164,744,366 bytes" in retsim("fleet", tmp_path / "f", "--tables", 100_000).stdout
    for variant, expected in [
        ("openhouse", (37_220, 1_868_034_121)),
        ("openhouse-merged", (37_280, 1_871_089_539)),
    ]:
        report = analyze(retsim, tmp_path / "f", "--variant", variant)
        numbers = [int(table["table"][1:]) for table in report["scheduled"]]
        assert (len(numbers), sum(numbers), report["queries"]) == (*expected, 3)
    for file in (tmp_path / "f").iterdir():
        file.unlink()


def test_fleet_writes_sqlite_and_replaces_nothing(retsim, tmp_path):
    for path in (tmp_path / "csv", tmp_path / "fleet.db"):
        retsim("fleet", path, "--tables", 2000)
        assert "already exists" in retsim("fleet", path, status=2).stderr
    assert "empty" in retsim("fleet", "", status=2, cwd=tmp_path).stderr
    assert (
        analyze(retsim, tmp_path / "csv")["scheduled"]
        == analyze(retsim, tmp_path / "fleet.db")["scheduled"]
    )


@pytest.mark.parametrize("name", ["csv", "fleet.db"])
@pytest.mark.parametrize("interrupt", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
def test_an_interrupt_leaves_nothing_to_analyze(retsim, tmp_path, name, interrupt):
    command = ["env", "--default-signal", RETSIM, "fleet", tmp_path / name, "--tables", "300000"]
    with subprocess.Popen(command) as process:
        while process.poll() is None and not files_in(tmp_path):
            time.sleep(0.005)
        process.send_signal(interrupt)
    assert process.returncode == -interrupt
    assert interrupt == signal.SIGKILL or files_in(tmp_path) == []
    retsim("analyze", tmp_path / name, status=2)


@pytest.mark.parametrize("name", ["csv", "fleet.db"])
def test_a_disk_that_fills_leaves_nothing(tmp_path, name):
    # Room for the first two tables, and not for the history.
    command = ["prlimit", "--fsize=500000", RETSIM, "fleet", tmp_path / name, "--tables", "1000"]
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.returncode == 2 and name in done.stderr
    assert files_in(tmp_path) == []


def test_a_fleet_that_cannot_fit_is_not_begun(retsim, tmp_path):
    size = ["--tables", 100_000_000, "--results-per-table", 10_000]
    done = retsim("fleet", tmp_path / "a" / "b", *size, status=2, capped=True)
    assert "fewer tables" in done.stderr and list(tmp_path.iterdir()) == []


@pytest.mark.parametrize("form", ["text", "json", "csv"])
def test_an_analysis_that_is_lost_never_exits_0(retsim, tmp_path, form):
    retsim("fleet", tmp_path, "--tables", 100)
    with open("/dev/full", "w") as full:
        command = [RETSIM, "analyze", tmp_path, "--format", form]
        done = subprocess.run(command, stdout=full, stderr=subprocess.PIPE, text=True)
    assert done.returncode == 2 and "incomplete" in done.stderr
