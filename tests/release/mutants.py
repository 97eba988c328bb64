"""Mutates the model mechanically, and counts the mutants that the quick gate or the proof reports.

Run from the root, after the build. The sources and the build are left as they are.
"""

import argparse
import json
import random
import re
import shlex
import signal
import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path

BUILD = Path("build").resolve()

# The rules that the gate judges, each with the invariants to try first: that is only quicker.
RETENTION = "never-delete-early"
VACUUM = "history-kept,gated"
ANALYZER = "cadence-respected"
SOURCES = {
    "model/retention/cutoff.cpp": RETENTION,
    "model/retention/decide.cpp": RETENTION,
    "model/time/readings.cpp": RETENTION,
    "model/vacuum/backup.cpp": VACUUM,
    "model/vacuum/expiry.cpp": VACUUM,
    "model/vacuum/orphans.cpp": VACUUM,
    "model/vacuum/plan.cpp": VACUUM,
    "model/vacuum/rules.cpp": VACUUM,
    "model/analyzer/decide.cpp": ANALYZER,
    "analyze/loop/ledger.cpp": ANALYZER,
    "model/analyzer/rules.cpp": ANALYZER,
}
# This file includes the sources that the proof compiles a second time.
PROOF_SOURCE = "properties/proof/symbolic/shipped.cpp"

GATE_ARGUMENTS = ("verify", "--effort", "quick", "--fail-fast")
GATE_CPU_SECONDS = 60
PROOF_CPU_SECONDS = 180

SWAPS = [
    (r" < ", " <= "),
    (r" < ", " > "),
    (r" <= ", " < "),
    (r" > ", " >= "),
    (r" > ", " < "),
    (r" >= ", " > "),
    (r" == ", " != "),
    (r" != ", " == "),
    (r" && ", " || "),
    (r" \|\| ", " && "),
    (r" \+ ", " - "),
    (r" - ", " + "),
    (r"std::min\(", "std::max("),
    (r"std::max\(", "std::min("),
    (r"\bif \((?![^()]*=[^=])", "if (false && "),
    (r"(?<=[( ])!(?=[a-z(])", ""),
]
# Lines that only explain a decision, check the program and not the table, or warm the cache.
NO_RULE = re.compile(r"^\s*(//|#|assert|template)|[dD]erivation|__builtin_prefetch")


class Outcome(StrEnum):
    """The result of checking a mutant. Of two results, the one declared first takes precedence."""

    REPORTED = "reported"
    CRASHED = "crashed"
    TIMED_OUT = "timed out"
    NO_VERDICT = "no verdict"
    SURVIVED = "survived"
    DOES_NOT_COMPILE = "does not compile"


@dataclass(frozen=True)
class Mutant:
    file: str
    number: int
    line: str

    def __str__(self) -> str:
        return f"{self.file}:{self.number}: {self.line.strip()}"


def rule_lines(text: str) -> Iterator[tuple[int, str]]:
    """The lines that take part in a decision."""
    return (
        (number, line)
        for number, line in enumerate(text.splitlines(), 1)
        if not NO_RULE.search(line)
    )


def mutations(line: str) -> Iterator[str]:
    code = re.sub(r'"(\\.|[^"])*"|//.*', lambda found: "_" * len(found[0]), line)
    for pattern, replacement in SWAPS:
        for found in re.finditer(pattern, code):
            yield line[: found.start()] + replacement + line[found.end() :]
    for found in re.finditer(r"(?<![\w'.])\d+(?=h\b|\b(?!['.]))", code):
        yield f"{line[: found.start()]}{int(found[0]) + 1}{line[found.end() :]}"


def all_mutants() -> list[Mutant]:
    return [
        Mutant(file, number, changed)
        for file in SOURCES
        for number, line in rule_lines(Path(file).read_text())
        for changed in mutations(line)
    ]


def is_compiled_by_proof(file: str) -> bool:
    return f'#include "{file}"' in Path(PROOF_SOURCE).read_text()


def find_translation_unit(file: str) -> tuple[list[str], str]:
    """Returns the compiler command and the text of the translation unit that includes `file`.

    The text includes each source by its path from the root, so that an overlay can replace it.
    """
    for entry in json.loads((BUILD / "compile_commands.json").read_text()):
        is_unity = "/Unity/" in entry["file"]
        text = Path(entry["file"]).read_text() if is_unity else f'#include "{entry["file"]}"\n'
        text = text.replace(f'"{Path.cwd()}/', '"')
        if f'"{file}"' in text:
            words = shlex.split(entry["command"])
            return words[: words.index("-o")], text
    sys.exit(f"{file} is not part of the build. Correct SOURCES.")


def build_mutant(mutant: Mutant, directory: Path) -> Path | None:
    """Returns a program that has the mutant in both the model and the proof.

    Returns None if the mutant does not compile.
    """
    lines = Path(mutant.file).read_text().splitlines()
    lines[mutant.number - 1] = mutant.line
    overlay = directory / "overlay"
    (overlay / mutant.file).parent.mkdir(parents=True)
    (overlay / mutant.file).write_text("\n".join(lines) + "\n")

    objects = []
    for file in [mutant.file, PROOF_SOURCE] if is_compiled_by_proof(mutant.file) else [mutant.file]:
        compiler, text = find_translation_unit(file)
        source = directory / Path(file).name
        source.write_text(text)
        objects.append(f"{source}.o")
        # NDEBUG disables the rules' own assertions, which would abort before a check could report.
        flags = ["-w", "-O1", "-DNDEBUG", "-iquote", str(overlay)]
        command = [*compiler, *flags, "-c", str(source), "-o", objects[-1]]
        if subprocess.run(command, cwd=BUILD, capture_output=True).returncode != 0:
            return None

    # The objects precede the libraries, so the linker ignores the original definitions.
    program = directory / "retsim"
    commands = subprocess.check_output(["ninja", "-t", "commands", "-s", "retsim"], cwd=BUILD)
    link = [
        word
        for word in shlex.split(commands.decode())
        # The dependency file belongs to the build, which must not come to depend on these objects.
        if word not in (":", "&&") and "--dependency-file" not in word
    ]
    output = link.index("-o")
    link[output : output + 2] = [*objects, "-o", str(program)]
    subprocess.run(link, cwd=BUILD, check=True)
    return program


def classify_exit(return_code: int, stderr: str) -> Outcome:
    match return_code:
        case 0:
            return Outcome.SURVIVED
        case 1:
            return Outcome.REPORTED
        case 3 if "out of memory" not in stderr:
            return Outcome.NO_VERDICT
        case _:
            return Outcome.TIMED_OUT if return_code == -signal.SIGXCPU else Outcome.CRASHED


def combine_outcomes(outcomes: Iterable[Outcome]) -> Outcome:
    return min(outcomes, key=list(Outcome).index)


def run_check(program: Path, cpu_seconds: int, *arguments: str) -> Outcome:
    # The soft limit sends SIGXCPU, which distinguishes a timeout from an OOM kill.
    limits = [f"--cpu={cpu_seconds}:{cpu_seconds + 10}", "--as=4000000000", "--core=0"]
    command = ["prlimit", *limits, str(program), *arguments, "--threads", "1"]
    finished = subprocess.run(command, capture_output=True, text=True, errors="replace")
    return classify_exit(finished.returncode, finished.stderr)


def run_gate(program: Path, first_invariants: str) -> Outcome:
    only = ("--only", first_invariants, "--no-self-test")
    outcome = run_check(program, GATE_CPU_SECONDS, *GATE_ARGUMENTS, *only)
    if outcome in (Outcome.SURVIVED, Outcome.NO_VERDICT):
        return run_check(program, GATE_CPU_SECONDS, *GATE_ARGUMENTS)
    return outcome


def run_proof(program: Path) -> Outcome:
    return run_check(program, PROOF_CPU_SECONDS, "prove")


def check_mutant(mutant: Mutant) -> dict[str, Outcome]:
    """Returns the outcome of each step that applies: "build" if it fails, or "gate" and "proof"."""
    with tempfile.TemporaryDirectory() as directory:
        program = build_mutant(mutant, Path(directory))
        if program is None:
            outcomes = {"build": Outcome.DOES_NOT_COMPILE}
        else:
            outcomes = {"gate": run_gate(program, SOURCES[mutant.file])}
            if is_compiled_by_proof(mutant.file):
                outcomes["proof"] = run_proof(program)
    summary = ", ".join(f"{step}: {outcome}" for step, outcome in outcomes.items())
    print(f"{summary:36}  {mutant}", flush=True)
    return outcomes


def format_counts(counts: Counter[Outcome]) -> str:
    return ", ".join(f"{outcome}: {counts[outcome]}" for outcome in Outcome)


def meets_floor(counts: Counter[Outcome], floor: float) -> bool:
    compiled_count = counts.total() - counts[Outcome.DOES_NOT_COMPILE]
    return compiled_count > 0 and counts[Outcome.REPORTED] >= floor * compiled_count


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--count", type=int, default=120, help="how many mutants to draw")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--only", default="", help="a regular expression for FILE:LINE")
    parser.add_argument("--floor", type=float, default=0.8, help="the minimum share to report")
    parser.add_argument("--jobs", type=int, default=2)
    arguments = parser.parse_args()

    possible = all_mutants()
    drawn = random.Random(arguments.seed).sample(possible, min(arguments.count, len(possible)))
    selected = [mutant for mutant in drawn if re.search(arguments.only, str(mutant))]

    program = BUILD / "retsim"
    if run_check(program, GATE_CPU_SECONDS, *GATE_ARGUMENTS) != Outcome.SURVIVED:
        sys.exit("The gate does not pass without a mutant. Run `retsim verify --effort quick`.")
    needs_proof = any(is_compiled_by_proof(mutant.file) for mutant in selected)
    if needs_proof and run_proof(program) != Outcome.SURVIVED:
        sys.exit("The proof does not pass without a mutant. Run `retsim prove`.")

    with ThreadPoolExecutor(arguments.jobs) as pool:
        results = list(pool.map(check_mutant, selected))
    print(f"Checked {len(selected)} of {len(possible)} possible mutants.")
    for step in ("gate", "proof"):
        step_counts = Counter(outcomes[step] for outcomes in results if step in outcomes)
        print(f"{step:7}  {format_counts(step_counts)}")
    counts = Counter(combine_outcomes(outcomes.values()) for outcomes in results)
    print(f"overall  {format_counts(counts)}")
    return 0 if meets_floor(counts, arguments.floor) else 1


if __name__ == "__main__":
    sys.exit(main())
