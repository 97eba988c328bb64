"""Rollbacks, publishes, branches, overwrites and compaction, and the world that they run in."""

import json
import sys

import pytest
from conftest import RETSIM

TWO_SNAPSHOTS = """snapshots: [{id: S1, at: 10d ago, files: [data/a]},
                               {id: S2, at: 5d ago, files: [data/b]}]"""


def scenario(table, *events):
    first, *others = events
    lines = [f"at: 2026-08-10T12:00Z, {first}", *others]
    return f"version: 1\ntable: {{{table}}}\ntimeline:\n" + "".join(f"- {{{e}}}\n" for e in lines)


def run(retsim, text, variant="reference", status=0):
    flags = ("--format", "json", "--variant", variant)
    return json.loads(retsim("run", *flags, "-", stdin=text, status=status).stdout)


BEHAVIOUR = {
    "a rollback brings back the rows of its snapshot": (
        "keep: 1d, rows: [9d ago, 1h ago]",
        "do: retention, expect: {rows: 1}",
        "do: rollback, snapshot: initial, expect: {rows: 2}",
        "do: retention, expect: {rows: 1}",
    ),
    "a rollback goes only to an ancestor": (
        "rows: [1h ago]",
        "do: write, staged: true, job: staged",
        "do: rollback, snapshot: staged, expect: {outcome: refused, says: not an ancestor}",
    ),
    "a rollback finds that expiry came first": (
        TWO_SNAPSHOTS,
        "do: rollback, snapshot: S1, job: owner, until: commit",
        "do: VACUUM t",
        "do: resume, job: owner, expect: {outcome: refused, snapshots: [S2]}",
    ),
    "a child of main is published as it is": (
        "rows: [1h ago]",
        "do: write, staged: true, job: staged, expect: {rows: 1}",
        "do: publish, snapshot: staged, expect: {rows: 2, snapshots: [initial, staged]}",
        "do: publish, snapshot: staged, expect: {outcome: refused, rows: 2}",
    ),
    "a staged write is published after its parent has expired": (
        "rows: [9d ago]",
        "do: write, staged: true, job: staged",
        "do: overwrite",
        "do: VACUUM t, expect: {expired: [initial], deleted: [metadata/snap-initial]}",
        "do: publish, snapshot: staged, expect: {outcome: done, rows: 2}",
    ),
    "a publish finds that expiry came first": (
        "rows: [9d ago]",
        "do: write, staged: true, job: staged",
        "do: write",
        "at: +4d, do: publish, snapshot: staged, job: publisher, until: commit",
        "do: VACUUM t",
        "do: resume, job: publisher, expect: {outcome: refused, rows: 2}",
    ),
    "a branch keeps the files that main has dropped": (
        "keep: 1d, rows: [9d ago]",
        "do: branch, name: audit",
        "do: write, branch: audit, expect: {rows: 1}",
        "do: retention, expect: {rows: 0}",
        "at: +9d, do: VACUUM t, expect: {deleted: [metadata/snap-initial]}",
        "do: read, snapshot: audit, expect: {outcome: done}",
    ),
    "a tag takes no write": (
        "rows: [1h ago]",
        "do: tag, name: v1",
        "do: write, branch: v1, expect: {outcome: failed, says: v1 is a tag}",
    ),
    "an overwrite replaces the partitions of its rows, or else all": (
        "rows: [2d ago, 2h ago, 1h ago, null]",
        "do: overwrite, rows: [3h ago], expect: {rows: 3}",
        "do: overwrite, rows: [null, null], expect: {rows: 4}",
        "do: overwrite, expect: {rows: 1}",
    ),
    "compacted rows keep their instants": (
        "keep: 1d, rows: [47h ago, 46h ago, 2h ago, 1h ago]",
        "do: compact, expect: {rows: 4}",
        "do: retention, expect: {dropped: [2026-08-08], rows: 2}",
    ),
    "compaction keeps a row that was appended meanwhile": (
        "rows: [2h ago, 1h ago]",
        "do: compact, job: compactor, until: commit",
        "do: write",
        "do: resume, job: compactor, expect: {outcome: done, rows: 3}",
    ),
    "compaction gives up its files once its input has gone": (
        "keep: 1d, rows: [9d ago]",
        "do: compact, job: c, until: commit",
        "do: retention",
        "do: resume, job: c, expect: {rows: 0, deleted: [data/p=2026-08-01/c, metadata/snap-c]}",
    ),
    "compaction rewrites files that were stated without rows": (
        TWO_SNAPSHOTS,
        "do: compact",
        "at: +1h, do: VACUUM t RETAIN 0 HOURS, expect: {deleted: [data/a, data/b]}",
        "do: read, expect: {outcome: done}",
    ),
    "expiry plans again after a rollback": (
        TWO_SNAPSHOTS,
        "do: VACUUM t, job: vacuum, until: commit",
        "do: rollback, snapshot: S1",
        "do: resume, job: vacuum, expect: {expired: [S2], refs: [main]}",
    ),
    "a tag that lands before expiry's commit stays": (
        TWO_SNAPSHOTS,
        "do: VACUUM t, job: vacuum, until: commit",
        "do: tag, name: v1, snapshot: S1",
        "do: resume, job: vacuum, expect: {expired: [], refs: [main, v1]}",
    ),
    "a tag that is past its age goes": (
        TWO_SNAPSHOTS + ", refs: {v1: {snapshot: S1, max_ref_age_ms: 1000}}",
        "do: VACUUM t, expect: {expired: [S1], refs: [main]}",
    ),
    "a page misses what is written behind it": (
        "page_size: 2, files: {data/q: 9d ago, data/r: 9d ago, data/s: 9d ago}",
        "do: orphan-job, job: orphans, until: list",
        "do: resume, job: orphans, until: list, expect: {says: 'a page, up to data/r'}",
        "do: write",
        "do: resume, job: orphans, expect: {says: lists 4 files and finds 3 orphans}",
    ),
    "a label that reads null is not NULL": (
        "keep: 1d, labels: [null, 'null', 2026-08-01]",
        "do: compact",
        "do: retention, expect: {malformed: ['null'], rows: 2}",
    ),
    "two uploads never share a file": (
        "",
        "do: write, job: w, rows: [1h ago, 2h ago]",
        "do: write, job: w-1, expect: {rows: 3}",
    ),
}


@pytest.mark.parametrize("catalog", ["compare-and-set", "rest"])
@pytest.mark.parametrize("name", BEHAVIOUR)
def test_the_reference(retsim, name, catalog):
    table, *events = BEHAVIOUR[name]
    result = run(retsim, scenario(f"catalog: {catalog}, {table}", *events))
    assert result["notes"] == []


def test_the_saved_sample_of_every_rival_passes(retsim):
    retsim("run", "tests/formats/scenario-1-rivals.yaml")


@pytest.mark.parametrize(("catalog", "conflicts"), [("compare-and-set", True), ("rest", False)])
def test_only_a_rest_catalog_applies_a_commit_to_a_newer_version(retsim, catalog, conflicts):
    text = scenario(
        f"catalog: {catalog}, rows: [1h ago]",
        "do: write, job: w, until: commit",
        "do: tag, name: v1",
        "do: resume, job: w, expect: {rows: 2}",
    )
    assert ("cannot commit" in retsim("run", "-", stdin=text).stdout) == conflicts


@pytest.mark.parametrize(
    ("table", "events", "left"),
    [
        ("rows: [40d ago, null, 1d ago]", [], 1),
        ("labels: [2026-07-01, null, 2026-08-09]", [], 1),
        ("rows: [null, 1d ago]", [], 2),
        ("rows: [40d ago]", ["do: write, rows: [null]"], 1),
        ("rows: [40d ago]", ["do: write, rows: [null]", "do: compact"], 0),
        # This delete rewrites a file, so the engine looks at each row.
        ("width: month, rows_per_file: 2, rows: [9d ago, null, 1d ago]", [], 2),
    ],
)
def test_openhouse_loses_null_rows_only_as_the_engine_does(retsim, table, events, left):
    text = scenario(f"keep: 7d, {table}", *events, f"do: retention, expect: {{rows: {left}}}")
    flags = ("--format", "json", "--variant", "null-partition-dropped+partition-width-ignored")
    done = retsim("run", *flags, "-", stdin=text, status=None)
    assert f"rows: {left}, as expected" in done.stdout


@pytest.mark.parametrize(("variant", "drops"), [("reference", False), ("openhouse", True)])
def test_the_protocol_asks_about_null(retsim, variant, drops):
    request = {"op": "retention", "now": "2026-08-10T12:00:00Z", "count": 7}
    request |= {"granularity": "DAY", "column": "instant"}
    lines = "\n".join(map(json.dumps, [request, request | {"null_partition": True}]))
    replies = retsim("eval", "--variant", variant, stdin=lines).stdout.splitlines()
    assert [json.loads(reply).get("drops_null") for reply in replies] == [None, drops]


def test_the_gate_asks_an_adapter_about_null_if_it_lists_the_extension(retsim):
    adapter = f"'{RETSIM}' eval --variant null-partition-dropped"
    flags = ("--effort", "quick", "--only", "never-delete-early", "--shard", "1/20")
    done = retsim("verify", "--against", adapter, *flags, "--time=9m", "--format=json", status=1)
    (finding,) = json.loads(done.stdout)["findings"]
    assert "NULL partition" in finding["witness"]["headline"]


@pytest.mark.parametrize(("drops", "status"), [(False, 0), (True, 1)])
def test_the_python_library_can_list_the_extension(retsim, tmp_path, drops, status):
    (tmp_path / "adapter.py").write_text(f"""
from retsim_adapter import example_retention, serve
answer = lambda request: example_retention(request) | dict(drops_null={drops})
serve("null", dict(retention=answer), extensions=["null_partition"])
""")
    adapter = f"env PYTHONPATH=adapters/python {sys.executable} -B {tmp_path}/adapter.py"
    flags = ("--effort", "quick", "--only", "never-delete-early", "--shard", "1/10")
    retsim("verify", "--against", adapter, *flags, "--time=9m", status=status)


@pytest.mark.parametrize(
    ("event", "message"),
    [
        ("do: rollback", "needs the key 'snapshot'"),
        ("do: publish, snapshot: S3", "has a snapshot or ref 'S3'"),
        ("do: write, branch: audit", "has a snapshot or ref 'audit'"),
        ("do: write, branch: main, staged: true", "a staged write is on no branch"),
        ("do: rollback, snapshot: S1, fault: unreadable", "strikes no step"),
    ],
)
def test_a_mistaken_event_is_refused(retsim, event, message):
    assert message in retsim("run", "-", stdin=scenario(TWO_SNAPSHOTS, event), status=2).stderr


@pytest.mark.parametrize(
    ("events", "lines"),
    [
        (["do: retention, job: r, until: backup", "do: resume, job: r"], [5, 6]),
        (["do: retention, job: r, until: commit", "do: resume, job: r"], []),
        (["do: write, fault: failed-delete"], [5]),
        (["do: work, until: list"], [5]),
        (["do: retention, expect: {says: ''}"], [5]),
        (["do: retention, expect: {says: []}"], [5]),
        (["do: retention, expect: {}"], [5]),
        (["do: retention, expect: null"], [5]),
        (["do: VACUUM t, expect: {dropped: []}"], [5]),
        (["do: orphan-job, expect: {expired: []}"], [5]),
        (["do: write, job: w, until: commit", "do: resume, job: w, expect: {expired: []}"], [6]),
    ],
)
def test_a_line_that_can_do_nothing_gets_a_warning(retsim, events, lines):
    text = scenario("keep: 1d, rows: [9d ago]", "do: read", *events)
    notes = run(retsim, text)["notes"]
    assert [note.split(": warning: ")[0] for note in notes] == [
        f"standard input:{line}" for line in lines
    ]


def test_work_that_finds_no_job_has_not_paused(retsim):
    text = scenario("", "do: work, expect: {outcome: paused}")
    assert "expected paused, but found none" in retsim("run", "-", stdin=text, status=1).stdout
