import json
import os
import pty
import re
import subprocess

import pytest
from conftest import RETSIM

QUICK = ("verify", "--effort", "quick", "--format", "json")


@pytest.fixture(scope="module")
def catalogue(retsim):
    return json.loads(retsim("list", "--format", "json").stdout)


@pytest.fixture(scope="module", params=["openhouse", "openhouse-merged"])
def openhouse(retsim, request):
    done = retsim(*QUICK, "--no-self-test", "--variant", request.param, status=1)
    return request.param, json.loads(done.stdout)


def test_the_reference_passes_and_every_quirk_is_caught(retsim, catalogue, tmp_path):
    shown = retsim("verify", "--effort", "quick", "--output", tmp_path).stdout
    assert len(shown.splitlines()) <= len(catalogue["invariants"]) + 8
    result = json.loads((tmp_path / "result.json").read_text())
    assert result["verdict"] == "pass"
    assert [check["invariant"] for check in result["checks"]] == [
        invariant["name"] for invariant in catalogue["invariants"]
    ]
    assert all(check["verdict"] == "pass" and check["cases"] > 0 for check in result["checks"])
    caught = {quirk for quirk, test in result["self_tests"].items() if test["caught"]}
    assert caught == {quirk["name"] for quirk in catalogue["quirks"]}


def test_each_invariant_has_a_quirk_that_proves_it_can_fail(catalogue):
    named = {quirk["invariant"] for quirk in catalogue["quirks"]}
    assert named == {invariant["name"] for invariant in catalogue["invariants"]}


def test_every_defect_of_openhouse_is_found_and_nothing_else(openhouse, catalogue):
    name, result = openhouse
    (variant,) = (variant for variant in catalogue["variants"] if variant["name"] == name)
    assert {finding["cause"] for finding in result["findings"]} == set(variant["quirks"])
    assert all("linkedin/openhouse" in finding["revision"] for finding in result["findings"])


def test_every_finding_is_attributed_and_drawn(openhouse):
    for finding in openhouse[1]["findings"]:
        assert finding["revision"].split()[0] in finding["revisions"], finding["cause"]
        assert finding["witness"]["picture"], finding["cause"]


def test_the_case_that_tells_a_retention_defect_is_an_everyday_one(openhouse):
    shown = {found["defect"]: found for found in reversed(openhouse[1]["findings"])}
    for defect in ["R1", "R2", "R3", "R5"]:
        assert re.search(r"--keep 1[hd] .*--now 202\d", shown[defect]["witness"]["command"])
    assert "--pattern MM-dd-yyyy" in shown["R3"]["witness"]["command"]
    assert all("?" not in found["witness"]["headline"] for found in openhouse[1]["findings"])


def test_every_printed_command_reproduces_its_finding(openhouse):
    env = {**os.environ, "PATH": f"{RETSIM.parent}:{os.environ['PATH']}"}
    findings = [found for found in openhouse[1]["findings"] if found["witness"]["command"]]
    assert len(findings) > 20
    for finding in findings:
        command = finding["witness"]["command"]
        done = subprocess.run(["bash", "-c", command], env=env, capture_output=True, text=True)
        assert done.returncode == 1, command + done.stderr
        assert finding["invariant"] in done.stdout, command


def test_every_saved_scenario_reproduces_its_finding_and_spares_the_reference(retsim, openhouse):
    name, result = openhouse
    findings = [found for found in result["findings"] if found["witness"]["scenario"]]
    assert len(findings) > 20
    for finding in findings:
        scenario = finding["witness"]["scenario"]
        replay = ("run", "-", "--format", "json", "--variant")
        checks = json.loads(retsim(*replay, name, stdin=scenario, status=1).stdout)["checks"]
        failed = [check["invariant"] for check in checks if check["verdict"] == "fail"]
        assert finding["invariant"] in failed, scenario
        assert retsim(*replay, "reference", stdin=scenario, status=None).returncode == 0, scenario


@pytest.mark.parametrize(
    ("variant", "invariant"),
    [("utc-only", "backup-covers-delete"), ("vacuum-expire-first", "gated")],
)
def test_an_everyday_witness_is_preferred_to_an_extreme_one(retsim, variant, invariant):
    done = retsim(*QUICK, "--no-self-test", "--variant", variant, "--only", invariant, status=1)
    for finding in json.loads(done.stdout)["findings"]:
        assert not re.search(r"--now (000|999)|--location ''", finding["witness"]["command"])


def test_a_seed_fixes_the_result_at_any_number_of_threads(retsim):
    def result(seed, threads):
        only = ("--only", "gated,utc-unchanged", "--variant", "openhouse", "--no-self-test")
        return retsim(*QUICK, *only, "--seed", seed, "--threads", threads, status=1).stdout

    assert result(7, 1) == result(7, 3)
    assert json.loads(result(7, 2))["checks"] != json.loads(result(8, 2))["checks"]


def test_only_reports_on_what_was_named(retsim):
    result = json.loads(retsim(*QUICK, "--only", "utc-unchanged", "--variant", "openhouse").stdout)
    assert [check["invariant"] for check in result["checks"]] == ["utc-unchanged"]


def test_fail_fast_stops_at_the_first_failure(retsim):
    arguments = (*QUICK, "--variant", "zoned-instant-early", "--threads", 1, "--fail-fast")
    assert "after 1 of" in retsim(*arguments, status=1).stdout


def test_running_out_of_time_is_no_verdict(retsim):
    assert json.loads(retsim(*QUICK, "--time", "1ms", status=3).stdout)["verdict"] == "unknown"


def test_progress_is_drawn_only_on_a_terminal(retsim):
    arguments = (*QUICK, "--only", "dst-consistency", "--no-self-test")
    assert retsim(*arguments).stderr == ""
    terminal, device = pty.openpty()
    env = {**os.environ, "TERM": "xterm"}
    subprocess.run([RETSIM, *arguments], stdout=subprocess.DEVNULL, stderr=device, env=env)
    assert b"verifying [" in os.read(terminal, 65536)


def test_an_empty_shard_has_no_verdict_but_states_the_assumptions(retsim):
    result = json.loads(retsim(*QUICK, "--shard", "10000/10000", status=3).stdout)
    assert result["verdict"] == "unknown"
    assert "Clock skew is bounded." in result["assumptions"]
