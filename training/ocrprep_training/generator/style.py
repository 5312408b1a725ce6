"""Sets words in a line, in one randomly chosen style."""

import random
import re
from collections.abc import Sequence
from functools import cache
from random import choice, randint, uniform
from typing import NamedTuple

import cv2
import numpy as np

from ..arrays import Array
from ..assets.store import Assets
from ..scripts import SCRIPTS
from .dice import chance, field, log_uniform, weighted
from .glyphs import EM, Glyph, load_font
from .words import Vocabulary

SCRIPT_SHARES = {
    "latin": 50.0,
    "till": 14,
    "hand": 12,
    "cjk": 11,
    "greek": 6,
    "cyrillic": 2.5,
    "segments": 0.3,
    **dict.fromkeys(SCRIPTS, 0.3),
    "arabic": 1.5,
    "hebrew": 0.7,
    "devanagari": 0.7,
    "rare": 0.7,
}
SIGN_SHARES = {**SCRIPT_SHARES, "latin": 75, "cjk": 25, "till": 3, "hand": 6, "greek": 2, "segments": 1.5}
HEAVY_FACE = re.compile("bold|black|heavy|bebas", re.IGNORECASE)
X_HEIGHT = 22  # no box is lower than this, so that a dash or a dot has a kernel
SHORTEST_RULE = 8  # signs; fewer are text
BORDER = 5  # room around a line's ink for bolder strokes and wobble


class Mark(NamedTuple):
    """A glyph's coverage, with its top left in the line's frame (y = 0 on the baseline)."""

    mask: Array
    x: int
    y: int


class Line(NamedTuple):
    """Coverage at EM pixels, the baseline's row, and x0, y0, x1, y1 of each word."""

    mask: Array
    baseline: int
    words: Array


@cache
def is_heavy(font_file: str) -> bool:
    return HEAVY_FACE.search(font_file) is not None


def bounds(marks: list[Mark]) -> tuple[int, int, int, int]:
    return (
        min(mark.x for mark in marks),
        min(-X_HEIGHT, *(mark.y for mark in marks)),
        max(mark.x + mark.mask.shape[1] for mark in marks),
        max(0, *(mark.y + mark.mask.shape[0] for mark in marks)),
    )


def assemble(words: list[list[Mark]]) -> Line:
    boxes = np.array([bounds(word) for word in words])
    left, top = boxes[:, :2].min(0) - BORDER
    right, bottom = boxes[:, 2:].max(0) + BORDER
    mask = np.zeros((bottom - top, right - left), np.uint8)
    for art, x, y in (mark for word in words for mark in word):
        view = mask[y - top : y - top + art.shape[0], x - left : x - left + art.shape[1]]
        np.maximum(view, art, out=view)
    return Line(mask, -int(top), (boxes - (left, top, left, top)).astype(float))


def unsteady(mask: Array, reach: float) -> Array:
    """Push the ink about by up to `reach` pixels, so that no two letters are alike."""
    height, width = mask.shape
    dx, dy = ((field(height, width, (height // 14, width // 14)) - 0.5) * (2 * reach) for _ in "xy")
    xs, ys = np.arange(width, dtype=np.float32), np.arange(height, dtype=np.float32)
    return cv2.remap(mask, dx + xs, dy + ys[:, None], cv2.INTER_LINEAR)


def slanted(line: Line, slant: float) -> Line:
    """Words' boxes move as their middles do, and grow by half of what their corners would need."""
    height, width = line.mask.shape
    shift, reach = max(0, slant) * height, abs(slant) * height
    mask = cv2.warpAffine(line.mask, np.array([[1, -slant, shift], [0, 1, 0]]), (int(width + reach), height))
    tops, bottoms = line.words[:, 1:2], line.words[:, 3:]
    moves = shift - slant * (tops + bottoms) / 2 + abs(slant) * (bottoms - tops) / 4 * (-1, 0, 1, 0)
    return Line(mask, line.baseline, line.words + moves * (1, 0, 1, 0))


class Style:
    """A face with its spacing and faults. `em` is the size at which its lines will be placed."""

    def __init__(self, assets: Assets, em: float, sign: bool = False, script: str | None = None) -> None:
        if script not in assets.faces:
            shares = SIGN_SHARES if sign else SCRIPT_SHARES
            script = weighted({name: share for name, share in shares.items() if name in assets.faces})
        faces = assets.faces[script]
        face = random.choices(faces, [face.weight * (2.5 if sign and is_heavy(face.file) else 1) for face in faces])[0]
        self.font = load_font(assets.folder / "fonts" / face.file)
        self.em, self.script = em, script
        hand, till = script == "hand", script == "till"
        capitals = 0.08 if script in ("hand", "greek") else 0.6 if sign or till else 0.3
        letters = self.font.own_letters if script in ("rare", "unseen") else ()
        self.vocabulary = Vocabulary(assets.words, script, capitals, letters)
        self.stretch = log_uniform(0.55, 1.4) if chance(0.8 if till or hand else 0.45) else 1.0
        self.tracking = uniform(4, 18) if chance(0.15 if sign else 0.05) else uniform(-2.5 if sign else -1.5, 2.5)
        self.space = max(self.font.space, 11) * uniform(0.9, 1.3) + self.tracking * 1.3
        self.bolder = choice([0, 0, 2] if script == "cjk" else [0, 0, 0, 2, 3, 4 if sign else 0])
        self.thinner = hand and chance(0.3)
        self.dots = randint(4, 6) if chance(0.2 if till else 0.04) and em > 14 else 0
        self.wobble = uniform(0.5, 2.5) if chance(0.6 if hand else 0.05) else 0.0
        self.shake = uniform(2, 5) if hand and chance(0.8) else 0.0
        self.uneven_spaces = 0.0  # the deviation of a space's logarithm
        self.slant = 0.0  # to the right, for each pixel of height

    def spread_letters(self) -> None:
        """Make this a heading in capitals 0.5 to 2 em apart."""
        self.vocabulary.case, self.vocabulary.numbers = str.upper, 0
        self.tracking = uniform(0.3, 1.4) * EM
        self.space = self.tracking * uniform(0.6, 1)

    def line(self, room: float, most_words: int = 99, first: Sequence[str] = ()) -> Line | None:
        """Words that fit in `room` pixels once placed, or None if not even a letter does. It begins with `first`."""
        room *= EM / self.em / self.stretch
        words: list[list[Mark]] = []
        pen = 0.0
        while len(words) < most_words:
            units = first[len(words)] if len(words) < len(first) else self.vocabulary.word()
            marks, pen = self._set_word(units, pen, room)
            if not marks:
                break
            words.append(marks)
            wider = 1.6 if chance(0.06) and self.space < 24 else 1
            pen += self.space * wider * random.lognormvariate(0, self.uneven_spaces)
        return self._printed(assemble(words)) if words else None

    def rule(self, room: float) -> Line | None:
        """A typed rule: one sign, over and over."""
        if not (glyph := self.font.glyph(choice("-----===_.*"))):
            return None
        pitch = glyph.advance * choice([1, 1, 1.3, 2]) + max(0, self.tracking)
        count = int(room * EM / self.em / self.stretch / max(pitch, 1))
        marks = [Mark(glyph.mask, int(place * pitch), glyph.top) for place in range(count)]
        return self._printed(assemble([marks])) if count >= SHORTEST_RULE else None

    def column(self, room: float) -> Line | None:
        """Upright characters from top to bottom, lying on their side: the column runs along x, like a line."""
        marks, pitch = [], EM * uniform(1, 1.15) + max(0, self.tracking)
        units = [unit for _ in range(4) for unit in self.vocabulary.word()]
        for place, unit in enumerate(units[: int(room * EM / self.em / self.stretch / pitch)]):
            if glyph := self.font.glyph(unit):
                art = np.rot90(glyph.mask)
                marks.append(Mark(art, int(place * pitch + glyph.top), -X_HEIGHT + 4 - art.shape[0] // 2))
        return self._printed(assemble([marks])) if marks else None

    def _set_word(self, units: Sequence[str], pen: float, room: float) -> tuple[list[Mark], float]:
        marks = []
        for unit in units:
            if not (glyph := self._glyph(unit)):
                continue
            if pen + glyph.advance > room:
                break
            marks.append(Mark(glyph.mask, int(pen + glyph.left), glyph.top + int(random.gauss(0, self.wobble))))
            pen += glyph.advance + self.tracking
        return marks, pen

    def _glyph(self, unit: str) -> Glyph | None:
        if len(unit) == 1 or unit[0] not in "^_":
            return self.font.glyph(unit)
        if not (glyph := self.font.glyph(unit[1:])):
            return None
        size, shift = 0.65, -17 if unit[0] == "^" else 9
        mask = cv2.resize(glyph.mask, None, fx=size, fy=size, interpolation=cv2.INTER_AREA)
        return Glyph(mask, int(glyph.left * size), int(glyph.top * size) + shift, glyph.advance * size)

    def _printed(self, line: Line) -> Line:
        mask = line.mask
        if self.thinner:  # a pencil or a ball-point
            thin = cv2.erode(mask, np.ones((2, 2), np.uint8))
            mask = thin if thin.sum() > 0.4 * mask.sum() else mask
        elif self.bolder:
            mask = cv2.dilate(mask, np.ones((self.bolder, self.bolder), np.uint8))
        if self.shake:
            mask = unsteady(mask, self.shake)
        if self.dots:
            mask[:: self.dots] = mask[1 :: self.dots] = 0
            mask[:, :: self.dots] = 0
        line = line._replace(mask=mask)
        return slanted(line, self.slant) if self.slant else line
