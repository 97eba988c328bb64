"""Results saved by earlier releases still open, whole. The samples are never edited."""

import json

import pytest
from conftest import ROOT

# Worked out again from the rest, so their wording may change.
DERIVED = {"summary", "obstacles", "reproduce"}


def lost(saved, read_back, path=""):
    """The places whose saved value is gone or changed."""
    if isinstance(saved, dict) and isinstance(read_back, dict):
        keys = saved.keys() - DERIVED - {"version"}
        return [at for key in keys for at in lost(saved[key], read_back.get(key), f"{path}.{key}")]
    if isinstance(saved, list) and isinstance(read_back, list) and len(saved) == len(read_back):
        return [at for pair in zip(saved, read_back, strict=True) for at in lost(*pair, path)]
    return [] if saved == read_back else [path]


@pytest.mark.parametrize("name", ["result-1.json", "report-1.json"])
def test_a_sample_opens_whole_in_every_format(retsim, tmp_path, name):
    sample = ROOT / "tests/formats" / name
    retsim("report", sample, "--output", tmp_path, status=1)
    read_back = json.loads((tmp_path / "result.json").read_text())
    assert lost(json.loads(sample.read_text()), read_back) == []


def test_a_lost_value_is_noticed():
    assert lost({"a": [{"b": 1}], "c": 2}, {"a": [{}], "c": 2, "new": 3}) == [".a.b"]
