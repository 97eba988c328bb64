"""Reports of real runs of the gate."""

import json
import os
import subprocess
from xml.etree import ElementTree

import jsonschema
import pytest
from conftest import RETSIM, ROOT

SCHEMA = json.loads((ROOT / "docs/result.schema.json").read_text())
GATE = ["verify", "--variant", "openhouse", "--effort", "quick", "--only", "one-live-operation"]


def shell(command, folder):
    env = {**os.environ, "PATH": f"{RETSIM.parent}:{os.environ['PATH']}"}
    return subprocess.run(
        ["bash", "-c", command], cwd=folder, env=env, capture_output=True, text=True
    )


@pytest.fixture(scope="module")
def saved(retsim, tmp_path_factory):
    folder = tmp_path_factory.mktemp("gate")
    retsim(*GATE, "--output", "out", status=1, cwd=folder)
    return folder / "out"


def test_merged_shards_give_the_same_files_as_one_run(retsim, saved, tmp_path):
    for index in (1, 2, 3):
        retsim(*GATE, "--shard", f"{index}/3", "--output", index, status=None, cwd=tmp_path)
    retsim("report", 3, 1, 2, "--output", "out", status=1, cwd=tmp_path)

    def files(folder):
        return {file.relative_to(folder): file.read_bytes() for file in folder.rglob("*.*")}

    assert files(tmp_path / "out") == files(saved)


def test_each_finding_follows_the_schema_and_its_command_reproduces_it(saved, tmp_path):
    result = json.loads((saved / "result.json").read_text())
    jsonschema.validate(result, SCHEMA)
    assert any("<<" in finding["reproduce"] for finding in result["findings"])
    for finding in result["findings"]:
        done = shell(finding["reproduce"], tmp_path)
        assert done.returncode == 1, done.stderr
        assert finding["invariant"] in done.stdout


def test_without_output_the_printed_commands_still_reproduce_a_race(retsim, saved, tmp_path):
    lines = [line.strip() for line in retsim("report", saved, status=1).stdout.splitlines()]
    save = next(index for index, line in enumerate(lines) if line.startswith("retsim verify"))
    assert lines[save + 1].startswith("retsim run")
    assert [shell(line, tmp_path).returncode for line in lines[save : save + 2]] == [1, 1]


@pytest.mark.parametrize(
    ("question", "word"),
    [
        ("retention --keep 1d --zone Asia/Kolkata", "promise"),
        ("schedule --history FAILED,1h,times=5", "breaker"),
        ("vacuum --snapshot 10d --snapshot 1h", "xpire"),
    ],
)
def test_explain_writes_a_picture_and_json(retsim, tmp_path, question, word):
    picture = tmp_path / "picture.svg"
    options = ["--now", "2024-06-01T12:00Z", "--svg", picture, "--format", "json"]
    jsonschema.validate(json.loads(retsim("explain", *question.split(), *options).stdout), SCHEMA)
    assert any(word in text.text for text in ElementTree.parse(picture).findall(".//{*}text"))


def test_report_takes_files_or_revisions_but_not_both(retsim):
    assert "either" in retsim("report", status=2).stderr
    assert "either" in retsim("report", "a.json", "--revisions", "vacuum", status=2).stderr
