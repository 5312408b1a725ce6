"""The network's input: a standardised 32 x 128 grey window of a box, cut from a page or generated."""

from random import choice, gauss, randint, random, uniform

import cv2
import numpy as np

from ..arrays import Array
from ..assets.store import Assets
from ..generator import faults
from ..generator.dice import chance, field, log_uniform, reseed, weighted
from ..generator.glyphs import EM
from ..generator.style import Line, Style
from ..generator.words import KANA
from ..scripts import SCRIPTS

HEIGHT, WIDTH = 32, 128
STEPS_PER_UNIT = 24  # windows are kept as int8, to fit many in memory
SURROUND = 36  # pixels, at EM, of page that are drawn around a line
UNCOMMON_SHARE, COLUMN_SHARE = 0.38, 0.08
VERTICAL = "vertical"  # stands for the script of a column of upright CJK characters
UNCOMMON_SCRIPTS = {**dict.fromkeys(SCRIPTS, 1.0), "arabic": 2.5, "hebrew": 3, "armenian": 2, "rare": 9}


def window(grey: Array, corners: Array, where: float = 0.5) -> Array:
    """The piece of a box that lies `where` (0 to 1) of the way along it. A short box is repeated."""
    along, down = corners[1] - corners[0], corners[3] - corners[0]
    step = np.hypot(*down) / (2 * HEIGHT)  # sampled at twice the size, then averaged
    length = max(2, round(np.hypot(*along) / step / 2))
    width, along = min(length, WIDTH), along / np.hypot(*along) * step
    matrix = np.column_stack([along, down / (2 * HEIGHT), corners[0] + along * 2 * (length - width) * where - 0.5])
    flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    piece = cv2.warpAffine(grey, matrix, (2 * width, 2 * HEIGHT), flags=flags, borderMode=cv2.BORDER_REPLICATE)
    piece = cv2.resize(piece, (width, HEIGHT), interpolation=cv2.INTER_AREA)
    piece = piece[:, (np.arange(WIDTH) - (WIDTH - width) // 2) % width]  # centred, or the margin gives the answer away
    mean, deviation = cv2.meanStdDev(piece)
    return np.asarray((piece.astype(np.float32) - mean.item()) / (deviation.item() + 4), np.float32)


def quantised(values: Array) -> Array:
    return np.asarray(np.rint(values * STEPS_PER_UNIT).clip(-127, 127), np.int8)


def among_neighbours(line: Line, style: Style) -> Array:
    """The line's coverage with SURROUND on each side, where the lines above and below and a rule may intrude."""
    ink = np.pad(line.mask, SURROUND)
    height, width = ink.shape
    alone, lead = ink.copy(), int(EM * uniform(0.95, 1.5))
    if chance(0.5):
        np.maximum(ink[:-lead], np.roll(alone[lead:], randint(0, width), 1), out=ink[:-lead])
    if chance(0.5):
        np.maximum(ink[lead:], np.roll(alone[:-lead], randint(0, width), 1), out=ink[lead:])
    if chance(0.12):
        y = SURROUND + line.baseline + randint(1, 14) if chance(0.65) else SURROUND - randint(0, 8)
        ink[y : y + randint(1, 4)] = randint(100, 255)
    if chance(0.6 if style.script == "hand" else 0.15):
        slant = uniform(-0.15, 0.6) if style.script == "hand" else gauss(0, 0.15)
        ink = cv2.warpAffine(ink, np.array([[1, -slant, slant * height / 2], [0, 1, 0]]), (width, height))
    return ink


def photographed(ink: Array, em: float, assets: Assets) -> Array:
    """Dark ink on a ground, through a scanner or a camera. Training inverts half of the windows."""
    height, width = ink.shape
    ground: Array = np.full(ink.shape, uniform(150, 255), np.float32)
    if chance(0.2):
        photo = choice(assets.photos)
        y, x = randint(0, photo.shape[0] // 2), randint(0, photo.shape[1] // 2)
        ground = ground * 0.6 + cv2.resize(photo[y : y + height, x : x + width, 1], (width, height)) * uniform(0.2, 0.6)
    elif chance(0.4):
        ground *= 1 - field(height, width, (randint(2, 5), randint(2, 8))) * uniform(0, 0.4)
    grey = cv2.convertScaleAbs(ground * (1 - ink * np.float32(uniform(0.25, 1) / 255)))
    if chance(0.6):
        grey = cv2.GaussianBlur(grey, (0, 0), 0.3 + random() ** 2 * em * 0.07)
    if chance(0.1):
        grey = faults.motion_blur(grey, em * uniform(0.1, 0.25))
    if chance(0.3):
        grey = faults.noisy(grey, uniform(1, 8))
    return faults.jpeg(grey) if chance(0.4) else grey


def loose_box(words: Array) -> Array:
    """Corners around the words, as tight as a label's or as sloppy as a detector's."""
    low, high = words[:, :2].min(0), words[:, 2:].max(0)
    height = high[1] - low[1]
    margin = uniform(0, 0.4)
    half = (high - low) / 2 + height * np.array([max(0, margin + gauss(0, 0.08)), margin])
    centre = (low + high) / 2 + (gauss(0, 0.05) * height, gauss(0, 0.06) * height)
    tilt = gauss(0, 0.07) * height / max(half[0], 2 * height)
    return np.asarray((np.array([[-1, -1], [1, -1], [1, 1], [-1, 1]]) * half) @ [[1, tilt], [-tilt, 1]] + centre)


def pictured(line: Line, style: Style, assets: Assets) -> tuple[Array, Array]:
    """A grey picture of the line, and the corners of a box around it."""
    large = among_neighbours(line, style)
    scale = np.array([style.stretch, 1]) * style.em / EM
    ink = cv2.resize(large, None, fx=scale[0], fy=scale[1], interpolation=cv2.INTER_AREA)
    if style.script == "till" and chance(0.5):
        ink = faults.thermal(ink)
    if chance(0.3):
        ink = faults.wear(ink, style.em)
    corners = loose_box((line.words + SURROUND) * np.tile(scale, 2))
    return photographed(ink, style.em, assets), corners


def generated_window(assets: Assets, script: str | None) -> tuple[Array, str]:
    """An upright window, and the script that it shows. Without `script`, many more are uncommon than on pages."""
    line = None
    while line is None:
        if script is None and "cjk" in assets.faces and chance(COLUMN_SHARE):
            style = Style(assets, log_uniform(10, 40), sign=chance(0.25), script="cjk")
            style.vocabulary.cjk_units = choice([style.vocabulary.cjk_units, KANA])  # simple signs are the hardest
            if column := style.column(style.em * uniform(2.5, 7)):
                return window(*pictured(column, style, assets), random()), VERTICAL
        wanted = script or (weighted(UNCOMMON_SCRIPTS) if chance(UNCOMMON_SHARE) else None)
        style = Style(assets, log_uniform(8, 40), sign=chance(0.25), script=wanted)
        line = style.line(style.em * 7, choice([1, 1, 2, 9]))
    return window(*pictured(line, style, assets), random()), style.script


def generated_windows(assets: Assets, count: int, *key: object, script: str | None = None) -> tuple[Array, list[str]]:
    """`count` windows in int8, with their scripts; the same for the same `key`."""
    reseed("windows", *key)
    windows, scripts = np.empty((count, HEIGHT, WIDTH), np.int8), []
    for row in windows:
        values, shown = generated_window(assets, script)
        row[:] = quantised(values)
        scripts.append(shown)
    return windows, scripts
