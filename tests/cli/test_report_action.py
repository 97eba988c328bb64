"""The scripts behind action.yml, run as a runner would run them."""

import json
import os
import re
import shutil
import subprocess
from pathlib import Path

import pytest
from conftest import RETSIM, ROOT
from saved_results import result

ACTION = (ROOT / "action.yml").read_text()


def executable(path, body):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(f"#!/bin/sh\n{body}\n")
    path.chmod(0o755)
    return path


def input_defaults():
    """What a runner passes for each input that a workflow leaves out."""
    inputs = ACTION.split("\ninputs:")[1].split("\noutputs:")[0]
    return dict(
        re.findall(r"(?m)^  ([\w-]+):\n    description: .*\n(?:    default: (.*))?", inputs)
    )


@pytest.fixture
def action(tmp_path):
    def run(**inputs):
        files = {name: tmp_path / name for name in ["GITHUB_OUTPUT", "GITHUB_STEP_SUMMARY"]}
        for file in files.values():
            file.write_text("")
        inputs = {**input_defaults(), "retsim": RETSIM, "effort": "quick", **inputs}
        variables = files | {
            f"INPUT_{name.upper().replace('-', '_')}": value for name, value in inputs.items()
        }
        done = subprocess.run(
            [ROOT / ".github/scripts/gate.sh"],
            env={**os.environ, **variables},
            cwd=tmp_path,
            capture_output=True,
            text=True,
        )
        return done, *(file.read_text() for file in files.values())

    return run


def test_a_broken_adapter_gives_no_verdict_and_cannot_command_the_runner(action):
    done, outputs, summary = action(against="echo '::error::mine' >&2")
    assert (done.returncode, outputs) == (3, "verdict=unknown\nreported=true\n")
    assert summary.startswith("## retsim: UNKNOWN")
    assert re.fullmatch(r"(?s)::stop-commands::(\w{32})\n.*::error::mine.*\n::\1::\n", done.stdout)


def test_an_input_is_never_shell_code(action, tmp_path):
    done, outputs, summary = action(variant="$(touch mark); touch mark")
    assert (done.returncode, outputs, summary) == (2, "verdict=error\n", "")
    assert not (tmp_path / "mark").exists()


def test_a_merge_needs_every_shard(action, tmp_path):
    def save(index):
        folder = tmp_path / f"shards/shard {index}"
        folder.mkdir(parents=True)
        (folder / "result.json").write_text(json.dumps(result(shard=(index, 2))))

    save(1)
    assert action(merge="shards")[1] == "verdict=error\n"
    save(2)
    done, outputs, summary = action(merge="shards")
    assert (done.returncode, outputs) == (0, "verdict=pass\nreported=true\n")
    assert summary.startswith("## retsim: PASS")


def test_a_lone_artifact_is_merged_without_a_subdirectory(action, tmp_path):
    (tmp_path / "shards").mkdir()
    done, outputs, _ = action(merge="shards")
    assert (done.returncode, outputs) == (2, "verdict=error\n")
    (tmp_path / "shards/result.json").write_text(json.dumps(result(shard=(1, 2))))
    assert action(merge="shards")[1] == "verdict=error\n"
    (tmp_path / "shards/result.json").write_text(json.dumps(result(shard=(1, 1))))
    assert action(merge="shards")[1] == "verdict=pass\nreported=true\n"


@pytest.fixture
def echo(tmp_path):
    """Stands in for retsim, and prints its arguments."""
    return executable(tmp_path / "echo", 'echo "$@"')


def test_only_true_disables_the_sandbox(action, echo):
    def run_action(value):
        return action(retsim=echo, client="./job", job="expire", **{"no-sandbox": value})[0]

    assert "--no-sandbox" in run_action("true").stdout
    assert "--job=expire --effort=quick --output" in run_action("false").stdout
    assert run_action("yes").returncode == 2


@pytest.mark.parametrize(
    ("runner", "job", "expected_values"),
    [("github-hosted", "expire", "01"), ("self-hosted", "expire", ""), ("github-hosted", "", "")],
)
def test_user_namespaces_are_allowed_only_for_a_client_on_a_hosted_runner(
    action, echo, tmp_path, monkeypatch, runner, job, expected_values
):
    executable(tmp_path / "bin/sysctl", "echo 1")
    executable(tmp_path / "bin/sudo", 'echo "sudo $*"')
    monkeypatch.setenv("PATH", f"{tmp_path}/bin:{os.environ['PATH']}")
    monkeypatch.setenv("RUNNER_ENVIRONMENT", runner)
    output = action(retsim=echo, against="./job", job=job)[0].stdout
    assert re.findall(r"sudo .*unprivileged_userns=(\d)", output) == list(expected_values)


@pytest.mark.parametrize(
    "empty", [["against"], ["variant"], ["merge"], ["against", "variant", "merge"]], ids="+".join
)
def test_an_empty_subject_is_not_taken_for_the_reference(action, echo, empty):
    done, outputs, _ = action(retsim=echo, **dict.fromkeys(empty, ""))
    assert (done.returncode, outputs, done.stdout) == (2, "verdict=error\n", "")
    assert done.stderr.startswith(f"::error::The input '{empty[0]}' is empty")


@pytest.mark.parametrize(
    ("inputs", "arguments"),
    [
        ({}, "verify --effort=quick"),
        ({"against": "", "variant": "utc-only"}, "verify --variant=utc-only --effort=quick"),
        (
            {"against": "./mine", "variant": "", "merge": ""},
            "verify --against=./mine --effort=quick",
        ),
        ({"against": "", "merge": "shards"}, "report shards/1/result.json"),
        (dict.fromkeys(["effort", "seed", "time", "waivers", "shard", "output"], ""), "verify"),
    ],
)
def test_other_empty_inputs_count_as_left_out(action, echo, inputs, arguments, tmp_path):
    executable(tmp_path / "shards/1/result.json", "")
    done, outputs, _ = action(retsim=echo, **inputs)
    assert outputs == "verdict=pass\n"
    assert f"{arguments} --output=retsim-report" in done.stdout.splitlines()
    assert ("judges retsim's own reference" in done.stderr) == ("against" not in inputs)


def test_every_input_reaches_the_script_and_only_through_the_environment():
    passed = set(re.findall(r"INPUT_\w+: \$\{\{ inputs\.([\w-]+) \}\}", ACTION))
    assert passed == set(input_defaults()) - {"artifact"}
    assert not re.search(r"run:.*\$\{\{", ACTION)


# Every folder with C++ in it, but for those that are not part of the program.
PROGRAM_FOLDERS = sorted(
    folder.name
    for folder in ROOT.iterdir()
    if not re.fullmatch(r"\..*|build.*|bench|examples|tests", folder.name)
    and any(folder.rglob("*.?pp"))
)
BUILD_INPUTS = [
    *(f"{folder}/any.hpp" for folder in PROGRAM_FOLDERS),
    *["cmake/any.cmake", "CMakeLists.txt", "CMakePresets.json", "dev"],
]


class Job:
    """A job on a bare image. Compiling and installing packages are only recorded."""

    def __init__(self, home):
        self.home, self.action, self.log = home, home / "the action", home / "log"
        for name in BUILD_INPUTS:
            executable(self.action / name, "")
        for folder in (".github", "scripts"):
            shutil.copytree(ROOT / folder, self.action / folder)
        executable(self.action / "dev", 'echo compile >>"$LOG"')
        executable(self.action / "scripts/toolchain.sh", "")
        executable(
            home / "bin/cmake", 'for last; do :; done; install -D "$RETSIM" "$last/bin/retsim"'
        )
        executable(home / "bin/sudo", 'exec "$@"')
        executable(home / "bin/apt-get", '[ "$1" = update ] || echo "$@" >>"$LOG"')
        executable(home / "bin/dpkg-query", '[ "$1" != -W ] && exec /usr/bin/dpkg-query "$@"')

    def run(self, *arguments, **variables):
        """Runs build.sh, and returns its outputs and what it compiled or installed."""
        output = self.home / "output"
        for file in (output, self.log):
            file.write_text("")
        variables |= {"GITHUB_OUTPUT": output, "RUNNER_TEMP": self.home, "LOG": self.log}
        variables |= {"RETSIM": RETSIM, "PATH": f"{self.home}/bin:{os.environ['PATH']}"}
        script = self.action / ".github/scripts/build.sh"
        subprocess.run([script, *arguments], env={**os.environ, **variables}, check=True)
        outputs = dict(line.split("=", 1) for line in output.read_text().splitlines())
        return outputs, self.log.read_text().split()

    def key(self, **variables):
        return self.run("key", **variables)[0]["key"]

    def cache(self):
        return Path(self.run("key")[0]["directory"])

    def provide(self):
        outputs, work = self.run("restore", self.cache())
        if outputs["restored"] == "false":
            work += self.run("compile", self.cache())[1]
        assert (self.cache() / "bin/retsim").read_bytes() == RETSIM.read_bytes()
        return work


def test_the_key_changes_with_whatever_determines_the_binary(tmp_path):
    job = Job(tmp_path)
    keys = [job.key(), job.key(ImageVersion="another"), job.key(CXXFLAGS="-Danother")]
    for name in BUILD_INPUTS:
        (job.action / name).write_text("changed")
        keys.append(job.key())
    (job.action / "model/any.hpp").rename(job.action / "model/any.cpp")
    keys.append(job.key())
    assert len(set(keys)) == len(keys)


def test_the_key_ignores_the_checkouts_place_and_what_a_job_adds_to_it(tmp_path):
    first, second = Job(tmp_path / "first"), Job(tmp_path / "second")
    for name in ("docs/any.md", "tests/any.cpp", "build/retsim", "shards/1/result.json"):
        executable(second.action / name, "")
    assert first.key() == second.key()


@pytest.fixture
def restored_job(tmp_path):
    """A job whose cache was filled by an earlier one."""
    first, second = Job(tmp_path / "first"), Job(tmp_path / "second")
    assert first.provide() == ["compile"]
    shutil.copytree(first.cache(), second.cache())
    return second


@pytest.mark.skipif(not shutil.which("dpkg-query"), reason="packages are installed only with apt")
def test_a_cached_build_needs_only_run_time_packages(restored_job):
    work = {word.split(":")[0] for word in restored_job.provide()}
    assert {"install", "tzdata", "libc6"} <= work
    assert [word for word in work if word in ("compile", "g++") or word.endswith("-dev")] == []


def test_a_cached_build_that_does_not_run_is_replaced(restored_job):
    (restored_job.cache() / "bin/retsim").write_text("")
    assert "compile" in restored_job.provide()
