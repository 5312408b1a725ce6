"""Generated lines with their texts. Each kind imitates one source of real ones."""

from random import choice, gauss, randint, uniform

import cv2
import numpy as np

from ..arrays import Array
from ..assets.store import Assets
from ..generator import faults
from ..generator.dice import chance, log_uniform, weighted
from ..generator.glyphs import Font
from ..generator.ornaments import pictogram
from ..generator.style import unsteady
from . import wear
from .alphabet import OTHER_SCRIPT
from .cutting import Line, loose_corners
from .faces import Faces, lacks_small_letters
from .setting import Inked, Spacing, check_box, is_other_script, set_line, side_by_side, with_picture, with_surroundings
from .wording import Wording

KIND_SHARES = {"print": 20, "fax": 25, "till": 17, "screen": 14, "sign": 13, "hand": 4, "other": 6, "no text": 3}
LATIN_LOOKALIKES = frozenset("аеорсухіјѕАВЕКМНОРСТХІЈЅοΑΒΕΖΗΙΚΜΝΟΡΤΥΧν")


def resized(line: Inked, cap: float, stretch: float = 1.0, how: int = cv2.INTER_AREA) -> Inked:
    """The line with capitals `cap` pixels high, and `stretch` times as wide."""
    height, width = line.ink.shape
    size = max(2, round(width * stretch * cap / line.cap)), max(2, round(height * cap / line.cap))
    scale = np.array([size[0] / width, size[1] / height] * 2)
    return line._replace(ink=cv2.resize(line.ink, size, interpolation=how), box=line.box * scale, cap=cap)


def emboldened(line: Inked) -> Inked:
    return line._replace(ink=cv2.dilate(line.ink, np.ones(choice([(2, 2), (2, 2), (3, 3), (1, 4)]), np.uint8)))


def stroke_width(line: Inked) -> float:
    edges = cv2.morphologyEx(line.ink, cv2.MORPH_GRADIENT, np.ones((2, 2), np.uint8))
    return 2 * (cv2.sumElems(line.ink)[0] + 1) / (cv2.sumElems(edges)[0] + 1)


def some_stretch() -> float:
    return log_uniform(0.7, 1.35) if chance(0.35) else 1.0


class LineGenerator:
    def __init__(self, assets: Assets) -> None:
        self.assets, self.faces, self.wording = assets, Faces(assets), Wording(assets.folder / "texts")

    def lines(self, count: int) -> list[Line]:
        """One new picture, in `count` boxes that differ as a detector's would."""
        while True:
            kind = weighted(KIND_SHARES)
            if made := getattr(self, "_" + kind.replace(" ", "_"))():
                slant = uniform(-0.1, 0.45) if kind == "hand" else gauss(0, 0.12) if chance(0.1) else 0.0
                margin, sloppiness = ((0.3, 0.55), 0.11) if chance(0.07) else ((0.04, 0.36), 0.05)
                ends = 0.1 if kind in ("print", "fax", "till", "hand") else 0
                boxes = [loose_corners(made.box, uniform(*margin), slant, sloppiness, ends) for _ in range(count)]
                return [Line(made.ink, corners, made.text) for corners in boxes]

    # Each kind returns its line with a grey picture in place of the ink, or None to be drawn again.

    def _print(self) -> Inked | None:
        line = self._page_line()
        return line and self._scanned(resized(line, log_uniform(7, 26), some_stretch()))

    def _fax(self) -> Inked | None:
        line = self._page_line()
        return line and self._faxed(line)

    def _till(self) -> Inked | None:
        bitmap = bool(self.faces.bitmaps) and chance(0.5)
        font = self.faces.bitmap(monospaced=True) if bitmap else self.faces.outline(choice(["till", "till", "latin"]))
        spacing = Spacing(uniform(0, 0.12) if chance(0.4) else 0)
        if not (line := self._latin(font, spacing, capitals=0.6, figures=0.75)):
            return None
        line = with_surroundings(line, 0.12)
        if bitmap:
            line = self._dotted(line) if chance(0.4) else resized(line, line.cap * 3, how=cv2.INTER_NEAREST)
        if chance(0.25):
            line = emboldened(line)
        line = resized(line, log_uniform(11, 26), log_uniform(0.48, 1.15) if chance(0.92) else uniform(1.2, 1.7))
        return self._scanned(line._replace(ink=faults.thermal(line.ink)) if chance(0.5) else line, fading=0.55)

    def _screen(self) -> Inked | None:
        font = self.faces.bitmap(monospaced=False) if self.faces.bitmaps and chance(0.2) else self.faces.screen()
        spacing = Spacing(uniform(0, 0.15) if chance(0.15) else 0, uniform(0.9, 1.2))
        line = self._latin(font, spacing, capitals=0.25, figures=0.25)
        if not line or line.cap < 6:
            return None
        line = with_surroundings(self._perhaps_with_icon(line), 0.06)
        return line._replace(ink=wear.captured(wear.on_paper(line.ink, line.cap, self._ground(line, 0.1)), line.cap))

    def _sign(self) -> Inked | None:
        tracking = uniform(0.1, 0.6) if chance(0.12) else uniform(-0.07, 0.08)
        font = self.faces.outline("hand" if chance(0.06) else "latin")
        if not (line := self._latin(font, Spacing(tracking, uniform(0.85, 1.3)), 0.5, 0.25)):
            return None
        line = with_surroundings(self._perhaps_with_icon(line), 0.03)
        line = resized(emboldened(line) if chance(0.25) else line, log_uniform(5.5, 24), some_stretch())
        grey = wear.on_paper(line.ink, line.cap, self._ground(line, 0.3))
        if chance(0.2) and line.cap > 10:  # an outline or a shadow, lighter than the ground
            halo = np.roll(cv2.dilate(line.ink, np.ones((3, 3), np.uint8)), (randint(0, 1), randint(0, 1)), (0, 1))
            grey = cv2.addWeighted(grey, uniform(0.4, 0.7), cv2.subtract(halo, line.ink), uniform(0.2, 0.6), 0)
        return line._replace(ink=wear.captured(grey, line.cap))

    def _hand(self) -> Inked | None:
        spacing = Spacing(uniform(-0.05, 0.1), uniform(1, 1.8), uniform(0, 0.04))
        if not (line := self._latin(self.faces.outline("hand"), spacing, 0.15, 0.35)):
            return None
        line = with_surroundings(line, 0.25)
        line = line._replace(ink=unsteady(line.ink, uniform(1, 4)))
        return self._faxed(line) if chance(0.4) else self._scanned(resized(line, uniform(12, 24), some_stretch()))

    def _other(self) -> Inked | None:
        """Another script, now and then beside Latin words or numbers."""
        if not self.wording.other_languages:
            return None
        language = choice(self.wording.other_languages + ["el", "el", "ru", "ru", "zh", "zh", "ja"])
        if language not in self.wording.other_languages:
            return None
        text = self.wording.prose(language, randint(2, 16))[:16]
        text = text.upper() if chance(0.2) else text
        telling = [c for c in text if is_other_script(c) and c not in LATIN_LOOKALIKES]
        if not telling or not (font := self.faces.having(min(telling))):
            return None
        if chance(0.4):
            text = " ".join([text, self.wording.latin(randint(3, 14), 0.4)][:: choice([1, -1])])
        if not (line := set_line(text, font, Spacing())) or OTHER_SCRIPT not in line.text:
            return None
        line = with_surroundings(line, 0.04)
        return self._faxed(line) if chance(0.2) else self._scanned(resized(line, log_uniform(8, 24), some_stretch()))

    def _no_text(self) -> Inked | None:
        """What a detector takes for text: the mirrored print of the other side, an icon, or a piece of a picture."""
        if chance(0.45) and (line := self._page_line()) and len(line.text) > 5:
            line = resized(line._replace(ink=np.ascontiguousarray(line.ink[:, ::-1])), uniform(9, 20))
            if sum(c in "abcdefghjkrsyBCDEFGJKLNPRS2345679" for c in line.text) < 4:  # it would read as text
                return None
            return self._scanned(line._replace(ink=wear.blurred(line.ink, line.cap * 0.05), text=""), fading=0.8)
        height = randint(16, 40)
        picture = choice(self.assets.things + self.assets.photos * 4)
        grey = cv2.cvtColor(picture[..., :3], cv2.COLOR_BGR2GRAY)
        if picture.shape[2] == 4:
            grey = np.where(picture[..., 3] > 127, grey, np.uint8(randint(0, 255)))
            grey = cv2.resize(grey, (round(height * uniform(0.8, 1.4)), height), interpolation=cv2.INTER_AREA)
        else:
            y, x = randint(0, len(grey) - height), randint(0, grey.shape[1] // 2)
            grey = grey[y : y + height, x : x + height * randint(1, 5)]
        return Inked(grey, np.array([0, 0, *grey.shape[::-1]], float), height, height, "")

    def _latin(self, font: Font, spacing: Spacing, capitals: float, figures: float) -> Inked | None:
        text = self.wording.latin(randint(1, 8) if chance(0.3) else randint(8, 24), figures)
        if lacks_small_letters(font) or chance(capitals):
            text = text.replace("µ", "").upper()
        elif chance(0.25):
            text = " ".join(word[:1].upper() + word[1:] for word in text.split())
        return set_line(text, font, spacing)

    def _perhaps_with_icon(self, line: Inked) -> Inked:
        return with_picture(line, pictogram(self.assets, line.cap * uniform(0.9, 2))) if chance(0.15) else line

    def _page_line(self) -> Inked | None:
        """On a form, it may have a check box, or be a caption with an entry in another face and size."""
        if not (line := self._typeset(typed=0.27)):
            return None
        if chance(0.05):
            line = with_picture(line, check_box(round(line.cap * uniform(0.9, 1.5))))
        if chance(0.2) and (entry := self._typeset(typed=0.6)):
            entry = resized(entry, line.cap * log_uniform(0.9, 1.3), how=cv2.INTER_LINEAR)
            if not 0.7 < stroke_width(entry) / stroke_width(line) < 1.4:  # a fax's threshold would wipe one out
                return None
            line = side_by_side(line, entry, line.cap * log_uniform(0.5, 4), round(gauss(0, 0.15) * line.cap))
        return with_surroundings(line, 0.25)

    def _typeset(self, typed: float) -> Inked | None:
        """From a press or an office printer or, with a chance of `typed`, a typewriter."""
        if chance(typed):
            spacing = Spacing(uniform(-0.06, 0.05), 1, uniform(0, 0.025), uniform(0, 0.5) * chance(0.6))
            font, spacing.ell_for_one = self.faces.outline("till"), chance(0.25)
        else:
            tracking = uniform(0.1, 0.5) if chance(0.03) else uniform(-0.05, 0.06)
            spacing = Spacing(tracking, log_uniform(0.75, 1.6), ligatures=tracking < 0.02 and chance(0.5))
            spacing.jitter = uniform(0, 0.03) * chance(0.3)  # a printer's coarse steps
            font = self.faces.outline("latin")
        line = self._latin(font, spacing, capitals=0.3, figures=0.35)
        return emboldened(line) if line and chance(0.15) else line

    def _scanned(self, line: Inked, fading: float = 0.25) -> Inked:
        ink = wear.faded(line.ink, line.cap) if chance(fading) and line.cap > 9 else line.ink
        if chance(0.15) and line.cap > 12:
            ink = wear.thresholded(ink, line.cap)
        return line._replace(ink=wear.captured(wear.on_paper(ink, line.cap), line.cap))

    def _faxed(self, line: Inked) -> Inked:
        """Black and white at 200 or 300 dots an inch, perhaps copied again, then shrunk to grey."""
        line = resized(line, log_uniform(13, 28), some_stretch())
        ink = line.ink
        if chance(0.2) and line.cap > 16:  # a fax's standard mode halves the rows
            ink = np.repeat(ink[::2], 2, 0)[: len(ink)]
        for _ in range(choice([1, 1, 2])):
            ink = wear.thresholded(ink, line.cap)
        line = line._replace(ink=ink)
        if chance(0.85):
            line = resized(line, uniform(6, 11), how=choice([cv2.INTER_AREA, cv2.INTER_AREA, cv2.INTER_LINEAR]))
        return line._replace(ink=255 - (wear.blurred(line.ink, uniform(0, 0.55))))

    def _dotted(self, line: Inked) -> Inked:
        """Each pixel of a bitmap font as a pin's dot."""
        dot = cv2.circle(np.zeros((4, 4), np.float32), (1, 1), 1, (1.0,), -1)
        dot = np.maximum(dot, uniform(0, 0.7) * np.roll(dot, 1, randint(0, 1)))
        dot[:3, :3] = np.maximum(dot[:3, :3], uniform(0.3, 1))
        large = resized(line, line.cap * 4, how=cv2.INTER_NEAREST)
        return large._replace(ink=np.asarray(large.ink * np.tile(dot, line.ink.shape), np.uint8))

    def _ground(self, line: Inked, probability: float) -> Array | None:
        if not chance(probability):
            return None
        photo, (height, width) = choice(self.assets.photos), line.ink.shape
        y, x = randint(0, len(photo) // 2), randint(0, photo.shape[1] // 2)
        return cv2.resize(photo[y : y + 2 * height, x : x + 2 * width, 1], (width, height))
