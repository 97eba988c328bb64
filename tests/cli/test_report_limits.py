"""A saved result past a limit is refused quickly, and in little memory."""

import json

import pytest
from saved_results import finding, result


def endless_years():
    found = finding("gated", "a")
    found["years_by_zone"] = {f"zone {number}": "1-9999" for number in range(100_000)}
    return json.dumps(result("fail", findings=[found]))


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: "[" + "{}," * 20_000_000 + "{}]", "more than 2,000,000 values"),
        (lambda: "[" * 20_000_000, "nested more than 32 deep"),
        (lambda: json.dumps({"benchmarks": [{}] * 1_000_000}), "run_name` is missing"),
        (endless_years, "more than 4,000,000 years"),
    ],
)
def test_a_file_past_a_limit(retsim, tmp_path, make, message):
    (tmp_path / "result.json").write_text(make())
    assert message in retsim("report", tmp_path, status=2, capped=True).stderr


def test_a_file_without_end(retsim):
    assert "larger than the limit" in retsim("report", "/dev/zero", status=2, capped=True).stderr
