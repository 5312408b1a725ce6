"""Cuts a line out of a grey picture at the reader's height, as ocrprep does, or with a detector's sloppiness."""

import math
from random import gauss, uniform
from typing import NamedTuple

import cv2
import numpy as np

from ..arrays import Array
from ..generator.dice import chance
from .network import HEIGHT

LEAST_WIDTH = 8


class Line(NamedTuple):
    """A grey picture, the corners of the text in it, and what it says.

    Corners run clockwise from the text's top left; (0, 0) is the picture's outer corner.
    """

    grey: Array
    corners: Array
    text: str

    @property
    def width(self) -> int:
        """In pixels, at the reader's height."""
        along, down = (math.dist(self.corners[0], self.corners[corner]) for corner in (1, 3))
        return max(LEAST_WIDTH, round(HEIGHT * along / down))


def straightened(line: Line, width: int) -> Array:
    grey, corners, height = line.grey, line.corners, HEIGHT
    along, down = corners[1] - corners[0], corners[3] - corners[0]
    times = math.ceil(math.hypot(*down) / height - 0.4) or 1  # a large line is sampled finely, then averaged
    steps = np.column_stack([along / (times * width), down / (times * height)])
    matrix = np.column_stack([steps, corners[0] + steps.sum(1) / 2 - 0.5])
    flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    piece = cv2.warpAffine(grey, matrix, (times * width, times * height), flags=flags, borderMode=cv2.BORDER_REPLICATE)
    return cv2.resize(piece, (width, height), interpolation=cv2.INTER_AREA) if times > 1 else piece


def loose_corners(box: Array, margin: float, slant: float, sloppiness: float, long_ends: float = 0) -> Array:
    """Corners about `margin` heights outside x0, y0, x1, y1: a little off centre, tilted, and leaning by `slant`.

    `long_ends` is the chance that an end runs on, as a detector's does along an underline.
    """
    x0, y0, x1, y1 = box.tolist()
    height = y1 - y0
    top, bottom = (height * (margin + gauss(0, sloppiness)) for _ in "tb")
    left, right = (height * (max(0, margin) * uniform(0.3, 1.3) + uniform(0, 0.12)) for _ in "lr")
    left, right = (end + height * uniform(0, 1) * chance(long_ends) for end in (left, right))
    tilt, lean = gauss(0, sloppiness) * min(height, (x1 - x0) / 3), slant * height / 2
    x0, y0, x1, y1 = x0 - left - abs(lean), y0 - top, x1 + right + abs(lean), y1 + bottom
    return np.array([[x0 - lean, y0 - tilt], [x1 - lean, y0 + tilt], [x1 + lean, y1 + tilt], [x0 + lean, y1 - tilt]])
