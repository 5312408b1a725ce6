"""One small line of text, for the tests of image formats to store in every way."""

from image_files import split_rows
from support import Page

WIDTH, HEIGHT = 152, 40
TEXT = Page(WIDTH, HEIGHT).text(6, 26, 20, "Lot 7, jumpy").pixels()
INK = bytes(255 - grey for grey in TEXT)
BILEVEL = bytes(255 * (grey > 127) for grey in TEXT)
SMALL_MEMORY = 150 << 20


def interleave(*planes):
    planes = [bytes([plane]) * len(TEXT) if isinstance(plane, int) else plane for plane in planes]
    return bytes(sample for pixel in zip(*planes, strict=True) for sample in pixel)


def stored_as(orientation):
    """The width, height and pixels that this orientation shows as TEXT."""
    rows = split_rows(TEXT, HEIGHT)
    rows = [row[::-1] for row in rows] if orientation in (2, 3, 6, 7) else rows
    rows = rows[::-1] if orientation in (3, 4, 7, 8) else rows
    rows = [bytes(column) for column in zip(*rows, strict=True)] if orientation > 4 else rows
    return len(rows[0]), len(rows), b"".join(rows)


def largest_difference(a, b):
    return max(abs(x - y) for x, y in zip(a, b, strict=True))
