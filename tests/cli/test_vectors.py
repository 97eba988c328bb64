"""Answers recorded from Spark, java.time and OpenHouse's analyzer, asked again of `retsim eval`."""

import json
from pathlib import Path

import pytest

FOLDER = Path(__file__).parents[1] / "vectors"
# test_engine_answers.py replays spark.jsonl, whose expectations are not replies.
VECTORS = sorted(set(FOLDER.glob("*.jsonl")) - {FOLDER / "spark.jsonl"})


def cases():
    """`op.variant.jsonl` holds for that variant, and `op.jsonl` for all."""
    for path in VECTORS:
        for variant in path.stem.split(".")[1:] or ["reference", "openhouse", "openhouse-merged"]:
            yield pytest.param(path, variant, id=f"{path.stem}-{variant}")
    yield pytest.param(FOLDER / "retention.openhouse.jsonl", "wall-clock-column")
    yield pytest.param(FOLDER / "retention.openhouse.jsonl", "openhouse-merged")


@pytest.mark.parametrize(("path", "variant"), list(cases()))
def test_every_line(retsim, path, variant):
    lines = [json.loads(line) for line in path.read_text().splitlines()]
    requests = "".join(json.dumps(line["request"]) + "\n" for line in lines)
    replies = retsim("eval", "--variant", variant, stdin=requests).stdout.splitlines()
    assert len(replies) == len(lines) > 0
    wrong = [
        (line, reply)
        for line, reply in zip(lines, map(json.loads, replies), strict=True)
        if any(reply.get(key) != value for key, value in line["expect"].items())
    ]
    assert wrong[:3] == []
