"""`retsim report` on saved results: every format, shards, comparisons and refusals."""

import json
import re
from html.parser import HTMLParser
from xml.etree import ElementTree

import jsonschema
import pytest
from conftest import ROOT
from saved_results import HOSTILE, benchmark_run, every_picture, finding, result

FORMATS = ["text", "json", "junit", "markdown", "html"]
SCHEMA = json.loads((ROOT / "docs/result.schema.json").read_text())


@pytest.fixture
def report(retsim, tmp_path):
    def run(*documents, form="text", status=0, options=()):
        files = [f"{index}.json" for index in range(len(documents))]
        for file, document in zip(files, documents, strict=True):
            text = document if isinstance(document, str) else json.dumps(document)
            (tmp_path / file).write_text(text)
        return retsim("report", *files, "--format", form, *options, status=status, cwd=tmp_path)

    return run


def failing(*causes, **more):
    return result("fail", findings=[finding("never-delete-early", one) for one in causes], **more)


@pytest.mark.parametrize("form", FORMATS)
def test_every_format_states_versions_seed_bounds_and_assumptions(report, form):
    for documents in [[result()], [result(subject="old"), result(subject="new")]]:
        shown = report(*documents, form=form, options=["--bounds"] * (form == "text")).stdout
        for fact in ["9.8.7", "2031z", "424242", "from 1970 to 2100", "clock skew is bounded"]:
            assert fact in shown


def test_text_gives_the_verdict_then_the_stories_then_the_invariants(report):
    command = "retsim explain retention" + " --flag value" * 20
    story = finding("never-delete-early", "a-cause", "word " * 60, command=command)
    story["years_by_zone"] = {"Pacific/Apia": "2011", "Asia/Kolkata": "1970-1972"}
    lines = report(result("fail", findings=[story]), status=1).stdout.splitlines()
    assert lines[0] == "FAIL  mine breaks 1 of 3 invariants, with 1 defect."
    assert lines[2] == "1.  never-delete-early: a-cause"
    assert "  FAIL  never-delete-early     1,200 cases  all zones" in lines
    assert [line.strip() for line in lines if len(line) > 100] == [command]
    extent = "1,000 failing cases, 1970 to 2011, in 2 zones: Asia/Kolkata, Pacific/Apia"
    assert any(line.endswith(extent) for line in lines)


@pytest.mark.parametrize("form", ["text", "markdown", "html"])
def test_the_reason_for_no_verdict_comes_before_the_invariants(report, form):
    shown = report(result("unknown", gaps=["the adapter crashed"]), form=form, status=3).stdout
    assert shown.index("the adapter crashed") < shown.index("never-delete-early")


def test_among_equal_harms_a_cause_is_told_by_the_invariant_that_its_quirk_names(report):
    findings = [
        finding("history-kept", "backup-dst-drift", "the wrong story"),
        finding("backup-covers-delete", "backup-dst-drift", "the right story"),
    ]
    findings[0]["years_by_zone"] = {"Pacific/Apia": "2100"}
    checks = [{"invariant": each["invariant"], "cases": 1} for each in findings]
    shown = report(result("fail", findings=findings, checks=checks), status=1).stdout
    assert "breaks 2 of 2 invariants, with 1 defect." in shown
    assert "the right story" in shown and "the wrong story" not in shown
    assert "also breaks  history-kept" in shown
    assert "1,000 failing cases, 1970 to 2100, in 3 zones" in shown


def test_output_saves_every_format_and_the_scenarios(report, tmp_path):
    shown = report(
        failing("../A cause"), status=1, options=["--output", "my out", "--bounds"]
    ).stdout
    saved = tmp_path / "my out"
    scenario = "scenarios/never-delete-early.a-cause.yaml"
    assert sorted(str(file.relative_to(saved)) for file in saved.rglob("*.*")) == [
        *["junit.xml", "report.html", "report.md", "report.txt", "result.json"],
        scenario,
    ]
    assert (saved / "report.txt").read_text() == shown
    assert f"retsim run --variant mine 'my out/{scenario}'" in shown


def test_an_output_folder_that_cannot_be_made_is_refused(report):
    assert "--output" in report(result(), status=2, options=["--output", "0.json/x"]).stderr


@pytest.mark.parametrize(
    "documents",
    [[every_picture(HOSTILE)], [failing("a"), result(subject="new"), benchmark_run()]],
)
def test_json_follows_the_schema_and_reads_back_unchanged(report, documents):
    written = report(*documents, form="json", status=1).stdout
    jsonschema.validate(json.loads(written), SCHEMA)
    assert report(written, form="json", status=1).stdout == written


def test_json_keeps_everything_that_it_was_given(report):
    given = every_picture(HOSTILE)
    given["findings"][0]["waiver_draft"]["expires"] = "2031-01-01"
    written = json.loads(report(given, form="json", status=1).stdout)
    for each in written["findings"]:
        del each["reproduce"], each["harm"], each["ready_waiver"]
    for key in given.keys() - {"checks"}:
        assert written[key] == given[key], key


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_result_saved_by_windows_reads_the_same(retsim, report, tmp_path, encoding):
    file = tmp_path / "windows.json"
    file.write_bytes(json.dumps(result(), indent=1).replace("\n", "\r\n").encode(encoding))
    assert retsim("report", file).stdout == report(result()).stdout


@pytest.mark.parametrize(
    ("document", "status", "counts"),
    [
        (result(), 0, (0, 0)),
        (failing("a", "b"), 1, (1, 0)),
        (result("fail", objections=["a waiver expired"]), 1, (1, 0)),
        (result("unknown", gaps=["the adapter crashed"]), 3, (0, 1)),
        (result("unknown", probes={"a lost reply": 0}), 3, (0, 1)),
        (result(findings=[finding("never-delete-early", "a", waiver="known")]), 0, (0, 0)),
    ],
)
def test_junit_is_green_exactly_when_the_exit_status_is(report, document, status, counts):
    root = ElementTree.fromstring(report(document, form="junit", status=status).stdout)
    assert (len(root.findall(".//failure")), len(root.findall(".//error"))) == counts
    for element in [root, root.find("testsuite")]:
        assert (int(element.get("failures")), int(element.get("errors"))) == counts
        assert int(element.get("tests")) == len(root.findall(".//testcase")) == 4


def test_users_text_stays_text_on_a_terminal(report):
    shown = report(every_picture(HOSTILE), status=1).stdout
    assert not re.search("[\x00-\x09\x0b-\x1f\u202e]", shown)
    assert "<script>alert(1)</script>" in shown


def test_users_text_stays_text_in_junit(report):
    root = ElementTree.fromstring(report(every_picture(HOSTILE), form="junit", status=1).stdout)
    assert "<script>alert(1)</script>" in root.find(".//failure").text


def test_users_text_adds_no_markup_to_html(report):
    def markup(text):
        seen = set()
        parser = HTMLParser()
        parser.handle_starttag = lambda tag, pairs: seen.update((tag, key) for key, _ in pairs)
        documents = [every_picture(text), result(subject=text + "2"), benchmark_run([text])]
        parser.feed(report(documents[0], form="html", status=1).stdout)
        parser.feed(report(*documents, form="html", status=1).stdout)
        assert "<script" not in report(documents[0], form="html", status=1).stdout
        return seen

    assert markup(HOSTILE) == markup("plain")


def test_users_text_adds_no_markup_to_markdown(report):
    shown = report(every_picture(HOSTILE), form="markdown", status=1).stdout
    prose = re.sub(r"(?ms)^(`{3,})\w*\n.*?^\1$", "", shown)
    unescaped = re.sub(r"\\.", "", prose)
    assert set(re.findall(r"<(\w+)", unescaped)) == {"details", "summary", "br"}
    for markup in ["`", "**bold", "[a]", "@team", "http://"]:
        assert markup not in unescaped


def test_markdown_fits_a_comment_and_says_what_it_left_out(report):
    findings = [finding("never-delete-early", f"cause {n}", "long " * 200) for n in range(300)]
    shown = report(result("fail", findings=findings), form="markdown", status=1).stdout
    assert 50_000 < len(shown.encode()) <= 60_000
    assert shown.count("<details>") == shown.count("</details>")
    for part in ["## retsim: FAIL", "424242", "clock skew is bounded", "left out to fit"]:
        assert part in shown
    kept = len(re.findall(r"(?m)^\*\*\d+\. never-delete-early", shown))
    assert f"comment:** {300 - kept} findings, the details of" in shown


def test_shards_merge_in_any_order(report):
    shards = [failing("a", shard=(1, 3)), result(shard=(2, 3)), failing("a", "b", shard=(3, 3))]
    written = report(*shards, form="json", status=1).stdout
    assert report(*reversed(shards), form="json", status=1).stdout == written
    merged = json.loads(written)
    assert merged["shard"] == {"index": 1, "count": 1}
    assert [check["cases"] for check in merged["checks"]] == [3600] * 3
    assert [each["failures"] for each in merged["findings"]] == [2000, 1000]


def test_a_situation_that_no_shard_reached_leaves_no_verdict(report):
    shards = [result(shard=(index, 2), probes={"a lost reply": 0}) for index in (1, 2)]
    assert "a lost reply" in report(*shards, status=3).stdout


FIRST = result(shard=(1, 2))


@pytest.mark.parametrize(
    ("documents", "message"),
    [
        ([FIRST], "shard 2/2 is missing"),
        ([result(shard=(2, 2_000_000_000))], "1/2000000000, 3/2000000000"),
        ([FIRST, result()], "shard 2/2 is missing"),
        ([FIRST, FIRST], "shard 1/2 is repeated: 0.json and 1.json"),
        ([FIRST, result(shard=(2, 2)), FIRST], "shard 1/2 is repeated"),
        ([result(), result()], "a run is repeated"),
        ([FIRST, result(shard=(2, 3))], "mismatched number of shards"),
        ([FIRST, result(shard=(2, 2), subject="other")], "mismatched subject"),
        ([FIRST, result(shard=(2, 2), run={"seed": 5})], "mismatched seed, '5' against '424242'"),
        ([FIRST, result(shard=(2, 2), run={"effort": "full"})], "mismatched effort"),
        ([FIRST, result(shard=(2, 2), run={"tzdata_version": "x"})], "mismatched tzdata"),
        ([FIRST, result(shard=(2, 2), run={"retsim_version": "x"})], "mismatched retsim"),
        ([""], "0.json"),
        (["FAIL  openhouse"], "0.json:1: this is not JSON"),
        ([json.dumps(result(), indent=1)[:90]], "cut short"),
        (["[" * 100_000], "nested more than 32 deep"),
        (["[1e999]"], "out of range"),
        ([{"verdict": "pass"}], "neither a saved result nor a benchmark run"),
        ([result(version=2)], "version is 2"),
        ([result("fail")], "the verdict does not follow"),
        ([result(shard=(3, 2))], "`shard.index` must be a whole number from 1 to 2"),
        ([result(checks=[{"invariant": "gated", "cases": -1}])], "`checks[0].cases`"),
        ([result(checks=[{"invariant": "new", "cases": 1}])], "'new' is unknown"),
        ([{**benchmark_run(), "context": {"retsim_bench_format": "2"}}], "only version 1"),
        ([{"benchmarks": []}], "no benchmark was measured"),
    ],
)
def test_refusals_name_the_cause(report, documents, message):
    done = report(*documents, status=2)
    assert message in done.stderr
    assert done.stdout == ""


def test_a_comparison_shows_which_run_fixed_or_broke_what(report):
    skipped = result(subject="v3", checks=[{"invariant": "gated", "cases": 1}])
    runs = [failing("a", subject="v1"), failing("a", "b", subject="v2"), skipped]
    shown = report(*runs, failing("b", subject="v4"), status=1).stdout
    rows = [line.split() for line in shown.splitlines()]
    assert ["never-delete-early", "FAIL", "FAIL", "?", "FAIL"] in rows
    assert ["a", "x", "x", "?", "fixed"] in rows
    assert ["b", "new", "?", "x"] in rows


def test_a_run_that_was_cut_short_fixes_nothing(report):
    shown = report(failing("a"), result("unknown", "v2", gaps=["a crash"]), status=1).stdout
    assert ["a", "x", "?"] in [line.split() for line in shown.splitlines()]


def test_a_cause_that_breaks_another_invariant_is_not_fixed(report):
    moved = result("fail", "v2", findings=[finding("snapshots-readable", "a")])
    shown = report(failing("a", subject="v1"), moved, status=1).stdout
    assert ["a", "x", "x"] in [line.split() for line in shown.splitlines()]


def test_two_runs_of_one_subject_are_told_apart_by_file(report):
    shown = report(failing("a"), result(), status=1).stdout
    assert "mine (0.json): FAIL" in shown
    assert "mine (1.json): PASS" in shown


def test_a_saved_comparison_keeps_its_labels(report):
    saved = report(failing("a"), result(), form="json", status=1).stdout
    assert report(saved, form="json", status=1).stdout == saved


def test_a_benchmark_run_is_plotted_at_its_medians(report, tmp_path):
    shown = report(benchmark_run(), options=["--output", "out"]).stdout
    assert ["duckdb", "0.02", "0.2", "2"] in [line.split() for line in shown.splitlines()]
    plot = ElementTree.parse(tmp_path / "out/plots/1.svg")
    words = {text.text for text in plot.findall(".//{*}text")}
    assert {"retsim", "duckdb", "tables", "seconds", "1,000,000"} <= words


@pytest.mark.parametrize(("flags", "in_full"), [([], 0), (["--all"], 3), (["--format", "html"], 3)])
def test_the_safe_tables_of_a_fleet_are_shown_on_a_page_or_on_request(retsim, flags, in_full):
    fleet = [ROOT / "tests/tables", "--inventory", "inventory.csv", "--now", "2026-08-10T02:00Z"]
    assert retsim("audit", *fleet, *flags).stdout.count("maintenance would drop") == in_full
