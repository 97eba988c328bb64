"""However a command that talks to an adapter ends, no process is left, and no failure exits 0."""

import os
import signal
import subprocess
import time
from pathlib import Path

import pytest
from conftest import RETSIM

SMALL = ["--effort", "quick", "--only", "one-live-operation", "--shard", "1/10"]
SIGNALS = [signal.SIGINT, signal.SIGTERM, signal.SIGHUP, signal.SIGKILL]
SCHEDULE_ONLY = f"""{RETSIM} eval | sed -u '1s/"ops":[^]]*/"ops":["zone","schedule"/'"""
COMMANDS = {
    "verify": lambda adapter: ["verify", "--against", adapter, *SMALL],
    "diff": lambda adapter: ["diff", "reference", adapter],
}


class Strays:
    """One process in the adapter's group and one outside it; neither heeds SIGTERM."""

    def __init__(self, folder):
        self.path = folder / "pids"
        self.path.touch()

    def and_then(self, rest):
        start = "trap '' TERM; sleep 60 & echo $! >>{0}; setsid sleep 60 & echo $! >>{0}; "
        return start.format(self.path) + rest

    def pids(self):
        return self.path.read_text().split()

    def wait_for(self, process):
        while len(self.pids()) < 2 and process.poll() is None:
            time.sleep(0.01)

    def are_gone(self):
        return [Path("/proc", pid).exists() for pid in self.pids()] == [False, False]


@pytest.fixture
def strays(tmp_path):
    return Strays(tmp_path)


def start(arguments, **streams):
    """With each signal's default action, which a job in the background would not inherit."""
    return subprocess.Popen(["env", "--default-signal", RETSIM, *arguments], **streams)


@pytest.mark.parametrize(("rest", "status"), [("retsim eval", 0), ("exit", 3), ("sleep 60", 3)])
def test_a_run_that_ends_by_itself(retsim, strays, rest, status):
    timeout = "1s" if "sleep" in rest else "60s"
    retsim(*COMMANDS["verify"](strays.and_then(rest)), "--timeout", timeout, status=status)
    assert strays.are_gone()


@pytest.mark.parametrize("ending", SIGNALS)
@pytest.mark.parametrize("command", COMMANDS)
def test_a_signal(strays, command, ending):
    with start(COMMANDS[command](strays.and_then("sleep 60")), stdout=subprocess.PIPE) as process:
        strays.wait_for(process)
        process.send_signal(ending)
        process.communicate()  # The keeper holds the pipe until it has cleaned up.
    assert process.returncode == -ending and strays.are_gone()


def test_a_signal_that_reaches_the_keeper_too(strays, tmp_path):
    adapter = f"echo $PPID >{tmp_path}/keeper; " + strays.and_then("sleep 60")
    with start(COMMANDS["verify"](adapter), stdout=subprocess.PIPE) as process:
        strays.wait_for(process)
        os.kill(int((tmp_path / "keeper").read_text()), signal.SIGTERM)
        process.terminate()
        process.communicate()
    assert strays.are_gone()


@pytest.mark.parametrize("ending", SIGNALS)
def test_a_signal_to_eval(ending):
    with start(["eval"], stdin=subprocess.PIPE, stdout=subprocess.PIPE, bufsize=0) as process:
        process.stdin.write(b'{"op": "hello"}\n')
        process.stdout.readline()
        process.send_signal(ending)
        assert process.wait() == -ending


@pytest.fixture(params=["full disk", "closed pipe"])
def broken_output(request):
    if request.param == "full disk":
        descriptor = os.open("/dev/full", os.O_WRONLY)
    else:
        reader, descriptor = os.pipe()
        os.close(reader)
    yield descriptor
    os.close(descriptor)


def cannot_write(arguments, output, requests=b""):
    done = subprocess.run(
        [RETSIM, *arguments], input=requests, stdout=output, stderr=subprocess.PIPE
    )
    return done.returncode == 2 and b"cannot write to standard output" in done.stderr


@pytest.mark.parametrize("command", COMMANDS)
def test_a_report_that_cannot_be_written(strays, broken_output, command):
    arguments = [*COMMANDS[command](strays.and_then(SCHEDULE_ONLY)), "--time", "300ms"]
    assert cannot_write(arguments, broken_output) and strays.are_gone()


def test_replies_and_traces_that_cannot_be_written(broken_output):
    assert cannot_write(["eval"], broken_output, b'{"op": "hello"}\n')
    assert cannot_write(["run", "scenarios/examples/five-strikes.yaml"], broken_output)
