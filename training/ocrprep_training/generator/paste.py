"""Puts a block on a page, turned and in perspective, and carries its labels along."""

import math
from random import choice, randint, uniform

import cv2
import numpy as np

from ..arrays import Array
from ..bands import box_band, mapped, outline, shift, warped
from ..page import Page
from .block import Block
from .dice import chance, colour, contrasting, field

BUSY = 40  # the deviation, in grey levels, of a ground on which bare letters are hard to read


def homography(width: int, height: int, centre: tuple[float, float], turn: float, skew: float) -> Array:
    """Moves a rectangle to `centre`, turned clockwise by `turn` radians. `skew` bounds a random perspective."""
    corners = outline(box_band(0, 0, width, height))
    moved = corners - (width / 2, height / 2)
    moved[:, 1] *= 1 + moved[:, 0] / width * uniform(-3, 3) * skew
    moved[:, 0] += moved[:, 1] * uniform(-2, 2) * skew
    cos, sin = math.cos(turn), math.sin(turn)
    moved = moved @ [[cos, sin], [-sin, cos]] + centre
    return cv2.getPerspectiveTransform(corners.astype(np.float32), moved.astype(np.float32))


def blend(image: Array, coverage: Array, tint: Array) -> None:
    paint, share = np.empty_like(image), coverage.astype(np.float32) / 255
    cv2.rectangle(paint, (0, 0), paint.shape[1::-1], tint.ravel().tolist(), -1)
    image[:] = cv2.blendLinear(paint, np.ascontiguousarray(image), share, 1 - share)


def shading(coverage: Array, depth: float) -> Array:
    """The coverage, fading by up to `depth` from one part to another."""
    height, width = coverage.shape[:2]
    return np.asarray(coverage * field(height, width, (randint(2, 4), randint(1, 4))) * depth, np.uint8)


def slats(coverage: Array, em: float) -> Array:
    """The coverage in straight stripes, as on a shutter, a fence or a hatched button."""
    ys, xs = np.indices(coverage.shape, np.float32)
    angle, period = choice([0, 0, math.pi / 2, uniform(0, math.pi)]), max(3, em * uniform(0.12, 0.5))
    wave = np.sin((ys * math.cos(angle) + xs * math.sin(angle)) * (math.tau / period))
    return np.asarray(coverage * (2 * wave - uniform(0, 1)).clip(0, 1) * uniform(0.15, 0.6), np.uint8)


def letter_sign(view: Array, ink: Array, cover: Array, em: float) -> None:
    """Paint in a colour that stands out: outlined, which a busy ground mostly needs, or raised, lit or shaded."""
    mean, spread = cv2.meanStdDev(view, mask=cover)
    tint, edge = contrasting(mean, by_hue=chance(0.15)), max(1, int(em * uniform(0.02, 0.08)))
    if chance(0.7 if spread.mean() > BUSY else 0.1):
        blend(view, cv2.dilate(ink, np.ones((2 * edge + 1, 2 * edge + 1), np.uint8)), contrasting(tint))
    elif chance(0.2):
        shade, way = contrasting(tint) * 0.5, choice([-1, 0, 1])
        for depth in range(1, edge + 2):
            blend(view, np.roll(ink, (depth, way * depth), (0, 1)), shade)
    elif mean.mean() < 130 and chance(0.3):
        halo = cv2.GaussianBlur(ink, (0, 0), 1.3 * edge)
        blend(view, halo, colour() / 2 + 127)
        ink, tint = cv2.addWeighted(ink, 1, halo, uniform(0, 0.6), 0), np.full(3, uniform(225, 255))
    blend(view, ink, tint)
    if chance(0.25):
        blend(view, shading(ink, 0.7), contrasting(mean))


def hides_text(page: Page, cover: Array, corner: Array) -> bool:
    text = np.zeros_like(cover)
    for band in page.bands["line"]:
        cv2.fillPoly(text, [(outline(band) - corner).astype(np.int32)], 255)
    return bool((text & cover).any())


def paste(page: Page, block: Block, warp: Array, em: float, ground: Array | None, ink: Array | None = None) -> bool:
    """Without `ground` the page shows through; without `ink` a colour is chosen. False if there is no room."""
    reach = mapped(box_band(0, 0, block.width, block.height), warp).reshape(-1, 2).clip(0, page.image.shape[1::-1])
    low, high = reach.min(0).astype(int), np.ceil(reach.max(0)).astype(int)
    width, height = (high - low).tolist()
    if min(width, height) < 4:
        return False
    local = shift(*-low) @ warp
    cover = warped(block.cover, local, (width, height))
    if hides_text(page, cover, low):
        return False
    view, marks = page.image[low[1] : high[1], low[0] : high[0]], warped(block.ink, local, (width, height))
    if ground is None and ink is None and cv2.meanStdDev(view, mask=cover)[1].mean() > BUSY and chance(0.6):
        ground = colour()
    if ground is not None:
        blend(view, cover, ground)
        if ink is None and chance(0.35):
            blend(view, shading(cover, 0.5), colour())
        elif ink is None and em > 14 and chance(0.12):
            blend(view, slats(cover, em), contrasting(ground))
    if ink is None:
        letter_sign(view, marks, cover, em)
    else:
        blend(view, marks, ink)
    for level, bands in block.bands.items():
        page.bands[level] += [mapped(band, warp) for band in bands]
    return True
