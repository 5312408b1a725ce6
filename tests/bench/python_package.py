"""The Python package: a cold start against RapidOCR's, and what it adds to a call of the library."""

import importlib
import sys
import tempfile
from pathlib import Path

from peers import rapidocr_script
from timing import OURS, ROOT, compare, compare_calls, corpus_pages, run_program

import support  # isort: skip (timing finds it)

READ = "import sys; sys.path.insert(0, sys.argv[1]); import ocrprep; print(ocrprep.read(sys.argv[2]).text)"


def link_package(folder):
    """The package's source over this build's library, so that no wheel has to be built."""
    (folder / "ocrprep/lib").mkdir(parents=True)
    (folder / "ocrprep/lib/libocrprep.so.0").symlink_to(support.BUILD / "libocrprep.so.0")
    for file in (ROOT / "python/ocrprep").glob("*.py"):
        (folder / "ocrprep" / file.name).symlink_to(file)


def time_a_call(path, rounds):
    """The other side is ocrprep_read() and ocrprep_page_text() alone, on the same engine and pixels."""
    ocrprep = importlib.import_module("ocrprep")
    lib, engine, loaded = ocrprep._native.lib, ocrprep.Engine(jobs=1), ocrprep.Document(path)[0]
    array = loaded.image.copy()

    def bare():
        page, text = ocrprep._page.Record(None, 1).handle, ocrprep._native.Handle(lib.free)
        lib.read(engine._handle, loaded._pixels.view, page)
        lib.page_text(page, text.out)

    sides = {"a decoded page": lambda: engine.read(loaded).text, "an array": lambda: engine.read(array).text}
    compare_calls(f"a call, {path.parent.name}/{path.name}, with the C function as", bare, sides, rounds)


def run(options):
    first_of_folder = {page.parent: page for page in reversed(corpus_pages(options.corpus, options.every))}
    with tempfile.TemporaryDirectory() as folder:
        link_package(Path(folder))
        sys.path.insert(0, folder)
        for page in sorted(first_of_folder.values()):
            commands = {OURS: ["-c", READ, folder, page], "RapidOCR": ["-c", rapidocr_script(), page]}
            sides = {
                name: lambda given=given: run_program([sys.executable, *given])[0] for name, given in commands.items()
            }
            ours, theirs = compare(f"cold start, {page.parent.name}/{page.name}", sides, options.rounds).values()
            cpu = min(usage.cpu_seconds for usage in theirs) / min(usage.cpu_seconds for usage in ours)
            print(f"    {cpu:.1f} times in CPU time", flush=True)
            time_a_call(page, options.rounds)
