"""Fails the allocations and system calls of small runs in turn, and judges what each run leaves.

A run must not crash or leak. It either gives just what a clean run gives, or says what went wrong and leaves no damaged
file; the same command, with --resume, must then leave what the clean run does.
"""

import argparse
import fnmatch
import os
import re
import shlex
import shutil
import signal
import subprocess
import sys
import tempfile
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from pathlib import Path

from scenarios import PROGRAM, SCENARIOS, run_cleanly, write_inputs

INJECTOR = PROGRAM.parent / "tests/libinject.so"
CAUSES = {
    "m": "out of memory|Cannot allocate memory|cannot start .*thread",
    "s": "No space left|Too many open files|Input/output error|Resource temporarily unavailable",
}
# Faults of other projects that no caller can avoid. When memory fails, the dynamic loader exits, libxml2 2.9 may loop
# for ever, Jansson 2.14's parser may drop a character and go on, and libwebp 1.2 and libtiff 4.5 may use the null
# pointer.
NEVER_STARVED = " (ld-linux|libxml2|json_loadb)"
MAY_CRASH = r"^failed \w*alloc \w+ (libwebp|libtiff)"


@dataclass
class Outcome:
    status: int
    printed: bytes
    messages: str
    report: list[str]
    files: dict[str, bytes | None]

    def left(self):
        """The blocks and descriptors that were still held at exit."""
        return [int(word) for line in self.report if line.startswith("left") for word in line.split()[1:]]


class Bench:
    """A folder in which one scenario runs again and again."""

    def __init__(self, scenario, folder, inputs):
        self.scenario, self.folder, self.report = scenario, folder / "work", folder / "report"
        self.folder.mkdir(parents=True)
        (self.folder / "in").symlink_to(inputs)
        for command in scenario.before:
            run_cleanly(self.folder, command) if isinstance(command, str) else command(self.folder)
        self.start = self.files()
        self.listing = self.run(scenario.command, "m 0 o")
        self.restore()
        self.clean = self.run(scenario.command, "m 999999999 o")
        assert self.clean.status == 0, f"{scenario.name} fails by itself: {self.clean.messages}"

    def files(self):
        """Each output file's bytes, and None for each folder."""
        found = {}
        for parent, folders, names in os.walk(self.folder):
            inside = Path(parent).relative_to(self.folder)
            found |= {str(inside / name): Path(parent, name).read_bytes() for name in names}
            found |= {str(inside / name): None for name in folders if name != "in"}
        return found

    def restore(self):
        for path in self.folder.glob("out*"):
            shutil.rmtree(path) if path.is_dir() else path.unlink()
        for name, data in self.start.items():
            (self.folder / name).mkdir() if data is None else (self.folder / name).write_bytes(data)

    def run(self, command, fault=None):
        injection = {"LD_PRELOAD": str(INJECTOR), "FAULT": fault, "FAULT_REPORT": str(self.report)} if fault else {}
        arguments = [PROGRAM, *shlex.split(command)]
        try:
            done = subprocess.run(
                arguments, cwd=self.folder, env=os.environ | injection, capture_output=True, timeout=60
            )
        except subprocess.TimeoutExpired:
            done = subprocess.CompletedProcess(arguments, -signal.SIGALRM, b"", b"it hung")
        report = self.report.read_text().splitlines() if fault else []
        return Outcome(done.returncode, done.stdout, done.stderr.decode(errors="replace"), report, self.files())

    def faults(self, every, seen):
        """Unless `every` call is wanted, the first one stands for all that have its stack, in any scenario."""
        for kind, manners in ("m", "o"), ("s", "olk"):
            stacks = [line for line in self.listing.report if line.startswith(f"call {kind}")]
            for number, stack in enumerate(stacks, 1):
                if kind == "m" and re.search(NEVER_STARVED, stack):
                    continue
                if every or stack not in seen:
                    yield from (f"{kind} {number} {manner}" for manner in manners)
                if kind == "m" and stack not in seen:
                    yield f"m {number} l"
                seen.add(stack)

    def damaged_files(self, got):
        """With a failed page, the lists rightly differ. Journals and records are meant to be cut anywhere."""
        whole = [name for name, data in got.files.items() if data not in (self.clean.files.get(name), None)]
        return [
            name
            for name in whole
            if got.files[name] not in (self.start.get(name), self.clean.files.get(f"{name}.duplicate"))
            and not re.fullmatch(r"out/journal/(\d+\.log|lock)|.*/\.ocrprep-files", name)
            and (got.status != 1 or name.endswith((".png", ".jpg", ".part")))
        ]

    def judge_end(self, fault, got):
        """What is wrong with the run itself, or None."""
        if got.status not in (0, 1, 2) or not got.left():
            excused = got.status == -signal.SIGSEGV and re.search(MAY_CRASH, got.report[0])
            return None if excused else "it crashed"
        if any(now > usual for now, usual in zip(got.left(), self.clean.left(), strict=True)):
            return f"it leaked: {got.left()} blocks and descriptors are left, not {self.clean.left()}"
        if (got.status, got.printed, got.files) == (self.clean.status, self.clean.printed, self.clean.files):
            return None
        cause = CAUSES[fault[0]]
        # `convert` can do without an image, and says why it had to.
        if got.status == 0 and re.search(f"its size could not be read: .*({cause})", got.messages):
            return None
        if got.status == 0:
            return f"it ended well, with other results: {differences(got.files, self.clean.files)}"
        if not re.search(cause, got.messages + got.printed.decode(errors="replace")):
            return "it did not name the cause"
        return f"it left damaged files: {damaged}" if (damaged := self.damaged_files(got)) else None

    def judge(self, fault):
        """The outcome, and what is wrong with it or None."""
        self.restore()
        got = self.run(self.scenario.command, fault)
        if got.status != -signal.SIGKILL and (flaw := self.judge_end(fault, got)):
            return got, flaw
        if got.files in (self.start, self.clean.files) or self.scenario.again is None:
            return got, None
        again = self.run(self.scenario.again)
        if (again.status, again.files) != (self.clean.status, self.clean.files):
            return got, f"going on gave {differences(again.files, self.clean.files)}: {again.messages}"
        return got, None


def differences(got, wanted):
    return sorted({name for name, _ in got.items() ^ wanted.items()})


def sweep(bench, faults):
    """The numbers of faults that were injected, and that were handled badly."""
    name, count, flaws = bench.scenario.name, 0, []
    for fault in faults:
        got, flaw = bench.judge(fault)
        count += any(line.startswith("failed") for line in got.report)
        if flaw:
            flaws.append("\n    ".join([f"{name} --fault '{fault}': {flaw}", *got.report, *got.messages.splitlines()]))
    print(*flaws, f"{name}: {count} faults, {len(flaws)} handled badly", sep="\n", flush=True)
    return count, len(flaws)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", default=["*"], help="of scenarios, with wildcards")
    parser.add_argument("--every", action="store_true", help="fail every call, not one of each stack")
    parser.add_argument("--fault", help="only this one, as inject.c describes it")
    parser.add_argument("--jobs", type=int, default=len(os.sched_getaffinity(0)))
    options = parser.parse_intermixed_args()
    chosen = [each for each in SCENARIOS if any(fnmatch.fnmatch(each.name, name) for name in options.names)]
    with tempfile.TemporaryDirectory(dir="/dev/shm") as scratch, ProcessPoolExecutor(options.jobs) as pool:
        write_inputs(Path(scratch))
        benches = [Bench(scenario, Path(scratch, scenario.name), Path(scratch, "in")) for scenario in chosen]
        seen = set()
        faults = [[options.fault] if options.fault else list(bench.faults(options.every, seen)) for bench in benches]
        counts, flaws = zip(*pool.map(sweep, benches, faults), strict=True)
    print(f"faults: {sum(counts)} injected, {sum(flaws)} handled badly")
    return any(flaws) or not any(counts)


if __name__ == "__main__":
    sys.exit(main())
