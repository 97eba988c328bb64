"""What a report says first, what it leaves for later, and what it draws."""

import json
import re
from xml.etree import ElementTree

import pytest
from conftest import ROOT
from saved_results import finding, result


@pytest.fixture
def shown(retsim, tmp_path):
    def render(document, *flags):
        (tmp_path / "saved.json").write_text(json.dumps(document))
        return retsim("report", "saved.json", *flags, status=None, cwd=tmp_path).stdout

    return render


def words_in(svg):
    return [text.text for text in ElementTree.parse(svg).findall(".//{*}text")]


def test_findings_are_ranked_by_harm_and_then_merged_code_first(shown):
    worst_first = [
        finding("snapshots-readable", "z") | {"merged": True},
        finding("never-delete-early", "y") | {"merged": False},
        finding("backup-covers-delete", "x") | {"merged": True},
        finding("history-kept", "w"),
        finding("backup-covers-delete", "v") | {"kind": "the backup fails", "merged": True},
        finding("eventually-maintained", "u"),
        finding("bounded-over-retention", "an overdue partition is kept"),
        finding("never-delete-early", "a", waiver="known"),
    ]
    text = shown(result("fail", findings=worst_first))
    assert re.findall(r"(?m)^\d\.  .*: (.*)", text) == [each["cause"] for each in worst_first]
    summary = [line.split() for line in text.split("\n\n")[1].splitlines()]
    assert ["rows", "lost", "2", "1"] in summary
    assert ["waived", "1", "0"] in summary


def test_a_cause_is_told_by_its_worst_harm(shown):
    findings = [
        finding("dst-consistency", "spring-forward-short", "the rule bends"),
        finding("never-delete-early", "spring-forward-short", "rows go"),
    ]
    text = shown(result("fail", findings=findings))
    assert "rows go" in text and "the rule bends" not in text


def test_shards_keep_the_more_harmful_witness_though_it_is_larger(retsim, tmp_path):
    kinds = ["the backup lists a partition that stays", "a partition is deleted without a backup"]
    for size, kind in enumerate(kinds, 1):
        found = finding("backup-covers-delete", "a") | {"kind": kind}
        found["witness"]["size"] = size
        shard = result("fail", shard=(size, 2), findings=[found])
        (tmp_path / f"{size}.json").write_text(json.dumps(shard))
    merged = retsim("report", "1.json", "2.json", "--format=json", status=1, cwd=tmp_path).stdout
    assert [each["harm"] for each in json.loads(merged)["findings"]] == ["history or backup lost"]


def test_the_summary_of_many_defects_fits_one_screen(shown):
    findings = [finding("never-delete-early", f"cause {number}") for number in range(100)]
    assert shown(result("fail", findings=findings)).split("\n1.  ")[0].count("\n") < 15


def test_a_pass_is_brief_unless_the_bounds_are_asked_for_or_saved(shown, tmp_path):
    brief = shown(result(not_checked={"odd zones": 3}), "--output", "out")
    assert "odd zones" in brief and "all zones" in brief and "1 assumption. --bounds" in brief
    assert "every zone from 1970" not in brief
    full = shown(result(not_checked={"odd zones": 3}), "--bounds")
    assert "every zone from 1970" in full and "clock skew is bounded" in full
    assert (tmp_path / "out/report.txt").read_text() == full


def test_a_total_of_one_is_singular(shown):
    saved = result()
    saved["coverage"]["sweep"]["totals"] = {"cases": 1, "dead ends": 1, "states": 2}
    assert "1 case, 1 dead end, 2 states" in shown(saved, "--bounds")


def test_a_chart_keeps_to_its_years_and_counts_the_rest(shown):
    found = finding("never-delete-early", "a") | {"years_by_zone": {"UTC": "1, 2024, 9998-9999"}}
    page = shown(result("fail", findings=[found]), "--format", "html")
    assert re.findall(r">(\d+)</text>", page) == ["1970", "2000", "2050", "2100"] * 2
    assert "It also fails in 3 years before 1970 or after 2100." in page


def test_long_causes_that_start_alike_are_saved_apart(shown, tmp_path):
    findings = [finding("never-delete-early", "w" * 200 + end) for end in "ab"]
    shown(result("fail", findings=findings), "--output", "out")
    assert len(list((tmp_path / "out/scenarios").iterdir())) == 2


def test_a_vacuum_is_drawn_in_order_of_time(retsim, tmp_path):
    table = "--snapshot 9d,file=data/a --snapshot 8d --snapshot 1h --tag v1=s2 --history 2d"
    files = "--file data/old@4d --file data/at-cutoff@3d --file data/ageless@unknown"
    svg = tmp_path / "vacuum.svg"
    retsim("explain", "vacuum", *f"{table} {files} --now 2026-08-10T12:00Z".split(), "--svg", svg)
    words = iter(words_in(svg))
    for expected in [
        *("s1", "expired", "data/a", "deleted: needed by s1", "s2", "tag v1", "kept"),
        *("data/old", "deleted: unreferenced", "orphan cutoff: 2026-08-07 12:00"),
        *("data/at-cutoff", "kept: unreferenced", "expiry cutoff: 2026-08-08 12:00"),
        *("s3", "branch main", "now: 2026-08-10 12:00", "data/ageless", "kept: of unknown age"),
    ]:
        assert expected in words, expected
    assert "wrongly" not in svg.read_text()


def test_a_wrong_fate_is_marked(retsim, tmp_path):
    flags = "--variant openhouse --versions 5 --snapshot 1d --snapshot 1m,staged"
    retsim("explain", "vacuum", *flags.split(), "--svg", tmp_path / "v.svg", status=1)
    assert [word for word in words_in(tmp_path / "v.svg") if "wrongly" in word] == [
        "wrongly expired: on no branch"
    ]


def test_a_long_history_keeps_its_refs_and_counts_the_rest(retsim, tmp_path):
    snapshots = [f"--snapshot={days}d" for days in range(40, 0, -1)]
    retsim("explain", "vacuum", *snapshots, "--tag", "v1=s1", "--svg", tmp_path / "v.svg")
    words = words_in(tmp_path / "v.svg")
    assert {"tag v1", "branch main"} <= set(words)
    assert "Not drawn: 30 snapshots, with 30 removed." in " ".join(words)


def test_an_audit_draws_its_vacuum(retsim):
    table = [ROOT / "examples/table", "--inventory", "inventory.csv", "--now", "2026-08-10T02:00Z"]
    page = retsim("audit", *table, "--format", "html").stdout
    for words in ["orphan cutoff: 2026-08-07 02:00", "branch main", "stray-young.parquet"]:
        assert f"{words}</text>" in page
