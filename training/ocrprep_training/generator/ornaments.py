"""Ink that stands beside text and is not text. Each function draws on an empty patch of coverage."""

import math
from random import choice, randint, uniform

import cv2
import numpy as np

from ..arrays import Array
from ..assets.store import Assets
from .dice import chance, field, log_uniform
from .glyphs import load_font

# Font Awesome's first pictograms, less those that are letters, digits or signs.
ICONS = [
    chr(code)
    for code in range(0xF000, 0xF0F5)
    if code not in (*range(0xF031, 0xF036), 0xF00D, 0xF05A, 0xF059, 0xF067, 0xF068, 0xF069, 0xF0CC, 0xF0CD)
    and code not in (0xF082, 0xF08C, 0xF09A, 0xF0D4, 0xF0D5, 0xF0E1)
]


def random_cells(rows: int, columns: int, width: int, height: int) -> Array:
    cells = (np.random.rand(rows, columns) > 0.5).astype(np.uint8) * 255
    return cv2.resize(cells, (width, height), interpolation=cv2.INTER_NEAREST)


def bar_code(art: Array) -> None:
    height, width = art.shape
    art[:] = random_cells(choice([1, 1, 1, 1 + height // 4]), max(2, width // randint(1, 4)), width, height)


def matrix_code(art: Array) -> None:
    side, cells = min(art.shape), randint(19, 37)
    art[:side, :side] = random_cells(cells, cells, side, side)


def frame(art: Array) -> None:
    height, width = art.shape
    cv2.rectangle(art, (1, 1), (choice([min(height, width), width]) - 2, height - 2), 255, choice([1, 1, 2, -1]))


def bullet(art: Array) -> None:
    radius = min(art.shape) // 2
    cv2.circle(art, (radius, art.shape[0] // 2), radius - 1, 255, -1, cv2.LINE_AA)


def shard(art: Array) -> None:
    height, width = art.shape
    points = np.random.rand(randint(3, 7), 2) * (min(width, 2 * height), height)
    cv2.fillPoly(art, [points.astype(np.int32)], 255, cv2.LINE_AA)


def halftone(art: Array) -> None:
    """A picture printed as dots on a slanted screen, or dithered."""
    height, width = art.shape
    tone = field(height, width, (randint(2, 9), randint(2, 9)))
    if chance(0.3):
        art[tone > np.random.rand(height, width) * 1.5] = 255
        return
    ys, xs = np.indices(art.shape, np.float32) * (math.tau / log_uniform(3.5, 12))
    art[:] = ((tone * 4 - 2 + np.cos(xs + ys) + np.cos(xs - ys)) * 255).clip(0, 255)


def stamp(art: Array) -> None:
    """Patchy rings, with a toothed border and a star."""
    radius = min(art.shape) // 2 - 1
    centre, thickness = (radius + 1, radius + 1), max(1, radius // randint(10, 30))
    for share in (0.95, uniform(0.55, 0.85)):
        cv2.circle(art, centre, int(radius * share), 255, thickness, cv2.LINE_AA)
    for spikes, inner, outer, filled in ((randint(12, 40), 0.7, 0.9, False), (choice([5, 6, 8]), 0.17, 0.42, True)):
        angles = np.linspace(0, math.tau, 2 * spikes, endpoint=False)
        reach = np.resize([inner, outer], 2 * spikes) * radius
        points = [(np.column_stack([np.cos(angles), np.sin(angles)]) * reach[:, None] + centre).astype(np.int32)]
        if filled:
            cv2.fillPoly(art, points, 255, cv2.LINE_AA)
        elif chance(0.6):
            cv2.polylines(art, points, True, 255, thickness, cv2.LINE_AA)
    art[:] = art * (field(art.shape[0], art.shape[1], (12, 12)) * 1.6).clip(0, 1)


def scribble(art: Array) -> None:
    """A pen's flourish: a few long loops, as of a signature or a ring round a total."""
    height, width = art.shape
    time = np.linspace(0, 1, 120)
    waves = [sum(np.sin(time * uniform(3, 16) + uniform(0, 7)) for _ in range(2)) / 4 + 0.5 for _ in "xy"]
    points = np.column_stack([(0.5 * waves[0] + 0.5 * time) * width, waves[1] * height])
    cv2.polylines(art, [(points * 16).astype(np.int32)], False, 255, choice([1, 1, 2]), cv2.LINE_AA, 4)


def symbol(assets: Assets) -> Array:
    """An icon, or a cut-out printed in one ink."""
    if assets.things and chance(0.45):
        thing = choice(assets.things)
        grey, shape = cv2.cvtColor(thing, cv2.COLOR_BGRA2GRAY), thing[..., 3]
        lines = cv2.dilate(cv2.Canny(cv2.min(grey, shape), 60, 160), np.ones((randint(2, 5),) * 2, np.uint8))
        return np.asarray(choice([lines, cv2.subtract(shape, lines), shape * (grey < np.median(grey[shape > 0]) + 1)]))
    if "icons" in assets.faces:
        font = load_font(assets.folder / "fonts" / choice(assets.faces["icons"]).file)
        if glyph := font.glyph(choice(ICONS)):
            return glyph.mask
    shard(art := np.zeros((48, 48), np.uint8))
    return art


def pictogram(assets: Assets, side: float) -> Array:
    """A square: a symbol alone, in a ring, or knocked out of a disc."""
    art = cv2.resize(symbol(assets), (64, 64), interpolation=cv2.INTER_AREA)
    if chance(0.3):
        badge = np.zeros((104, 104), np.uint8)
        cv2.circle(badge, (52, 52), 47, 255, choice([-1, randint(3, 9)]), cv2.LINE_AA)
        badge[20:84, 20:84] = cv2.absdiff(badge[20:84, 20:84], art)
        art = badge
    return cv2.resize(art, (max(3, int(side)),) * 2, interpolation=cv2.INTER_AREA)


def icons(art: Array, assets: Assets) -> None:
    """A row of pictograms, as in a tool bar: the size and rhythm of a word."""
    side = min(*art.shape, randint(12, 60))
    for x in range(0, art.shape[1] - side + 1, int(side * uniform(1.15, 2.2))):
        art[:side, x : x + side] = pictogram(assets, side)


def ornament(assets: Assets, width: float, height: float) -> Array:
    art = np.zeros((max(4, int(height)), max(4, int(width))), np.uint8)
    if chance(0.25):
        icons(art, assets)
    elif min(art.shape) < 24:
        choice([bar_code, frame, frame, bullet, shard, halftone])(art)
    else:
        choice([bar_code, matrix_code, frame, shard, halftone, stamp])(art)
    return art
