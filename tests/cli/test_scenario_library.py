"""Every file of scenarios/ does what it says."""

import json

import pytest
from conftest import ROOT, run_retsim

SCENARIOS = ROOT / "scenarios"
QUIRKS = json.loads(run_retsim("list", "--format", "json").stdout)["quirks"]


def failed_invariants(done):
    checks = json.loads(done.stdout)["checks"]
    return {check["invariant"] for check in checks if check["verdict"] == "fail"}


def test_the_reference_passes_them_all(retsim):
    result = json.loads(retsim("run", "--format", "json", "scenarios").stdout)
    assert result["verdict"] == "pass"
    assert len(result["replays"]) == len(list(SCENARIOS.rglob("*.yaml")))


@pytest.mark.parametrize("quirk", QUIRKS, ids=lambda quirk: quirk["name"])
def test_each_quirk_has_a_witness_that_breaks_its_invariant(retsim, quirk):
    witness = SCENARIOS / "quirks" / f"{quirk['name']}.yaml"
    done = retsim("run", "--format", "json", "--variant", quirk["name"], witness, status=1)
    assert quirk["invariant"] in failed_invariants(done)


def test_each_witness_has_a_quirk():
    witnesses = {path.stem for path in (SCENARIOS / "quirks").iterdir()}
    assert witnesses == {quirk["name"] for quirk in QUIRKS}


def test_all_nineteen_field_cases_are_there():
    numbers = sorted(path.name[:3] for path in (SCENARIOS / "field").iterdir())
    assert numbers == [f"f{number:02}" for number in range(1, 20)]


@pytest.mark.parametrize(
    ("case", "quirk"),
    [
        ("f01", "aged-from-first-instant"),
        ("f02", "missing-midnight-throws"),
        ("f03", "expiry-wraps-around"),
        ("f04", "malformed-label-aborts"),
        ("f04", "labels-never-parsed"),
        ("f05", "cutoff-read-as-utc"),
        ("f06", "mismatch-deleted"),
        ("f07", "shared-location-ignored"),
        ("f09", "cleanup-after-unknown-commit"),
        ("f11", "unread-means-unreferenced"),
        ("f13", "lost-job-never-retried"),
        ("f13", "scheduling-stuck-forever"),
        ("f15", "stale-expiry-retried"),
        ("f18", "openhouse"),
    ],
)
def test_a_field_case_exposes_the_wrong_behaviour(retsim, case, quirk):
    (path,) = (SCENARIOS / "field").glob(f"{case}-*")
    retsim("run", "--variant", quirk, path, status=1)


def test_each_assumption_of_the_gate_has_a_scenario_that_shows_the_loss(retsim):
    gate = retsim(
        *("verify", "--effort", "quick", "--no-self-test", "--format", "json"),
        *("--only", "one-live-operation"),
    )
    shown = json.dumps(
        json.loads(retsim("run", "--format", "json", "scenarios/assumptions").stdout)
    )
    assumptions = json.loads(gate.stdout)["assumptions"]
    assert len(assumptions) >= 5
    for assumption in assumptions:
        assert f"This assumption does not hold: {assumption}" in shown
