"""The library's folders keep to the layers that docs/architecture.md lists, and the core stands alone."""

import re
import subprocess
import unittest

from support import BUILD, ROOT, SANITIZED, Page

LIB = ROOT / "lib"
LINUX_ONLY = r"\b(sched_[gs]etaffinity|madvise|mremap|prctl|malloc_trim|mallopt|syncfs|syscall)\("


def layers():
    section = (ROOT / "docs/architecture.md").read_text().split("## Layers")[1].split("\n## ")[0]
    return re.findall(r"^\| `(\w+)` \|", section, re.M)


def sources():
    return {
        path.relative_to(LIB): path.read_text()
        for path in LIB.rglob("*.[ch]")
        if "include" not in path.relative_to(LIB).parts
    }


class Layers(unittest.TestCase):
    def test_the_manual_lists_every_folder(self):
        self.assertEqual(sorted(layers()), sorted({path.parts[0] for path in sources()}))

    def test_a_folder_includes_only_those_above_it(self):
        order = layers()
        upward = [
            f"{path} includes {header}"
            for path, text in sources().items()
            for header, folder in re.findall(r'^#include "((\w+)/.*)"', text, re.M)
            if folder != "ocrprep" and order.index(folder) > order.index(path.parts[0])
        ]
        self.assertEqual(upward, [])

    def test_calls_that_only_linux_has_are_in_one_file(self):
        users = [str(path) for path, text in sources().items() if re.search(LINUX_ONLY, text)]
        self.assertEqual(users, ["core/os.c"])


class Core(unittest.TestCase):
    program = BUILD / "tests/core_only"

    def test_it_finds_and_cuts_lines(self):
        page = Page(400, 200).text(30, 60, 24, "Harbour office").text(30, 130, 24, "Open from nine to five")
        done = subprocess.run([self.program, "400", "200"], input=page.pixels(), capture_output=True, check=True)
        widths = [int(line.split()[0]) for line in done.stdout.splitlines()]
        self.assertEqual(len(widths), 2)
        for width, ink in zip(widths, page.inks, strict=True):
            self.assertAlmostEqual(width, ink[1][0] - ink[0][0], delta=24)

    @unittest.skipIf(SANITIZED, "a sanitizer brings its own library")
    def test_it_needs_only_libc(self):
        headers = subprocess.check_output(["objdump", "-p", self.program], text=True)
        self.assertLessEqual(set(re.findall(r"NEEDED +(lib\w+)", headers)), {"libc", "libm", "libpthread"})
