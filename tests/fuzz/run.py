"""Runs the fuzzers that `make fuzz` has built. An input that fails is saved beside them, as fuzz_NAME-crash-HASH."""

import argparse
import hashlib
import os
import re
import signal
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import seeds

NAMES = sorted(path.stem.removeprefix("fuzz_") for path in Path(__file__).parent.glob("fuzz_*.c"))


def cpu_seconds(process):
    fields = Path(f"/proc/{process.pid}/stat").read_text().rpartition(")")[2].split()
    return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")


def run_for(command, seconds, folder):
    """The exit status, the CPU time and the log. libFuzzer's own limit is by the clock, which a busy machine wastes."""
    with tempfile.TemporaryFile("w+", errors="replace") as log:
        process = subprocess.Popen(command, cwd=folder, stderr=log, env=os.environ | {"TMPDIR": folder})
        used = 0
        while process.poll() is None:
            used = cpu_seconds(process)
            if used > seconds:
                process.send_signal(signal.SIGUSR1)  # it ends after the input in hand
            time.sleep(0.2)
        log.seek(0)
        return process.returncode, used, log.read()


def fuzz(name, options):
    program = options.build.resolve() / f"tests/fuzz_{name}"
    corpus = options.build.resolve() / f"corpus/{name}"  # kept, so that a later run goes on from this one
    corpus.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory() as scratch:
        for seed in getattr(seeds, name)(Path(scratch)):
            (corpus / hashlib.sha1(seed).hexdigest()).write_bytes(seed)
    # Some targets write files for each input, which is many times faster in memory.
    with tempfile.TemporaryDirectory(dir="/dev/shm") as scratch:
        flags = [f"-runs={options.runs}", f"-seed={options.seed}", "-timeout=60", "-print_final_stats=1"]
        command = [program, *flags, f"-artifact_prefix={program}-", corpus]
        status, used, log = run_for(command, options.seconds, scratch)
    if status != 0:
        print(f"fuzz_{name} failed:", *log.splitlines()[-80:], sep="\n")
    runs, edges = re.findall(r"executed_units: (\d+)", log) or [0], re.findall(r"cov: (\d+)", log) or [0]
    print(f"fuzz_{name}: {runs[-1]} inputs in {used:.0f} CPU-seconds, {edges[-1]} edges", flush=True)
    return status == 0


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=Path)
    parser.add_argument("names", nargs="*", default=NAMES)
    parser.add_argument("--seconds", type=float, default=300, help="of CPU time, for each fuzzer")
    parser.add_argument("--runs", default=-1, help="the most inputs for each fuzzer")
    parser.add_argument("--seed", default=0, help="0 takes a new one")
    parser.add_argument("--jobs", type=int, default=len(os.sched_getaffinity(0)))
    options = parser.parse_intermixed_args()
    with ThreadPoolExecutor(options.jobs) as pool:
        passed = list(pool.map(lambda name: fuzz(name, options), options.names))
    print(f"fuzz: {sum(passed)} passed, {len(passed) - sum(passed)} failed")
    return not all(passed)


if __name__ == "__main__":
    sys.exit(main())
