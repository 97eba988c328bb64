"""Policies, statements, flags and zone databases past their limits."""

import json
import struct
from pathlib import Path

import pytest

NOW = ("--now", "2026-01-10T00:00Z")
LOS_ANGELES = Path("/usr/share/zoneinfo/America/Los_Angeles").read_bytes()


def refusal(retsim, *arguments, **options):
    return retsim("explain", *arguments, *NOW, status=2, capped=True, **options).stderr


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["vacuum", "--statement", "VACUUM t" + " " * 100_000], "100,000 bytes"),
        (["retention", "--statement", "(" * 100_001], "100,000 bytes"),
        (["retention", "--keep", "1d", "--pattern", "[" * 1001], "1,000 characters"),
        (["retention", "--policies", "[" * 100_000], "not a JSON object"),
        (["retention", "--keep", "1d", *["--label=a"] * 1001], "more than 1,000 times"),
        (["vacuum", *["--snapshot=1d"] * 1001], "more than 1,000 times"),
        (["schedule", *["--operation=PENDING,1h"] * 1001], "more than 1,000 times"),
        (["schedule", *["--history=FAILED,1h,times=1000"] * 11], "10,000 results"),
    ],
    ids=lambda value: value if isinstance(value, str) else value[0],
)
def test_too_much_is_refused(retsim, arguments, message):
    assert message in refusal(retsim, *arguments)


def test_an_oversized_policy_is_refused_and_not_taken_for_the_default(retsim):
    def reply(padding):
        policies = '{"history": {"maxAge": 30}' + " " * padding + "}"
        properties = {"openhouse.tableId": "t", "openhouse.vacuum.enabled": "true"}
        request = {
            "op": "vacuum",
            "now": "2026-01-10T00:00:00Z",
            "statement": "VACUUM t",
            "properties": {**properties, "policies": policies},
            "location": "/t",
            "snapshots": [],
            "refs": {},
            "files": [],
        }
        return json.loads(retsim("eval", stdin=json.dumps(request), capped=True).stdout)

    assert "error" not in reply(1_000_000)
    assert "longer than 1 MiB" in reply(1 << 20)["error"]


def with_count_of_transitions(count):
    at = LOS_ANGELES.index(b"TZif", 4) + 32
    return LOS_ANGELES[:at] + struct.pack(">I", count) + LOS_ANGELES[at + 4 :]


def zone_refusal(retsim, folder):
    policy = ("retention", "--keep", "1d", "--zone", "America/Los_Angeles")
    return refusal(retsim, *policy, env={"TZDIR": str(folder)})


@pytest.mark.parametrize(
    "content",
    [b"", b"not a zone", LOS_ANGELES + bytes(1 << 20), with_count_of_transitions(2**31 - 1)],
    ids=["empty", "text", "too large", "huge count"],
)
def test_a_damaged_zone_file_is_named(retsim, tmp_path, content):
    (tmp_path / "America").mkdir()
    (tmp_path / "America/Los_Angeles").write_bytes(content)
    assert "'America/Los_Angeles' is damaged" in zone_refusal(retsim, tmp_path)


def test_a_partial_zone_database_is_not_blamed_on_the_name(retsim, tmp_path):
    (tmp_path / "PST8PDT").write_bytes(LOS_ANGELES)
    assert "has only 1 zone" in zone_refusal(retsim, tmp_path)


def test_a_folder_of_other_things_is_not_searched_to_its_end(retsim, tmp_path):
    for number in range(20_001):
        (tmp_path / str(number)).touch()
    assert "over 20,000 files" in zone_refusal(retsim, tmp_path)
