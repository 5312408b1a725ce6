"""The verifier learns from the boxes that ocrprep itself finds on generated pages, whose labels say which are text."""

import subprocess
import tempfile
from pathlib import Path
from random import choice, random, sample

import cv2
import numpy as np
from shapely import Polygon

from ..arrays import Array
from ..assets.store import Assets
from ..bands import band_of, outline, with_margin
from ..errors import InputError
from ..generator.dice import chance, log_uniform, reseed
from ..generator.style import Style
from ..page import LEVELS, Page
from ..records import Region, parse_record
from ..scoring import Shapes
from ..upright.windows import pictured, quantised, window
from .pages import SIDE, any_page

PAGES_AT_ONCE = 50
CONTEXT = 0.25  # of a box's height, on each side
LEAST_SCORE = 0.55
TEXT_ABOVE, NONE_BELOW = 0.4, 0.05  # the share of a box that lies on text; those between are left out
LARGE_TEXTS = 60  # for every PAGES_AT_ONCE
MOST_TEXTS = 14  # from one page, or documents would swamp the rest


def detected(detect: list[str], pages: list[Page], level: str) -> list[list[Region]]:
    """`detect` is the start of the command."""
    options = f"--size {SIDE} --level {level} --min-score {LEAST_SCORE} --margin 0 --upright=false --verify=false"
    with tempfile.TemporaryDirectory() as folder:
        for number, page in enumerate(pages):
            cv2.imwrite(f"{folder}/{number:04}.ppm", page.image)
        command = [*detect, folder, "--format=jsonl", "--jobs=1", *options.split()]
        result = subprocess.run(command, capture_output=True, text=True, check=False)
    if result.returncode != 0:
        raise InputError(f"{detect[0]} failed: {result.stderr.strip()}")
    return [parse_record(line, Path()).regions for line in result.stdout.splitlines()]


def page_examples(page: Page, found: list[Region]) -> list[tuple[Array, bool]]:
    labels = Shapes([Region(outline(band)) for band in page.bands["line"] + page.ignored])
    boxes = [region.points for region in found if not region.curved and Polygon(region.points).area > 0]
    shares = [labels.share_of(Polygon(box)) for box in boxes]
    texts = [(box, True) for box, share in zip(boxes, shares, strict=True) if share > TEXT_ABOVE]
    others = [(box, False) for box, share in zip(boxes, shares, strict=True) if share < NONE_BELOW]
    grey = cv2.cvtColor(page.image, cv2.COLOR_BGR2GRAY)
    return [
        (quantised(window(grey, outline(with_margin(band_of(box), CONTEXT)), random())), is_text)
        for box, is_text in sample(texts, min(len(texts), MOST_TEXTS)) + others
    ]


def large_text(assets: Assets) -> Array:
    """Real pages are larger than the detector's input, so their text is often sharper than a generated page's."""
    line = None
    while line is None:
        style = Style(assets, log_uniform(18, 70), sign=chance(0.6), script=choice([None, None, None, "hand"]))
        line = style.line(style.em * choice([1.1, 2.2, 7, 7]), choice([1, 2, 9]))
    grey, corners = pictured(line, style, assets)
    return quantised(window(grey, outline(with_margin(band_of(corners), CONTEXT / 2)), random()))


def examples(assets: Assets, detect: list[str], seed: int, number: int) -> tuple[Array, Array]:
    """Windows in int8, and whether each is text, from PAGES_AT_ONCE pages; the same for the same seed and number."""
    reseed("verifier", seed, number)
    pages = [any_page(assets) for _ in range(PAGES_AT_ONCE)]
    found = detected(detect, pages, LEVELS[number % 3 == 2])
    pairs = [pair for page, regions in zip(pages, found, strict=True) for pair in page_examples(page, regions)]
    pairs += [(large_text(assets), True) for _ in range(LARGE_TEXTS)]
    windows = np.array([values for values, _ in pairs], np.int8)
    return windows, np.array([is_text for _, is_text in pairs], bool)
