"""Turns a labelled page into a training tile: the picture with what the detector should answer."""

import math

import cv2
import numpy as np

from ..arrays import Array
from ..bands import distances_along, height_of, inset, outline
from ..page import LEVELS, Page

# A tile is 8 planes of bytes. KERNELS and KNOWN have a plane for each level; ANGLE is in 1/256 of a turn, clockwise.
COLOUR, KERNELS, KNOWN, ANGLE = slice(0, 3), slice(3, 5), slice(5, 7), 7
PLANES = 8
EXPAND = 1.5  # `ocrprep detect` grows a kernel by area x EXPAND / perimeter
FINE = 4  # kernels are a few pixels thick, so they are drawn this much larger and averaged
FRACTION_BITS = 4


def shrink_distance(length: float, height: float) -> float:
    """The inset that growing by area x EXPAND / perimeter undoes exactly."""
    a, b, c = 8 + 4 * EXPAND, -2 * (length + height) * (1 + EXPAND), EXPAND * length * height
    return (-b - math.sqrt(b * b - 4 * a * c)) / (2 * a)


def fill(plane: Array, band: Array, value: int) -> None:
    points = np.rint((outline(band) - 0.5) * 2**FRACTION_BITS).astype(np.int32)
    cv2.fillPoly(plane, [points], value, cv2.LINE_8, FRACTION_BITS)


def kernel_plane(bands: list[Array], height: int, width: int) -> Array:
    if not bands:
        return np.zeros((height, width), np.uint8)
    fine = np.zeros((height * FINE, width * FINE), np.uint8)
    for band in bands:
        distance = shrink_distance(distances_along(band)[-1], height_of(band))
        # OpenCV also fills the pixels that the edge runs through.
        fill(fine, inset(band, distance + 0.5 / FINE) * FINE, 255)
    return cv2.resize(fine, (width, height), interpolation=cv2.INTER_AREA)


def draw_angles(plane: Array, band: Array) -> None:
    for place, (dx, dy) in enumerate(np.diff(band.mean(0), axis=0)):
        fill(plane, band[:, place : place + 2], round(math.atan2(dy, dx) / math.tau * 256) % 256)


def tile_of(page: Page) -> Array:
    """PLANES x height x width bytes. A level that the page does not label is unknown everywhere."""
    height, width = page.image.shape[:2]
    tile = np.zeros((PLANES, height, width), np.uint8)
    tile[COLOUR] = page.image.transpose(2, 0, 1)
    for level, kernels, known in zip(LEVELS, tile[KERNELS], tile[KNOWN], strict=True):
        if level in page.bands:
            kernels[:], known[:] = kernel_plane(page.bands[level], height, width), 255
        for band in page.ignored + (page.unsplit if level == "word" else []):
            fill(known, band, 0)
    for band in page.bands.get("line") or page.bands.get("word") or []:
        draw_angles(tile[ANGLE], band)
    return tile


def quarter_turned(tile: Array, turns: int) -> Array:
    """Clockwise."""
    turned = np.rot90(tile, -turns, (1, 2)).copy()
    turned[ANGLE] += np.uint8(64 * turns)
    return turned
