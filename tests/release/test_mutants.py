"""The classification of mutants. mutants.sh runs the mutation check itself."""

from collections import Counter
from pathlib import Path

import pytest
from mutants import SOURCES, Outcome, combine_outcomes, is_compiled_by_proof, meets_floor, run_check


@pytest.mark.parametrize(
    ("script", "expected"),
    [
        ("exit 0", Outcome.SURVIVED),
        ("exit 1", Outcome.REPORTED),
        ("exit 2", Outcome.CRASHED),
        ("exit 3", Outcome.NO_VERDICT),
        ("echo 'retsim: out of memory.' >&2; exit 3", Outcome.CRASHED),
        ("kill -ABRT $$", Outcome.CRASHED),
        ("kill -KILL $$", Outcome.CRASHED),
        ("while :; do :; done", Outcome.TIMED_OUT),
    ],
)
def test_run_check_classifies_the_exit(script, expected):
    assert run_check(Path("/bin/sh"), 1, "-c", script) == expected


@pytest.mark.parametrize(
    ("gate", "proof", "expected"),
    [
        (Outcome.SURVIVED, Outcome.REPORTED, Outcome.REPORTED),
        (Outcome.TIMED_OUT, Outcome.REPORTED, Outcome.REPORTED),
        (Outcome.SURVIVED, Outcome.NO_VERDICT, Outcome.NO_VERDICT),
        (Outcome.CRASHED, Outcome.SURVIVED, Outcome.CRASHED),
    ],
)
def test_outcomes_combine_by_precedence(gate, proof, expected):
    assert combine_outcomes([gate, proof]) == expected


@pytest.mark.parametrize(
    "outcome", [Outcome.CRASHED, Outcome.TIMED_OUT, Outcome.NO_VERDICT, Outcome.SURVIVED]
)
def test_only_reported_mutants_count_towards_the_floor(outcome):
    assert meets_floor(Counter({Outcome.REPORTED: 3, outcome: 1}), 0.75)
    assert not meets_floor(Counter({Outcome.REPORTED: 3, outcome: 1}), 0.8)


def test_mutants_that_do_not_compile_are_excluded():
    assert meets_floor(Counter({Outcome.REPORTED: 1, Outcome.DOES_NOT_COMPILE: 9}), 1)
    assert not meets_floor(Counter({Outcome.DOES_NOT_COMPILE: 9}), 0)


def test_the_proof_runs_for_the_files_that_it_compiles(monkeypatch):
    monkeypatch.chdir(Path(__file__).parents[2])
    assert [file for file in SOURCES if is_compiled_by_proof(file)] == [
        "model/retention/cutoff.cpp",
        "model/time/readings.cpp",
    ]
