"""A correct client for every job, which shares no code with retsim and needs no package.

Each name given plants one bug from bugs.toml in its source. With --warm it is an adapter:

    retsim verify --client 'python3 tests/adapter/client/main.py asserts-nothing' --job expire
    retsim verify --against 'python3 tests/adapter/client/main.py --warm' --job expire
"""

import os
import sys
import tomllib
import types
from pathlib import Path

HERE = Path(__file__).resolve().parent
BUGS = tomllib.loads((HERE / "bugs.toml").read_text())


def load_jobs(bugs):
    sources = {name: (HERE / f"{name}.py").read_text() for name in ("lake", "cleanup", "writing")}
    for bug in bugs:
        old = BUGS[bug]["old"]
        assert "".join(sources.values()).count(old) == 1, f"{old!r} must occur once"
        sources = {name: text.replace(old, BUGS[bug]["new"]) for name, text in sources.items()}
    names = {}
    for name, source in sources.items():
        sys.modules[name] = types.ModuleType(name)
        exec(compile(source, name, "exec"), vars(sys.modules[name]))
        names |= vars(sys.modules[name])
    return names


def main(arguments):
    jobs = load_jobs([name for name in arguments if name != "--warm"])

    def run(request):
        env = request["env"]
        try:
            jobs[env["RETSIM_JOB"]](jobs["Lake"](env), env)
        except jobs["Failure"] as failure:
            return {"error": str(failure)}
        return {}

    if "--warm" not in arguments:
        sys.exit(run({"env": os.environ}).get("error"))
    sys.path.append(str(HERE.parents[2] / "adapters" / "python"))
    from retsim_adapter import serve

    serve("the test client", {"client": run})


if __name__ == "__main__":
    main(sys.argv[1:])
