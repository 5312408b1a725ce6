"""What the tests of batches share: small pages, runs in the background, and comparing folders."""

import contextlib
import functools
import re
import subprocess
import time
from pathlib import Path

from support import PROGRAM, CommandTest, Page, png_bytes

WIDTH, HEIGHT = 200, 96


@functools.cache
def page_pixels(lines=2):
    page = Page(WIDTH, HEIGHT)
    for row, text in enumerate(["Harbour road", "Invoice 2041"][:lines]):
        page.text(16, 36 + 40 * row, 24, text)
    return page.pixels()


def page_png(lines=2):
    return png_bytes(WIDTH, HEIGHT, 1, page_pixels(lines))


def tree(folder):
    """Every file's bytes, and None for every folder."""
    return {str(path.relative_to(folder)): path.read_bytes() if path.is_file() else None for path in folder.rglob("*")}


def worker_of(process):
    """The id of the process that does the batch of a run with an output folder."""
    for status in Path("/proc").glob("[0-9]*/status"):
        with contextlib.suppress(OSError):
            if f"\nPPid:\t{process.pid}\n" in status.read_text():
                return int(status.parent.name)
    return None


def peak_use(process):
    """Waits for the process, and gives its worker's most memory in kB and its most open files.

    wait4() would report at least this Python's size, which a child inherits.
    """
    memory, files, worker = 0, 0, None
    while process.poll() is None:
        worker = worker or worker_of(process)
        with contextlib.suppress(OSError, TypeError):
            memory = int(re.search(r"VmHWM:\s*(\d+)", Path(f"/proc/{worker}/status").read_text())[1])
            files = max(files, len(list(Path(f"/proc/{worker}/fd").iterdir())))
        time.sleep(0.01)
    return memory, files


class BatchTest(CommandTest):
    def put(self, name, data=None):
        path = self.dir / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(page_png() if data is None else data)
        return name

    def put_pages(self, count, folder="in"):
        return [self.put(f"{folder}/{number:02}.png", page_png(1 + number % 2)) for number in range(count)]

    def start(self, *arguments, **options):
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
        process = self.enterContext(subprocess.Popen([PROGRAM, *arguments], **{"cwd": self.dir} | pipes | options))
        self.addCleanup(process.kill)
        return process

    def start_fed(self, names, *arguments, results=1):
        """A run that has printed some results, and cannot end before its standard input is closed."""
        process = self.start("detect", "--files-from", "-", "-f", "jsonl", *arguments)
        process.stdin.write("".join(name + "\n" for name in names).encode())
        process.stdin.flush()
        for _ in range(results):
            self.assertTrue(process.stdout.readline())
        return process

    def sources(self, *arguments, **options):
        return [record["source"] for record in self.detect(*arguments, **options)]

    def assert_same_folders(self, first, second):
        got, wanted = tree(self.dir / first), tree(self.dir / second)
        self.assertEqual(sorted(got), sorted(wanted))
        self.assertEqual([name for name in got if got[name] != wanted[name]], [])
