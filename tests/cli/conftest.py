import os
import shutil
import subprocess
import zoneinfo
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
RETSIM = Path(os.environ.get("RETSIM", ROOT / "build" / "retsim"))

# Python may bundle another tzdata release. The tests and the adapters that they start read the
# same zone rules as retsim.
ZONE_DIRECTORY = Path(os.environ.get("TZDIR", "/usr/share/zoneinfo")).resolve()
os.environ["PYTHONTZPATH"] = str(ZONE_DIRECTORY)
zoneinfo.reset_tzpath()

# A sanitizer reserves terabytes of address space, and cannot start under a cap on it.
SANITIZED = "RETSIM_SANITIZED" in os.environ
# Refusing oversized input must fit in this much memory and CPU time, or the process is killed.
CAPS = [] if SANITIZED else ["prlimit", f"--data={512 << 20}", "--cpu=20", "--core=0"]


def run_retsim(*arguments, status=0, stdin=None, env=None, cwd=ROOT, capped=False):
    """Runs retsim, checks its exit status unless `status` is None, and returns the process."""
    done = subprocess.run(
        [*(CAPS if capped else []), RETSIM, *map(str, arguments)],
        input=stdin or "",
        capture_output=True,
        encoding="utf-8",
        env={**os.environ, "PATH": f"{RETSIM.parent}:{os.environ['PATH']}", **(env or {})},
        cwd=cwd,
        timeout=600,
    )
    assert status is None or done.returncode == status, done.stdout[-4000:] + done.stderr[-4000:]
    return done


@pytest.fixture
def events(tmp_path):
    """A copy of the example table, free to be spoiled."""
    return Path(shutil.copytree(ROOT / "examples" / "table", tmp_path / "table"))


@pytest.fixture(scope="session")
def retsim():
    return run_retsim
