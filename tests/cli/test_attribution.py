"""Which revisions have a defect, and whether merged code does."""

import json
import re
import shlex

import jsonschema
import pytest
from conftest import ROOT, run_retsim

CATALOGUE = json.loads(run_retsim("list", "--format", "json").stdout)
DEFECTS = {defect["defect"] or defect["name"]: defect for defect in CATALOGUE["defects"]}
VARIANTS = {variant["name"]: variant for variant in CATALOGUE["variants"]}
QUICK = ("verify", "--effort", "quick", "--no-self-test")
SKIPPED_HOUR = (
    "--keep 1h --zone America/Los_Angeles --pattern yyyy-MM-dd-HH --now 2024-03-10T10:00Z"
)


def under_each_revision(question, status=1):
    done = run_retsim(
        "explain", *shlex.split(question), "--revisions", "--format=json", status=status
    )
    shown = json.loads(done.stdout)
    jsonschema.validate(shown, json.loads((ROOT / "docs/result.schema.json").read_text()))
    return {answer["name"]: answer for answer in shown["revisions"]}


def test_the_numbered_defects_in_merged_code():
    merged = {key for key, defect in DEFECTS.items() if defect["merged"] and defect["defect"]}
    assert merged == {
        *("R3", "R5", "R6", "R7", "R10", "R11", "R12", "E1"),
        *("A2", "A4", "A5", "A6", "A7", "A8", "A10"),
    }


def test_a_revision_has_a_defect_under_another_name():
    assert "spring-forward-short" not in VARIANTS["single-shape"]["quirks"]
    assert "single-shape" in DEFECTS["R2"]["revisions"]


def test_a_revision_lacks_a_defect_that_nothing_reaches():
    assert "backup-zoned-instant" in VARIANTS["utc-only"]["quirks"]
    assert DEFECTS["R9"]["revisions"] == ["wall-clock-column"]


def test_a_comparison_does_not_take_a_new_name_for_a_fix(retsim, tmp_path):
    names = ["snapped-instant", "single-shape", "templates-restored"]
    for name in names:
        witness = ROOT / "scenarios/quirks/spring-forward-short.yaml"
        retsim("run", "--variant", name, witness, "--output", name, status=1, cwd=tmp_path)
    shown = retsim("report", *names, status=1, cwd=tmp_path).stdout
    assert re.search(r"\(R2\) +x +x +x$", shown, re.MULTILINE)
    assert "fixes" not in shown
    assert "The delete's cutoff is computed in SQL again." in " ".join(shown.split())


def test_merged_code_is_blamed_only_for_defects_that_it_has(retsim):
    done = retsim(*QUICK, "--variant", "openhouse-main", "--format", "json", status=1)
    result = json.loads(done.stdout)
    assert [each["cause"] for each in result["findings"] if not each["merged"]] == []
    assert {each["defect"] for each in result["findings"]} - {""} == {
        key for key, defect in DEFECTS.items() if defect["merged"] and defect["defect"]
    }
    assert result["obstacles"] == []


@pytest.mark.parametrize("revision", ["snapped-literal", "shared-label"])
def test_a_quirk_that_later_ones_replace_is_not_blamed(retsim, revision):
    flags = ("--variant", revision, "--only", "backup-covers-delete", "--format", "json")
    findings = json.loads(retsim(*QUICK, *flags, status=1).stdout)["findings"]
    assert [each["cause"] for each in findings if revision not in each["revisions"]] == []


@pytest.mark.parametrize(
    ("quirk", "remark"),
    [("unsortable-pattern", "has it"), ("zoned-instant-early", "does not have it")],
)
def test_a_finding_says_whether_merged_code_has_it(retsim, quirk, remark):
    shown = retsim(
        "run", "--variant", "openhouse", f"scenarios/quirks/{quirk}.yaml", status=1
    ).stdout
    assert f"Harm: rows lost. OpenHouse's merged code {remark}." in shown


def test_openhouse_main_is_every_merged_revision_and_no_other():
    merged = [name for name, each in VARIANTS.items() if each["merged"] and each["commit"]]
    assert VARIANTS["openhouse-main"]["revisions"] == merged
    assert len(merged) == 3


def test_openhouse_main_has_the_jobs_but_no_vacuum_statement(retsim):
    question = ["explain", "vacuum", "--variant", "openhouse-main", "--file", "data/stray@9d"]
    assert "no VACUUM statement" in retsim(*question, status=3).stderr
    assert "It deletes 1 orphan." in retsim(*question, "--runner", "orphan-job").stdout


def test_openhouse_merged_says_that_it_is_not_what_is_merged(retsim):
    shown = retsim(*QUICK, "--variant", "openhouse-merged", "--only", "utc-unchanged").stdout
    assert "only the analyzer was merged" in shown
    assert "openhouse-main" in VARIANTS["openhouse-merged"]["summary"]


def test_one_case_under_every_revision():
    answers = under_each_revision(f"retention {SKIPPED_HOUR}")
    assert [name for name, each in answers.items() if not each["explanation"]["violations"]] == [
        "reference"
    ]
    assert answers["utc-only"]["commit"] == "47690701"
    assert list(under_each_revision("schedule --history SUCCESS,1h", status=0)) == [
        *("analyzer-proposed", "analyzer-merged", "reference")
    ]


def test_a_zone_and_an_offset_are_refused_together_only_from_labels_only_on():
    question = (
        "retention --keep 1d --zone Asia/Tokyo --pattern yyyy-MM-ddXXX --now 2024-06-10T10:00Z"
    )
    answers = under_each_revision(question)
    refused = [name for name, each in answers.items() if each["refusal"]]
    assert refused == ["labels-only", "wall-clock-column", "reference"]
    assert "The delete fails" in answers["shared-label"]["explanation"]["outcome"]
    assert "'2024-06-09+09:00'" in answers["single-shape"]["explanation"]["outcome"]


@pytest.mark.parametrize(
    ("flags", "message"),
    [("--keep 1d --variant openhouse", "cannot both"), ("--keep 1d --pattern {", "is not valid")],
)
def test_bad_input_is_still_refused_under_every_revision(retsim, flags, message):
    assert message in retsim("explain", "retention", "--revisions", *flags.split(), status=2).stderr


def documented_defects():
    page = (ROOT / "docs/findings.md").read_text()
    tables = re.findall(r"(?m)^\| Id \| Quirk .*\n.*\n((?:\|.*\n)+)", page)
    rows = [line.split("|")[1:-1] for line in "".join(tables).splitlines()]
    return [[cell.strip(" *").replace("`", "") for cell in row] for row in rows]


def test_the_manual_lists_the_defects_that_are_measured(retsim):
    _, *lines = re.sub(r"\n +", " ", retsim("list", "defects").stdout).splitlines()
    documented = [
        f"{quirk} {key} {merged} {revisions}".lower().split()
        for key, quirk, _, merged, revisions, _ in documented_defects()
    ]
    assert sorted(documented) == sorted(line.lower().split() for line in lines)


def test_each_defect_in_the_manual_has_its_evidence():
    engine = "".join(file.read_text() for file in (ROOT / "tests/conformance/engine").glob("*.py"))
    for key, quirk, *_, evidence in documented_defects():
        assert evidence.startswith(("Engine", "Vectors", "Source")), quirk
        assert "Engine" not in evidence or f'"{key or quirk}"' in engine, quirk
