"""Show that time and memory grow no faster than the work: with more pages, and with larger ones.

Each run is `ocrprep detect -o`, crops and last pass included. The corpus is repeated through links, so each repeat has
crops of its own. Without --corpus, the pages are generated. Needs GNU time, and `draw_page` built.
"""

import argparse
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "cli"))

from support import PROGRAM, Page, png_bytes  # noqa: E402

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


def repeat(target: Path, times: int, folder: Path) -> Path:
    folder.mkdir()
    for number in range(times):
        (folder / f"{number:06}").symlink_to(target)
    return folder


def measure(title: str, source: Path, options: list[str], scratch: Path) -> None:
    output, usage = scratch / "out", scratch / "usage"
    timed = ["/usr/bin/time", "--quiet", "--format=%e %U %S %M", f"--output={usage}"]
    command = [*timed, str(PROGRAM), "detect", str(source), "-o", str(output), *options]
    result = subprocess.run(command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True)
    if result.returncode != 0:
        sys.exit(result.stderr)
    wall, user, system, kilobytes = map(float, usage.read_text().split())
    with open(output / "manifest.jsonl", "rb") as manifest:
        crops = [line.count(b'"crop"') for line in manifest]
    shutil.rmtree(output)
    cpu = user + system
    figures = f"{wall:.2f} | {cpu:.2f} | {1000 * cpu / len(crops):.1f} | {kilobytes / 1024:.0f}"
    print(f"| {title} | {len(crops)} | {sum(crops)} | {figures} |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--corpus", type=Path, help="a folder of pages")
    parser.add_argument("--times", type=int, nargs="*", default=[1, 10, 100], help="repeats of the corpus")
    parser.add_argument("--pixels", type=int, nargs="*", default=[1, 10], help="multiples of an A4 page at 200 dpi")
    parser.add_argument("--blank", type=int, nargs="*", default=[1000, 100000], help="numbers of tiny blank pages")
    parser.add_argument("--jobs")
    arguments = parser.parse_args()
    options = ["--jobs", arguments.jobs] if arguments.jobs else []

    print("| Input | Pages | Crops | Wall, s | CPU, s | CPU a page, ms | Peak memory, MB |\n" + "| --- " * 7 + "|")
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        usual = full_page(scratch / "usual.png", 1)
        corpus = arguments.corpus.resolve() if arguments.corpus else repeat(usual, 10, scratch / "corpus")
        for times in arguments.times:
            measure(f"The corpus x {times}", repeat(corpus, times, scratch / f"times-{times}"), options, scratch)
        for factor in arguments.pixels:
            measure(f"A page of {factor} x the pixels", full_page(scratch / "page.png", factor), options, scratch)
        blank = scratch / "blank.png"
        blank.write_bytes(png_bytes(16, 16, 1, b"\xff" * 256))
        for count in arguments.blank:
            measure("Blank pages of 16 x 16", repeat(blank, count, scratch / f"blank-{count}"), options, scratch)


if __name__ == "__main__":
    main()
