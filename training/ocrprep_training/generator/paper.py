"""What is on a sheet besides its own text. Each function changes a BGR picture in place."""

import math
from random import choice, gauss, randint, uniform

import cv2
import numpy as np

from ..arrays import Array
from ..assets.store import Assets
from ..bands import warped
from .block import Block, placed_size
from .dice import chance, colour, field, log_uniform
from .paste import homography
from .style import Style

RULING_TINTS = ((230, 150, 90), (200, 160, 150), (130, 130, 130), (110, 130, 220), (110, 140, 160), (130, 180, 110))


def darken(image: Array, coverage: Array, tint: Array, strength: float) -> None:
    """Print in transparent ink, which leaves the text under it dark."""
    kept = [cv2.convertScaleAbs(coverage, alpha=-strength * (1 - value / 255), beta=255) for value in tint]
    image[:] = cv2.multiply(image, cv2.merge(kept), scale=1 / 255)


def stripes(length: int, pitch: float, width: float) -> Array:
    """Coverage, from 0 to 1, across lines that are `width` pixels wide."""
    distance = abs((np.arange(length) + uniform(0, pitch)) % pitch - pitch / 2)
    return np.asarray((width / 2 + 0.5 - distance).clip(0, 1), np.float32)


def add_ruling(image: Array, lead: float) -> None:
    """Ruled, squared or French school paper, for lines about `lead` pixels apart."""
    height, width = image.shape[:2]
    pitch, pen = max(5, lead / choice([1, 1, 1.5, 2, 2, 3])), uniform(0.6, 1.4) * max(1, lead / 35)
    across, down = stripes(height, pitch, pen), stripes(width, pitch, pen) * chance(0.65)
    if pitch > 16 and chance(0.3):
        across = np.maximum(across, stripes(height, pitch / 4, pen) * 0.5)
    if chance(0.3):  # the margin
        down[(x := randint(0, width - 1)) : x + randint(1, 3)] = 1
    lines = np.asarray(np.maximum.outer(across, down) * 255, np.uint8)
    askew = homography(width, height, (width / 2, height / 2), gauss(0, 0.012), 0)
    darken(image, warped(lines, askew, (width, height)), np.array(choice(RULING_TINTS)), uniform(0.25, 1))


def add_show_through(image: Array, back: Array) -> None:
    """`back` is the coverage of the other side's ink, as read from that side."""
    height, width = image.shape[:2]
    ghost = cv2.GaussianBlur(cv2.resize(back[:, ::-1], (width, height)), (0, 0), log_uniform(0.6, 2.2))
    if chance(0.5):
        ghost = np.asarray(ghost * (0.3 + 0.7 * field(height, width, (randint(2, 40),) * 2)), np.uint8)
    darken(image, ghost, np.array([0, uniform(0, 30), uniform(0, 60)]), log_uniform(0.06, 0.4))


def add_watermark(image: Array, assets: Assets, em: float) -> None:
    """A pale slanted word across the text, once or over and over. It has no label: it must not break the lines."""
    side = len(image)
    style = Style(assets, em * uniform(1.8, 7), sign=True, script="latin")
    if not (line := style.line(side * 1.3, randint(1, 2))):
        return
    width, height = placed_size(line, style)
    block = Block(width + 2, height * uniform(1.2, 3))
    block.put(line, style, 1, line.baseline * height / len(line.mask) + 1)
    ink = np.tile(np.pad(block.ink, ((0, 0), (0, height))), choice([(1, 1), (5, 3)]))
    slant = choice([-1, -1, 1]) * uniform(0.35, math.pi / 3)
    across = homography(ink.shape[1], len(ink), (side / 2, side / 2), slant, 0)
    darken(image, warped(ink, across, (side, side)), colour() * 0.7 * chance(0.3), uniform(0.1, 0.45))
