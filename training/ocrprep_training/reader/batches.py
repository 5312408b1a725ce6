"""Turns lines into batches with no padding: lines of like width are stretched a little, to one width."""

import random
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from ..arrays import Array
from ..generator.dice import log_uniform
from .cutting import Line, straightened
from .network import FRAME

LEAST_PIXELS_A_CHARACTER = 6.0  # CTC needs a frame for each, and one more between two that are the same


class Batch(NamedTuple):
    pixels: Array  # lines x height x width
    texts: list[str]


def stretched_width(line: Line) -> float:
    return max(line.width * log_uniform(0.88, 1.14), LEAST_PIXELS_A_CHARACTER * len(line.text))


def rounded_width(width: float) -> int:
    """To within 6%. PyTorch prepares its convolutions anew for each shape, so there must be few."""
    step = max(FRAME, 2 ** int(np.log2(width)) // 8)
    return round(width / step) * step


def batches_of(lines: list[Line], pixels: int) -> Iterator[Batch]:
    """Batches of about `pixels` along the lines, in a random order."""
    by_width: dict[int, list[Line]] = {}
    for line in random.sample(lines, len(lines)):
        by_width.setdefault(rounded_width(stretched_width(line)), []).append(line)
    groups = [
        (width, alike[first : first + count])
        for width, alike in by_width.items()
        for count in [max(1, round(pixels / width))]
        for first in range(0, len(alike), count)
    ]
    random.shuffle(groups)
    for width, group in groups:
        yield Batch(np.stack([straightened(line, width) for line in group]), [line.text for line in group])
