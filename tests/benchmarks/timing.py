"""Times a call, or a whole process with its peak memory (on Linux and macOS)."""

import json
import subprocess
import sys
import time
from dataclasses import dataclass

# A child inherits its parent's peak memory, so a small process has to stand between it and the benchmark.
_GO_BETWEEN = """
import json, resource, subprocess, sys, time
start = time.perf_counter()
ran = subprocess.run(sys.argv[1:], stdout=subprocess.PIPE, text=True, check=True, timeout=300)
seconds = time.perf_counter() - start
peak = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss * (1 if sys.platform == "darwin" else 1024)
print(json.dumps([seconds, peak, ran.stdout]))
"""


@dataclass(frozen=True)
class Run:
    seconds: float
    peak_bytes: int
    output: str


def time_call(call):
    start = time.perf_counter()
    call()
    return time.perf_counter() - start


def time_module(module, *arguments):
    command = [sys.executable, "-c", _GO_BETWEEN, sys.executable, "-m", module, *map(str, arguments)]
    return Run(*json.loads(subprocess.run(command, stdout=subprocess.PIPE, check=True).stdout))
