"""The user's labelled pages, cut into squares for training."""

from collections import Counter
from pathlib import Path
from random import choice, gauss, uniform

import cv2
import numpy as np

from ..arrays import Array
from ..bands import MARGIN, band_of, distances_along, height_of, inset, mapped, shift, warped
from ..errors import InputError
from ..generator.dice import chance, log_uniform
from ..generator.pages import any_turn
from ..page import LEVELS, Page
from ..records import Record, Region, read_records

TEXT_HEIGHTS = (11, 40)  # pixels: the range to which a page's median box is scaled
CAN_BE_TRAINED_ON = "boxes"


def role_of(region: Region) -> str:
    """Anything else than a usable box is neither text nor background, and the loss passes over it."""
    if region.ignore or region.skipped:
        return "ignored or skipped"
    if region.curved:
        return "curved, and so ignored"
    band = band_of(region.points)
    if min(height_of(band), distances_along(band)[-1]) < 1:
        return "thinner than a pixel, and so ignored"
    return CAN_BE_TRAINED_ON


def labelled_page(record: Record, level: str) -> Page:
    """Boxes lose the margin that `detect` adds, so that it learns to print them as they were labelled."""
    page = Page(record.picture(), {level: []})
    for region in record.regions:
        band = band_of(region.points)
        if role_of(region) == CAN_BE_TRAINED_ON:
            page.bands[level].append(inset(band, height_of(band) * MARGIN / (1 + 2 * MARGIN)))
        else:
            page.ignored.append(band)
    return page


class OwnPages:
    """Pictures are read when they are needed, so a data set may be larger than memory."""

    def __init__(self, files: list[Path], level: str | None) -> None:
        self.records: list[tuple[Record, str]] = []
        self.counts: Counter[str] = Counter()
        for file in files:
            for record in read_records(file):
                self._add(record, record.level or level, file)
        if not self.counts[CAN_BE_TRAINED_ON]:
            raise InputError("the labels hold no box to train on")

    def _add(self, record: Record, level: str | None, file: Path) -> None:
        if record.failed:
            self.counts["pages with an error, left out"] += 1
            return
        if level is None or level not in LEVELS:
            raise InputError(f"{file} does not say whether {record.source} is labelled by line or word; give --level")
        record.picture()  # a bad file should stop the run now, not in an hour
        self.records.append((record, level))
        self.counts.update(["pages", *map(role_of, record.regions)])

    def square(self, side: int, turned: float) -> Page:
        """A piece of some page, mostly around one of its boxes."""
        page = labelled_page(*choice(self.records))
        [bands] = page.bands.values()
        size = np.array(page.image.shape[1::-1])
        text_height = float(np.median([height_of(band) for band in bands])) if bands else size.max() / 60
        scale = log_uniform(*TEXT_HEIGHTS) / text_height
        centre = choice(bands).mean((0, 1)) if bands and chance(0.8) else size * np.random.rand(2)
        turn = np.degrees(choice([0, gauss(0, 0.03)]) + any_turn(turned))
        warp = np.vstack([cv2.getRotationMatrix2D((0, 0), turn, scale), (0, 0, 1)]) @ shift(*-centre)
        warp = shift(side * uniform(0.25, 0.75), side * uniform(0.25, 0.75)) @ warp

        def moved(group: list[Array]) -> list[Array]:
            return [mapped(band, warp) for band in group]

        # A warp samples too sparsely to shrink, so shrink by averaging first.
        small_size = np.maximum(1, np.rint(size * min(1, scale))).astype(int)
        small = cv2.resize(page.image, small_size.tolist(), interpolation=cv2.INTER_AREA)
        small = cv2.copyMakeBorder(small, 1, 1, 1, 1, cv2.BORDER_CONSTANT, value=cv2.mean(small))
        to_page = np.diag([*(size / small_size), 1]) @ shift(-1, -1)
        image = warped(small, warp @ to_page, (side, side), cv2.BORDER_REPLICATE)
        return Page(image, {level: moved(group) for level, group in page.bands.items()}, moved(page.ignored))
