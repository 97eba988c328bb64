"""Runs a few lines of Python as a client."""

import sys
from pathlib import Path

from conftest import ROOT

CLIENT = f"{sys.executable} -B {ROOT}/tests/adapter/client/main.py"
TABLE = ROOT / "tests/conformance/client/table.yaml"

# `ask` returns a request's status and body. A warm probe runs its code for each request.
PRELUDE = """
import http.client, json, os, socket, sys, time
from pathlib import Path
host, port = os.environ["RETSIM_CATALOG"].removeprefix("http://").split(":")
table = "/v1/namespaces/db/tables/t"
def ask(method, target, body=None, headers={}):
    connection = http.client.HTTPConnection(host, port)
    connection.request(method, target, body, headers)
    reply = connection.getresponse()
    return reply.status, reply.read().decode(errors="replace")
def assert_refused(function, *arguments):
    try:
        function(*arguments)
    except OSError:
        return
    raise AssertionError(f"{function.__name__}{arguments} succeeded")
"""
WARM_LOOP = """
for line in sys.stdin:
    request = json.loads(line)
    if request["op"] == "client":
        exec({code!r})
    print(json.dumps({{"id": request["id"], "protocol": 1, "ops": ["client"]}}), flush=True)
"""


def write_probe(directory, code, is_warm=False, python=sys.executable):
    """Returns the option that runs `code` as a client."""
    script = Path(directory, "probe.py")
    script.write_text(PRELUDE + (WARM_LOOP.format(code=code) if is_warm else code))
    return f"{'--against' if is_warm else '--client'}={python} {script}"
