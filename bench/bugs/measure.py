"""Runs the gate on the Python twin with each planted bug, and with each harmless change.

Exits 1 if a bug escapes or a harmless change is flagged.
"""

import argparse
import json
import statistics
import subprocess
import sys
import time
import tomllib
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

TWIN = Path("tests/adapter/twin")
FIRST_FAILURE = "requests in all until one failed"
GROUPS = ["retention", "vacuum", "schedule", "fresh", "harmless"]


@dataclass
class Outcome:
    group: str
    name: str
    verdict: str
    findings: int
    first_failure: int | None  # The number of requests sent until the first failing one.
    seconds: float

    @property
    def as_expected(self) -> bool:
        return self.verdict == ("pass" if self.group == "harmless" else "fail")


def run_gate(group: str, name: str, options: argparse.Namespace) -> Outcome:
    adapter = f"python3 {TWIN}/main.py {name} --delay-ms {options.delay_ms}"
    command = [options.retsim, "verify", "--against", adapter, "--effort", "quick"]
    command += ["--seed", options.seed, "--format", "json"]
    started = time.monotonic()
    result = json.loads(subprocess.run(command, stdout=subprocess.PIPE, check=False).stdout)
    seconds = time.monotonic() - started
    firsts = [
        method["totals"][FIRST_FAILURE]
        for method in result["coverage"].values()
        if FIRST_FAILURE in method["totals"]
    ]
    outcome = Outcome(
        group, name, result["verdict"], len(result["findings"]), min(firsts, default=None), seconds
    )
    print(
        f"{'ok   ' if outcome.as_expected else 'WRONG'} {group:9} {name:40} {outcome.verdict:7} "
        f"{outcome.findings:2} findings {outcome.first_failure or '-':>6} requests"
        f" {seconds:5.1f} s",
        flush=True,
    )
    return outcome


def summary(group: str, outcomes: list[Outcome]) -> str:
    right = [outcome for outcome in outcomes if outcome.as_expected]
    verb = "passed" if group == "harmless" else "caught"
    text = f"{group}: {len(right)} of {len(outcomes)} {verb}"
    if firsts := [outcome.first_failure for outcome in right if outcome.first_failure]:
        findings = [outcome.findings for outcome in right]
        text += (
            f"; requests until caught: median {statistics.median(firsts):.0f}, most {max(firsts)}"
        )
        text += f"; findings: median {statistics.median(findings):.0f}, most {max(findings)}"
    return text + f"; median run {statistics.median(each.seconds for each in outcomes):.0f} s"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", help=f"edits, or groups: {', '.join(GROUPS)}")
    parser.add_argument("--delay-ms", default="20", help="slow each request down by this much")
    parser.add_argument("--seed", default="1")
    parser.add_argument("--jobs", type=int, default=6, help="gates to run at once")
    parser.add_argument("--retsim", default="build/retsim")
    options = parser.parse_args()

    edits = [
        (group, name)
        for group in GROUPS
        for name in tomllib.loads((TWIN / "edits" / f"{group}.toml").read_text())
        if not options.names or {group, name} & set(options.names)
    ]
    if not edits:
        parser.error("no edit or group has such a name")
    with ThreadPoolExecutor(options.jobs) as pool:
        outcomes = list(pool.map(lambda edit: run_gate(edit[0], edit[1], options), edits))
    for group in GROUPS:
        if members := [outcome for outcome in outcomes if outcome.group == group]:
            print(summary(group, members))
    return 0 if all(outcome.as_expected for outcome in outcomes) else 1


if __name__ == "__main__":
    sys.exit(main())
