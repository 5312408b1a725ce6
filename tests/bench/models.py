"""Detection and recognition against RapidOCR, with the same model files: a batch, a cold start, and peak memory.

Each side is a whole process with its default threads. A batch takes every 12th of the chosen pages, since RapidOCR
needs seconds for each. Start-up counts on both sides. A third side shows what our integer layers save.
"""

import os
import statistics
import sys

from peers import rapidocr_script
from timing import OURS, compare, corpus_pages, run_program

# isort: split
import peer_models
import support

BATCH_STEP = 12


def race(title, pages, rounds):
    detect = [support.PROGRAM, "detect", *peer_models.AS_RAPIDOCR, *pages]
    commands = {
        OURS: detect,
        "RapidOCR": [sys.executable, "-c", rapidocr_script(), *pages],
        "--arithmetic float": [*detect, "--arithmetic", "float"],
    }
    sides = {name: lambda command=command: run_program(command)[0] for name, command in commands.items()}
    ours, theirs, _ = compare(title, sides, rounds).values()
    memory = max(usage.megabytes for usage in ours) / max(usage.megabytes for usage in theirs)
    cpu = statistics.median(b.cpu_seconds / a.cpu_seconds for a, b in zip(ours, theirs, strict=True))
    print(f"    {memory:.3f} of RapidOCR's memory; {cpu:.2f} times in CPU time", flush=True)


def run(options):
    os.environ["OCRPREP_ONNXRUNTIME"] = str(peer_models.RUNTIME)
    pages = corpus_pages(options.corpus, options.every)
    run_program([sys.executable, "-c", rapidocr_script(), min(pages, key=os.path.getsize)])  # compiles its bytecode
    first_of_folder = {page.parent: page for page in reversed(pages)}
    for page in sorted(first_of_folder.values()):
        race(f"cold start, {page.parent.name}/{page.name}", [page], options.rounds)
    race(f"a batch of {len(pages[::BATCH_STEP])} pages", pages[::BATCH_STEP], options.rounds)
