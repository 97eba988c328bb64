"""The processes that the checks talk to, and the count of what they found."""

import json
import subprocess
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

Json = dict[str, Any]

ROOT = Path(__file__).resolve().parents[3]
RETSIM = ROOT / "build" / "retsim"
SPARK_ADAPTER = ROOT / "adapters" / "spark" / "run"


def to_text(at: datetime) -> str:
    return at.astimezone(UTC).isoformat().replace("+00:00", "Z")


class Peer:
    """A process that speaks the protocol."""

    def __init__(self, process: subprocess.Popen[str]) -> None:
        assert process.stdin and process.stdout
        self.requests, self.replies = process.stdin, process.stdout

    def ask(self, request: Json) -> Json:
        print(json.dumps(request), file=self.requests, flush=True)
        line = self.replies.readline()
        if not line:
            raise SystemExit(f"The process ended without answering {json.dumps(request)}")
        reply: Json = json.loads(line)
        return reply


@contextmanager
def start(*command: str | Path) -> Iterator[Peer]:
    pipe = subprocess.PIPE
    with subprocess.Popen(command, stdin=pipe, stdout=pipe, encoding="utf-8") as process:
        yield Peer(process)


@dataclass(kw_only=True)
class Tally:
    seen: Counter[str] = field(default_factory=Counter)
    differences: int = 0

    def reach(self, situation: str, reached: object = True) -> None:
        """Counts a situation. One that is named here but never reached fails the run."""
        self.seen[situation] += bool(reached)

    def note(self, situation: str, reached: object) -> None:
        """Counts a situation that a run need not reach."""
        if reached:
            self.seen[situation] += 1

    def compare(self, case: Json, *, engine: Json, expected: Json) -> None:
        keys = [key for key in expected if engine[key] != expected[key]]
        if keys:
            self.differences += 1
            print(f"DIFFERENT {json.dumps(case)}")
        for key in keys:
            print(f"  {key}: the engine gave {engine[key]!r}, not {expected[key]!r}", flush=True)

    def counts(self) -> str:
        return ", ".join(f"{situation}: {count}" for situation, count in self.seen.items())


@dataclass
class Rig(Tally):
    engine: Peer
    model: Peer  # The openhouse variant.
    reference: Peer
    storage: Path  # The folder that holds the engine's files.
    saved_tables: Path
    recorded: list[Json] = field(default_factory=list)

    def record(self, request: Json, engine: Json) -> None:
        self.recorded.append({"request": request, "expect": engine})
