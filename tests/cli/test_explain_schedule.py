import json
import re
import shlex

import pytest

NOW = ["--now", "2026-01-10T00:00Z"]


def explain(retsim, flags, status=0):
    done = retsim("explain", "schedule", *NOW, *shlex.split(flags), status=status)
    return " ".join((done.stdout + done.stderr).split())


def test_a_time_is_an_age_or_an_instant(retsim):
    by_age = explain(retsim, "--history SUCCESS,24h --zone Asia/Tokyo")
    assert "Schedules nothing" in by_age
    assert "2026-01-09 09:00 +09:00 (2026-01-09T00:00:00Z)" in by_age
    for when in ["2026-01-09T00:00Z", "2026-01-09T09:00"]:
        assert explain(retsim, f"--history success,{when} --zone Asia/Tokyo") == by_age


def test_a_defect_is_judged(retsim):
    rows = "--operation SCHEDULED,1m --history SUCCESS,25h"
    assert "an operation is running" in explain(retsim, rows)
    assert "one-live-operation" in explain(retsim, rows + " --variant openhouse", status=1)


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        ("--history SUCCESS", "needs a status and a time"),
        ("--history SUCESS,1h", "Did you mean 'SUCCESS'"),
        ("--history SUCCESS,2026-01-09T09:00", "offset"),
        ("--history FAILED,1h,times=0", "from 1 to 1000"),
        ("--history FAILED,999999d", "years 1 to 9999"),
        ("--operation PENDING,1h,schedule=1h", "Did you mean 'scheduled'"),
    ],
)
def test_bad_rows_are_refused(retsim, flags, cause):
    error = explain(retsim, flags, status=2)
    assert flags.split()[0] in error and cause in error


@pytest.mark.parametrize("variant", ["analyzer-proposed", "analyzer-merged"])
def test_each_witness_command_reproduces_its_finding(retsim, variant):
    only = ["--only", "eventually-maintained", "--only", "cadence-respected"]
    flags = ["--variant", variant, "--effort", "quick", "--format", "json", *only]
    report = retsim("verify", *flags, status=1).stdout
    commands = re.findall(r'"retsim explain schedule [^\n]*"', report)
    assert len(commands) >= 3
    for command in commands:
        retsim(*shlex.split(json.loads(command))[1:], status=1)


@pytest.mark.parametrize("command", ["schedule", "vacuum"])
def test_an_operation_that_is_not_offered_has_no_verdict(retsim, tmp_path, command):
    adapter = tmp_path / "adapter.py"
    adapter.write_text(
        "import json, sys\n"
        "for line in sys.stdin:\n"
        "    request = json.loads(line)\n"
        "    hello = {'name': 'none', 'protocol': 1, 'ops': ['retention'], 'tzdata': '?'}\n"
        "    reply = hello if request['op'] == 'hello' else {'unsupported': 'not here'}\n"
        "    print(json.dumps({'id': request.get('id'), **reply}), flush=True)\n"
    )
    done = retsim("explain", command, "--against", f"python3 {adapter}", status=3)
    assert "not supported" in done.stderr
