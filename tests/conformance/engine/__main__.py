"""Exits 0 if retsim and the engine agree, 1 if they differ, 3 if a situation was never reached."""

import argparse
import json
import os
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from random import Random

from . import audit, defects, retention, tables, vacuum
from .harness import RETSIM, SPARK_ADAPTER, Rig, Tally, start

# Each part, with its number of generated cases in CI.
GENERATED: dict[str, tuple[Callable[[Rig, Random], None], int]] = {
    "cutoffs": (retention.check_cutoffs, 600),
    "delete": (retention.check_delete, 120),
    "vacuum": (vacuum.check, 40),
    "audit": (audit.check, 4),
    "tables": (tables.check, 24),
}
PARTS = ["defects", *GENERATED]


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="tests/conformance/spark.sh", description=__doc__)
    parser.add_argument("--only", choices=PARTS, action="append", help="run this part")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument(
        "--scale",
        type=int,
        default=1 if os.environ.get("CI") else 5,
        help="multiplies the number of cases (default: 1 in CI, else 5)",
    )
    parser.add_argument("--record", type=Path, help="save the engine's answers in this file")
    parser.add_argument("--save-tables", type=Path, help="keep the generated tables in this folder")
    parser.add_argument("--judge-tables", type=Path, help="only judge those again, without Spark")
    return parser.parse_args()


def run_part(rig: Rig, part: str, seed: int, scale: int) -> bool:
    """Returns whether the part reached every situation that it looks for."""
    started = time.monotonic()
    rig.seen.clear()
    if part == "defects":
        defects.check(rig)
    else:
        check, cases = GENERATED[part]
        for case in range(cases * scale):
            check(rig, Random(f"{seed} {part} {case}"))
    print(f"{part} ({time.monotonic() - started:.0f} s): {rig.counts()}", flush=True)
    return bool(rig.seen) and all(rig.seen.values())


def conclude(tally: Tally, reached: bool) -> int:
    if tally.differences:
        print(f"fail: retsim and the engine differ in {tally.differences} cases")
        return 1
    if not reached:
        print("unknown: a situation was never reached; raise --scale")
        return 3
    print("pass: retsim and the engine agree")
    return 0


def judge_saved_tables(folder: Path) -> int:
    tally = Tally()
    for case in sorted(folder.glob("*/case.json")):
        tables.judge(tally, case.parent)
    print(f"tables: {tally.counts()}")
    return conclude(tally, bool(tally.seen) and all(tally.seen.values()))


def main() -> int:
    arguments = parse_arguments()
    if arguments.judge_tables:
        return judge_saved_tables(arguments.judge_tables)
    with (
        tempfile.TemporaryDirectory(prefix="retsim-") as storage,
        start(SPARK_ADAPTER, storage) as engine,
        start(RETSIM, "eval", "--variant", "openhouse") as model,
        start(RETSIM, "eval") as reference,
    ):
        tzdata = [peer.ask({"op": "hello"})["tzdata"] for peer in (engine, model)]
        print(f"Seed {arguments.seed}; tzdata {tzdata[0]} in the JDK and {tzdata[1]} in retsim")
        saved_tables = arguments.save_tables or Path(storage, "_saved")
        rig = Rig(engine, model, reference, Path(storage), saved_tables)
        parts = arguments.only or PARTS
        reached = [run_part(rig, part, arguments.seed, arguments.scale) for part in parts]
    if arguments.record:
        lines = (json.dumps(each, separators=(",", ":")) + "\n" for each in rig.recorded)
        arguments.record.write_text("".join(lines))
    return conclude(rig, all(reached))


sys.exit(main())
