"""Timing and reporting for every suite."""

import os
import statistics
import subprocess
import sys
import time
from pathlib import Path

ROOT = Path(__file__).parent.parent
DATA = Path(os.environ.get("RULEC_TEST_DATA", ROOT.parent / "shared" / "data"))
RULEC = [sys.executable, "-m", "rulec"]

# A child's peak memory starts from its parent's, so a small process of its own starts the one being measured.
_MEASURE = """
import resource, subprocess, sys, time
start = time.perf_counter()
subprocess.run(sys.argv[1:], check=True, stdout=subprocess.DEVNULL)
print(time.perf_counter() - start, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)
"""


def seconds(work, repeats=3):
    """The best of several runs, since other load only ever adds time."""
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return min(times)


def process(*command, repeats=1, folder=ROOT):
    """The best time of a whole process, and its peak memory in MB."""
    call = [sys.executable, "-S", "-c", _MEASURE, *map(str, command)]
    runs = [subprocess.run(call, capture_output=True, text=True, cwd=folder) for _ in range(repeats)]
    if runs[0].returncode:
        raise RuntimeError(runs[0].stderr)
    elapsed, peak = min(tuple(map(float, run.stdout.split())) for run in runs)
    return elapsed, peak / (2**20 if sys.platform == "darwin" else 2**10)


def report(work, figure, target="", met=None):
    verdict = "" if met is None else "met" if met else "MISSED"
    print(f"{work:<58} {figure:<48} {target:<14} {verdict}".rstrip(), flush=True)


def compare(work, ours, peer, theirs, target=None):
    """Reports how many times as fast as a peer rulec is, and returns that ratio."""
    ratio = theirs / ours
    figure = f"{duration(ours)}; {peer} {duration(theirs)}; {ratio:.2f}x"
    report(work, figure, f"{target:g}x" if target else "", ratio >= target if target else None)
    return ratio


def overall(work, ratios, target):
    mean = statistics.geometric_mean(ratios)
    report(work, f"{mean:.2f}x in geometric mean", f"{target:g}x", mean >= target)


def duration(time):
    scale, unit = next(
        (scale, unit) for scale, unit in [(1, "s"), (1e-3, "ms"), (1e-6, "µs"), (0, "")] if time >= scale
    )
    return f"{time / scale:.3g} {unit}" if scale else f"{time * 1e9:.3g} ns"
