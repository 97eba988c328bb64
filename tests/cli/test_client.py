"""`verify --client` and `run --client`, on the client in tests/adapter/client."""

import json
import re
import subprocess
import sys
from pathlib import Path

import pytest
from client_probe import CLIENT, TABLE, write_probe
from conftest import RETSIM, ROOT


@pytest.fixture
def gate(retsim):
    def gate(job, bugs, *options, status):
        command = ["verify", "--against", f"{CLIENT} --warm {bugs}", "--job", job, "--effort=quick"]
        return json.loads(retsim(*command, "--format=json", *options, status=status).stdout)

    return gate


@pytest.fixture
def probe(retsim, tmp_path):
    def probe(code, *options, status=0, env=None):
        return retsim("run", write_probe(tmp_path, code), TABLE, *options, status=status, env=env)

    return probe


def causes(result):
    return {(finding["invariant"], finding["cause"]) for finding in result["findings"]}


@pytest.mark.parametrize("job", ["expire", "orphans", "vacuum", "append", "retention"])
def test_a_correct_client_passes(gate, job):
    result = gate(job, "", "--seed=3", "--setting=takes_retain_last=1", status=0)
    assert ("hazard of the catalog" in str(result["notes"])) == (job in ("expire", "vacuum"))


def test_a_job_may_declare_its_own_age(gate):
    gate("expire", "uses-the-default-age", "--shard=1/8", status=1)
    gate("expire", "uses-the-default-age", "--shard=1/8", "--setting=fixed_age_hours=120", status=0)


def test_a_killed_client_is_run_again(retsim):
    text = Path("examples/clients/losses/restored-file.yaml").read_text()
    text += "  inject: [{request: bulk-delete, fault: kill}]\n"
    trace = retsim("run", "--client", CLIENT, "-", stdin=text).stdout
    assert "is killed" in trace and "runs the job again" in trace and "removes" not in trace


def test_a_scenario_that_a_release_saved_still_replays(retsim):
    saved = "tests/formats/scenario-1-client.yaml"
    retsim("run", "--client", CLIENT, saved)
    retsim("run", "--client", f"{CLIENT} asserts-nothing", saved, status=1)


def test_a_catalog_that_guards_refs_has_no_hazard(gate):
    result = gate("expire", "asserts-nothing", "--setting=catalog_guards_refs=1", status=0)
    assert "hazard" not in str(result["notes"])


@pytest.mark.parametrize(
    ("job", "bug", "invariant", "cause"),
    [
        ("expire", "skips-unreadable-manifest-lists", "snapshots-readable", "after a failed read"),
        ("expire", "expiry-ignores-gc-enabled", "gated", "must be refused"),
        ("orphans", "lists-without-a-slash", "history-kept", "outside the location"),
        ("orphans", "reads-one-page", "garbage-collected", "an orphan past its grace was left"),
        ("vacuum", "leaves-a-lock-behind", "garbage-collected", ", after "),
        ("append", "cleans-up-after-an-unknown-commit", "snapshots-readable", "reply is lost"),
        ("append", "retries-an-unknown-commit", "commits-kept", "applied twice"),
        ("append", "takes-a-conflict-for-success", "commits-kept", "was not committed"),
        ("append", "drops-delete-manifests", "commits-kept", "dropped rows came back"),
        (
            "retention",
            "hours-go-by-the-wall-clock",
            "never-delete-early",
            "a row was deleted early",
        ),
    ],
)
def test_planted_bugs_are_caught(gate, job, bug, invariant, cause):
    found = causes(gate(job, bug, "--fail-fast", status=1))
    assert any(name == invariant and cause in text for name, text in found), found


def test_a_finding_is_shrunk_saved_replayed_and_waived(gate, retsim, tmp_path):
    result = gate("expire", "asserts-nothing", "--output", tmp_path, status=1)
    cause = "the main branch was removed, after a rival's rollback"
    assert ("commits-kept", cause) in causes(result)
    [saved] = tmp_path.glob("scenarios/commits-kept.*rollback.yaml")
    assert saved.read_text().count("{id:") == 2
    failed = retsim("run", "--client", f"{CLIENT} asserts-nothing", saved, status=1)
    assert "asserts no ref" in failed.stdout
    retsim("run", "--client", CLIENT, saved)
    assert "--client" in retsim("run", saved, status=2).stderr

    waivers = [
        {"invariant": invariant, "cause": cause, "reason": "Known.", "expires": "9999-01-01"}
        for invariant, cause in causes(result)
    ]
    (tmp_path / "w.yaml").write_text(json.dumps({"version": 1, "waivers": waivers}))
    gate("expire", "asserts-nothing", "--waivers", tmp_path / "w.yaml", status=0)


def test_shards_merge_to_the_whole(gate, retsim, tmp_path):
    bug = "keeps-the-old-manifests-on-retry"
    whole = gate("append", bug, "--threads=1", status=1)
    for shard in (1, 2):
        gate("append", bug, f"--shard={shard}/2", "--output", tmp_path / str(shard), status=None)
    merged = retsim("report", tmp_path / "1", tmp_path / "2", "--format=json", status=1)
    for key in ("checks", "coverage"):
        assert json.loads(merged.stdout)[key] == whole[key]
    assert causes(json.loads(merged.stdout)) == causes(whole)


@pytest.mark.parametrize(
    ("command", "words"),
    [
        ("true", "made no request, and exited with status 0"),
        ("no-such-program", "was not found"),
        (f"{CLIENT}; echo broken >&2; exit 7", "status 7 in a run with no rival and no fault"),
    ],
)
def test_a_client_that_cannot_work_gets_no_verdict(retsim, command, words):
    done = retsim("verify", "--client", command, "--job=orphans", status=3)
    assert words in done.stderr
    assert ("broken" in done.stdout) == ("broken" in command)


def test_a_client_that_hangs_is_ended_with_its_children(retsim, tmp_path):
    command = f"sleep 600 & echo $! > {tmp_path}/pid; wait"
    done = retsim("verify", "--client", command, "--job=append", "--timeout=1s", status=3)
    assert "silent for longer than --timeout" in done.stderr
    assert not Path("/proc", (tmp_path / "pid").read_text().strip()).exists()


def test_running_out_of_time_gives_no_verdict(gate):
    assert "Raise --time" in str(gate("expire", "", "--time=1ms", status=3))


@pytest.mark.parametrize(
    "target", ["GET /lake/db/t/x?tagging", "DELETE /v1/namespaces/db/tables/t", "POST /v1/x"]
)
def test_a_request_that_is_not_served_is_named(probe, target):
    done = probe(f"print(ask(*{target.split()})[0], 'was the status')", status=3)
    assert target in done.stderr and "501 was the status" in done.stderr


def test_malformed_and_oversized_requests_get_clear_errors(probe):
    probe(r"""
def fails(status, words, *request):
    reply = ask(*request)
    assert reply[0] == status and words in reply[1], reply
fails(400, "BadRequestException", "POST", table, "{")
fails(400, "requirements", "POST", table, "{}")
fails(400, "no such update", "POST", table, '{"requirements":[],"updates":[{"action":"x"}]}')
fails(400, "BadRequestException", "POST", table, "[" * 100_000)
fails(404, "NoSuchTableException", "GET", table + "2")
fails(400, "MalformedXML", "POST", "/lake?delete", "<Delete>")
fails(400, "InvalidArgument", "GET", "/lake?list-type=2&max-keys=x")
fails(400, "IncompleteBody", "PUT", "/lake/k", "ff\r\nshort", {"Content-Encoding": "aws-chunked"})
fails(413, "16 MiB", "PUT", "/lake/k", bytes(17 << 20))
fails(413, "16 MiB", "PUT", "/lake/k", (bytes(1 << 20) for _ in range(17)))
fails(414, "8 KiB", "GET", "/lake/" + "k" * 9000)
with socket.create_connection((host, port)) as raw:
    raw.sendall(b"\0 nonsense\r\n\r\n")
    assert raw.recv(99).startswith(b"HTTP/1.1 400")
framed = "2;chunk-signature=0\r\nab\r\n1\r\nc\r\n0\r\nx-amz-checksum-crc32:0\r\n\r\n"
assert ask("PUT", "/lake/k", framed, {"Content-Encoding": "aws-chunked"})[0] == 200
assert ask("GET", "/lake/k") == (200, "abc")
""")


def test_oversized_requests_are_refused_in_bounded_memory(retsim, tmp_path):
    code = r"""
import zlib
def send_request(head, block, block_count, tail=b""):
    with socket.create_connection((host, port)) as connection:
        connection.sendall(head)
        for _ in range(block_count):
            connection.sendall(block)
        connection.sendall(tail)
        return int(connection.recv(99).split()[1])
def get_peak_mib():
    pid = os.getpid()
    names = []
    while names[-2:] != ["retsim", "retsim"]:  # The keeper, and then retsim itself.
        pid = int(Path(f"/proc/{pid}/stat").read_text().split()[3])
        names.append(Path(f"/proc/{pid}/comm").read_text().strip())
    return int(Path(f"/proc/{pid}/status").read_text().split("VmHWM:")[1].split()[0]) >> 10
initial_mib = get_peak_mib()
block, count = b"k" * (1 << 20), 160
assert send_request(b"GET /lake/", block, count, b" HTTP/1.1\r\n\r\n") == 414
assert send_request(b"GET /lake HTTP/1.1\r\nx: ", block, count, b"\r\n\r\n") == 431
headers = (b"x: " + b"k" * 1019 + b"\r\n") * 1024
assert send_request(b"GET /lake HTTP/1.1\r\n", headers, count, b"\r\n") == 431
for method in [b"GET", b"HEAD", b"DELETE", b"OPTIONS", b"PUT", b"POST", b"PATCH", b"PRI"]:
    head = method + b" /lake/k HTTP/1.1\r\n"
    assert send_request(head + b"Content-Length: %d\r\n\r\n" % (17 << 20), block, 17) == 413
    head += b"Transfer-Encoding: chunked\r\n\r\n"
    assert send_request(head, b"100000\r\n" + block + b"\r\n", 17, b"0\r\n\r\n") == 413
assert send_request(head + b"1;", block, count, b"\r\nk\r\n0\r\n\r\n") == 400
compressed = zlib.compress(bytes(64 << 20), 1, wbits=31)
assert ask("PUT", "/lake/k", compressed, {"Content-Encoding": "gzip"})[0] == 413
idle_connections = [socket.create_connection((host, port)) for _ in range(200)]
assert ask("GET", table)[0] == 200
assert "RETSIM_SANITIZED" in os.environ or get_peak_mib() - initial_mib < 150, get_peak_mib()
"""
    retsim("run", write_probe(tmp_path, code), TABLE, "--timeout=5m")


def test_commits_are_limited_by_their_total_size(probe):
    code = """
update = {"action": "set-properties", "updates": {"k": "v" * (4 << 20)}}
for index in range(20):
    update["updates"]["index"] = str(index)
    if ask("POST", table, json.dumps({"requirements": [], "updates": [update]}))[0] != 200:
        break
"""
    assert "64 MiB of commits" in probe(code, status=3).stderr


@pytest.mark.parametrize("shell", ["sh", "bash"])
@pytest.mark.parametrize("is_warm", [False, True])
def test_a_multi_line_command_runs_and_is_reproduced(retsim, shell, is_warm):
    command = f"# It's 100% \\n!\nset -e\n{CLIENT} \\\n\tasserts-nothing {'--warm' * is_warm}\n"
    option = "--against" if is_warm else "--client"
    scenario = "examples/clients/losses/rollback.yaml"
    output = retsim("run", option, command, "--no-sandbox", scenario, status=1).stdout
    reproduction = re.search(r"retsim run .*", output)[0]
    assert "--no-sandbox" in reproduction
    again = subprocess.run(
        [shell, "-c", f"{RETSIM.parent}/{reproduction}"], cwd=ROOT, capture_output=True, text=True
    )
    assert again.returncode == 1 and "the main branch was removed" in again.stdout


@pytest.mark.parametrize(
    ("job", "bug", "invariant", "bounds", "narrower_bounds"),
    [
        (
            "retention",
            "hours-go-by-the-wall-clock",
            "never-delete-early",
            r"at_most_early: [1-9]\w+",
            "at_most_early: 1s",
        ),
        (
            "expire",
            "skips-unreadable-manifest-lists",
            "snapshots-readable",
            r"loses: \[.*-file\]",
            "loses: []",
        ),
    ],
)
def test_a_ready_waiver_is_bounded(retsim, tmp_path, job, bug, invariant, bounds, narrower_bounds):
    command = ["verify", "--against", f"{CLIENT} --warm {bug}", "--job", job, "--effort=quick"]
    command += ["--only", invariant]
    output = retsim(*command, status=1).stdout
    waivers = "".join(re.findall(r"(?s) +- invariant: .*?expires: \S+\n", output))
    assert len(re.findall(bounds, waivers)) == waivers.count("invariant:") > 0
    for text, status in [(waivers, 0), (re.sub(bounds, narrower_bounds, waivers), 1)]:
        (tmp_path / "waivers.yaml").write_text(f"version: 1\nwaivers:\n{text}")
        retsim(*command, "--waivers", tmp_path / "waivers.yaml", status=status)


def test_a_findings_loss_covers_every_violation_of_its_invariant(retsim, tmp_path):
    code = """
if ask("GET", table)[0] == 500:
    snapshot = json.loads(ask("GET", table)[1])["metadata"]["snapshots"][1]["snapshot-id"]
    updates = [
        {"action": "remove-snapshot-ref", "ref-name": "audit"},
        {"action": "remove-snapshots", "snapshot-ids": [snapshot]},
    ]
    assert ask("POST", table, json.dumps({"requirements": [], "updates": updates}))[0] == 200
"""
    scenario = TABLE.read_text().replace("orphan-call", "expiry-call").replace("orphans", "expire")
    scenario = scenario.replace("older_than: 7d", "older_than: 10d")
    scenario += "  inject: [{request: load, fault: 500}]\n"
    client = write_probe(tmp_path, code)
    output = retsim("run", client, "-", "--format=json", stdin=scenario, status=1).stdout
    findings = {finding["invariant"]: finding for finding in json.loads(output)["findings"]}
    assert findings["history-kept"]["waiver_draft"]["loss"]["things"] == ["recent-snapshot", "ref"]


def test_the_callers_aws_settings_are_masked(probe):
    own = {"AWS_PROFILE": "real", "AWS_SESSION_TOKEN": "real", "AWS_ACCESS_KEY_ID": "real"}
    probe(
        """
assert host == "127.0.0.1" and os.environ["AWS_ENDPOINT_URL"] == os.environ["RETSIM_CATALOG"]
assert "real" not in [value for name, value in os.environ.items() if name.startswith("AWS_")]
assert os.environ["AWS_SHARED_CREDENTIALS_FILE"] == "/dev/null"
assert os.environ["AWS_EC2_METADATA_DISABLED"] == "true" and "RETSIM_RETAIN_LAST" not in os.environ
assert os.environ["AWS_ENDPOINT_URL"] in ask("GET", "/v1/config")[1]
""",
        env=own | {"RETSIM_RETAIN_LAST": "9"},
    )


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ("job: orphans", "job: orphan", "orphans"),
        ("s3://lake/db/t", "/db/t", "s3://lake/db/t"),
        (", older_than: 7d ago", "", "older_than"),
        ("job: orphans", "job: orphans\n  inject: [{request: load, rivals: [w]}]", "no event"),
        ("job: orphans", "job: orphans\n  inject: [{request: load, fault: 418}]", "lasting-500"),
        ("client:", "  - {do: write}\nclient:", "is a rival"),
    ],
)
def test_a_scenario_that_cannot_be_served_is_refused(retsim, old, new, words):
    text = Path(TABLE).read_text().replace(old, new)
    done = retsim("run", "--client", "true", "-", stdin=text, status=2)
    assert "standard input:" in done.stderr and words in done.stderr


def test_an_injection_that_never_strikes_gives_no_verdict(retsim):
    text = Path(TABLE).read_text() + "  inject: [{request: commit, fault: 409}]\n"
    assert "never made" in retsim("run", "--client", CLIENT, "-", stdin=text, status=3).stdout


@pytest.mark.parametrize(
    "options",
    [
        "--client true",
        "--job expire",
        "--no-sandbox",
        "--client true --job expire --variant openhouse",
        "--client true --job expire --setting fixed_age_hours=1",
        "--client true --job expire --setting fixed_age=99",
    ],
)
def test_wrong_options_are_refused(retsim, options):
    retsim("verify", *options.split(), status=2)


def test_every_planted_bug_still_applies():
    check = "from main import *; [load_jobs([bug]) for bug in BUGS]"
    subprocess.run([sys.executable, "-B", "-c", check], cwd="tests/adapter/client", check=True)
