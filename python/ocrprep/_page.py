"""A page and its regions."""

from __future__ import annotations

import ctypes
import math
import threading
from collections.abc import Callable
from functools import cached_property
from typing import Any, NamedTuple

from ._arrays import Floats, Image, Pixels, borrow
from ._native import Handle, c_text, lib, listed, text_of

# By their bits in ocrprep_region_flags(), and named as in a record.
_FLAGS = ("curved", "vertical", "undecided", "turned", "upside-down", "raised-or-lowered")
_PNG = 0


class Word(NamedTuple):
    """A word of a line that was read."""

    points: Floats
    text: str
    text_score: float


class Region:
    """A line or a word. Its fields are those of the command's JSON records; one that has no value is None."""

    def __init__(self, address: int, record: Record) -> None:
        def number(value: float) -> float | None:
            return None if math.isnan(value) else value

        self._address, self._record = address, record
        self.score: float | None = number(lib.region_score(address))
        self.angle: float | None = number(lib.region_angle(address))
        self.text: str | None = text_of(lib.region_text(address))
        self.text_score: float | None = number(lib.region_text_score(address))
        self.doubt: str | None = text_of(lib.region_doubt(address))
        self.block: int | None = lib.region_block(address) or None
        self.row: int | None = lib.region_row(address) or None
        self.language: int | None = None if lib.region_language(address) < 0 else lib.region_language(address)

    @cached_property
    def points(self) -> Floats:
        """[4, 2]: x and y of the corners, clockwise from the text's own top left."""
        return borrow(lib.region_points(self._address), "float32", (4, 2), self._record).copy()

    @cached_property
    def polygon(self) -> Floats:
        """[count, 2]: the band around curved text, or else the corners."""
        count = ctypes.c_size_t()
        points = lib.region_outline(self._address, ctypes.byref(count))
        return borrow(points, "float32", (count.value, 2), self._record).copy()

    @cached_property
    def words(self) -> list[Word]:
        def word(index: int) -> Word | None:
            corners, score = (ctypes.c_float * 8)(), ctypes.c_float()
            text = text_of(lib.region_word(self._address, index, corners, ctypes.byref(score)))
            points = borrow(ctypes.addressof(corners), "float32", (4, 2), corners)
            return None if text is None else Word(points, text, score.value)

        return list(listed(word))

    @cached_property
    def crop(self) -> Image | None:
        """The straight, upright picture of it, in grey or RGB. A skipped region may have none."""
        self._record.cut()
        image = lib.region_image(self._address)
        return Pixels(lib.image_view(image), self._record.handle).array() if image else None

    @cached_property
    def skipped(self) -> str | None:
        """Why the command would leave it out of a data set."""
        self._record.cut()  # which skips a box that lies off the page
        return text_of(lib.region_skipped(self._address))

    @cached_property
    def flags(self) -> frozenset[str]:
        self._record.cut()  # which may turn the crop
        return frozenset(name for bit, name in enumerate(_FLAGS) if lib.region_flags(self._address) >> bit & 1)

    def __getstate__(self) -> dict[str, Any]:
        return _plain_state(self, "points", "polygon", "words", "crop", "skipped", "flags")

    def __repr__(self) -> str:
        text = "" if self.text is None else f"{self.text!r} "
        return f"<Region {text}at {self.points[0, 0]:.0f}, {self.points[0, 1]:.0f}>"


class Record:
    """The library's page. Its crops are cut when the first is asked for, so that text alone does not pay for them."""

    def __init__(self, source: str | None, number: int) -> None:
        self.source, self.number = source, number
        self.handle = Handle(lib.page_free)
        lib.page_new(None if source is None else c_text(source), number, self.handle.out)
        self.cutter: Callable[[], None] | None = None
        self._lock = threading.Lock()

    def add(self, corners: Floats) -> None:
        lib.page_add(self.handle, corners.ctypes.data)

    def cut(self) -> None:
        with self._lock:
            if self.cutter:
                self.cutter()
                self.cutter = None


class Page:
    """A picture, and the text regions on it in reading order. It can be pickled. A notebook shows its boxes."""

    def __init__(self, pixels: Pixels, record: Record, earlier_warnings: tuple[str, ...] = ()) -> None:
        self._pixels, self._record = pixels, record
        self.source: str | None = record.source
        self.number: int = record.number
        self.width: int = pixels.view.width
        self.height: int = pixels.view.height
        self.is_right_to_left: bool = lib.page_is_right_to_left(record.handle)
        #: What was changed, or may have been lost.
        self.warnings: tuple[str, ...] = (
            *earlier_warnings,
            *(warning.decode(errors="replace") for warning in listed(lib.page_warning, record.handle)),
        )

    @cached_property
    def regions(self) -> list[Region]:
        return [Region(address, self._record) for address in listed(lib.page_region, self._record.handle)]

    @cached_property
    def text(self) -> str:
        """A line for each row, and a blank line between blocks. It is empty if nothing was read."""
        text = Handle(lib.free)
        lib.page_text(self._record.handle, text.out)
        return ctypes.string_at(text).decode()

    @property
    def image(self) -> Image:
        """[height, width] of grey, or [height, width, 3] of RGB."""
        return self._pixels.array()

    @property
    def boxes(self) -> Floats:
        """[count, 4, 2]: the points of every region."""
        import numpy as np

        return np.array([region.points for region in self.regions], np.float32).reshape(-1, 4, 2)

    def draw(self) -> Image:
        """An RGB copy of the picture, with each region outlined and numbered."""
        return self._drawn().array()

    def _drawn(self) -> Pixels:
        record = getattr(self, "_record", None)
        if record is None:  # it was pickled
            record = Record(self.source, self.number)
            for corners in self.boxes:
                record.add(corners)
        picture = Handle(lib.image_free)
        lib.page_draw(record.handle, self._pixels.view, picture.out)
        return Pixels.of_image(picture)

    def _repr_png_(self) -> bytes:
        picture, file, size = self._drawn(), Handle(lib.free), ctypes.c_size_t()
        lib.image_encode(picture.view, _PNG, 0, file.out, ctypes.byref(size))
        return ctypes.string_at(file, size.value)

    def __getstate__(self) -> dict[str, Any]:
        return _plain_state(self, "regions", "text")

    def __repr__(self) -> str:
        name = "" if self.source is None else f" of {self.source!r}"
        return f"<Page {self.number}{name}, {self.width} x {self.height}, {len(self.regions)} regions>"


def _plain_state(holder: Region | Page, *names: str) -> dict[str, Any]:
    """Its fields, with those that were not yet fetched from the library, and without its hold on the library's page."""
    fields = vars(holder) | {name: getattr(holder, name) for name in names}
    return {name: value for name, value in fields.items() if name not in ("_address", "_record")}
