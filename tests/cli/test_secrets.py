"""No secret reaches the terminal, a report, a counterexample or an error."""

import json

import pytest

SECRET = "s3cret"
QUICK = ["--effort=quick", "--time=9m"]


@pytest.fixture
def collect_output(retsim, tmp_path):
    """Runs retsim, and returns all that it printed or saved."""

    def run(*arguments, status, env=None):
        done = retsim(*arguments, status=status, env=env)
        saved = [path.read_text() for path in tmp_path.glob("out/**/*") if path.is_file()]
        output = "\n".join([done.stdout, done.stderr, *saved])
        assert SECRET not in output
        return output

    return run


@pytest.mark.parametrize(
    "arguments",
    [
        ["analyze", f"-p{SECRET}", "mysql://reader@127.0.0.1:1/db"],
        ["analyze", "mysql://reader@127.0.0.1:1/db", f"-p{SECRET}"],
        ["analyze", f"postgres://reader:{SECRET}@127.0.0.1:1/db"],
        ["audit", f"s3://key:{SECRET}@bucket/t"],
        ["audit", f"s3://key:{SECRET}/{'x' * 300}@bucket/t"],
        ["audit", f"https://127.0.0.1:1/t?token={SECRET}"],
        ["audit", f"s3://key:a <{SECRET}@bucket/t"],
        ["audit", f"reader:{SECRET}@127.0.0.1:1/db"],
        ["audit", f"file://key:{SECRET}@host/t"],
        ["audit", "examples/table", "--inventory", f"s3://key:{SECRET}@bucket/inventory.csv"],
        ["run", f"https://me:{SECRET}@127.0.0.1:1/scenario.yaml"],
        ["report", f"https://{SECRET}@127.0.0.1:1/result.json"],
        ["verify", "--client", "./job", f"TOKEN={SECRET}"],
        ["verify", f"--password={SECRET}"],
        ["diff", "reference", f"TOKEN={SECRET}"],
    ],
    ids=" ".join,
)
def test_an_error_about_an_argument(collect_output, arguments):
    assert collect_output(*arguments, status=2).startswith("\nretsim: ")


@pytest.mark.parametrize("separator", [" ", "\n"])
def test_a_finding_in_a_client(collect_output, tmp_path, separator):
    command = f"TOKEN={SECRET}{separator}python3 examples/clients/no_asserts.py"
    flags = ["--setting=expiry_leaves_files=1", "--output", tmp_path / "out"]
    scenario = "examples/clients/losses/rollback.yaml"
    collect_output("run", "--client", command, *flags, scenario, status=1)
    result = json.loads((tmp_path / "out/result.json").read_text())
    assert "TOKEN=REDACTED" in result["findings"][0]["witness"]["command"]


@pytest.mark.parametrize(
    "subject", [["--against"], ["--job=expire", "--client"], ["--job=expire", "--against"]]
)
@pytest.mark.parametrize("stream", ["", ">&2"])
def test_a_program_that_prints_its_secrets(collect_output, tmp_path, subject, stream):
    command = f'TOKEN={SECRET}1; echo "denied $TOKEN and $JOB_PASSWORD" {stream}; exit 1'
    flags = ["--output", tmp_path / "out", *subject, command]
    env = {"JOB_PASSWORD": f"{SECRET}2"}
    assert "denied REDACTED and REDACTED" in collect_output("verify", *flags, status=3, env=env)


def test_a_request_that_carries_a_secret(collect_output):
    script = "import os, sys, urllib.request as u; u.urlopen(os.getenv(*sys.argv[1:2]) + path)"
    command = f"python3 -c 'path = \"/v1/other?token={SECRET}\"; {script}' RETSIM_CATALOG"
    output = collect_output("verify", "--job=expire", "--client", command, status=3)
    assert "GET /v1/other?token=REDACTED" in output


def test_the_reasons_that_an_adapter_gives(collect_output, tmp_path):
    rewrite = """s/"error":"/&$TOKEN /; s/"name":"/&$TOKEN /""".replace('"', '\\"')
    command = f'TOKEN={SECRET}; retsim eval | sed -u "{rewrite}"'
    flags = ["--only=never-delete-early", "--shard=1/50", "--output", tmp_path / "out"]
    output = collect_output("verify", "--against", command, *QUICK, *flags, status=0)
    assert "REDACTED retsim reference" in output


@pytest.mark.parametrize("output_format", ["text", "json"])
def test_the_commands_of_a_diff(collect_output, output_format):
    command = f"TOKEN={SECRET} python3 tests/adapter/twin/main.py --ops schedule"
    output = collect_output(
        "diff", "reference", command, "--time=1ms", "--format", output_format, status=None
    )
    assert "TOKEN=REDACTED" in output


@pytest.mark.parametrize("output_format", ["text", "json", "html", "scenario"])
def test_the_location_of_an_audited_table(collect_output, tmp_path, output_format):
    location = f"s3a://key:{SECRET}@bucket/db/t"
    metadata = {
        "format-version": 1,
        "location": location,
        "last-updated-ms": 1,
        "last-column-id": 0,
        "schema": {"type": "struct", "fields": []},
        "partition-spec": [],
        "properties": {"s3.secret-access-key": SECRET},
    }
    (tmp_path / "v1.metadata.json").write_text(json.dumps(metadata))
    output = collect_output("audit", tmp_path, "--format", output_format, status=None)
    assert output_format == "text" or "s3a://REDACTED@bucket/db/t" in output


@pytest.mark.parametrize("feature", ["vacuum", "schedule"])
@pytest.mark.parametrize("output_format", ["text", "json"])
def test_a_table_property(collect_output, feature, output_format):
    flags = ["--property", f"s3.secret-access-key={SECRET}", "--format", output_format]
    assert len(collect_output("explain", feature, *flags, status=0)) > 100


def test_the_location_in_a_scenario(collect_output, tmp_path):
    scenario = tmp_path / "scenario.yaml"
    location = f"s3a://key:{SECRET}@bucket/t"
    scenario.write_text(
        f"version: 1\ntable: {{location: '{location}', files: {{'{location}/data/a': 9d ago}}}}\n"
        "timeline:\n"
        "  - {at: 2026-08-09T11:00Z, do: write, job: slow, until: commit}\n"
        "  - {at: +25h, do: VACUUM t REMOVE ORPHAN FILES RETAIN 24 HOURS}\n"
        "  - {at: +1h, do: resume, job: slow}\n"
    )
    assert "REDACTED@bucket" in collect_output(
        "run", scenario, "--output", tmp_path / "out", status=1
    )
