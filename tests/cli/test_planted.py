"""The gate on an independent implementation, with and without bugs. bench/bugs tries them all."""

import json
import subprocess
import sys

import pytest

TWIN = "python3 tests/adapter/twin/main.py"
# A fixed share of the cases, so that no outcome depends on the machine's speed.
SHARE = ["--effort", "quick", "--time", "9m", "--shard", "1/10"]


@pytest.fixture
def gate(retsim):
    def gate(arguments, *options, status):
        command = ["verify", "--against", f"{TWIN} {arguments}", "--format", "json"]
        return json.loads(retsim(*command, *SHARE, *options, status=status).stdout)

    return gate


def test_every_edit_still_applies():
    loads = "[load(module, [edit]) for edit in all_edits().values() for module in MODULES]"
    check = f"from main import *; {loads}"
    environment = {"PYTHONPATH": "tests/adapter/twin:adapters/python"}
    subprocess.run([sys.executable, "-B", "-c", check], env=environment, check=True)


@pytest.mark.parametrize(
    "edits",
    [
        "",
        "keeps-one-period-more orphans-get-a-minute-more waits-a-minute-more",
        "refuses-long-counts has-no-backup does-not-list-dropped-labels refuses-retain",
    ],
)
def test_correct_cautious_and_partial_adapters_pass(gate, edits):
    result = gate(edits, status=0)
    assert ("'RETAIN is not implemented'" in str(result)) == ("refuses-retain" in edits)


@pytest.mark.parametrize(
    ("op", "bug", "invariant"),
    [
        ("retention", "day-is-24-hours", "never-delete-early"),
        ("retention", "keeps-everything", "bounded-over-retention"),
        ("vacuum", "only-main-protects-files", "snapshots-readable"),
        ("vacuum", "quota-stops-orphans-too", "frees-space-out-of-quota"),
        ("schedule", "wait-inclusive", "cadence-respected"),
    ],
)
def test_a_bug_is_caught(gate, op, bug, invariant):
    result = gate(f"--ops {op} {bug}", "--only", invariant, status=1)
    assert 1 <= len(result["findings"]) <= 3


@pytest.mark.parametrize("ops", ["retention,format", "retention"])
def test_other_zone_rules_are_no_bug(gate, ops):
    result = gate(f"--ops {ops} --tzdata 2099a los-angeles-stays-on-summer-time", status=0)
    assert "2099a" in str(result["notes"])
    assert "has other rules: America/Los_Angeles" in str(result["not_checked"])


@pytest.mark.parametrize(
    "arguments",
    [
        "--ops retention,format los-angeles-stays-on-summer-time",
        "--ops retention,format --tzdata 2099a no-summer-time-after-2037",
        "--ops retention,format --tzdata 2099a summer-time-is-always-an-hour",
        "--ops retention --tzdata 2099a summer-time-is-always-an-hour",
    ],
)
def test_another_release_excuses_no_bug(gate, arguments):
    gate(arguments, "--only", "never-delete-early", status=1)


def test_nor_a_bug_that_shows_in_only_a_few_zones(retsim):
    """On all the cases: which share holds those few depends on the tzdata release."""
    adapter = f"{TWIN} --ops retention --tzdata 2099a ignores-skipped-dates"
    flags = ["--effort", "quick", "--time", "9m", "--only", "never-delete-early"]
    assert "past the promise" in retsim("verify", "--against", adapter, *flags, status=1).stdout
