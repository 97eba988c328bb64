import json
import os
import textwrap

import pytest
from conftest import run_retsim

# The example of `retsim run --help`.
MINIMAL = (
    textwrap.dedent(run_retsim("run", "--help").stdout.split("expected:\n\n")[1].split("\n\n")[0])
    + "\n"
)
SLOW_WRITER = """\
version: 1
timeline:
  - {at: 2026-08-09T11:00Z, do: write, job: w, until: load}
  - {at: +25h, do: VACUUM t REMOVE ORPHAN FILES RETAIN 24 HOURS}
  - {at: +1h, do: resume, job: w}
"""
SEARCH = """\
version: 1
explore: {faults: [crash]}
timeline:
  - {at: 2026-08-09T11:00Z, do: write}
  - {at: +25h, do: VACUUM t REMOVE ORPHAN FILES RETAIN 24 HOURS}
"""


@pytest.fixture
def run(retsim):
    def run_text(text, *flags, status=0):
        done = retsim("run", "--format", "json", *flags, "-", stdin=text, status=status)
        return done.stderr if status == 2 else json.loads(done.stdout)

    return run_text


def timeline(*events, head=""):
    return f"version: 1\n{head}\ntimeline:\n" + "".join(f"  - {event}\n" for event in events)


def actions(result):
    return [step["action"] for step in result["replays"][0]["trace"]["steps"]]


def test_the_trace_is_readable(retsim):
    out = retsim("run", "-", stdin=MINIMAL).stdout
    assert "keeps 1 day in Asia/Shanghai: the cutoff is 2025-06-26" in out
    assert "drops 2025-06-25" in out


def test_an_unmet_expectation_fails_and_names_its_line(run):
    result = run(MINIMAL.replace("dropped: [2025-06-25]", "dropped: []"), status=1)
    assert result["objections"] == [
        "standard input:9: dropped: expected none, but found 2025-06-25."
    ]


def test_a_violation_fails_unless_it_is_expected(run):
    assert run(SLOW_WRITER, status=1)["verdict"] == "fail"
    assert run(SLOW_WRITER + "expect: {violation: snapshots-readable}")["verdict"] == "pass"
    run(SLOW_WRITER + "expect: {violation: history-kept}", status=1)
    run(SLOW_WRITER.replace("24 HOURS", "72 HOURS") + "expect: {violation: gated}", status=1)


def test_an_event_excuses_only_its_own_violation(run):
    twice = SLOW_WRITER.replace("job: w}", "job: w, expect: {violation: snapshots-readable}}")
    run(twice)
    twice += "".join(SLOW_WRITER.splitlines(True)[2:]).replace("job: w", "job: v")
    run(twice.replace("2026-08-09T11:00Z, do: write, job: v", "+1h, do: write, job: v"), status=1)


def test_a_scenario_that_checks_nothing_has_no_verdict(run):
    assert run(timeline("{at: 2024-01-01T00:00Z, do: schedule}"), status=3)["verdict"] == "unknown"


def test_a_search_saves_a_counterexample_that_replays(retsim, run, tmp_path):
    run(SEARCH, "--output", tmp_path, status=1)
    (saved,) = (tmp_path / "scenarios").glob("*a-commit-refers*")
    assert "explore" not in saved.read_text()
    assert "A write is shorter" in retsim("run", saved, status=1).stdout
    assert run(SEARCH + "expect: {violation: snapshots-readable}")["verdict"] == "pass"


def test_a_search_within_the_assumption_passes_and_states_its_bounds(run):
    bounded = SEARCH.replace("[crash]", "[crash], longest_write: 23h")
    outcome = run(bounded)["replays"][0]["outcomes"][0]
    assert "up to 1 fault (crash) and writes of up to 23 h" in outcome
    run(bounded + "expect: {violation: snapshots-readable}", status=1)


def test_a_search_that_runs_out_of_states_has_no_verdict(run):
    run(SEARCH.replace("[crash]", "[crash], longest_write: 23h, max_states: 12"), status=3)


def test_a_repeated_run_time_counts_once_unless_asked(run):
    daily = "{at: 2024-11-02 01:30, do: write, every: 1d, through: 2024-11-03 12:00, %s}"
    head = "zone: America/Los_Angeles"
    once = "2024-11-02T08:30Z, 2024-11-03T08:30Z"
    run(timeline(daily % f"expect: {{ran_at: [{once}]}}", head=head))
    twice = f"repeated_hour: run-twice, expect: {{ran_at: [{once}, 2024-11-03T09:30Z]}}"
    run(timeline(daily % twice, head=head))


def test_a_failed_delete_leaves_an_orphan_for_the_next_run(run):
    run(
        timeline(
            "{at: 2024-06-10T00:00Z, do: vacuum, fault: failed-delete, expect: {deleted: data/b}}",
            "{do: VACUUM t REMOVE ORPHAN FILES, expect: {deleted: data/a}}",
            head="table: {snapshots: [{id: A, at: 9d ago, files: [data/a, data/b]},"
            " {id: B, at: 8d ago}]}",
        )
    )


def test_marked_files_reach_the_backup(run):
    run(
        timeline(
            "{at: 2024-06-10T00:00Z, do: retention}",
            "{at: +4d, do: VACUUM t, expect: {moved: data/p=2024-06-01/t-1}}",
            head="table: {keep: 1d, backup: true, labels: 2024-06-01}",
        )
    )


def test_each_partition_width_gets_its_own_cutoff(run):
    rows = "[2024-06-01T05:00Z, {from: 2024-06-02T05:00Z, width: month}]"
    run(
        timeline(
            "{at: 2024-06-10T00:00Z, do: retention, expect: {partitions: 2024-06}}",
            head=f"table: {{keep: 1d, rows: {rows}}}",
        )
    )


def test_a_long_trace_is_cut_but_judged_to_the_end(run):
    result = run(
        timeline(
            "{at: 2026-01-01T00:00Z, do: write, every: 1d, through: +300d}",
            "{at: 2026-12-01T00:00Z, do: write, fault: lost-reply}",
        ),
        *("--variant", "cleanup-after-unknown-commit"),
        status=1,
    )
    assert len(actions(result)) <= 510
    assert any(step.get("losing") for step in result["replays"][0]["trace"]["steps"])


@pytest.mark.parametrize(
    "saved",
    [
        MINIMAL.replace("\n", "\r\n").encode(),
        b"\xef\xbb\xbf" + MINIMAL.encode(),
        MINIMAL.encode("utf-16"),
        ("---\n# A comment\n\n" + MINIMAL.rstrip()).encode(),
        MINIMAL.replace("keep: 1d", "Keep: 1 DAY").replace("retention", "RETENTION").encode(),
        MINIMAL.replace("2025-06-27T01:00Z", "2025/06/27 09:00:00 +08:00").encode(),
    ],
)
def test_files_as_people_save_them(retsim, tmp_path, saved):
    (tmp_path / "a.yml").write_bytes(saved)
    assert "drops 2025-06-25" in retsim("run", tmp_path).stdout


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("keep:", "kepp:", ":3: a table has no key 'kepp'. Did you mean 'keep'?"),
        ("timeline:", "timelin:", ":6: a scenario has no key 'timelin'. Did you mean 'timeline'?"),
        ("dropped", "droped", ":9: an expectation has no key 'droped'. Did you mean 'dropped'?"),
        ("do: retention", "do: retenton", ":8: 'do': 'retenton' is unknown. Did you mean"),
        ("timeline:", "events:", ":6: a scenario has no key 'events'. Did you mean 'timeline'?"),
        ("zone:", "timezone:", ":4: a table has no key 'timezone'. Did you mean 'zone'?"),
        ("do:", "action:", ":8: this event has no key 'action'. Did you mean 'do'?"),
        ("do: retention", "do: VACUUM t RETAIN 5 DAYS", ":8: 'do': character 19 of the statement"),
        ("do: retention", "do: ALTER TABLE t SET POLICY (RETENSION=3d)", "character 27"),
        ("do: retention", "do: read\n    snapshot: intial", "Did you mean 'initial'?"),
        ("do: retention", "do: read\n    snapshot: write-1", ":9: 'snapshot': no table or earlier"),
        ("Shanghai", "Shangai", "Did you mean 'Asia/Shanghai'?"),
        ("version: 1", "version: 1.0", ":1: 'version': '1.0' is no version. Write 1."),
        ("do: retention", "do: VACUUM other", ":8: 'do': there is no table 'other'"),
        ("do: retention", "do: vacuum\n    statement: vacuum db.u", ":9: 'statement': there is no"),
        ("do: retention", "do: ALTER TABLE u SET POLICY (RETENTION=3d)", "there is no table 'u'"),
        ("do: retention", "do: tag\n    name: v\n    snapshot: intial", "Did you mean 'initial'?"),
        ("[2025-06-25,", "[\u201c2025-06-25\u201d,", "starts with a curly quotation mark"),
        ("    expect:", 'title: "unclosed\nexpect:', "close every bracket and quotation mark"),
        ("keep: 1d", "keep: !env 1d", ":3: '!env' is a YAML tag"),
        ("  keep", "\tkeep", ":3: this is not YAML"),
        ("version: 1\n", "", "needs the key 'version'"),
        ("T01:00Z", " 01:00", ":7: 'at': '2025-06-27 01:00' has no offset"),
        ("2025-06-27T01:00Z", "+1h", "the first event needs a date"),
        ("keep: 1d", "keep: 1d\n  keep: 2d", ":4: 'keep' is given twice"),
        ("keep: 1d", "keep: 1w", "is not a retention period"),
        ("keep: 1d", "keep:", "the value is missing"),
        ("keep: 1d", "location: ''", ":3: 'location': this is empty"),
        ("keep: 1d", "keep: [1d", "this is not YAML"),
        ("keep: 1d", "pattern: MM-dd-yyyy", "cannot be placed in time"),
        ("keep: 1d", "refs: {v1: S9}", "no snapshot 'S9'"),
        ("do: retention", "do: retention\n    until: launch", "Use one of: load, backup, commit"),
        ("do: retention", "do: retention\n    fault: failed-job", "strikes no step of"),
        ("do: retention", "do: retention\n    table: u", "there is no table 'u'"),
        ("do: retention", "do: resume\n    job: w", "no earlier event names a job 'w'"),
        ("do: retention", "do: retention\n    every: 1d", "needs the key 'through'"),
        ("dropped: [2025-06-25]", "violation: gatd", "Did you mean 'gated'?"),
        ("25]}\n", "25]}\n  - {at: 2025-01-01T00:00Z, do: read}", "precedes the event above"),
        ("25]}\n", "25]}\n---\nversion: 1", "a second document"),
        ("keep: 1d", "snapshots: {id: a, at: 1d ago, parent: a}", "its own ancestor"),
    ],
)
def test_a_mistake_is_named_with_its_line_and_remedy(run, old, new, message):
    assert old in MINIMAL
    assert message in run(MINIMAL.replace(old, new), status=2)


@pytest.mark.parametrize(
    "event",
    [
        "{do: VACUUM t RETAIN 5 DAYS, expect: {outcome: refused}}",
        "{do: vacuum, statement: VACUUM t RETAIN 5 DAYS}",
        "{do: read, snapshot: retention-1, expect: {outcome: done}}",
        "{do: VACUUM other, table: t, expect: {outcome: done}}",
        "{do: VACUUM prod.T, expect: {outcome: done}}",
        "{do: read, snapshot: initial, expect: {outcome: done}}",
    ],
)
def test_what_is_meant_is_not_taken_for_a_typo(run, event):
    assert run(f"{MINIMAL}  - {event}\n")["verdict"] == "pass"


def test_a_statement_runs_only_on_the_table_that_it_names(run):
    run(
        timeline(
            "{at: 2024-06-10T00:00Z, do: ALTER TABLE b.t SET POLICY (RETENTION=1d)}",
            "{do: retention, table: a.t, expect: {rows: 1}}",
            "{do: retention, table: b.t, expect: {rows: 0}}",
            head="tables: [{database: a, rows: 9d ago}, {database: b, rows: 9d ago}]",
        )
    )


@pytest.mark.parametrize(
    ("head", "events"),
    [
        ("table: {rows: 9d ago}", ["{do: read, snapshot: initial}", "{do: vacuum}"]),
        (
            "tables: [{name: u, database: a}, {name: u, database: b, rows: 9d ago}]",
            ["{do: read, table: b.u}", "{do: vacuum}"],
        ),
    ],
)
def test_a_shrunk_counterexample_still_opens(retsim, run, head, events):
    text = timeline("{at: 2024-06-10T00:00Z, do: write}", *events, head="explore: {}\n" + head)
    (finding,) = run(text, status=1)["findings"]
    saved = finding["witness"]["scenario"]
    assert "do: write" in saved and "expires initial" in actions(run(saved, status=1))


def test_a_search_cannot_read_what_may_not_be_written_yet(run):
    events = ["{at: 2024-06-10T00:00Z, do: write, job: w}", "{do: read, snapshot: w}"]
    run(timeline(*events))
    assert "snapshot or ref 'w'" in run(timeline(*events, head="explore: {}"), status=2)


def test_only_the_files_of_a_folder_are_run(retsim, tmp_path):
    os.mkfifo(tmp_path / "pipe.yaml")
    (tmp_path / "folder.yaml").mkdir()
    (tmp_path / "folder.yaml" / "a.YAML").write_text(MINIMAL)
    assert "in 1 scenario" in retsim("run", tmp_path).stdout


def test_a_table_may_borrow_the_keys_of_another(run):
    text = """\
version: 1
tables:
  - &a {name: a, keep: 1d, labels: [2025-06-24, 2025-06-25]}
  - {<<: *a, name: b, keep: 2d}
timeline: {at: 2025-06-27T01:00Z, do: retention, table: b, expect: {dropped: 2025-06-24}}
"""
    assert run(text)["verdict"] == "pass"


def test_a_replay_states_the_assumptions_and_its_title_on_one_line(run):
    result = run('title: "a\\nb"\n' + MINIMAL)
    assert "Clock skew is bounded." in result["assumptions"]
    assert result["replays"][0]["title"] == "a b"


@pytest.mark.parametrize("text", [SLOW_WRITER, SEARCH])
def test_the_printed_command_reproduces_a_scenario_that_is_in_no_file(retsim, text):
    out = retsim("run", "-", stdin=text, status=1).stdout
    command, rest = out[out.index("\nretsim run") + 1 :].split(" <<'SCENARIO'\n", 1)
    retsim(*command.split()[1:], stdin=rest[: rest.index("\nSCENARIO\n")], status=1)


def test_what_is_empty_is_shown_to_be(retsim, run):
    assert "standard input: it is empty" in run("\n", status=2)
    text = MINIMAL.replace("06-27]", '06-27, ""]')
    assert "kept: ''" in " ".join(retsim("run", "-", stdin=text).stdout.split())


@pytest.mark.parametrize("text", ["", "\n", "# nothing\n", ",", "[]", "a: &a [*a]"])
def test_what_is_no_scenario_is_bad_input(run, text):
    assert "standard input" in run(text, status=2)


def test_a_missing_file_and_an_empty_folder_are_bad_input(retsim, tmp_path):
    assert "nowhere.yaml" in retsim("run", "nowhere.yaml", status=2).stderr
    assert "holds no .yaml file" in retsim("run", tmp_path, status=2).stderr


def test_a_scenario_s_text_cannot_reach_the_terminal_as_control_codes(retsim):
    text = MINIMAL.replace("table:", 'title: "a\\e[2Jb"\ntable:').replace("06-27]", '06-27, "\\e"]')
    assert "\x1b" not in retsim("run", "-", stdin=text).stdout


@pytest.mark.parametrize("others", [3, 40])
@pytest.mark.parametrize("recorded, listed", [("z+b", "z b"), ("z b", "z+b")])
def test_a_second_spelling_is_judged_among_many_files(run, others, recorded, listed):
    files = [f"data/f{index}" for index in range(others)] + [f"data/{recorded}"]
    table = {
        "snapshots": [{"id": "S1", "at": "10d ago", "files": files}],
        "files": {f"data/{listed}": "10d ago", "data/orphan": "10d ago"},
    }
    text = timeline("{at: 2026-08-10T12:00Z, do: orphan-job}", head=f"table: {json.dumps(table)}")
    assert run(text)["verdict"] == "pass"
    failed = run(text, "--variant", "escaped-path-unmatched", status=1)
    assert "snapshots-readable" in [finding["invariant"] for finding in failed["findings"]]
