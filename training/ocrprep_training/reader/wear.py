"""What printing, scanning, faxing and screens do to a line. Each stops short of making it unreadable."""

from functools import cache
from random import choice, randint, random, uniform

import cv2
import numpy as np

from ..arrays import Array
from ..generator import faults
from ..generator.dice import chance, field

NOISE_SIDE = 512


@cache
def noise_sheet() -> Array:
    return np.random.default_rng(0).standard_normal((NOISE_SIDE, 8 * NOISE_SIDE), np.float32)


def noise(shape: tuple[int, ...], grain: float = 1.0) -> Array:
    """Deviation about 1, in blobs of `grain` pixels. Cut from one sheet, since drawing it is slow."""
    sheet = noise_sheet()
    height, width = (min(int(side / grain) + 1, most) for side, most in zip(shape, sheet.shape, strict=True))
    y, x = randint(0, len(sheet) - height), randint(0, sheet.shape[1] - width)
    return cv2.resize(sheet[y : y + height, x : x + width], shape[::-1], interpolation=cv2.INTER_LINEAR) * 1.3


def blurred(image: Array, sigma: float) -> Array:
    return cv2.GaussianBlur(image, (0, 0), sigma) if sigma > 0.3 else image


def thresholded(ink: Array, cap: float) -> Array:
    """A copier's or a fax's black and white: ragged edges, strokes that swell or break, and specks."""
    soft = blurred(ink, cap * uniform(0.015, 0.05)).astype(np.float32)
    peak = float(soft.max())
    soft += noise(ink.shape, max(1, cap * uniform(0.03, 0.1))) * (peak * uniform(0.02, 0.2)) * (soft > 8)
    if chance(0.25):
        soft += (noise(ink.shape, max(1, cap * uniform(0.04, 0.1))) > uniform(1.5, 2.6)) * np.float32(peak)
    level = peak * uniform(0.17, 0.62)
    while np.count_nonzero(soft > level) * peak < 0.62 * ink.sum() and level > 10:
        level *= 0.85
    return np.asarray(soft > level, np.uint8) * np.uint8(255)


def faded(ink: Array, cap: float) -> Array:
    """A dry ribbon or old thermal paper."""
    patches = noise(ink.shape, max(1, cap * choice([0.06, 0.12, 0.3, 1.5])))
    return np.asarray(ink * (patches * uniform(0.1, 0.33) + 0.8).clip(0.12, 1), np.uint8)


def on_paper(ink: Array, cap: float, ground: Array | None = None) -> Array:
    """Dark ink on paper, or on the grey picture `ground`. Training inverts some lines."""
    height, width = ink.shape
    paper: Array = np.full(ink.shape, uniform(150, 255), np.float32)
    strength = uniform(0.45, 1) if chance(0.85) else uniform(0.15, 0.45)
    if ground is not None:
        paper, strength = paper * 0.6 + ground * np.float32(uniform(0.15, 0.55)), uniform(0.55, 1)
    elif chance(0.35):
        paper *= 1 - field(height, width, (randint(2, 4), randint(1, 6))) * (uniform(0, 0.6) * strength)
    if chance(0.06):  # the other side shows through
        paper *= 1 - blurred(np.roll(ink[:, ::-1], randint(0, height), 0), cap * 0.06) * np.float32(strength / 900)
    if chance(0.4):
        paper += noise(ink.shape, choice([1, 1, 2])) * (strength * uniform(1, 14))
    return cv2.convertScaleAbs(paper * (1 - ink * np.float32(strength / 255)))


def captured(grey: Array, cap: float) -> Array:
    """Through a lens, a sharpening filter and JPEG. `cap` is the cap height in pixels."""
    if chance(0.5):
        grey = blurred(grey, random() ** 1.5 * cap * 0.085)
    if chance(0.12):
        grey = cv2.addWeighted(grey, 1.8, blurred(grey, 1.0), -0.8, 0)
    if chance(0.03):
        grey = faults.motion_blur(grey, cap * uniform(0.1, 0.25))
    if chance(0.4):
        quality = randint(55 if cap < 10 else 25, 95)
        grey = cv2.imdecode(cv2.imencode(".jpg", grey, [cv2.IMWRITE_JPEG_QUALITY, quality])[1], cv2.IMREAD_UNCHANGED)
    return grey
