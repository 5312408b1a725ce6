"""Rendered characters. A page's type is rendered once, at EM pixels, and scaled afterwards."""

from functools import cache, cached_property, lru_cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
from PIL import ImageFont

from ..arrays import Array
from ..assets.faces import code_points

EM = 48
CAP_HEIGHT = 34
LAST_LATIN = 0x36F


class Glyph(NamedTuple):
    """Coverage (0 to 255), and where its top left lies from the pen on the baseline."""

    mask: Array
    left: int
    top: int
    advance: float


class Font:
    """A font file at `size` pixels to the em, with the characters that it has."""

    def __init__(self, path: Path, size: int, known: frozenset[str]) -> None:
        self.known = known
        self._font = ImageFont.truetype(str(path), size)
        self._unshaped = self._font.font_variant(layout_engine=ImageFont.Layout.BASIC)  # quicker
        self.space = self._font.getlength(" ")
        self.glyph = lru_cache(maxsize=2048)(self._render)

    @cached_property
    def own_letters(self) -> list[str]:
        """Those of its own script, in a font that has one script besides Latin."""
        return sorted(letter for letter in self.known if letter.isalpha() and ord(letter) > LAST_LATIN)

    def _render(self, text: str) -> Glyph | None:
        """A character, or a whole word of a script that needs shaping. None if the font lacks it."""
        if not self.known.issuperset(text):
            return None
        font = self._font if len(text) > 1 else self._unshaped
        pixels, (left, top) = font.getmask2(text, "L", anchor="ls")
        if not all(pixels.size):
            return None
        mask = np.frombuffer(bytes(pixels), np.uint8).reshape(pixels.size[::-1])
        return Glyph(mask, left, top, font.getlength(text))


@cache
def load_font(path: Path) -> Font:
    known, size = frozenset(map(chr, code_points(path))), EM
    if "H" in known:  # equal cap height, so that a size means the same in every face
        cap = -ImageFont.truetype(str(path), EM).getbbox("H", anchor="ls")[1] or CAP_HEIGHT
        size = int(np.clip(EM * CAP_HEIGHT / cap, 30, 80))
    return Font(path, size, known)
