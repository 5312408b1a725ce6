"""The library's binary interface against the stored one, and that the comparison tells a break from an addition."""

import os
import shutil
import subprocess
import unittest

from support import BUILD, ROOT, SANITIZED, CommandTest

LAST_OPTION = "    const char *model;"
BREAKS = {
    "a parameter's type": ("page.h", "const char *source, int number", "const char *source, long number"),
    "another opaque type": ("page.h", "_region_score(const ocrprep_region", "_region_score(const ocrprep_page"),
    "one more parameter": ("core.h", "ocrprep_free(void *memory", "ocrprep_free(void *memory, size_t size"),
    "a result's type": ("page.h", "float ocrprep_region_score", "double ocrprep_region_score"),
    "an enum's number": ("core.h", "OCRPREP_TIMEOUT = 9", "OCRPREP_TIMEOUT = 99"),
    "a flag's number": ("pipeline.h", "OCRPREP_RUN_BGR = 1", "OCRPREP_RUN_BGR = 8"),
    "a flag that is gone": ("pipeline.h", "OCRPREP_RUN_BGR = 1,", ""),
    "a fixed struct that grows": ("image.h", "} ocrprep_view;", "int depth; } ocrprep_view;"),
    "a field in the middle": ("export.h", LAST_OPTION, "long extra;" + LAST_OPTION),
    "fields that change places": ("export.h", "int width, height;", "int height, width;"),
    "a field's type": ("export.h", "int opset;", "float opset;"),
    "a field's type, beside a new one": ("export.h", LAST_OPTION, "double model; long extra;"),
    "a callback's parameter": ("batch.h", "double share", "float share"),
}
ADDITIONS = {
    "a field at the end": ("export.h", LAST_OPTION, LAST_OPTION + "long extra;"),
    "a callback at the end": (
        "batch.h",
        "} ocrprep_batch_callbacks;",
        "void (*idle)(void); } ocrprep_batch_callbacks;",
    ),
    "a status": ("core.h", "} ocrprep_status;", "OCRPREP_BUSY = 99 } ocrprep_status;"),
    "a flag": ("pipeline.h", "    OCRPREP_RUN_BGR", "    OCRPREP_RUN_EXTRA = 64,\n    OCRPREP_RUN_BGR"),
}


@unittest.skipIf(SANITIZED, "the plain build's run covers this")
class BinaryInterface(CommandTest):
    def check(self, headers=ROOT / "lib/include", build=BUILD):
        environment = os.environ | {"OCRPREP_BUILD": str(build)}
        return subprocess.run([ROOT / "scripts/abi", "check", headers], env=environment, capture_output=True, text=True)

    def headers_with(self, name, old, new):
        headers = shutil.copytree(ROOT / "lib/include", self.dir / "include", dirs_exist_ok=True)
        text = (headers / "ocrprep" / name).read_text()
        self.assertEqual(text.count(old), 1)
        (headers / "ocrprep" / name).write_text(text.replace(old, new))
        return headers

    def library_that_exports(self, names):
        (self.dir / "stub.c").write_text("".join(f"void {name}(void) {{}}\n" for name in names))
        command = ["gcc", "-shared", "-Wl,-soname,libocrprep.so.0", "stub.c", "-o", "libocrprep.so"]
        subprocess.run(command, cwd=self.dir, check=True)
        return self.dir

    def assert_passes(self, result):
        self.assertEqual(result.returncode, 0, result.stdout + result.stderr)

    def assert_breaks(self, result):
        self.assertTrue(result.returncode & 4, result.stdout + result.stderr)  # abidiff's bit for a change

    def test_the_library_keeps_the_stored_interface(self):
        self.assert_passes(self.check())

    def test_breaks_fail(self):
        for name, change in BREAKS.items():
            with self.subTest(name):
                self.assert_breaks(self.check(self.headers_with(*change)))

    def test_additions_pass(self):
        for name, change in ADDITIONS.items():
            with self.subTest(name):
                self.assert_passes(self.check(self.headers_with(*change)))

    def test_a_function_may_come_but_not_go(self):
        command = ["nm", "--dynamic", "--defined-only", "--just-symbols", BUILD / "libocrprep.so"]
        names = subprocess.check_output(command, text=True).split()
        headers = self.headers_with("core.h", "/* x runs right", "void ocrprep_extra(void);\n/* x runs right")
        self.assert_passes(self.check(headers, self.library_that_exports([*names, "ocrprep_extra"])))
        self.assert_breaks(self.check(build=self.library_that_exports(set(names) - {"ocrprep_version"})))
