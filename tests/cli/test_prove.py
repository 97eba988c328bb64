"""`retsim prove` and --formula. tests/conformance/proof.sh runs the whole proof."""

import json
import os
import pty
import shutil
import subprocess

import jsonschema
import pytest
from conftest import RETSIM, ROOT

NAIVE = "trunc(hour, local(now)) - n * 1h"
NAIVE_FLAGS = ("--formula", NAIVE, "--unit", "hour", "--column", "wall-clock")
SAFE = "trunc(hour, utc(now)) - (n + 1) * 1h"
SAFE_FLAGS = ("--formula", SAFE, "--unit", "hour", "--column", "instant")


@pytest.fixture
def prove(retsim):
    def prove(unit, column, formula, *flags, status, **options):
        layout = ("--unit", unit, "--column", column, "--format", "json")
        done = retsim("prove", *layout, "--formula", formula, *flags, status=status, **options)
        return json.loads(done.stdout)

    return prove


def verdicts(result):
    return {check["invariant"]: check["verdict"] for check in result["checks"]}


def test_the_reference_is_proved_and_its_mutants_are_refuted(retsim, tmp_path):
    flags = ("--unit", "hour", "--column", "wall-clock", "--output", tmp_path, "--format", "json")
    text = retsim("prove", *flags).stdout
    result = json.loads(text)
    jsonschema.validate(result, json.loads((ROOT / "docs/result.schema.json").read_text()))
    assert list(verdicts(result).values()) == ["pass"] * 5
    assert len(result["coverage"]) == 6
    assert result["coverage"]["proof that no row goes early"]["totals"]["paths that delete a row"]
    assert result["self_tests"]["short-at-a-count-of-777777"]["caught"]
    assert len(result["self_tests"]) == 12
    assert retsim("report", tmp_path / "result.json", "--format", "json").stdout == text


@pytest.mark.parametrize(
    ("unit", "column", "formula", "where"),
    [
        ("hour", "wall-clock", NAIVE, "America/Los_Angeles --now 2024-03-10"),
        ("day", "instant", "trunc(day, local(now)) - n * 1d", "Asia/Kolkata --now 2024"),
        ("day", "wall-clock", "trunc(day, local(now)) - n * 1d", "Goose_Bay --now 2010-11-07"),
        ("hour", "instant", "trunc(hour, utc(now)) - n * 1h", "Asia/Kolkata --now 2024"),
        ("hour", "label", NAIVE, "yyyy-MM-dd-HH --now 2024-03-10"),
        ("year", "wall-clock", "trunc(year, local(now)) - n * 1y", "Phoenix --now 1944-01-01"),
        # It is safe below a count of 3,600.
        ("hour", "instant", "trunc(hour, utc(now) - n * 3599s - 2h)", "--keep"),
    ],
)
def test_a_wrong_formula_gets_a_real_case_that_reproduces(
    retsim, prove, unit, column, formula, where
):
    result = prove(unit, column, formula, status=1)
    assert verdicts(result) == {"never-delete-early": "fail"}
    witness = result["findings"][0]["witness"]
    assert where in witness["command"]
    assert witness["picture"]["partitions"]

    env = {**os.environ, "PATH": f"{RETSIM.parent}:{os.environ['PATH']}"}
    done = subprocess.run(["bash", "-c", witness["command"]], env=env, capture_output=True)
    assert done.returncode == 1, done.stderr
    flags = ("--formula", formula, "--unit", unit, "--column", column)
    retsim("run", "-", *flags, stdin=witness["scenario"], status=1)
    retsim("run", "-", stdin=witness["scenario"])


@pytest.mark.parametrize(
    ("unit", "column", "formula"),
    [
        ("hour", "wall-clock", "trunc(hour, settled(now - (n + 1) * 1h))"),
        ("month", "label", "settled(instant(trunc(month, settled(now)) - n * 1mo))"),
    ],
)
def test_a_right_formula_is_proved(prove, unit, column, formula):
    assert list(verdicts(prove(unit, column, formula, status=0)).values()) == ["pass"] * 5


@pytest.mark.parametrize(
    ("formula", "broken"),
    [
        ("utc(now) - (n + 1) * 1h", "whole-partitions"),
        ("trunc(hour, utc(now)) - (n + 3) * 1h", "bounded-over-retention"),
    ],
)
def test_a_safe_formula_is_held_to_the_other_claims(prove, formula, broken):
    checks = verdicts(prove("hour", "instant", formula, status=1))
    assert (checks["never-delete-early"], checks[broken]) == ("pass", "fail")


def test_31_days_are_proved_to_cover_a_month(prove):
    formula = "trunc(month, utc(instant(trunc(month, settled(now)) - n * 31d)))"
    checks = verdicts(prove("month", "instant", formula, status=1))
    assert (checks["never-delete-early"], checks["bounded-over-retention"]) == ("pass", "fail")


def test_a_failure_only_in_an_invented_zone_is_no_verdict(prove):
    # No two offsets of one zone have ever been 25 h apart.
    result = prove("hour", "wall-clock", "trunc(hour, local(now)) - (n + 27) * 1h", status=3)
    assert verdicts(result) == {"never-delete-early": "unknown"}
    assert result["findings"] == []
    (obstacle,) = result["obstacles"]
    assert "a zone that does not exist yet" in obstacle


def test_a_solver_that_gives_up_proves_nothing(prove):
    result = prove("hour", "instant", SAFE, "--limit", 1, status=3)
    assert verdicts(result) == {"never-delete-early": "unknown"}
    assert result["coverage"] == {}
    assert any("gave up" in gap for gap in result["gaps"])


def test_an_installed_zone_beyond_the_hypotheses_is_no_verdict(prove, tmp_path):
    zones = shutil.copytree(os.environ.get("TZDIR", "/usr/share/zoneinfo"), tmp_path / "zones")
    rules = "Zone Odd/Far_Back 14:00 - +14 2050 Jun 1\n -12:00 - -12\n"
    zic = shutil.which("zic") or "/usr/sbin/zic"
    subprocess.run([zic, "-d", zones, "-"], input=rules, text=True, check=True)
    result = prove("hour", "instant", SAFE, status=3, env={"TZDIR": str(zones)})
    assert "'Odd/Far_Back'" in result["gaps"][0]
    assert result["coverage"] == {}


def test_verify_proves_the_reference_safe_in_its_first_shard(retsim):
    def methods(*flags):
        only = ("--only", "never-delete-early", "--no-self-test", "--format", "json")
        result = json.loads(retsim("verify", *only, *flags, status=None).stdout)
        return [method for method in result["coverage"] if method.startswith("proof")]

    first = ("--shard", "1/10000")
    assert methods(*first) == ["proof that no row goes early", "proof that nothing overflows"]
    assert methods("--shard", "2/10000") == []
    assert methods(*first, "--effort", "quick") == []
    assert methods(*first, "--variant", "zoned-instant-early") == []


def test_verify_reports_a_fault_that_only_the_proof_finds(retsim):
    shard = ("--effort=quick", "--only=never-delete-early", "--no-self-test", "--shard=1/10000")
    formula = ("--formula=trunc(year, local(now)) - n * 1y", "--unit=year", "--column=wall-clock")
    assert "Phoenix --now 1944-01-01" in retsim("verify", *formula, *shard, status=1).stdout


def test_verify_and_diff_take_a_formula(retsim):
    quick = ("--effort", "quick", "--only", "never-delete-early", "--no-self-test", "--fail-fast")
    assert "America/Los_Angeles" in retsim("verify", *NAIVE_FLAGS, *quick, status=1).stdout
    assert NAIVE in retsim("diff", "reference", *NAIVE_FLAGS, status=1).stdout


@pytest.mark.parametrize(
    ("arguments", "complaint"),
    [
        (["prove", "--formula", NAIVE], "--formula needs --unit and --column"),
        (["prove", "--formula", "trunc(day, now)"], "--formula: at character 12"),
        (["prove", "--limit", "0"], "--limit"),
        (["verify", "--unit", "day"], "--unit is for a formula"),
        (["verify", *NAIVE_FLAGS, "--variant", "openhouse"], "not both"),
        (["verify", *NAIVE_FLAGS, "--against", "true"], "not both"),
        (["diff", "reference", "openhouse", *NAIVE_FLAGS], "Give one of the two"),
        (["explain", "retention", "--keep", "1d", *NAIVE_FLAGS], "the policy is in days"),
    ],
)
def test_mistakes_are_named(retsim, arguments, complaint):
    assert complaint in retsim(*arguments, status=2).stderr


def test_progress_is_drawn_on_a_terminal():
    terminal, device = pty.openpty()
    env = {**os.environ, "TERM": "xterm"}
    subprocess.run(
        [RETSIM, "prove", *SAFE_FLAGS], stdout=subprocess.DEVNULL, stderr=device, env=env
    )
    os.close(device)
    assert b"proving [" in os.read(terminal, 65536)
