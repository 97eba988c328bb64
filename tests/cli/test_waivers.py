import json
import re
import shutil

import pytest
from conftest import ROOT

SMALL = ["--effort", "quick", "--only", "one-live-operation"]
VARIANT = ["--variant", "running-job-duplicated", *SMALL]


def waiver(cause="running-job-duplicated", **changes):
    fields = {"invariant": "one-live-operation", "cause": cause, "reason": "Being fixed"}
    return fields | {"expires": "2999-01-01"} | changes


@pytest.fixture
def file(tmp_path):
    return tmp_path / "waivers.yaml"


@pytest.fixture
def verify(retsim, file):
    def verify(options, *waivers, status):
        file.write_text(json.dumps({"version": 1, "waivers": waivers}))
        done = retsim("verify", *options, "--waivers", file, "--format", "json", status=status)
        result = json.loads(done.stdout)
        return result["findings"], " ".join(result["notes"])

    return verify


@pytest.mark.parametrize("cause", ["running-job-duplicated", "A1"])
def test_a_waived_finding_is_shown_and_fails_nothing(verify, cause):
    findings, notes = verify(VARIANT, waiver(cause), status=0)
    assert [finding["waiver"] for finding in findings] == ["Being fixed (until 2999-01-01)"]
    assert notes == ""


def test_expired_new_and_unneeded_are_reported(verify):
    _, notes = verify(VARIANT, waiver(expires="2020-01-31"), status=1)
    assert "Expired" in notes and "2020-01-31" in notes

    _, notes = verify(VARIANT, waiver("A8"), waiver(invariant="gated"), status=1)
    assert "New: no waiver covers one-live-operation: running-job-duplicated" in notes
    assert "No longer needed" in notes and "Not tested" in notes


def test_an_adapters_failures_outside_a_waiver_still_fail(verify):
    options = ["--against", "retsim eval --variant scheduling-stuck-forever+breaker-never-resets"]
    options += ["--effort", "quick", "--only", "eventually-maintained"]

    def waivers(**changes):
        return [waiver(cause, invariant="eventually-maintained", **changes) for cause in causes]

    causes = [finding["cause"] for finding in verify(options, status=1)[0]]
    verify(options, *waivers(), status=0)
    findings, _ = verify(options, *waivers(where={"newest_operation": "scheduling"}), status=1)
    waived = [finding for finding in findings if finding["waiver"]]
    assert 0 < len(waived) < len(findings)
    assert all("where newest_operation is SCHEDULING" in finding["cause"] for finding in waived)


ADAPTER = ["--effort", "quick", "--time", "9m", "--shard", "1/20", "--against"]
TWIN = "python3 tests/adapter/twin/main.py"


def printed_waivers(text):
    return re.search(r"(?ms)^version: 1\nwaivers:\n.*?(?=^$|^```)", text)[0]


@pytest.mark.parametrize(
    ("invariant", "known", "worse"),
    [
        ("history-kept", "--ops vacuum table-floor-ignored", "staged-snapshots-dropped"),
        ("never-delete-early", "--ops retention hours-on-the-wall-clock", "wipes-near-a-change"),
        ("cadence-respected", "--ops schedule wait-is-23-hours", "future-result-counts-as-old"),
    ],
)
def test_the_ready_waiver_accepts_its_finding_and_nothing_worse(
    retsim, file, invariant, known, worse
):
    def gate(edits, *options, status):
        flags = [*ADAPTER, f"{TWIN} {edits}", "--only", invariant, *options]
        return retsim("verify", *flags, status=status).stdout

    file.write_text(printed_waivers(gate(known, status=1)))
    assert "Unbounded" not in gate(known, "--waivers", file, status=0)
    assert "New: no waiver covers" in gate(f"{known} {worse}", "--waivers", file, status=1)


def test_the_manuals_waiver_accepts_an_hour_lost_and_not_every_row(retsim, file):
    file.write_text(printed_waivers((ROOT / "docs/gating.md").read_text()))
    file.write_text(re.sub(r"expires: \d+", "expires: 9999", file.read_text()))
    flags = ["--only", "never-delete-early", "--waivers", file, *ADAPTER]
    known = retsim("verify", *flags, "retsim eval --variant spring-forward-short", status=None)
    assert "(1 finding waived)" in known.stdout
    wiper = f"{TWIN} --ops retention wipes-near-a-change"
    assert "Every row is deleted" in retsim("verify", *flags, wiper, status=1).stdout


def test_a_waiver_without_bounds_accepts_anything_and_says_so(verify):
    options = [*ADAPTER, f"{TWIN} --ops retention wipes-near-a-change", "--only=never-delete-early"]
    broad = waiver("the cutoff is past the promise", invariant="never-delete-early")
    _, notes = verify(options, broad, status=0)
    assert "Unbounded" in notes and "current-partition" in notes


def test_a_variants_ready_waiver_works_and_bounds_do_not(retsim, verify, file):
    file.write_text(printed_waivers(retsim("verify", *VARIANT, status=1).stdout))
    retsim("verify", *VARIANT, "--waivers", file)
    verify(VARIANT, waiver(at_most_early="1d"), status=1)


def test_a_line_end_in_a_reason_or_a_files_name_starts_no_line(retsim, file, tmp_path):
    file.write_text(json.dumps({"version": 1, "waivers": [waiver(reason="a\nPASS")]}))
    assert "a\\x0aPASS" in retsim("verify", *VARIANT, "--waivers", file).stdout
    scenario = shutil.copy(ROOT / "scenarios/examples/versions-2.yaml", tmp_path / "a\nPASS.yaml")
    assert "a\\x0aPASS.yaml" in retsim("run", scenario).stdout


GOOD = """\
version: 1
waivers:
  - invariant: one-live-operation
    cause: A1
    reason: Being fixed
    expires: 2999-01-01
"""


def test_a_file_as_windows_saves_it(retsim, file):
    file.write_bytes(GOOD.replace("\n", "\r\n").replace("reason", "Reason").encode("utf-16"))
    assert "waived" in retsim("verify", *VARIANT, "--waivers", file).stdout


@pytest.mark.parametrize(
    ("old", "new", "complaint"),
    [
        (GOOD, "", "empty"),
        ("version: 1\n", "", "version"),
        ("version: 1", "version: one", ":1: 'version': 'one' is no version"),
        ("one-live-operation", "one-live-operaton", ":3: 'invariant'"),
        ("    reason: Being fixed\n", "", "reason"),
        ("Being fixed", "' '", ":5: 'reason': this is blank"),
        ("    expires: 2999-01-01\n", "", "expires"),
        ("2999-01-01", "01/02/2999", ":6: 'expires'"),
        ("2999-01-01", "2999-01-01T12:00Z", "only a date"),
        ("A1", "A1\n    wher: {zone: UTC}", "Did you mean 'where'"),
        ("A1", "A1\n    where: {zones: UTC}", "Did you mean 'zone'"),
        ("A1", "A1\n    where: {zone: Asia/Tokio}", "Asia/Tokyo"),
        ("A1", "A1\n    where: {zone: []}", "missing"),
        ("A1", "A1\n    where: {granularity: hours}", "Did you mean 'hour'"),
        ("A1", "A1\n    where: {utc: maybe}", "Use one of: false, true, no, yes"),
        ("A1", "A1\n    where: {year: 2024-2025}", "not a whole number"),
        ("A1", "A1\n    at_most_early: -1h", "is negative"),
        ("A1", "A1\n    at_most_early: soon", ":5: 'at_most_early'"),
        ("A1", "A1\n    loses: [old-snapshots]", "Did you mean 'old-snapshot'"),
    ],
    ids=lambda text: text[:16],
)
def test_a_bad_file_is_refused(retsim, file, old, new, complaint):
    file.write_text(GOOD.replace(old, new))
    message = retsim("verify", "--waivers", file, status=2).stderr
    assert str(file) in message and complaint in message
