"""Runs a retsim command, and tells its own CPU time and memory apart from its client's."""

import json
import os
import re
import subprocess
import sys
import tempfile
import time
from pathlib import Path

with tempfile.TemporaryFile() as output:
    started = time.monotonic()
    process = subprocess.Popen([*sys.argv[1:], "--format=json"], stdout=output)
    folder, peak_kb = Path("/proc", str(process.pid)), 0
    # Until it is reaped, a process that has ended still shows its times.
    while not os.waitid(os.P_PID, process.pid, os.WEXITED | os.WNOWAIT | os.WNOHANG):
        if found := re.search(r"VmHWM:\s*(\d+)", (folder / "status").read_text()):
            peak_kb = int(found[1])
        time.sleep(0.1)
    seconds = time.monotonic() - started
    ticks = [int(field) for field in (folder / "stat").read_text().split()[13:17]]
    process.wait()
    output.seek(0)
    result = json.load(output)

own, every = (sum(ticks[:count]) / os.sysconf("SC_CLK_TCK") for count in (2, 4))
runs = sum(method["totals"]["runs"] for method in result["coverage"].values())
print(" ".join(sys.argv[2:]))
print(
    f"  {result['verdict']}: {runs} runs before shrinking, {seconds:.0f} s, {every:.0f} CPU-s,"
    f" of which retsim's are {own / every:.1%}, in {peak_kb / 1024:.0f} MB"
)
for finding in result["findings"]:
    print(f"  {finding['invariant']}: {finding['cause']}")
