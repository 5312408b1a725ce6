"""Show that time and memory grow no faster than the work: with more pages, and with larger ones.

Each run is `ocrprep detect -o`, crops and last pass included. The corpus is repeated through links, so each repeat has
crops of its own.
"""

import shutil
import tempfile
from pathlib import Path

from timing import corpus_pages, run_program

# isort: split
from support import PROGRAM, Page, png_bytes

USUAL_PAGE = (1654, 2339)  # A4 at 200 dpi
LINE = "Received of the harbour office, 14 crates at 1,250.00"
COLUMN_WIDTH, LINE_PITCH, TEXT_SIZE = 800, 44, 26


def full_page(path: Path, pixels_factor: int) -> Path:
    """The text keeps its size, so a larger page holds more of it."""
    width, height = (round(side * pixels_factor**0.5) for side in USUAL_PAGE)
    page = Page(width, height)
    for x in range(50, width - COLUMN_WIDTH + 50, COLUMN_WIDTH):
        for y in range(80, height - 40, LINE_PITCH):
            page.text(x, y, TEXT_SIZE, LINE)
    page.save(path)
    return path


def repeat(pages: list[Path], times: int, folder: Path) -> Path:
    folder.mkdir()
    for number, page in enumerate(pages * times):
        (folder / f"{number:06}{page.suffix}").symlink_to(page.resolve())
    return folder


def measure(title: str, source: Path, scratch: Path) -> None:
    output = scratch / "out"
    (wall, cpu, megabytes), _ = run_program([PROGRAM, "detect", source, "-o", output])
    with open(output / "manifest.jsonl", "rb") as manifest:
        crops = [line.count(b'"crop"') for line in manifest]
    shutil.rmtree(output)
    figures = f"{wall:.2f} | {cpu:.2f} | {1000 * cpu / len(crops):.1f} | {megabytes:.0f}"
    print(f"| {title} | {len(crops)} | {sum(crops)} | {figures} |", flush=True)


def run(options):
    print("| Input | Pages | Crops | Wall, s | CPU, s | CPU a page, ms | Peak memory, MB |\n" + "| --- " * 7 + "|")
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        for times in options.times:
            pages = corpus_pages(options.corpus, options.every)
            measure(f"The pages x {times}", repeat(pages, times, scratch / f"times-{times}"), scratch)
        for factor in options.pixels:
            measure(f"A page of {factor} x the pixels", full_page(scratch / "page.png", factor), scratch)
        blank = scratch / "blank.png"
        blank.write_bytes(png_bytes(16, 16, 1, b"\xff" * 256))
        for count in options.blank:
            measure("Blank pages of 16 x 16", repeat([blank], count, scratch / f"blank-{count}"), scratch)
