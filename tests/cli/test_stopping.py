"""Deadlines, --time and signals end a run, and keep what it has found."""

import json
import signal
import subprocess
import time
from pathlib import Path

import pytest
from client_probe import TABLE, write_probe
from conftest import RETSIM, ROOT

# Far above what --time allows, and far below how long each run would take without it.
MAX_SECONDS = 60
RETRY_FOREVER = 'while True: ask("GET", table); time.sleep(0.1)'


def start_retsim(*arguments):
    command = ["env", "--default-signal", RETSIM, *arguments]
    pipe = subprocess.PIPE
    return subprocess.Popen(command, stdout=pipe, stderr=pipe, text=True, cwd=ROOT)


def wait_until(process, condition):
    while not condition():
        assert process.poll() is None, process.communicate()
        time.sleep(0.01)


def handles_sigterm(process):
    status = Path(f"/proc/{process.pid}/status").read_text()
    return int(status.split("SigCgt:")[1].split()[0], 16) >> (signal.SIGTERM - 1) & 1


@pytest.mark.parametrize("is_warm", [False, True])
def test_a_client_that_retries_a_lasting_fault_is_killed(retsim, tmp_path, is_warm):
    code = 'while ask("GET", table)[0] != 200: time.sleep(0.1)'
    scenario = TABLE.read_text() + "  inject: [{request: load, fault: lasting-500}]\n"
    client = write_probe(tmp_path, code, is_warm)
    output = retsim("run", client, "-", "--timeout=3s", stdin=scenario, status=3).stdout
    output = " ".join(output.split())
    assert "is killed while it waits" in output and "stops retrying a lasting fault" in output


@pytest.mark.parametrize("is_warm", [False, True])
def test_time_stops_a_client_run_in_flight(retsim, tmp_path, is_warm):
    client = write_probe(tmp_path, RETRY_FOREVER, is_warm)
    started = time.monotonic()
    assert "Raise --time" in retsim("verify", client, "--job=expire", "--time=1s", status=3).stdout
    assert time.monotonic() - started < MAX_SECONDS


@pytest.mark.parametrize(
    "arguments",
    [
        ["verify", "--effort=full"],
        ["verify", "--against=sleep 600", "--timeout=5m"],
        ["verify", "--against=retsim eval | { head -n 1; sleep 600; }", "--timeout=5m"],
        ["verify", "--against=sleep 600", "--timeout=5m", "--job=expire"],
        ["diff", "reference", "sleep 600", "--timeout=5m"],
        ["diff", "reference", "retsim eval | { head -n 1; sleep 600; }", "--timeout=5m"],
    ],
)
def test_time_holds_for_every_subject(retsim, arguments):
    started = time.monotonic()
    retsim(*arguments, "--time=1s", status=3)
    assert time.monotonic() - started < MAX_SECONDS


@pytest.mark.parametrize("signal_number", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_saves_the_findings_without_a_verdict(retsim, tmp_path, signal_number):
    code = f"""
metadata = json.loads(ask("GET", table)[1])["metadata"]
ask("DELETE", metadata["snapshots"][-1]["manifest-list"].removeprefix("s3:/"))
Path("{tmp_path}/pid").write_text(str(os.getpid()))
time.sleep(600)
"""
    arguments = [write_probe(tmp_path, code), "--job=orphans", "--timeout=5m", "--output", tmp_path]
    with start_retsim("verify", *arguments) as process:
        wait_until(process, lambda: (tmp_path / "pid").exists() and (tmp_path / "pid").read_text())
        process.send_signal(signal_number)
        output = process.communicate()[0]
    assert process.returncode == -signal_number and output.startswith("UNKNOWN")
    assert not Path("/proc", (tmp_path / "pid").read_text().strip()).exists()
    result = json.loads((tmp_path / "result.json").read_text())
    assert result["verdict"] == "unknown"
    assert "snapshots-readable" in [finding["invariant"] for finding in result["findings"]]
    retsim("report", tmp_path, status=3)


@pytest.mark.parametrize(
    "arguments",
    [
        ["verify", "--effort=full"],
        ["verify", "--against=sleep 600"],
        ["verify", "--against=sleep 600", "--job=expire"],
        ["run", "--client=sleep 600", TABLE],
        ["run", "--against=sleep 600", TABLE],
        ["prove"],
        ["diff", "reference", "openhouse", "--effort=full"],
    ],
)
def test_every_command_reports_an_interrupt(arguments):
    with start_retsim(*arguments, "--format=json") as process:
        wait_until(process, lambda: handles_sigterm(process))
        process.terminate()
        output = process.communicate()[0]
    assert process.returncode == -signal.SIGTERM
    assert json.loads(output)["verdict"] == "unknown" and "signal" in output


def test_a_second_signal_ends_a_blocked_run():
    # Nothing reads the report, which is larger than the pipe, so the first signal cannot end it.
    command = f"--against=sleep 600 # {'x' * 100_000}"
    with start_retsim("verify", command, "--format=json") as process:
        wait_until(process, lambda: handles_sigterm(process))
        process.terminate()
        process.stdout.read(1)
        time.sleep(0.2)  # Signals within 100 ms count as one.
        process.send_signal(signal.SIGINT)
        assert process.wait() == -signal.SIGINT


def test_long_work_logs_progress_without_a_terminal():
    with start_retsim("verify", "--against=sleep 600", "--timeout=5m") as process:
        line = process.stderr.readline()
        process.terminate()
        process.communicate()
    assert line == "retsim: verifying: in progress after 15 s\n"
