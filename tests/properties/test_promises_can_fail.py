"""Each property of promises_test.cpp and sequences_test.cpp fails on a quirk that breaks it."""

import os
import re
import subprocess
from pathlib import Path

import pytest

HERE = Path(__file__).parent
PROGRAM = Path(os.environ.get("RETSIM", HERE.parents[1] / "build/retsim")).parent / "tests"

QUIRKS = {
    "never deletes early": "zoned-instant-early",
    "deletes what could have gone a period ago": "engine-rejects-pattern",
    "deletes whole partitions": "session-zone-leak",
    "does not depend on the session's zone": "session-zone-leak",
    "never moves its cutoff back, even when the clocks go back": "plain-zoned-label",
    "keeps rows across a clock change as on any other day": "spring-forward-short",
    "leaves every snapshot that it keeps readable": "mismatch-deleted",
    "keeps the history that the policy asks for": "replica-grace-ignored",
    "inserts nothing during the wait after a success": "canceled-skips-wait",
    "schedules a table that is overdue": "breaker-never-resets",
    "VACUUM leaves exactly the head, the tags and the last week, all readable": (
        "history-policy-ignored"
    ),
    "it starts a job exactly when none is live and the wait is over": "running-job-duplicated",
}


def properties():
    for source in HERE.glob("*_test.cpp"):
        for case in source.read_text().split("TEST_CASE(")[1:]:
            for name in re.findall(r'rc::prop\("(.*?)"', case):
                yield case.split('"')[1], name


@pytest.mark.parametrize(("case", "name"), list(properties()))
def test_a_quirk_falsifies_the_property(case, name):
    done = subprocess.run(
        [PROGRAM / "test_properties", case, "--section", name],
        env={**os.environ, "RETSIM_VARIANT": QUIRKS[name]},
        capture_output=True,
        text=True,
    )
    assert done.returncode != 0
    assert "Falsifiable" in done.stdout
