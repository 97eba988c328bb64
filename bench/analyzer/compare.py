"""Summarises a saved run of the analyzer's benchmark, or compares it with a baseline.

What is compared is retsim's cost as a share of a peer's in the same run, so that a baseline from
one machine still means something on another.
"""

import argparse
import json
import math
import statistics
import sys
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

FORMAT = "1"  # Every later release must still read tests/formats/baseline-1.json.
LARGEST_FILE = 16 << 20
SECONDS_PER_UNIT = {"ns": 1e-9, "us": 1e-6, "ms": 1e-3, "s": 1.0}
# A floor measures the machine, and the per-database loop is retsim's own code.
PEERS = ("duckdb", "polars", "own-query", "plain-loop", "spin", "yardstick")
LEAST_TOLERANCE = 0.10
MOST_TOLERANCE = 0.50  # With more noise than this, seeing no regression means nothing.
NOISE_OF_FEW_SAMPLES = 0.08
STANDARD_ERRORS = 3
REMEDY = "Give a file saved by `./dev bench analyzer --save`."


class BadRun(Exception):
    """The file is not a saved run."""


class Key(NamedTuple):
    family: str
    measure: str  # "time" or "memory"
    size: int
    series: str


@dataclass(frozen=True)
class Estimate:
    value: float
    noise: float  # The relative standard error.

    @staticmethod
    def of(samples: Sequence[float]) -> Estimate:
        median = statistics.median(samples)
        if len(samples) < 3:
            return Estimate(median, NOISE_OF_FEW_SAMPLES)
        # From the median absolute deviation, which one disturbed repetition does not move.
        deviation = 1.48 * statistics.median(abs(sample - median) for sample in samples)
        return Estimate(median, 1.25 * deviation / math.sqrt(len(samples)) / median)

    def over(self, other: Estimate) -> Estimate:
        return Estimate(self.value / other.value, math.hypot(self.noise, other.noise))


Run = dict[Key, Estimate]


def samples_in(row: dict[str, Any]) -> Iterator[tuple[Key, float]]:
    family, series, size = row["run_name"].split("/")[:3]
    if row.get("error_occurred"):
        raise ValueError(f"{family}/{series}/{size} failed: {row.get('error_message')}")
    costs = {"time": row["real_time"] * SECONDS_PER_UNIT[row["time_unit"]]}
    if "peak_bytes" in row:
        costs["memory"] = row["peak_bytes"]
    for measure, cost in costs.items():
        if not 1e-12 < cost < 1e18:
            raise ValueError(f"{family}/{series}/{size} has a {measure} of {cost!s:.20}")
        yield Key(family, measure, int(size.partition(":")[2]), series), cost


def load(path: Path) -> Run:
    samples: dict[Key, list[float]] = defaultdict(list)
    try:
        with path.open("rb") as file:
            content = file.read(LARGEST_FILE + 1)
        if len(content) > LARGEST_FILE:
            raise ValueError("it is larger than 16 MiB")
        saved = json.loads(content)
        version = saved["context"]["retsim_bench_format"]
        if version != FORMAT:
            raise BadRun(
                f"{path}: its format is {version!r}, and this release reads only {FORMAT!r}. "
                "Compare with the release that saved it, or a later one."
            )
        for row in saved["benchmarks"]:
            if row["run_type"] == "iteration":
                for key, cost in samples_in(row):
                    samples[key].append(cost)
    except OSError as error:
        raise BadRun(f"{path}: {error.strerror}. {REMEDY}") from error
    except KeyError as error:
        raise BadRun(f"{path}: it lacks {error}. {REMEDY}") from error
    except (ValueError, TypeError, AttributeError, OverflowError, RecursionError) as error:
        raise BadRun(f"{path}: {error}. {REMEDY}") from error
    return {key: Estimate.of(costs) for key, costs in sorted(samples.items())}


def leads(run: Run) -> Run:
    """Each peer's cost over retsim's: higher is better."""
    return {
        key: cost.over(run[key._replace(series="retsim")])
        for key, cost in run.items()
        if key.series in PEERS and key._replace(series="retsim") in run
    }


def print_table(rows: Sequence[Sequence[str]]) -> None:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for row in rows:
        cells = (cell.ljust(width) for cell, width in zip(row, widths, strict=True))
        print("  ".join(cells).rstrip())


def labels(key: Key) -> list[str]:
    return [key.family, key.measure, f"{key.size:,}", key.series]


def summarise(run: Run) -> None:
    rows = [["input", "measure", "size", "series", "median", "noise", "over retsim's", "growth"]]
    for key, cost in run.items():
        own = run.get(key._replace(series="retsim")) if key.series != "retsim" else None
        tenth = run.get(key._replace(size=key.size // 10))
        median = f"{cost.value:.3f} s" if key.measure == "time" else f"{cost.value / 1e6:.0f} MB"
        ratios = [f"{cost.value / other.value:.2f}x" if other else "" for other in (own, tenth)]
        rows.append([*labels(key), median, f"{cost.noise:.1%}", *ratios])
    print_table(rows)
    print("Growth is the cost over that at a tenth of the size.")


def verdict_on(change: float, tolerance: float) -> str:
    if change > 1 + tolerance:
        return "REGRESSION"
    if tolerance > MOST_TOLERANCE:
        return "too noisy"
    return "better" if 1 / change > 1 + tolerance else "same"


def compare(baseline: Run, run: Run) -> bool:
    before, after = leads(baseline), leads(run)
    rows = [["input", "measure", "size", "peer", "lead", "lead now", "cost", "allowed", "verdict"]]
    for key, old in before.items():
        if key not in after:
            rows.append([*labels(key), f"{old.value:.2f}x", "", "", "", "not run"])
            continue
        change = old.over(after[key])
        tolerance = max(LEAST_TOLERANCE, STANDARD_ERRORS * change.noise)
        figures = [f"{old.value:.2f}x", f"{after[key].value:.2f}x", f"{change.value - 1:+.0%}"]
        verdict = verdict_on(change.value, tolerance)
        rows.append([*labels(key), *figures, f"+{tolerance:.0%}", verdict])
    print_table(rows)

    verdicts = [row[-1] for row in rows[1:]]
    regressions = verdicts.count("REGRESSION")
    judged = regressions + verdicts.count("same") + verdicts.count("better")
    if judged == 0:
        print("FAIL: nothing to compare. Both runs need retsim and a peer at one size, with little")
        print("noise. Run again on an idle machine, with the same --largest.")
    else:
        print(f"{'FAIL' if regressions else 'PASS'}: {regressions} of {judged} ratios regressed.")
    return judged > 0 and regressions == 0


def main() -> int:
    parser = argparse.ArgumentParser(prog="./dev bench analyzer compare", description=__doc__)
    parser.add_argument("baseline", type=Path, nargs="?")
    parser.add_argument("run", type=Path)
    arguments = parser.parse_args()
    try:
        run = load(arguments.run)
        if arguments.baseline is None:
            summarise(run)
            return 0
        return 0 if compare(load(arguments.baseline), run) else 1
    except BadRun as error:
        print(error, file=sys.stderr)
        return 2


if __name__ == "__main__":
    sys.exit(main())
