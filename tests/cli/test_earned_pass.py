"""Ways in which a broken adapter could get exit 0 without breaking a rule in plain sight."""

import json
import re
import shlex
import shutil
import subprocess

import pytest
from conftest import RETSIM

TWIN = "python3 tests/adapter/twin/main.py"
# A fixed share of the cases, all of which are run however slow the machine is.
QUICK = ["--effort", "quick", "--time", "9m"]
SHARE = [*QUICK, "--shard", "1/20"]


@pytest.fixture
def gate(retsim):
    def gate(command, *options, status):
        options = options if "--shard" in options else [*options, *SHARE]
        done = retsim("verify", "--against", command, "--format", "json", *options, status=status)
        return json.loads(done.stdout)

    return gate


def answering(reply, pattern):
    """The reference, but for this reply to each request that matches."""
    script = (
        "import re, subprocess as s, sys\n"
        "p = s.Popen(['retsim', 'eval'], stdin=s.PIPE, stdout=s.PIPE, text=True, bufsize=1)\n"
        "for line in sys.stdin:\n"
        "    p.stdin.write(line); own = p.stdout.readline()\n"
        f"    matches = re.search({pattern!r}, line + own, re.S)\n"
        f"    print({json.dumps(reply)!r} if matches else own.strip(), flush=True)"
    )
    return f"python3 -c {shlex.quote(script)}"


def verdicts(result):
    return {check["invariant"]: check["verdict"] for check in result["checks"]}


def size_of(finding):
    return next(fact["value"] for fact in finding["witness"]["story"] if fact["name"] == "size")


@pytest.mark.parametrize(
    ("op", "bug", "invariant"),
    [
        ("vacuum", "errors-if-anything-would-go", "garbage-collected"),
        ("vacuum", "errors-on-branches-and-tags", "garbage-collected"),
        ("schedule", "errors-when-due", "eventually-maintained"),
        ("retention", "errors-near-a-clock-change", "bounded-over-retention"),
    ],
)
def test_an_error_that_comes_and_goes_is_a_stall(retsim, gate, op, bug, invariant):
    result = gate(f"{TWIN} --ops {op} {bug}", "--only", invariant, status=1)
    assert re.search(r"declined [\d,]+ of [\d,]+ cases", result["summary"])
    command = result["findings"][0]["witness"]["command"]
    assert len(command) < 600
    assert invariant in retsim(*shlex.split(command)[1:], status=1).stdout


def test_a_stall_that_only_leaves_out_still_leaves_no_verdict(gate):
    adapter = f"{TWIN} --ops retention errors-near-a-clock-change"
    result = gate(adapter, "--only", "whole-partitions", status=3)
    assert "add bounded-over-retention to --only" in result["gaps"][0]


def test_declining_is_still_allowed_and_the_first_line_counts_it(gate):
    result = gate(f"{TWIN} --ops retention,vacuum refuses-any-zone covers-only-main", status=0)
    assert re.search(r"declined [\d,]+ of [\d,]+ cases", result["summary"])
    assert verdicts(result)["dst-consistency"] == "unknown"


@pytest.mark.parametrize("key", ["error", "unsupported"])
def test_an_adapter_that_gives_up_gets_no_verdict(gate, key):
    adapter = answering({key: "tired"}, r'^\{"id":\d{3}')
    result = gate(adapter, "--only", "cadence-respected", status=3)
    assert "later declined the very same one" in str(result["gaps"])


@pytest.mark.parametrize(
    ("reply", "pattern", "only", "op"),
    [
        ({"error": "no"}, '"op":"retention"', "never-delete-early,gated", "retention"),
        ({"unsupported": "no"}, '"schedule":true', "one-live-operation", "schedule"),
        ({"unsupported": "no"}, r'"op":"vacuum".*\n.*\["', "history-kept", "vacuum"),
    ],
)
def test_an_op_that_never_acts_gets_no_verdict(gate, reply, pattern, only, op):
    result = gate(answering(reply, pattern), "--only", only, status=3)
    assert f"offers `{op}`, but never acted" in result["gaps"][0]


@pytest.mark.parametrize("shard", ["1/1", "1/20"])
def test_a_named_invariant_needs_a_case(gate, shard):
    only = ["--only", "gated,never-delete-early", *QUICK, "--shard", shard]
    result = gate(f"{TWIN} --ops expire", *only, status=3)
    assert "never-delete-early" in result["obstacles"][0]


@pytest.mark.parametrize(
    ("settings", "invariant"),
    [
        ("success_wait_hours=0 failure_wait_hours=0 breaker_strikes=0", "cadence-respected"),
        ("success_wait_hours=8760 failure_wait_hours=8760", "eventually-maintained"),
    ],
)
def test_settings_that_empty_an_invariant_leave_it_unchecked(gate, settings, invariant):
    flags = [word for setting in settings.split() for word in ("--setting", setting)]
    result = gate("retsim eval", "--only", f"{invariant},one-live-operation", *flags, status=3)
    assert verdicts(result) == {invariant: "unknown", "one-live-operation": "pass"}
    assert any(why.startswith(invariant) and "settings" in why for why in result["not_checked"])


@pytest.mark.parametrize(
    ("op", "bug", "shard", "invariant", "size"),
    [
        ("vacuum", "reads-one-page-of-the-listing", 1, "garbage-collected", "101 files in the"),
        ("vacuum", "reads-a-thousand-files-of-a-snapshot", 2, "snapshots-readable", "1,001 files"),
        ("retention", "drops-one-batch-of-labels", 1, "bounded-over-retention", "1,00"),
        ("schedule", "reads-one-page-of-history", 1, "cadence-respected", "101 successes"),
    ],
)
def test_a_limit_on_size_is_found_at_its_edge(gate, op, bug, shard, invariant, size):
    share = [*QUICK, "--shard", f"{shard}/100"]
    result = gate(f"{TWIN} --ops {op} {bug}", "--only", invariant, *share, status=1)
    assert size_of(result["findings"][0]).startswith(size)
    assert len(result["findings"][0]["witness"]["story"]) < 25


@pytest.mark.parametrize(
    ("op", "bug", "invariant"),
    [
        ("vacuum", "floor-of-zero-expires-a-head", "history-kept"),
        ("vacuum", "empty-table-keeps-its-orphans", "garbage-collected"),
        ("vacuum", "paths-compared-in-lower-case", "garbage-collected"),
        ("vacuum", "puffin-files-unreferenced", "snapshots-readable"),
        ("retention", "labels-trimmed", "never-delete-early"),
        ("expire", "expiry-ignores-the-gc-switch", "gated"),
        ("expire", "retain-last-ignored", "history-kept"),
    ],
)
def test_a_bug_on_unusual_input_is_caught(retsim, gate, op, bug, invariant):
    result = gate(f"{TWIN} --ops {op} {bug}", "--only", invariant, status=1)
    retsim(*shlex.split(result["findings"][0]["witness"]["command"])[1:], status=1)


def test_plain_iceberg_declines_nothing_and_meets_nothing_of_openhouse(gate, tmp_path):
    log = tmp_path / "requests"
    result = gate(f"tee {log} | {TWIN} --ops expire,orphans", status=0)
    assert "declined" not in result["summary"]
    assert verdicts(result)["garbage-collected"] == verdicts(result)["gated"] == "pass"
    assert not re.search(r"openhouse|statement|policies|backup|alias|quota|null\}", log.read_text())


@pytest.mark.parametrize(
    ("op", "difference", "setting", "invariant"),
    [
        ("expire", "leaves-freed-files", "expiry_leaves_files", "garbage-collected"),
        ("orphans", "takes-hidden-files", "removes_hidden_files", "history-kept"),
    ],
)
def test_a_plain_difference_passes_only_if_declared(gate, op, difference, setting, invariant):
    adapter = f"{TWIN} --ops {op} {difference}"
    gate(adapter, "--only", invariant, status=1)
    gate(adapter, "--setting", f"{setting}=1", status=0)


@pytest.mark.parametrize(
    ("bug", "ops", "release", "status"),
    [
        ("los-angeles-is-new-york", "retention,format", "unknown", 1),
        ("los-angeles-is-denver", "retention", "2019a", 1),
        ("most-zones-gain-an-hour-after-2030", "retention,format", "2099a", 1),
        ("the-americas-gain-an-hour-before-2000", "retention,format", "2099a", None),
    ],
)
def test_another_release_excuses_only_what_releases_change(gate, bug, ops, release, status):
    adapter = f"{TWIN} --ops {ops} --tzdata {release} {bug}"
    result = gate(adapter, "--only", "never-delete-early", status=status)
    assert result["verdict"] != "pass"
    assert status == 1 or "settled history of America/" in str(result["gaps"])


def test_a_zone_database_without_clock_changes_is_refused(retsim, tmp_path):
    zones = "America/Los_Angeles America/New_York Asia/Kolkata Asia/Tokyo Australia/Sydney"
    for name in [*zones.split(), "Europe/Berlin", "Europe/London", "UTC"]:
        (tmp_path / name).parent.mkdir(exist_ok=True)
        shutil.copy("/usr/share/zoneinfo/UTC", tmp_path / name)
    for subject in ([], ["--against", "retsim eval"]):
        done = retsim("verify", *subject, "--effort=quick", env={"TZDIR": str(tmp_path)}, status=2)
        assert "changes its clocks" in done.stderr and "TZDIR" in done.stderr


class TestMerging:
    @pytest.fixture
    def shards(self, retsim, tmp_path):
        def shards(*filters):
            """One command, whose replies each shard edits in its own way."""
            command = ["verify", "--against", 'retsim eval | sed -u "$EDIT"', *QUICK]
            files = [tmp_path / f"{index}.json" for index in (1, 2)]
            for index, (edit, file) in enumerate(zip(filters, files, strict=True), 1):
                flags = ["--only=one-live-operation", f"--shard={index}/2", "--format=json"]
                file.write_text(retsim(*command, *flags, env={"EDIT": edit}, status=None).stdout)
            return files

        return shards

    @staticmethod
    def as_first_released(files):
        for file in files:
            result = json.loads(file.read_text())
            del result["run"]["declared"]
            result["run"]["may_skip_invariants"] = True
            file.write_text(json.dumps(result | {"gaps": []}))

    def test_a_shard_that_refused_everything_keeps_its_lack_of_a_verdict(self, retsim, shards):
        files = shards("", '1!s/.*/{"error":"no"}/')
        assert "never acted" in retsim("report", *files, status=3).stdout
        self.as_first_released(files)
        assert "Shard 2/2 had cases" in retsim("report", *files, status=3).stdout

    def test_so_does_one_whose_adapter_did_not_start(self, retsim, shards):
        assert "broke the protocol" in retsim("report", *shards("", "s/{//"), status=3).stdout

    def test_shards_with_other_settings_are_refused(self, retsim, shards):
        files = shards("", '1s/"settings":{/&"failure_wait_hours":2/')
        assert "failure_wait_hours=2" in retsim("report", *files, status=2).stderr
        self.as_first_released(files)
        assert "failure_wait_hours=2" in retsim("report", *files, status=2).stderr

    def test_shards_with_other_ops_are_refused(self, retsim, shards):
        assert "declared ops" in retsim("report", *shards("", '1s/"schedule",//'), status=2).stderr


def test_eval_answers_the_plain_ops():
    table = {
        "now": "2026-01-10T00:00:00Z",
        "older_than": "2026-01-05T00:00:00Z",
        "location": "/t",
        "snapshots": [
            {"id": "1", "at": "2026-01-01T00:00:00Z", "files": ["/t/a"]},
            {"id": "2", "parent": "1", "at": "2026-01-02T00:00:00Z", "files": []},
        ],
        "refs": {"main": {"snapshot": "2", "type": "branch"}},
        "files": [{"path": f"/t/{name}", "modified_at": "2026-01-01T00:00:00Z"} for name in "ab"],
    }
    calls = [{"op": "expire"}, {"op": "expire", "retain_last": 2}, {"op": "orphans"}]
    lines = "".join(json.dumps(table | call) + "\n" for call in calls)
    replies = subprocess.check_output([RETSIM, "eval"], input=lines, text=True).splitlines()
    assert [
        (reply["expired_snapshots"], reply["expired_files"], reply["orphans"])
        for reply in map(json.loads, replies)
    ] == [(["1"], ["/t/a"], []), ([], [], []), ([], [], ["/t/b"])]
