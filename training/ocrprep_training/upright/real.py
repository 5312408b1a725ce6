"""Windows of the boxes on labelled pages that are upright."""

from collections.abc import Iterator
from pathlib import Path
from random import random, sample, uniform

import cv2
import numpy as np

from ..arrays import Array
from ..bands import MARGIN, band_of, distances_along, height_of, outline, with_margin
from ..generator.dice import chance, reseed
from ..records import Region, read_records
from .windows import HEIGHT, WIDTH, quantised, window

SEEN_MARGIN = MARGIN - 0.03 * (1 + 2 * MARGIN)  # `detect` trims 3% of a region's height from its top and bottom
MOST_BOXES = 30  # from one page, or a few dense ones would swamp the rest
MOST_WINDOWS = 3  # from one box


def upright_band(region: Region) -> Array | None:
    """Labels seldom say which way is up, so only level, wide ones count."""
    if region.ignore or region.skipped or len(region.points) < 3:
        return None
    band = band_of(region.points)
    along, height = band[0, 1] - band[0, 0], height_of(band)
    length = np.hypot(*along)
    if height < 4 or along[0] < 0.7 * length or length < (0.3 if 0 < len(region.text) < 3 else 1) * height:
        return None
    return band


def labelled_bands(labels: Path) -> Iterator[tuple[Array, list[Array]]]:
    """Each grey page, with its bands."""
    for record in read_records(labels):
        if bands := [band for band in map(upright_band, record.regions) if band is not None]:
            yield cv2.cvtColor(record.picture(), cv2.COLOR_BGR2GRAY), bands


def labelled_windows(labels: Path) -> Array:
    """For measuring: the middle of each box, with what `detect` leaves of its margin."""
    pages = labelled_bands(labels)
    return np.array([window(grey, outline(with_margin(band, SEEN_MARGIN))) for grey, bands in pages for band in bands])


def training_windows(files: list[Path], margin: float, seed: int) -> Array:
    """In int8: pieces of boxes, with about `margin` of their height around them. Half of the pages lose resolution."""
    reseed("real windows", seed)
    windows = []
    for grey, bands in (page for file in files for page in labelled_bands(file)):
        scale = min(1, uniform(12, 30) / height_of(bands[0])) if chance(0.5) else 1
        small = cv2.resize(grey, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
        for band in sample(bands, min(len(bands), MOST_BOXES)):
            windows_long = distances_along(band)[-1] / height_of(band) * HEIGHT / WIDTH
            for _ in range(min(MOST_WINDOWS, 1 + int(windows_long))):
                corners = outline(with_margin(band * scale, margin + uniform(-0.1, 0.1)))
                windows.append(quantised(window(small, corners, random())))
    return np.array(windows, np.int8).reshape(-1, HEIGHT, WIDTH)
