"""A band is the outline of a line or a word: an array of 2 x N x 2, the points of its top edge and then of its bottom
edge, both in reading order. A box has N = 2. Coordinates are in pixels, with (0, 0) at the picture's outer corner.
"""

from collections.abc import Sequence

import cv2
import numpy as np

from .arrays import Array

MARGIN = 0.1  # `ocrprep detect` adds this share of a box's height on each side of what the network marks


def box_band(x0: float, y0: float, x1: float, y1: float) -> Array:
    return np.array([[[x0, y0], [x1, y0]], [[x0, y1], [x1, y1]]], float)


def band_of(points: Array) -> Array:
    """Four corners run clockwise from the text's top left. Any other outline is taken by its smallest rectangle."""
    if len(points) != 4:
        points = cv2.boxPoints(cv2.minAreaRect(points.astype(np.float32))).astype(float)
        sides = np.roll(points, -1, 0) - points
        lengths = np.hypot(*sides.T)
        points = np.roll(points, -int(np.argmax(lengths * (sides @ (1, 0.01) > 0))), 0)
    return points[np.array([[0, 1], [3, 2]])]


def outline(band: Array) -> Array:
    return np.concatenate([band[0], band[1, ::-1]])


def height_of(band: Array) -> float:
    return float(np.hypot(*(band[1] - band[0]).T).mean())


def distances_along(band: Array) -> Array:
    """How far along the centre line each pair of points lies."""
    return np.concatenate([[0], np.hypot(*np.diff(band.mean(0), axis=0).T).cumsum()])


def resampled(band: Array, places: Array) -> Array:
    """The band with its points at the given distances along it."""
    along = distances_along(band)
    return np.array([[np.interp(places, along, edge[:, axis]) for axis in (0, 1)] for edge in band]).transpose(0, 2, 1)


def inset(band: Array, distance: float) -> Array:
    """The band with every side moved in by `distance`, but never past the middle."""
    length = distances_along(band)[-1]
    end = min(distance, length / 2)
    top, bottom = resampled(band, np.linspace(end, length - end, band.shape[1]))
    step = (bottom - top) * min(0.5, distance / height_of(band))
    return np.array([top + step, bottom - step])


def with_margin(band: Array, share: float) -> Array:
    """The band with `share` of its height added on every side."""
    grown = band + (band - band[::-1]) * share
    for end, neighbour in ((0, 1), (-1, -2)):
        outwards = (band[:, end] - band[:, neighbour]).mean(0)
        grown[:, end] += outwards / np.hypot(*outwards) * share * height_of(band)
    return np.asarray(grown)


def mapped(band: Array, matrix: Array) -> Array:
    return cv2.perspectiveTransform(band, matrix)


def warped(
    image: Array,
    matrix: Array,
    size: tuple[int, int],
    border: int = cv2.BORDER_CONSTANT,
    beyond: Sequence[float] = (0,),
) -> Array:
    """The picture moved as `mapped` moves its bands. OpenCV counts from the first pixel's centre instead."""
    centred = shift(-0.5, -0.5) @ matrix @ shift(0.5, 0.5)
    return cv2.warpPerspective(image, centred, size, borderMode=border, borderValue=beyond)


def shift(x: float, y: float) -> Array:
    return np.array([[1, 0, x], [0, 1, y], [0, 0, 1]], float)
