"""Clocks for calls and for whole processes."""

import os
import subprocess
import sys
import time
from pathlib import Path

from threadpoolctl import threadpool_limits

SPEAKERID = str(Path(sys.executable).with_name("speakerid"))
THREAD_SETTINGS = ({}, {"OMP_NUM_THREADS": "1"})


def best_seconds(work, repeats=5):
    def once():
        start = time.perf_counter()
        work()
        return time.perf_counter() - start

    return min(once() for _ in range(repeats))


def best_of_thread_settings(work, repeats=5):
    timings = []
    for threads in (None, 1):
        with threadpool_limits(threads):
            timings.append(best_seconds(work, repeats))
    return min(timings)


def run(*command, environment=None):
    """The seconds and the peak megabytes of a whole process."""
    start = time.perf_counter()
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    process = subprocess.Popen(list(map(str, command)), env=os.environ | (environment or {}), **quiet)
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode:
        raise subprocess.CalledProcessError(process.returncode, command[:6])
    return time.perf_counter() - start, usage.ru_maxrss / 1024


def report(work, ours, unit="s", **peers):
    """One line: our figure, and how many times as long each peer took."""
    ratios = "".join(f"   {name} {theirs:.4g} {unit} = {theirs / ours:.1f} x" for name, theirs in peers.items())
    print(f"{work:58} {ours:8.4g} {unit}{ratios}", flush=True)
