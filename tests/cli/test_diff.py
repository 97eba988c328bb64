import json

import pytest

TWIN = "python3 tests/adapter/twin/main.py"


@pytest.fixture
def diff(retsim):
    def diff(*arguments, status):
        return json.loads(retsim("diff", *arguments, "--format", "json", status=status).stdout)

    return diff


def test_variants_are_told_apart_by_kind_and_quirk(retsim, diff):
    report = diff("reference", "openhouse", status=1)
    found = report["differences"]
    assert {
        ("retention", "B deletes more", "zoned-instant-early"),
        ("vacuum", "B expires more snapshots", "huge-retain-flips-era"),
        ("schedule", "only B schedules", "running-job-duplicated"),
        ("schedule", "only A schedules", "breaker-never-resets"),
    } <= {(each["op"], each["kind"], quirk) for each in found for quirk in each["quirks"]}

    sizes = [len(json.dumps(each["request"], separators=",:")) for each in found]
    assert sizes == sorted(sizes)
    requests = "".join(json.dumps(each["request"]) + "\n" for each in found)
    for side, variant in [("a", "reference"), ("b", "openhouse")]:
        replies = retsim("eval", "--variant", variant, stdin=requests).stdout.splitlines()
        for each, reply in zip(found, replies, strict=True):
            assert each[side].items() <= json.loads(reply).items()


def test_every_request_and_reply_survives_the_protocol(diff):
    report = diff("openhouse", "retsim eval --variant openhouse", "--time", "9m", status=0)
    assert {"retention", "vacuum", "schedule", "set_policy"} <= set(report["compared"])
    assert report["not_compared"] == {}


def test_only_what_both_offer_is_compared(retsim):
    commands = [f"{TWIN} --ops schedule wait-inclusive", f"{TWIN} --ops schedule,vacuum"]
    text = retsim("diff", *commands, "--time", "9m", status=1).stdout
    assert "disagree in 1 way" in text and "schedule: only A schedules" in text
    assert "`vacuum`, which A does not offer" in text


def test_nothing_in_common_is_no_verdict(diff):
    assert diff(f"{TWIN} --ops schedule", f"{TWIN} --ops vacuum", status=3)["verdict"] == "unknown"


def test_agreement_on_too_few_cases_is_no_verdict(retsim):
    slow = f"{TWIN} --ops schedule --delay-ms 20"
    assert "too few" in retsim("diff", "reference", slow, "--time", "1ms", status=3).stdout


def test_a_failing_adapter_is_no_verdict(retsim):
    assert "status 4" in retsim("diff", "reference", "exit 4", status=3).stderr


def test_a_misspelt_variant_is_not_run(retsim):
    assert "Did you mean 'openhouse'" in retsim("diff", "reference", "openhose", status=2).stderr
