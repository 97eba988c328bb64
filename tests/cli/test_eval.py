import json
import subprocess

import pytest
from conftest import RETSIM

RETENTION = {
    "op": "retention",
    "now": "2024-02-01T02:00:00Z",
    "zone": "America/Los_Angeles",
    "granularity": "DAY",
    "count": 30,
    "column": "instant",
}
VACUUM = {
    "op": "vacuum",
    "now": "2026-08-10T12:00:00Z",
    "statement": "VACUUM db.t REMOVE ORPHAN FILES",
    "properties": {"openhouse.tableId": "t", "openhouse.vacuum.enabled": "true"},
    "location": "/t",
    "snapshots": [
        {"id": "1", "at": "2026-08-01T00:00:00Z", "files": ["/t/data/a"]},
        {"id": "2", "parent": "1", "at": "2026-08-02T00:00:00Z", "files": ["/t/data/b"]},
    ],
    "refs": {"main": {"snapshot": "2", "type": "branch"}},
    "files": [
        *({"path": f"/t/data/{name}", "modified_at": "2026-08-01T00:00:00Z"} for name in "abo"),
        {"path": "/t/data/ageless", "modified_at": None},
    ],
}
NOTHING = {"orphans": [], "expired_snapshots": [], "expired_files": [], "moved": []}


@pytest.fixture
def ask(retsim):
    def ask(*requests, variant="reference"):
        lines = [each if isinstance(each, str) else json.dumps(each) for each in requests]
        output = retsim("eval", "--variant", variant, stdin="\n".join(lines)).stdout
        replies = [json.loads(line) for line in output.split("\n")[:-1]]
        assert len(replies) == len(requests)
        return replies if len(replies) > 1 else replies[0]

    return ask


def without(request, key):
    return {name: value for name, value in request.items() if name != key}


def test_hello_declares_ops_and_settings(ask):
    hello = ask({"op": "hello"})
    assert hello["protocol"] == 1
    assert {"zone", "format", "retention", "schedule", "vacuum"} <= set(hello["ops"])
    assert hello["settings"] == {}
    assert ask({"op": "hello"}, variant="openhouse-merged")["settings"]["success_wait_hours"] == 16


def test_retention_of_timestamps_and_labels(ask):
    assert ask(RETENTION) == {
        "promise": "2024-01-01T08:00:00Z",
        "delete_before": "2024-01-01T00:00:00Z",
        "backup_before": "2024-01-01T00:00:00Z",
        "dropped": [],
    }
    labels = ["2023-12-31", "2024-01-01", "2023-24-01"]
    reply = ask(RETENTION | {"column": "label", "labels": labels})
    assert reply["delete_before"] == "2024-01-01"
    assert (reply["dropped"], reply["malformed"]) == (["2023-12-31"], ["2023-24-01"])
    assert ask(RETENTION | {"width": "HOUR"})["delete_before"] == "2024-01-01T08:00:00Z"


def test_vacuum_whole_part_way_and_refused(ask):
    done = NOTHING | {"orphans": ["/t/data/o"]}
    assert ask(VACUUM) == done | {"expired_snapshots": ["1"], "expired_files": ["/t/data/a"]}
    part_way = ask(VACUUM | {"out_of_quota": True})
    assert part_way.pop("error") and part_way == done
    refused = ask(VACUUM | {"properties": {}})
    assert refused.pop("error") and refused == NOTHING


def test_scheduled_jobs_are_an_extension_of_vacuum(ask):
    job = without(VACUUM, "statement") | {"runner": "orphan-job"}
    assert ask(job)["orphans"] == ["/t/data/o"]
    assert ask(job | {"job_ttl": "10d"})["orphans"] == []


def test_set_policy(ask):
    statement = "ALTER TABLE db.t SET POLICY (RETENTION=30d WITH TIMEZONE 'Asia/Tokyo')"
    policies = json.loads(ask({"op": "set_policy", "statement": statement})["policies"])
    assert policies["retention"] == {"count": 30, "granularity": "DAY", "timeZone": "Asia/Tokyo"}


@pytest.mark.parametrize("id_", [7, -1, 1.5, 'a"\n\u00e9', None, [1, {"a": 2}], 2**64 - 1])
def test_any_id_is_echoed(ask, id_):
    requests = [RETENTION, {"op": "hello"}, {"op": "fly"}, {}, RETENTION | {"count": 0}]
    assert [reply["id"] for reply in ask(*(each | {"id": id_} for each in requests))] == [id_] * 5


@pytest.mark.parametrize(
    ("request_", "complaint"),
    [
        ("not json", "not a JSON object"),
        ("[1]", "not a JSON object"),
        ('{"op": "hello"} {"op": "hello"}', "not a JSON object"),
        ({}, "`op` is missing"),
        (json.dumps(RETENTION)[:-1] + ', "count": 1}', "`count` is given twice"),
        (json.dumps(VACUUM).replace('"t",', '"t", "openhouse.tableId": "u",'), "given twice"),
        (without(RETENTION, "zone") | {"Zone": "Asia/Tokyo"}, "'Zone' must be spelt `zone`"),
        (VACUUM | {"outOfQuota": True}, "must be spelt `out_of_quota`"),
        (without(RETENTION, "now"), "`now` is missing"),
        (RETENTION | {"now": "2024-02-01T02:00:00"}, "offset"),
        (RETENTION | {"now": "2024-02-30T02:00:00Z"}, "`now`"),
        (RETENTION | {"count": "30"}, "`count` must be a whole number"),
        (RETENTION | {"count": 1.5}, "`count` must be a whole number"),
        (RETENTION | {"count": 2**31}, "2147483647"),
        (RETENTION | {"count": 2**64 - 1}, "`count`"),
        (RETENTION | {"granularity": "WEEK"}, "HOUR, DAY, MONTH or YEAR"),
        (RETENTION | {"zone": "America/Los_Angles"}, "America/Los_Angeles"),
        (RETENTION | {"labels": ["a", 1]}, "`labels[1]` must be text"),
        (without(VACUUM, "snapshots"), "`snapshots` is missing"),
        (without(VACUUM, "refs"), "`refs` is missing"),
        (VACUUM | {"snapshots": [{"id": "1", "at": VACUUM["now"]}]}, "`snapshots[0].files`"),
        (VACUUM | {"refs": {"main": {"snapshot": "1", "type": "twig"}}}, "`refs.main.type`"),
    ],
    ids=lambda value: value[:20] if isinstance(value, str) else "",
)
def test_a_bad_request_is_answered_and_the_stream_goes_on(ask, request_, complaint):
    bad, good = ask(request_, {"op": "zone", "zone": "UTC"})
    assert complaint in bad["error"]
    assert good == {"valid": True}


def test_a_number_too_large_to_parse_keeps_its_id(ask):
    reply = ask(RETENTION | {"count": 10**30, "id": "big"})
    assert reply["id"] == "big" and "64 bits" in reply["error"]


@pytest.mark.parametrize("fault", ["NaN", "1e999", "[" * 70 + "]" * 70, "1\0"])
def test_an_id_is_echoed_from_before_or_after_a_fault(ask, fault):
    replies = ask(f'{{"id": "a,}}", "x": {fault}}}', f'{{"x": {fault}, "y": {{"id": 1}}, "id": 2}}')
    assert [reply["id"] for reply in replies] == ["a,}", 2]
    assert all(reply["error"] for reply in replies)


def test_an_unknown_op_is_unsupported(ask):
    assert "Did you mean 'retention'" in ask({"op": "retension"})["unsupported"]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be"])
def test_files_as_people_save_them(encoding):
    text = '\r\n  {"op": "zone", "zone": "UTC"}\r\n\r\n{"op": "zone", "zone": "\u00e9"}'
    output = subprocess.check_output([RETSIM, "eval"], input=text.encode(encoding))
    assert output == b'{"valid":true}\n{"valid":false}\n'


def test_utf_16_requests_may_end_in_cr_alone():
    text = '{"op": "zone", "zone": "UTC"}\r' * 5000
    output = subprocess.check_output([RETSIM, "eval"], input=text.encode("utf-16"))
    assert output == b'{"valid":true}\n' * 5000


def test_an_empty_file_is_bad_input_but_an_idle_client_is_not(retsim, tmp_path):
    (tmp_path / "requests").write_text("\n")
    with (tmp_path / "requests").open() as file:
        done = subprocess.run([RETSIM, "eval"], stdin=file, capture_output=True, text=True)
    assert done.returncode == 2 and "the file is empty" in done.stderr
    assert retsim("eval").stdout == ""


def test_broken_utf8_gets_a_reply_that_is_not_broken():
    output = subprocess.check_output([RETSIM, "eval"], input=b'{"id": "\xff", "op": "\xfe"}\n')
    assert "UTF-8" in json.loads(output)["error"]


def test_each_reply_comes_before_the_next_request():
    pipe = subprocess.PIPE
    with subprocess.Popen(["timeout", "60", RETSIM, "eval"], stdin=pipe, stdout=pipe) as server:
        for number in range(3):
            server.stdin.write(b'{"op": "hello", "id": %d}\n' % number)
            server.stdin.flush()
            assert json.loads(server.stdout.readline())["id"] == number
