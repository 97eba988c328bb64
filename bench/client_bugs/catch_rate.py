"""Runs the gate on tests/adapter/client with each planted bug. Exits 1 if one escapes."""

import argparse
import json
import subprocess
import sys
import tomllib
from pathlib import Path

CLIENT = Path("tests/adapter/client")


def is_caught(name: str, job: str, options: argparse.Namespace) -> bool:
    command = [options.retsim, "verify", "--against", f"python3 -B {CLIENT}/main.py --warm {name}"]
    command += ["--job", job, "--effort", options.effort, "--seed", options.seed]
    done = subprocess.run([*command, "--fail-fast", "--format=json"], stdout=subprocess.PIPE)
    result = json.loads(done.stdout)
    races = sum(method["totals"]["cases"] for method in result["coverage"].values())
    cause = next((finding["cause"] for finding in result["findings"]), "")
    print(f"{result['verdict']:7} {job:9} {name:44} {races:4} races  {cause}", flush=True)
    return done.returncode == 1


def main() -> int:
    bugs = tomllib.loads((CLIENT / "bugs.toml").read_text())
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", default=list(bugs), help="default: every bug")
    parser.add_argument("--effort", default="quick")
    parser.add_argument("--seed", default="1")
    parser.add_argument("--retsim", default="build/retsim")
    options = parser.parse_args()
    caught = sum(is_caught(name, bugs[name]["job"], options) for name in options.names)
    print(f"Caught {caught} of {len(options.names)}.")
    return int(caught < len(options.names))


if __name__ == "__main__":
    sys.exit(main())
