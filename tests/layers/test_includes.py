"""The arrows of docs/architecture.md. A linker sees only calls; this sees types too."""

import re
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]

# What each folder may include, besides itself and whatever those may.
BELOW = {
    "base": [],
    "model": ["base"],
    "analyze": ["model"],
    "audit": ["model"],
    "sim": ["model"],
    "properties": ["sim"],
    "connect": ["properties", "audit"],
    "reports": ["connect", "analyze", "audit"],
    "cli": ["reports"],
}
# The one exception. A witness is told in words, so reports/stories ships with the libraries, and
# these files may call it.
STORY_TELLERS = r"properties/(generators/\w+_case\.cpp|gate/world_judge\.hpp)"


def reachable_from(layer):
    return {layer}.union(*map(reachable_from, BELOW[layer]))


def includes_of(folder):
    includes = [
        (str(file.relative_to(ROOT)), header)
        for file in (ROOT / folder).rglob("*.?pp")
        for header in re.findall(r'^#include "(\w+/.*)"', file.read_text(), re.MULTILINE)
    ]
    assert includes
    return includes


def includes_beyond(folder, layer):
    allowed = reachable_from(layer)
    return [pair for pair in includes_of(folder) if pair[1].split("/")[0] not in allowed]


@pytest.mark.parametrize("layer", BELOW)
def test_a_layer_includes_only_those_below_it(layer):
    assert [
        (file, header)
        for file, header in includes_beyond(layer, layer)
        if not (header.startswith("reports/stories/") and re.fullmatch(STORY_TELLERS, file))
    ] == []


def test_stories_need_no_more_than_the_libraries():
    beyond = includes_beyond("reports/stories", "properties")
    assert [pair for pair in beyond if not pair[1].startswith("reports/stories/")] == []
