"""How `verify --against` treats the process: handshake, partial offers and faults."""

import json
import shlex
import subprocess

import pytest

SMALL = ["--time=9m", "--effort", "quick", "--only", "one-live-operation", "--shard", "1/10"]
SHARE = ["--effort", "quick", "--shard", "1/20"]
TWIN = "python3 tests/adapter/twin/main.py"


def hello(**fields):
    """A command that shakes hands and no more."""
    reply = {"name": "stub", "protocol": 1, "ops": ["retention", "vacuum", "schedule"]} | fields
    return f"read request; echo {shlex.quote(json.dumps(reply))}"


def always(reply):
    return f"{hello()}; exec sed -u {shlex.quote(f's/.*/{json.dumps(reply)}/')}"


@pytest.fixture
def gate(retsim):
    def gate(command, *options, status):
        done = retsim("verify", "--against", command, "--format", "json", *options, status=status)
        return json.loads(done.stdout) | {"stderr": done.stderr, "text": done.stdout}

    return gate


def checked(result):
    return {check["invariant"] for check in result["checks"] if check["cases"] > 0}


def test_the_reference_passes_through_the_protocol(gate):
    result = gate("retsim eval", *SHARE, status=0)
    assert {"never-delete-early", "history-kept", "cadence-respected"} <= checked(result)
    assert "Races" in result["text"] and result["assumptions"]


def test_a_finding_is_reproduced_by_its_command(retsim, gate):
    result = gate("retsim eval --variant running-job-duplicated", *SMALL, status=1)
    assert "running-job-duplicated (A1)" in result["text"]
    words = shlex.split(result["findings"][0]["witness"]["command"])
    assert "--against" in words
    assert "one-live-operation" in retsim(*words[1:], status=1).stdout


def test_settings_are_declared_by_hello_or_by_a_flag(gate):
    only = ["--effort", "quick", "--only", "cadence-respected", "--shard", "1/10"]
    eager = 'retsim eval --variant openhouse-merged | sed -u \'s/"settings"/"unheard"/\''
    declared = gate("retsim eval --variant openhouse-merged", *only, status=0)
    assert "success_wait_hours=16" in declared["text"]
    gate(eager, *only, status=1)
    flags = ["--setting", "success_wait_hours=16", "--setting", "breaker_strikes=0"]
    gate(eager, *only, *flags, status=0)


def test_the_python_example_passes_on_what_it_offers(gate):
    example = "python3 adapters/python/retsim_adapter.py"
    result = gate(example, *SHARE, status=0)
    assert "never-delete-early" in checked(result) and "history-kept" not in checked(result)
    assert "only HOUR on an instant column" in result["text"]
    assert "`vacuum`: the adapter does not offer it" in result["text"]


def test_the_python_adapter_survives_bad_requests_and_stray_prints():
    code = "from retsim_adapter import *; serve('x', {'zone': lambda r: print('noise') or {}})"
    requests = 'nonsense\n{"op": "zone", "id": 1}\n{"op": "fly"}\n{"op": "zone", "zone": "Z"}\n'
    output = subprocess.check_output(
        ["python3", "-B", "-c", code], input=requests, text=True, cwd="adapters/python"
    )
    keys = [list(json.loads(line)) for line in output.splitlines()]
    assert keys == [["error"], ["id", "error"], ["unsupported"], []]


def test_the_python_adapter_takes_no_other_exception_for_a_refusal(gate):
    code = "from retsim_adapter import *; serve('x', {'schedule': lambda _: datetime(2023, 2, 29)})"
    result = gate(f"cd adapters/python; python3 -B -c {shlex.quote(code)}", *SMALL, status=3)
    assert "ValueError" in result["stderr"] and "exited with status 1" in result["stderr"]


def test_an_adapters_name_is_made_safe_to_show(retsim):
    command = hello(name="\x1b[2J" + "n" * 9000, ops=[]).replace("echo", "printf '%s\\n'") + "; cat"
    first_line = retsim("verify", "--against", command, *SMALL, status=3).stdout.split("\n\n")[0]
    assert "\\x1b[2J" in first_line and len(first_line) < 500


@pytest.mark.parametrize(
    "command", [always({"error": "no"}), always({"unsupported": "no"}), hello(ops=[]) + "; cat"]
)
def test_zero_cases_is_never_a_pass(gate, command):
    result = gate(command, *SHARE, status=3)
    assert result["verdict"] == "unknown" and checked(result) == set()


def test_doing_nothing_is_not_a_pass(gate):
    idle = {"schedule": False, "orphans": [], "delete_before": None, "backup_before": None}
    result = gate(always(idle), *SHARE, status=1)
    failed = {check["invariant"] for check in result["checks"] if check["verdict"] == "fail"}
    assert {"bounded-over-retention", "garbage-collected", "eventually-maintained"} <= failed


def test_nothing_unannounced_is_sent(gate, tmp_path):
    log = tmp_path / "requests"
    plain = 'sed -u \'1s/"extensions"/"unheard"/; 1s/,"set_policy"//\''
    gate(f"tee {log} | retsim eval | {plain}", *SHARE, status=0)
    requests = [json.loads(line) for line in log.read_text().splitlines()]
    assert {key for request in requests for key in request} <= {
        *"id op zone at pattern now granularity count column session_zone labels".split(),
        *"properties operations history statement location snapshots refs files".split(),
        *"aliases out_of_quota older_than retain_last".split(),
    }
    assert "set_policy" not in {request["op"] for request in requests}


@pytest.mark.parametrize(
    ("command", "expected"),
    [
        ("no-such-program", ["was not found", '"op":"hello"', "no-such-program"]),
        ("echo Starting up; retsim eval", ["broke the protocol", "Starting up"]),
        ("cat", ["`protocol` is missing"]),
        (hello(protocol=2), ["speaks protocol 2"]),
        (hello(settings={"wait": 1}), ["no setting 'wait'"]),
        ("sed -u 30q | retsim eval; echo dying >&2; exit 7", ["status 7", '"id":31', "dying"]),
        (hello() + "; read request; kill -SEGV $$", ["signal 11", '"op":"schedule"']),
        (hello() + "; echo stuck >&2; sleep 60", ["no reply within", '"op":"schedule"', "stuck"]),
        (hello() + "; while :; do printf x; sleep 0.05; done", ["no reply within", "xxx"]),
        (hello() + "; while :; do echo; sleep 0.05; done", ["no reply within"]),
        (hello() + "; yes chatter >&2", ["no reply within", "chatter"]),
        (always({"Schedule": True, "error": None}), ["'Schedule' must be spelt `schedule`"]),
        ("retsim eval | sed -u 20d", ["has id '21', not 20"]),
        ("retsim eval | sed -u 20p", ["has id '20', not 21"]),
        ('retsim eval | sed -u \'9i {"level":"info"}\'', ["not a reply", "level"]),
        (always({"schedule": "yes"}), ["`schedule` must be true or false"]),
        ("retsim eval; echo Bye", ["after its last reply", "Bye"]),
    ],
)
def test_a_faulty_adapter_leaves_no_verdict(gate, command, expected):
    timeout = "300ms" if "no reply within" in expected else "60s"
    result = gate(command, *SMALL, "--timeout", timeout, status=3)
    assert result["verdict"] == "unknown"
    assert [text for text in expected if text not in result["stderr"]] == []
    assert len(result["stderr"]) < 20_000


def test_a_crash_outranks_what_was_found_before_it(gate):
    result = gate("sed -u 400q | retsim eval --variant openhouse", *SMALL, status=3)
    assert "Before the adapter failed, it broke one-live-operation" in result["text"]


def test_a_flood_on_standard_error_blocks_nothing(gate):
    gate("head -c 5000000 /dev/zero >&2; tee /dev/stderr | retsim eval", *SMALL, status=0)


def test_shards_divide_the_cases(gate):
    def cases(shard):
        return gate("retsim eval", *SMALL[:-1], shard, status=0)["checks"][0]["cases"]

    assert cases("1/20") + cases("11/20") == cases("1/10")


def test_an_adapter_too_slow_for_the_core_gets_no_verdict(gate):
    result = gate(f"{TWIN} --delay-ms 50", *SMALL[1:], "--time", "1s", status=3)
    assert "core cases that a verdict needs" in result["gaps"][0]


@pytest.mark.parametrize(
    ("options", "complaint"),
    [
        (["--against", " "], "command is empty"),
        (["--against", "cat", "--variant", "openhouse"], "not both"),
        (["--against", "cat", "--time", "soon"], "--time"),
        (["--against", "cat", "--timeout", "0"], "out of range"),
        (["--against", "cat", "--setting", "success_wait_hour=16"], "success_wait_hours"),
        (["--against", "cat", "--setting", "orphan_grace_hours=1"], "from 24"),
        (["--setting", "timeout_hours=1"], "Add --against"),
    ],
)
def test_bad_usage(retsim, options, complaint):
    assert complaint in retsim("verify", *options, status=2).stderr
