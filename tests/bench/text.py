"""From files to text, in CPU time. Each side is one process on one thread, and otherwise has its defaults.

Start-up counts on every side.
"""

import os
import sys
import tempfile
from functools import partial

from peers import rapidocr_script
from timing import OURS, compare, corpus_pages, run_program

# isort: split
from support import PROGRAM

KINDS = "sroie", "funsd", "borndigital"  # the corpus's folders of print in the Latin alphabet
FASTER_PADDLE = """
import sys, pathlib, faster_paddle
engine = faster_paddle.OcrEngine(model_size="tiny", threads=1)
for path in sys.argv[1:]:
    print(engine.ocr(pathlib.Path(path).read_bytes())["text"])
"""


def cpu_usage(*command):
    usage, _ = run_program(command)
    return usage._replace(seconds=usage.cpu_seconds)


def tesseract(pages):
    os.environ["OMP_THREAD_LIMIT"] = "1"  # its threads spin as they wait, which would count against it
    with tempfile.NamedTemporaryFile("w", suffix=".txt") as names:
        print(*pages, sep="\n", file=names, flush=True)
        return cpu_usage("tesseract", names.name, "-")


def in_python(script, pages):
    return cpu_usage(sys.executable, "-c", script, *pages)


def against(peers, options):
    for folder in [options.corpus / kind for kind in KINDS if (options.corpus / kind).is_dir()] or [options.corpus]:
        pages = corpus_pages(folder, options.every)
        sides = {OURS: partial(cpu_usage, PROGRAM, "read", "--jobs", 1, *pages)}
        sides |= {name: partial(peer, pages) for name, peer in peers.items()}
        compare(f"{len(pages)} pages of {folder.name} to text, CPU time", sides, options.rounds)


def against_the_fast(options):
    against({"Tesseract": tesseract, "PP-OCRv6 tiny": partial(in_python, FASTER_PADDLE)}, options)


def against_rapidocr(options):
    against({"RapidOCR": partial(in_python, rapidocr_script(one_thread=True))}, options)
