"""A level canvas of ink that remembers where its lines and words are."""

import math
from random import choice, randint, uniform

import cv2
import numpy as np

from ..arrays import Array
from ..bands import box_band, distances_along, resampled
from ..page import LEVELS
from .glyphs import EM
from .style import Line, Style

POINTS_ON_A_CURVE = 12


def placed_size(line: Line, style: Style) -> tuple[int, int]:
    height, width = line.mask.shape
    return max(1, round(width * style.em * style.stretch / EM)), max(1, round(height * style.em / EM))


def padded_band(x0: float, y0: float, x1: float, y1: float) -> Array:
    """A little larger than the ink, and wide enough that a lone "1" or "i" has a kernel."""
    pad = 0.08 * (y1 - y0) + 1
    wide = max(pad, (0.55 * (y1 - y0) - (x1 - x0)) / 2)
    return box_band(x0 - wide, y0 - pad, x1 + wide, y1 + pad)


class Block:
    """`ink` and `cover` (where the block's own ground lies) are coverage, from 0 to 255."""

    def __init__(self, width: float, height: float) -> None:
        self.ink: Array = np.zeros((max(1, int(height)), max(1, int(width))), np.uint8)
        self.cover: Array = np.full_like(self.ink, 255)
        self.bands: dict[str, list[Array]] = {level: [] for level in LEVELS}

    @property
    def width(self) -> int:
        return int(self.ink.shape[1])

    @property
    def height(self) -> int:
        return int(self.ink.shape[0])

    def put(self, line: Line, style: Style, left: float, baseline: float) -> None:
        """Draw and label the line, if it fits."""
        width, height = placed_size(line, style)
        scale = np.array([width / line.mask.shape[1], height / line.mask.shape[0]])
        x, y = int(left), int(baseline - line.baseline * scale[1])
        if x < 0 or y < 0 or x + width > self.width or y + height > self.height:
            return
        zoom = style.em / EM
        art = cv2.resize(line.mask, (width, height), interpolation=cv2.INTER_AREA if zoom < 1 else cv2.INTER_CUBIC)
        if zoom > 1.5:  # enlarging blurred the edges
            art = cv2.addWeighted(art, zoom, art, 0, 128 * (1 - zoom))
        view = self.ink[y : y + height, x : x + width]
        np.maximum(view, art, out=view)
        words = line.words * np.tile(scale, 2) + (x, y, x, y)
        self.bands["line"].append(padded_band(*words[:, :2].min(0), *words[:, 2:].max(0)))
        self.bands["word"] += [padded_band(*word) for word in words]

    def put_unlabelled(self, line: Line, style: Style, left: float, baseline: float) -> None:
        labels = {level: list(bands) for level, bands in self.bands.items()}
        self.put(line, style, left, baseline)
        self.bands = labels

    def draw(self, art: Array, x: float, y: float) -> None:
        """Add ink that is not text."""
        view = self.ink[max(0, int(y)) :, max(0, int(x)) :][: art.shape[0], : art.shape[1]]
        np.maximum(view, art[: view.shape[0], : view.shape[1]], out=view)

    def rule(self, x0: float, x1: float, y: float, em: float) -> None:
        """A solid or dashed level line."""
        art = np.full((max(1, int(em * uniform(0.03, 0.12))), max(0, int(x1 - x0))), randint(120, 255), np.uint8)
        if period := choice([0, 0, max(3, int(em * uniform(0.25, 0.7)))]):
            art[:, np.arange(art.shape[1]) % period >= period * uniform(0.3, 0.75)] = 0
        self.draw(art, x0, y)

    def frame(self, thickness: int) -> None:
        cv2.rectangle(self.ink, (0, 0), (self.width - 1, self.height - 1), 255, thickness)

    def make_round(self, thickness: int) -> None:
        """Make the ground an oval that fills the block, with a ring around it unless `thickness` is 0."""
        oval = ((self.width / 2, self.height / 2), (self.width - thickness - 2, self.height - thickness - 2), 0)
        self.cover = cv2.ellipse(np.zeros_like(self.ink), oval, 255, -1, cv2.LINE_AA)
        if thickness:
            cv2.ellipse(self.ink, oval, 255, thickness, cv2.LINE_AA)

    def curl(self, drops: Array) -> None:
        """Move each column down. `drops` is 2 x N pixels: along the top edge, and along the bottom edge."""
        drops = cv2.resize((drops - drops.min()).astype(np.float32), (self.width, 2), interpolation=cv2.INTER_CUBIC)
        top, scale = drops[0], 1 + (drops[1] - drops[0]) / self.height
        xs, ys = np.meshgrid(*(np.arange(size, dtype=np.float32) for size in (self.width, self.height + drops.max())))

        def curled(band: Array, points: int) -> Array:
            x, y = resampled(band, np.linspace(0, distances_along(band)[-1], points)).T
            column = x.astype(int).clip(0, self.width - 1)
            return np.array([x, top[column] + y * scale[column]]).T

        rows = (ys - top) / scale
        self.ink, self.cover = (cv2.remap(plane, xs, rows, cv2.INTER_LINEAR) for plane in (self.ink, self.cover))
        points = {"line": POINTS_ON_A_CURVE, "word": 2}
        self.bands = {level: [curled(band, points[level]) for band in bands] for level, bands in self.bands.items()}

    def bend(self, angle: float) -> None:
        """Wrap the block along an arc that turns through `angle` radians: an arch if positive, a smile if negative."""
        centre = np.array([self.width, self.height]) / 2
        radius = math.copysign(max(self.width / abs(angle), 1.5 * self.height), angle)

        def bent(band: Array) -> Array:
            x, y = (resampled(band, np.linspace(0, distances_along(band)[-1], POINTS_ON_A_CURVE)) - centre).T
            return np.array([(radius - y) * np.sin(x / radius), radius - (radius - y) * np.cos(x / radius)]).T

        edge = bent(box_band(0, 0, self.width, self.height)).reshape(-1, 2)
        low, high = np.floor(edge.min(0)) - 1, edge.max(0) + 1
        xs, ys = np.meshgrid(np.arange(low[0], high[0]) + 0.5, np.arange(low[1], high[1]) + 0.5)
        source_x = centre[0] - 0.5 + radius * np.arctan2(xs / radius, 1 - ys / radius)
        source_y = centre[1] - 0.5 + radius * (1 - np.hypot(xs / radius, 1 - ys / radius))
        maps = source_x.astype(np.float32), source_y.astype(np.float32)
        self.ink, self.cover = (cv2.remap(plane, *maps, cv2.INTER_LINEAR) for plane in (self.ink, self.cover))
        self.bands = {level: [bent(band) - low for band in bands] for level, bands in self.bands.items()}
