"""The public headers, what the library exports, and the C examples in the manual."""

import re
import subprocess
import unittest

from support import BUILD, ROOT, SANITIZED, CommandTest

INCLUDE = ROOT / "lib/include"
HEADERS = sorted(INCLUDE.glob("ocrprep/*.h"))


@unittest.skipIf(SANITIZED, "the plain build's run covers this")
class HeadersTest(CommandTest):
    def compile(self, compiler, *arguments):
        command = [compiler, "-Wall", "-Wextra", "-Wpedantic", "-Werror", "-I", INCLUDE, *arguments]
        result = subprocess.run(command, cwd=self.dir, capture_output=True, text=True)
        self.assertEqual(result.returncode, 0, result.stderr)

    def link(self, compiler, *arguments):
        self.compile(compiler, *arguments, f"-L{BUILD}", f"-Wl,-rpath,{BUILD}", "-locrprep", "-lm", "-o", "program")

    def test_each_header_compiles_alone_as_c_and_as_cxx(self):
        for header in HEADERS:
            (self.dir / f"{header.stem}.c").write_text(f"#include <ocrprep/{header.name}>\n" * 2)
        sources = sorted(self.dir.glob("*.c"))
        self.compile("cc", "-fsyntax-only", "-std=c11", *sources)
        self.compile("c++", "-fsyntax-only", "-std=c++11", "-xc++", *sources)

    def test_the_umbrella_header_includes_every_other(self):
        included = re.findall(r'#include "(.*)"', (INCLUDE / "ocrprep/ocrprep.h").read_text())
        self.assertEqual(sorted([*included, "ocrprep.h"]), [header.name for header in HEADERS])

    def test_cxx_links(self):
        (self.dir / "a.cpp").write_text("#include <ocrprep/ocrprep.h>\nint main() { return !ocrprep_version(); }\n")
        self.link("c++", "a.cpp")
        subprocess.run([self.dir / "program"], check=True)

    def test_the_library_exports_what_the_headers_declare_and_nothing_else(self):
        text = "".join(header.read_text() for header in HEADERS)
        declared = set(re.findall(r"^OCRPREP_API[^(]*\b(\w+)\(", text, re.M))
        command = ["nm", "--dynamic", "--defined-only", "--just-symbols", BUILD / "libocrprep.so"]
        self.assertEqual(set(subprocess.check_output(command, text=True).split()), declared)
        self.assertEqual([name for name in declared if not name.startswith("ocrprep_")], [])

    def test_each_c_example_is_a_whole_program(self):
        pages = [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")]
        examples = [(page, code) for page in pages for code in re.findall(r"```c\n(.*?)```", page.read_text(), re.S)]
        self.assertTrue(examples)
        for page, code in examples:
            with self.subTest(page.name):
                (self.dir / "example.c").write_text(code)
                self.link("cc", "-std=c11", "example.c")
