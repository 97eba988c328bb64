"""The dev script, with mocks of the package manager."""

import os
import subprocess

import pytest
from conftest import ROOT


def install_mocks(directory, programs):
    """Returns an environment in which each program runs the given shell script."""
    for name, script in programs.items():
        (directory / name).write_text(f"#!/bin/sh\n{script}\n")
        (directory / name).chmod(0o755)
    return {**os.environ, "PATH": f"{directory}:{os.environ['PATH']}"}


def run_dev(*arguments, env=None):
    return subprocess.run([ROOT / "dev", *arguments], env=env, capture_output=True, text=True)


def test_it_lists_the_packages_that_it_cannot_install(tmp_path):
    programs = {
        "dpkg-query": 'case "$*" in *libtbb-dev | *catch2) exit 1 ;; *) echo installed ;; esac',
        "apt-get": "exit 100",
        "sudo": "exit 1",
    }
    done = run_dev("build", env=install_mocks(tmp_path, programs))
    assert done.returncode == 2
    assert done.stderr.endswith("As root, run: apt-get install catch2 libtbb-dev\n")


def test_an_old_cmake_is_refused(tmp_path):
    done = run_dev("build", env=install_mocks(tmp_path, {"cmake": "echo cmake version 3.25.1"}))
    assert done.returncode == 2
    assert "4.4" in done.stderr and "3.25.1" in done.stderr


def test_an_unknown_check_lists_the_known_ones():
    done = run_dev("release-check", "nope")
    assert done.returncode == 2
    assert "tests/release/asan.sh" in done.stderr


@pytest.fixture
def upgrade_tzdata(tmp_path):
    """Runs the function with an apt whose index offers 2025b until it is updated to 2026f."""
    (tmp_path / "index").write_text("2025b-0")

    def run(installed, is_online=True):
        (tmp_path / "installed").write_text(installed)
        (tmp_path / "log").write_text("")
        install = 'if [ "$1" = update ]; then echo 2026f-0 >index; else cp index installed; fi'
        programs = {
            "sudo": '[ "$1" != --non-interactive ] || shift; exec "$@"',
            "dpkg-query": "cat installed",
            "apt-cache": 'echo "  Candidate: $(cat index)"',
            "apt-get": f'echo "$1" >>log; {install if is_online else "exit 100"}',
        }
        script = 'set -euo pipefail; source "$0"; upgrade_tzdata'
        done = subprocess.run(
            ["bash", "-c", script, ROOT / "scripts/packages.sh"],
            env=install_mocks(tmp_path, programs),
            cwd=tmp_path,
            capture_output=True,
            text=True,
            check=True,
        )
        return (tmp_path / "log").read_text().split(), done.stderr

    return run


def test_old_tzdata_is_upgraded_and_then_checked_once_a_day(upgrade_tzdata, tmp_path):
    assert upgrade_tzdata("2025b-0")[0] == ["update", "install"]
    assert upgrade_tzdata("2026f-0") == ([], "")
    os.utime(tmp_path / "build/tzdata-version", (0, 0))
    assert upgrade_tzdata("2026f-0") == (["update"], "")
    assert upgrade_tzdata("2026b-0")[0] == ["update", "install"]


def test_tzdata_that_cannot_be_checked_gives_a_warning(upgrade_tzdata):
    commands, warning = upgrade_tzdata("2025b-0", is_online=False)
    assert commands == ["update"]
    assert "2025b-0" in warning and "apt-get install tzdata" in warning
