"""Requests and replies past a limit are refused in little time and memory."""

import json
import subprocess

import pytest
from conftest import CAPS, RETSIM

NOW = '"now": "2024-01-01T00:00Z"'
RETENTION = f'"op": "retention", {NOW}, "granularity": "DAY", "count": 1, "column": "label"'
REQUESTS = {
    "length": (lambda: "x" * (17 << 20), "16 MiB"),
    "nesting": (lambda: '{"a":' + "[" * 8_000_000 + "]" * 8_000_000 + "}", "64 deep"),
    "list": (lambda: f'{{{RETENTION}, "labels": [{"1," * 8_000_000}1]}}', "500,000 items"),
    "object": (
        lambda: f'{{"op": "schedule", {NOW}, "properties": {{' + '"":1,' * 3_000_000 + '"":1}}',
        "500,000 items",
    ),
    "rows": (lambda: f'{{"op": "schedule", {NOW}, "history": [{"1," * 10_000}1]}}', "10,000 items"),
}
HELLO = """read request; echo '{"protocol": 1, "ops": ["schedule", "vacuum"]}'"""


@pytest.mark.parametrize("name", REQUESTS)
def test_a_request_is_refused_and_the_stream_goes_on(retsim, name):
    line, limit = REQUESTS[name]
    done = retsim("eval", stdin=line() + '\n{"op": "zone", "zone": "UTC"}', capped=True)
    bad, good = map(json.loads, done.stdout.splitlines())
    assert limit in bad["error"] and good == {"valid": True}


@pytest.mark.parametrize("start", ["", r"\377\376{\0"])
def test_an_endless_line_ends_the_stream(start):
    script = f"{{ printf '{start}'; cat /dev/zero; }} | \"$@\""
    done = subprocess.run(["sh", "-c", script, "sh", *CAPS, RETSIM, "eval"], capture_output=True)
    assert done.returncode == 2 and "256 MiB" in done.stderr.decode()


@pytest.mark.parametrize(
    ("reply", "limit"),
    [
        ("cat /dev/zero", "16 MiB"),
        ("yes [ | head -n 99 | tr -d '\\n'; yes ] | head -n 99 | tr -d '\\n'; echo", "64 deep"),
        (
            """printf '{"orphans": ['; yes 1, | head -n 999999 | tr -d '\\n'; echo '1]}'""",
            "500,000",
        ),
    ],
)
def test_a_reply_leaves_no_verdict(retsim, reply, limit):
    flags = ["--effort", "quick", "--only", "history-kept", "--shard", "1/50", "--threads", "1"]
    done = retsim("verify", "--against", f"{HELLO}; {reply}", *flags, status=3, capped=True)
    assert limit in done.stderr
