"""The names that programs outside retsim rely on, as the built program shows them.

`python3 tests/released/surface.py > tests/released/surface-N.txt` records a release.
"""

import json
import os
import re
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
RETSIM = Path(os.environ.get("RETSIM", ROOT / "build" / "retsim"))
QUICK = "--effort quick --no-self-test"

# Between them, these print every JSON key.
JSON_COMMANDS = {
    "analyze": "analyze {fleet} --now 2026-01-10T00:00Z --variant openhouse-merged",
    "analyze one table": "analyze {fleet} --now 2026-01-10T00:00Z --table db183.t550",
    "audit": "audit examples/table --inventory inventory.csv --now 2026-08-10T02:00Z",
    "audit a variant": "audit examples/table --inventory inventory.csv --now 2026-08-09T20:00Z "
    "--variant openhouse --keep 2d --zone Asia/Tokyo --opt-in",
    "audit a fleet": "audit tests/tables --inventory inventory.csv --now 2026-08-10T02:00Z",
    "diff": "diff reference breaker-never-resets --effort quick",
    "explain retention": "explain retention --variant openhouse --keep 1h --pattern yyyy-MM-dd-HH "
    "--zone America/Los_Angeles --now 2024-03-10T10:00Z",
    "explain schedule": "explain schedule --now 2026-01-10T00:00Z --history SUCCESS,25h",
    "explain vacuum": "explain vacuum --now 2026-08-10T12:00Z --snapshot 10d --snapshot 1h",
    "list": "list",
    "report": "report tests/formats/report-1.json",
    "run": "run --variant stale-expiry-retried scenarios/quirks/stale-expiry-retried.yaml",
    "verify": f"verify --variant spring-forward-short --only never-delete-early {QUICK}",
}
# The keys of these objects are data, such as zones.
MAPS = {"coverage", "highest", "not_checked", "probes", "self_tests", "totals", "years_by_zone"}


def retsim(arguments: str) -> str:
    command = [str(RETSIM), *arguments.split()]
    return subprocess.run(command, cwd=ROOT, stdout=subprocess.PIPE, text=True).stdout


def flags() -> Iterator[str]:
    listed = retsim("--help").split("Commands:")[1].split("\n\n")[0]
    for command in re.findall(r"^  (\S+(?: \S+)?)  ", listed, re.MULTILINE):
        yield f"command {command}"
        for flag in re.findall(r"^  (--[a-z-]+)", retsim(f"{command} --help"), re.MULTILINE):
            yield f"flag {command} {flag}"


def catalogue() -> Iterator[str]:
    for topic, entries in json.loads(retsim("list --format json")).items():
        for entry in entries:
            yield f"name {topic} {entry['name']}"
            for kind in entry.get("kinds", []):
                yield f"cause {entry['name']}: {kind}"


def paths_in(value: object, path: str) -> Iterator[str]:
    if isinstance(value, list):
        for item in value:
            yield from paths_in(item, path)
    elif isinstance(value, dict):
        is_map = path.rpartition(".")[2] in MAPS
        for key, member in value.items():
            yield from paths_in(member, f"{path}.{'*' if is_map else key}")
    yield path


def json_keys() -> Iterator[str]:
    with tempfile.TemporaryDirectory() as folder:
        retsim(f"fleet {folder}/fleet --tables 1000")
        for name, command in JSON_COMMANDS.items():
            output = retsim(command.format(fleet=f"{folder}/fleet") + " --format json")
            yield from (f"key {name} {path}" for path in paths_in(json.loads(output), "") if path)


def libraries() -> Iterator[str]:
    action = (ROOT / "action.yml").read_text().split("\nruns:")[0].split("\ninputs:")[1]
    yield from (f"action {name}" for name in re.findall(r"^  ([\w-]+):", action, re.MULTILINE))
    python = (ROOT / "adapters/python/retsim_adapter.py").read_text()
    for name in re.findall(r"^(?:def |class )?([A-Za-z]\w*)(?:\(| =)", python, re.MULTILINE):
        yield f"python {name}"
    for java in sorted((ROOT / "adapters/java/library/src").rglob("*.java")):
        for name in re.findall(r"public [^=;(){]*?(\w+) ?(?:\(|\{|extends)", java.read_text()):
            yield f"java {java.stem}.{name}"


def surface() -> set[str]:
    return {*flags(), *catalogue(), *json_keys(), *libraries()}


if __name__ == "__main__":
    sys.stdout.writelines(f"{line}\n" for line in sorted(surface()))
