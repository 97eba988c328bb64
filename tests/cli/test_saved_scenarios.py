"""Scenarios and waivers that an earlier release saved. Never edit the samples: add newer ones."""

import json
import re

import pytest
from conftest import ROOT

FORMATS = ROOT / "tests" / "formats"


def result_of(done):
    return json.loads(done.stdout)


@pytest.mark.parametrize("name", ["scenario-1.yaml", "search-1.yaml", "counterexample-1.yaml"])
def test_a_sample_passes_under_the_reference(retsim, name):
    assert result_of(retsim("run", "--format", "json", FORMATS / name))["verdict"] == "pass"


def test_a_counterexample_still_shows_its_defect(retsim):
    flags = ["--format", "json", "--variant", "stale-expiry-retried"]
    (finding,) = result_of(retsim("run", *flags, FORMATS / "counterexample-1.yaml", status=1))[
        "findings"
    ]
    assert (finding["invariant"], finding["cause"]) == ("snapshots-readable", flags[-1])


@pytest.mark.parametrize(
    "holder", ["nope: 1", "table: {nope: 1}", "explore: {nope: 1}", "expect: {nope: 1}"]
)
def test_the_samples_use_every_key(retsim, holder):
    text = f"version: 1\ntimeline: {{at: 2024-01-01T00:00Z, do: read}}\n{holder}"
    keys = re.search(r"Its keys are: (.*)\.", retsim("run", "-", stdin=text, status=2).stderr)[1]
    samples = "".join(path.read_text() for path in FORMATS.glob("s*.yaml"))
    assert [key for key in keys.split(", ") if not re.search(rf"\b{key}:", samples)] == []


@pytest.mark.parametrize(
    ("subject", "invariant", "reason"),
    [
        (["--variant", "running-job-duplicated"], "one-live-operation", "a quirk's name"),
        (["--variant", "spring-forward-short"], "never-delete-early", "a defect's id"),
        (
            ["--against", "retsim eval --variant spring-forward-short"],
            "never-delete-early",
            "an adapter's cause",
        ),
    ],
)
def test_the_waivers_still_waive(retsim, subject, invariant, reason):
    flags = ["--effort", "quick", "--only", invariant, "--format", "json"]
    if "--against" in subject:
        flags += ["--shard", "1/10", "--time", "9m"]
    result = result_of(retsim("verify", *subject, *flags, "--waivers", FORMATS / "waivers-1.yaml"))
    assert {each["waiver"] for each in result["findings"]} == {f"By {reason} (until 9999-12-31)"}


@pytest.mark.parametrize("command", [["run"], ["verify", "--waivers"]])
def test_a_newer_version_is_refused_before_its_keys_are(retsim, tmp_path, command):
    (tmp_path / "new.yaml").write_text("novelty: 1\nversion: 2\n")
    message = retsim(*command, tmp_path / "new.yaml", status=2).stderr
    assert "new.yaml:2:" in message and "version 2" in message and "Upgrade retsim" in message
