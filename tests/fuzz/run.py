"""Runs the fuzzers that `make fuzz` has built. An input that fails is saved beside them, as fuzz_NAME-crash-HASH."""

import argparse
import hashlib
import os
import re
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import seeds

NAMES = sorted(path.stem.removeprefix("fuzz_") for path in Path(__file__).parent.glob("fuzz_*.c"))


def fuzz(name, options):
    program = options.build.resolve() / f"tests/fuzz_{name}"
    corpus = options.build.resolve() / f"corpus/{name}"  # kept, so that a later run goes on from this one
    corpus.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory() as scratch:
        for seed in getattr(seeds, name)(Path(scratch)):
            (corpus / hashlib.sha1(seed).hexdigest()).write_bytes(seed)
        flags = [f"-max_total_time={options.seconds}", f"-runs={options.runs}", f"-seed={options.seed}", "-timeout=60"]
        command = [program, *flags, f"-artifact_prefix={program}-", corpus]
        done = subprocess.run(command, cwd=scratch, stderr=subprocess.PIPE, text=True, errors="replace")
    if done.returncode != 0:
        print(f"fuzz_{name} failed:", *done.stderr.splitlines()[-80:], sep="\n", flush=True)
    else:
        runs, edges = re.search(r"#(\d+)\s+DONE\s+cov: (\d+)", done.stderr).groups()
        print(f"fuzz_{name}: {runs} inputs, {edges} edges", flush=True)
    return done.returncode == 0


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=Path)
    parser.add_argument("names", nargs="*", default=NAMES)
    parser.add_argument("--seconds", default=300, help="for each fuzzer")
    parser.add_argument("--runs", default=-1, help="the most inputs for each fuzzer")
    parser.add_argument("--seed", default=0, help="0 takes a new one")
    options = parser.parse_intermixed_args()
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        passed = list(pool.map(lambda name: fuzz(name, options), options.names))
    print(f"fuzz: {sum(passed)} passed, {len(passed) - sum(passed)} failed")
    return not all(passed)


if __name__ == "__main__":
    sys.exit(main())
