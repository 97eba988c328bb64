"""The twin: a second implementation of the reference rules, which shares no code with retsim.

It is what the gate is tried on. Each name given applies one edit from edits/ to its source:

    retsim verify --against 'python3 tests/adapter/twin/main.py ignores-skipped-dates'
"""

import argparse
import sys
import time
import tomllib
import types
from pathlib import Path

HERE = Path(__file__).resolve().parent
MODULES = ["clocks", "labels", "retention", "schedule", "vacuum", "iceberg"]


def all_edits():
    """By name: `module`, `old` and `new`, and the `file` of edits/ that it is from."""
    return {
        name: edit | {"file": path.stem}
        for path in sorted(HERE.glob("edits/*.toml"))
        for name, edit in tomllib.loads(path.read_text()).items()
    }


def load(module, edits):
    path = HERE / f"{module}.py"
    source = path.read_text()
    for edit in edits:
        if edit.get("module", edit["file"]) == module:
            assert source.count(edit["old"]) == 1, f"{edit['old']!r} must occur once in {path.name}"
            source = source.replace(edit["old"], edit["new"])
    sys.modules[module] = types.ModuleType(module)
    exec(compile(source, path, "exec"), vars(sys.modules[module]))
    return sys.modules[module]


def adapted(handler, seconds):
    """The twin refuses by ValueError."""
    from retsim_adapter import Refused

    def answer(request):
        if seconds:
            time.sleep(seconds)
        try:
            return handler(request)
        except ValueError as why:
            raise Refused(str(why)) from why

    return answer


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("edits", nargs="*")
    parser.add_argument("--ops", default="zone,format,retention,schedule,vacuum")
    parser.add_argument("--delay-ms", type=float, default=0)
    parser.add_argument("--tzdata", help="the release to claim")
    options = parser.parse_args()

    sys.dont_write_bytecode = True
    sys.path.append(str(HERE.parents[2] / "adapters" / "python"))
    from retsim_adapter import serve

    known = all_edits()
    edits = [known[name] for name in options.edits]
    _, labels, retention, schedule, vacuum, iceberg = (load(module, edits) for module in MODULES)
    handlers = {
        "zone": labels.answer_zone,
        "format": labels.answer_format,
        "retention": retention.answer,
        "schedule": schedule.answer,
        "vacuum": vacuum.answer,
        "expire": iceberg.answer_expire,
        "orphans": iceberg.answer_orphans,
    }
    offered = {op: adapted(handlers[op], options.delay_ms / 1000) for op in options.ops.split(",")}
    serve("twin", offered, tzdata=options.tzdata)


if __name__ == "__main__":
    main()
