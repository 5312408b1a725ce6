"""What the benchmarks share: clocks, taking turns, and the form of a result. Importing it finds the tests' helpers."""

import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

import offline  # noqa: F401

ROOT = Path(__file__).resolve().parents[2]
SHARED = ROOT.parent / "shared"
sys.path += [str(ROOT / "tests/cli"), str(ROOT / "tests/oracles")]

OURS = "ocrprep"
# A Python peer must find its bytecode, which not every installer writes. Its first run puts that here.
ENVIRONMENT = {"PYTHONDONTWRITEBYTECODE": "", "PYTHONPYCACHEPREFIX": str(ROOT / "build/python/bytecode")}


class Usage(NamedTuple):
    seconds: float
    cpu_seconds: float | None = None
    megabytes: float | None = None  # peak resident memory


def least_time(work, clock=time.thread_time):
    """The best of a few runs in this process. CPU time is the default, since other programs disturb it less."""
    times = []
    for _ in range(5):
        start = clock()
        work()
        times.append(clock() - start)
    return Usage(min(times))


def run_program(command):
    """Its usage and its output. GNU time starts it, since a child of ours would inherit our peak memory."""
    with tempfile.NamedTemporaryFile("r") as report:
        timed = ["/usr/bin/time", "--quiet", "--format=%U %S %M", f"--output={report.name}", *map(str, command)]
        start = time.perf_counter()
        result = subprocess.run(timed, capture_output=True, text=True, env=os.environ | ENVIRONMENT)
        seconds = time.perf_counter() - start
        if result.returncode != 0:
            sys.exit(f"{command[0]} failed:\n{result.stderr}")
        user, system, kilobytes = map(float, report.read().split())
    return Usage(seconds, user + system, kilobytes / 1024), result


def corpus_pages(folder, every=1):
    pages = sorted(path for path in folder.rglob("*") if path.suffix.lower() in (".png", ".jpg", ".jpeg"))
    if not pages:
        sys.exit(f"{folder} holds no PNG or JPEG pages: name a folder with --corpus")
    return pages[::every]


def describe(usages):
    seconds = statistics.median(usage.seconds for usage in usages)
    text = f"{seconds:.2f} s" if seconds >= 1 else f"{seconds * 1000:.{2 if seconds < 0.01 else 1}f} ms"
    return text if usages[0].megabytes is None else f"{text}, {max(usage.megabytes for usage in usages):.0f} MB"


def compare(title, sides, rounds):
    """Each side is a function that returns a Usage, and the first is ours. They take turns, so that a machine which
    slows down does so for all. Prints each peer's time over ours: the rounds' median, least and most."""
    turns = [[run() for run in sides.values()] for _ in range(rounds)]
    results = dict(zip(sides, zip(*turns, strict=True), strict=True))
    (own_name, own), *peers = results.items()
    line = f"{title}: {own_name} {describe(own)}"
    for name, usages in peers:
        ratios = sorted(theirs.seconds / ours.seconds for ours, theirs in zip(own, usages, strict=True))
        line += f"; {name} {describe(usages)}, {statistics.median(ratios):.2f} times"
        line += f" ({ratios[0]:.2f} to {ratios[-1]:.2f})"
    print(line, flush=True)
    return results


def compare_calls(title, ours, peers, rounds):
    """For functions that run on this thread."""
    calls = {OURS: ours} | peers
    compare(title, {name: lambda call=call: least_time(call) for name, call in calls.items()}, rounds)
