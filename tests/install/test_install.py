"""Builds a clone of the last commit with clang, outside the checkout, and uses each way of installing it."""

import os
import pty
import re
import select
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
# Nothing of the `make` that runs this test may reach the clone's.
ENVIRONMENT = {name: value for name, value in os.environ.items() if not re.match("MAKE|MFLAGS|BUILD$|OCRPREP_", name)}


def run(*command, cwd="/", **variables):
    variables = ENVIRONMENT | {name: str(value) for name, value in variables.items()}
    done = subprocess.run(command, cwd=cwd, env=variables, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)
    if done.returncode != 0:
        raise AssertionError(f"{command} failed:\n{done.stdout}")
    return done.stdout


def files_in(folder):
    return sorted(str(path.relative_to(folder)) for path in folder.rglob("*") if not path.is_dir())


def complete(shell, setup, typed, cwd):
    """The arguments that `ocrprep` gets when these keys are typed at an interactive shell."""
    ours, theirs = pty.openpty()
    variables = ENVIRONMENT | {"TERM": "xterm", "HOME": str(cwd)}
    with subprocess.Popen(shell, cwd=cwd, env=variables, stdin=theirs, stdout=theirs, stderr=theirs) as process:
        os.write(ours, f'{setup}; ocrprep() {{ printf "got%s:%s:\\n" "" "$*"; }}\nocrprep {typed}\n'.encode())
        shown = b""
        while not (found := re.search(rb"got:(.*):\r", shown)) and select.select([ours], [], [], 60)[0]:
            shown += os.read(ours, 4096)
        process.kill()
    os.close(ours)
    os.close(theirs)
    return found[1].decode() if found else shown.decode()


class InstallTest(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.top = Path(cls.enterClassContext(tempfile.TemporaryDirectory(prefix="ocrprep-install-")))
        clone = cls.top / "clone"
        run("git", "clone", "--quiet", ROOT.as_uri(), clone)
        run("make", "demo", "CMAKE_FLAGS=-DOCRPREP_WERROR=ON", cwd=clone, CC="clang")
        cls.demo = shutil.move(clone / "demo", cls.top)
        cls.page = shutil.copy(min((clone / "samples").glob("*.png")), cls.top)
        cls.regions = run(clone / "build/ocrprep", "detect", cls.page).splitlines()

        cls.prefix, cls.staged, cls.emptied = cls.top / "my prefix", cls.top / "staged", cls.top / "emptied"
        run("make", "install", f"PREFIX={cls.prefix}", cwd=clone)
        for destination in cls.staged, cls.emptied:
            run("make", "install", f"DESTDIR={destination}", "PREFIX=/usr", cwd=clone)
        (cls.emptied / "usr/bin/another").touch()
        run("make", "package", cwd=clone)
        run("make", "uninstall", f"DESTDIR={cls.emptied}", "PREFIX=/usr", cwd=clone)
        cls.packages = Path(shutil.move(clone / "build/packages", cls.top))
        shutil.rmtree(clone)  # so that nothing can lean on it

    def setUp(self):
        self.dir = Path(self.enterContext(tempfile.TemporaryDirectory(dir=self.top)))

    def write_example(self):
        """The program in the library's man page, as a reader would copy it."""
        source = (self.prefix / "share/man/man3/libocrprep.3").read_text()
        (self.dir / "program.c").write_text(re.search(r"\.EX\n(.*)\.EE", source, re.S)[1].replace("\\e", "\\"))

    def check_example(self, program, **variables):
        wanted = [",".join(line.split("\t")[2].split(",")[:2]) for line in self.regions if "\t" in line]
        self.assertGreater(len(wanted), 2)
        self.assertEqual(run(program, self.page, **variables).splitlines(), wanted)

    def check_prefix(self, prefix):
        self.assertEqual(run(prefix / "bin/ocrprep", "detect", self.page).splitlines(), self.regions)
        run("sh", "-c", 'python3 -B "$0" > a.pdf', ROOT / "tests/cli/articles.py", cwd=self.dir)
        self.assertIn("\t", run(prefix / "bin/ocrprep", "detect", self.dir / "a.pdf", "--pages", "1"))
        self.write_example()
        build = 'eval "cc -Wall -Werror program.c $(pkg-config --cflags --libs ocrprep) -o program"'
        run("sh", "-c", build, cwd=self.dir, PKG_CONFIG_PATH=prefix / "lib/pkgconfig")
        self.check_example(self.dir / "program", LD_LIBRARY_PATH=prefix / "lib")

    def test_the_demo_leaves_crops_and_overlays(self):
        self.assertGreater(len(list(Path(self.demo).glob("crops/*/*.png"))), 10)
        self.assertTrue(list(Path(self.demo).glob("overlays/*.png")))

    def test_prefix(self):
        self.check_prefix(self.prefix)
        self.assertIn("soname: [libocrprep.so.0]", run("readelf", "--dynamic", self.prefix / "lib/libocrprep.so"))
        run(
            self.prefix / "bin/ocrprep", "transform", "--explain", self.prefix / "share/ocrprep/pipelines/imagenet.yaml"
        )

    def test_destdir_gets_the_same_files(self):
        self.assertEqual(files_in(self.staged), [f"usr/{name}" for name in files_in(self.prefix)])
        self.check_prefix(self.staged / "usr")

    def test_uninstall_leaves_only_what_is_not_ours(self):
        self.assertEqual(files_in(self.emptied), ["usr/bin/another"])
        self.assertEqual(list(self.emptied.rglob("*ocrprep*")), [])

    def test_cmake_package(self):
        self.write_example()
        (self.dir / "CMakeLists.txt").write_text(
            "cmake_minimum_required(VERSION 3.18)\nproject(program C)\nfind_package(ocrprep 0.1 REQUIRED)\n"
            "add_executable(program program.c)\ntarget_link_libraries(program ocrprep::ocrprep)\n"
        )
        run("cmake", "-B", "build", f"-DCMAKE_PREFIX_PATH={self.prefix}", cwd=self.dir)
        run("cmake", "--build", "build", cwd=self.dir)
        self.check_example(self.dir / "build/program")

    def test_tarball_brings_its_libraries(self):
        run("tar", "--strip-components=1", "-xf", *self.packages.glob("*.tar.gz"), cwd=self.dir)
        self.check_prefix(self.dir)
        libraries = dict(re.findall(r"(\S+) => (\S+)", run("ldd", self.dir / "bin/ocrprep")))
        outside = {name for name, path in libraries.items() if not path.startswith(str(self.dir))}
        self.assertLessEqual(outside, {"libc.so.6", "libm.so.6", "libdl.so.2", "libpthread.so.0"})  # glibc
        self.assertTrue((self.dir / "share/doc/ocrprep/licences/libjansson4").is_file())

    def test_deb(self):
        [deb] = self.packages.glob("*.deb")
        depends = re.findall(r"(?:^|, )([^ ,\n]+)", run("dpkg-deb", "--field", deb, "Depends"))
        self.assertLessEqual({"libc6", "libjpeg62-turbo", "libtiff6", "libxml2", "libpoppler126"}, set(depends))
        self.assertIn("Inst ocrprep", run("apt-get", "install", "--simulate", "--reinstall", deb))
        run("dpkg-deb", "--extract", deb, self.dir)
        self.check_prefix(self.dir / "usr")

    def test_man_pages_format_without_a_warning(self):
        pages = sorted(self.prefix.glob("share/man/*/*"))
        self.assertEqual([page.name for page in pages], ["ocrprep.1", "libocrprep.3", "ocrprep-pipeline.5"])
        for page in pages:
            self.assertEqual(run("groff", "-man", "-t", "-k", "-Tutf8", "-ww", "-z", page), "")

    def test_completions(self):
        (self.dir / "scan.png").touch()
        (self.dir / "scans").mkdir()
        share = self.prefix / "share"
        shells = {
            ("bash", "--norc", "-i"): f"source '{share}/bash-completion/completions/ocrprep'",
            ("zsh", "-f", "-i"): f"fpath+=('{share}/zsh/site-functions'); autoload compinit; compinit -u -D",
        }
        for shell, setup in shells.items():
            with self.subTest(shell[0]):
                got = complete(shell, setup, "det\t--lev\tw\t--order=co\t--overw\tscan.\t-o sc\t", self.dir)
                self.assertRegex(got, r"^detect --level[ =]word --order=columns --overwrite scan\.png -o scans/?$")


if __name__ == "__main__":
    unittest.main()
