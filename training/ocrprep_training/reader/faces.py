"""The faces in which the reader's lines are set: outlines at a large size or hinted for a screen, and bitmaps."""

import random
import re
import string
from functools import cache
from itertools import accumulate
from pathlib import Path
from random import choice

from ..assets.store import Assets, Face
from ..generator.glyphs import Font, load_font

# Text that people meet is mostly set in a few families, or in their look-alikes.
COMMONEST = re.compile("LiberationS|Nimbus|FreeS|texgyre(heros|termes)|tahoma|DejaVuSans(-Bold)?.ttf|Typewriter")
UNREADABLE = re.compile("OCRB[EFLSX]|Biolinum_K|Junkyard|Loco|Monoisome|setofont|Joscelyn|^Because|_sample")
SLANTED = re.compile("Ital|Obli|It\\.|_R.?I\\.|[ -]B?I\\.|cmun.*[io]\\.|[57]6F", re.IGNORECASE)
ON_SCREENS = re.compile(
    "Liberation|DejaVuS(ans|erif)(-Bold)?\\.|tahoma|Carlito|OpenSans-(Reg|Bold\\.)|Roboto-[RB]|PT[SF]55"
)
SCREEN_SIZES = (9, 10, 11, 11, 12, 12, 13, 13, 14, 15, 16)  # pixels to the em


@cache
def screen_font(path: Path, size: int) -> Font:
    """At a screen's size, where hinting fits each stem to whole pixels."""
    return Font(path, size, load_font(path).known)


@cache
def bitmap_font(path: Path) -> Font:
    """The file is named NAME.SIZE.pcf."""
    return Font(path, int(path.suffixes[-2][1:]), frozenset(string.printable))


def cap_height(font: Font) -> int:
    return -glyph.top if (glyph := font.glyph("H")) else 34


@cache
def lacks_small_letters(font: Font) -> bool:
    """Whether it draws capitals, small or not, for small letters. Its lines are then set and labelled in capitals."""
    d, n, p = (font.glyph(letter) for letter in "dnp")
    if not (d and n and p):
        return True
    return n.top - d.top < 0.09 * cap_height(font) and p.top + len(p.mask) < 0.09 * cap_height(font)


def share_of(face: Face) -> float:
    return face.weight * (3 if COMMONEST.search(face.file) else 1) * (0.4 if SLANTED.search(face.file) else 1)


class Faces:
    def __init__(self, assets: Assets) -> None:
        self.folder = assets.folder / "fonts"
        self.bitmaps = sorted(assets.folder.glob("bitmaps/*.pcf"))
        self._by_script = {}
        on_screens = [face for face in assets.faces["latin"] if ON_SCREENS.search(face.file)]
        for script, faces in {**assets.faces, "screen": on_screens}.items():
            if fit := [face for face in faces if not UNREADABLE.search(face.file)]:
                self._by_script[script] = [self.folder / face.file for face in fit], [*accumulate(map(share_of, fit))]
        self._by_letter: dict[str, list[Path]] = {}

    def outline(self, script: str) -> Font:
        return load_font(self._pick(script))

    def screen(self) -> Font:
        return screen_font(self._pick("screen"), choice(SCREEN_SIZES))

    def bitmap(self, monospaced: bool) -> Font:
        """The tall ones are the nearest to a till's."""
        fonts = [bitmap_font(path) for path in random.choices(self.bitmaps, k=4)]
        if monospaced:
            return max(fonts, key=lambda font: cap_height(font) + 99 * is_monospaced(font))
        return fonts[0]

    def having(self, letter: str) -> Font | None:
        """Any font that has this letter of another script."""
        if letter not in self._by_letter:
            every = dict.fromkeys(path for paths, _ in self._by_script.values() for path in paths)
            self._by_letter[letter] = [path for path in every if letter in load_font(path).known]
        return load_font(choice(paths)) if (paths := self._by_letter[letter]) else None

    def _pick(self, script: str) -> Path:
        paths, shares = self._by_script.get(script, self._by_script["latin"])
        return random.choices(paths, cum_weights=shares)[0]


@cache
def is_monospaced(font: Font) -> bool:
    narrow, wide = font.glyph("i"), font.glyph("M")
    return bool(narrow and wide and narrow.advance == wide.advance)
