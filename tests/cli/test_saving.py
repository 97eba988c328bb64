"""An interrupt, a full disk or a closed pipe leaves no half-written report, and never exits 0."""

import json
import os
import signal
import subprocess
import time

import pytest
from conftest import RETSIM
from saved_results import finding, result

QUESTION = ["explain", "retention", "--keep", "1d", "--now", "2024-02-01T02:00Z"]


@pytest.fixture
def save(retsim, tmp_path):
    """The command that saves a failing run over the reports of a passing one."""
    (tmp_path / "old.json").write_text(json.dumps(result()))
    (tmp_path / "new.json").write_text(json.dumps(result("fail", findings=[finding("gated", "a")])))
    retsim("report", "old.json", "--output", "out", cwd=tmp_path)
    return [RETSIM, "report", tmp_path / "new.json", "--output", tmp_path / "out"]


def files_in(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def stall_while_saving(command, folder):
    """Starts the command, which then waits for a reader of the last file that it saves."""
    (folder / "report.html").unlink()
    os.mkfifo(folder / "report.html")
    before = files_in(folder)
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL)
    while not any(folder.glob("report.md.*.part")):
        assert process.poll() is None
        time.sleep(0.01)
    return process, before


@pytest.mark.parametrize("interrupt", [signal.SIGINT, signal.SIGTERM, signal.SIGHUP])
def test_an_interrupt_leaves_the_earlier_reports_as_they_were(save, tmp_path, interrupt):
    process, before = stall_while_saving(["env", "--default-signal", *save], tmp_path / "out")
    process.send_signal(interrupt)
    assert process.wait() == -interrupt
    assert files_in(tmp_path / "out") == before


def test_a_signal_that_is_ignored_stays_ignored(save, tmp_path):
    process, _ = stall_while_saving(["env", "--ignore-signal=HUP", *save], tmp_path / "out")
    process.send_signal(signal.SIGHUP)
    assert "FAIL" in (tmp_path / "out/report.html").read_text()
    assert process.wait() == 1
    assert (tmp_path / "out/report.txt").read_text().startswith("FAIL")


def test_a_disk_that_fills_leaves_the_earlier_reports_as_they_were(save, tmp_path):
    before = files_in(tmp_path / "out")
    room = len(before[tmp_path / "out/report.html"]) - 1
    done = subprocess.run(["prlimit", f"--fsize={room}", *save], capture_output=True, text=True)
    assert done.returncode == 2
    assert "cannot write it" in done.stderr
    assert files_in(tmp_path / "out") == before


@pytest.mark.parametrize("command", [["list"], ["--version"], ["--help"], ["manual"], QUESTION])
@pytest.mark.parametrize("fault", ["full disk", "closed pipe"])
def test_output_that_is_lost_never_exits_0(command, fault):
    if fault == "full disk":
        output = os.open("/dev/full", os.O_WRONLY)
    else:
        reader, output = os.pipe()
        os.close(reader)
    done = subprocess.run([RETSIM, *command], stdout=output, stderr=subprocess.PIPE, text=True)
    os.close(output)
    assert done.returncode == 2
    assert "cannot write to standard output" in done.stderr


def test_a_link_stays_a_link(retsim, tmp_path):
    (tmp_path / "real.svg").write_text("old")
    (tmp_path / "link.svg").symlink_to("real.svg")
    retsim(*QUESTION, "--svg", "link.svg", cwd=tmp_path)
    assert (tmp_path / "link.svg").is_symlink()
    assert (tmp_path / "real.svg").read_text().startswith("<svg")


def test_a_picture_can_go_to_standard_output(retsim):
    assert retsim(*QUESTION, "--svg", "/dev/stdout").stdout.startswith("<svg")
