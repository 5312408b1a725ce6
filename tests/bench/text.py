"""From files to text against Tesseract, in CPU time. Each is one process on one thread, with its defaults."""

import os
import tempfile
from functools import partial

from timing import OURS, compare, corpus_pages, run_program

# isort: split
from support import PROGRAM

KINDS = "sroie", "funsd", "borndigital"  # the corpus's folders of print in the Latin alphabet


def cpu_usage(*command):
    usage, _ = run_program(command)
    return usage._replace(seconds=usage.cpu_seconds)


def against_tesseract(options):
    os.environ["OMP_THREAD_LIMIT"] = "1"  # Tesseract's threads spin as they wait, which would count against it
    for folder in [options.corpus / kind for kind in KINDS if (options.corpus / kind).is_dir()] or [options.corpus]:
        pages = corpus_pages(folder, options.every)
        with tempfile.NamedTemporaryFile("w", suffix=".txt") as names:
            print(*pages, sep="\n", file=names, flush=True)
            sides = {
                OURS: partial(cpu_usage, PROGRAM, "read", "--jobs", 1, *pages),
                "Tesseract": partial(cpu_usage, "tesseract", names.name, "-"),
            }
            compare(f"{len(pages)} pages of {folder.name} to text, CPU time", sides, options.rounds)
