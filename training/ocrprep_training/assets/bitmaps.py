"""X11's bitmap fonts, which look like those of tills, dot-matrix printers and old screens."""

import gzip
import re
from pathlib import Path

from PIL import ImageFont

FIXED_WIDTH = r"([5-9]|1[02])x([7-9]|\d\d)B?|clR[5-9]x([89]|1\d)"
PROPORTIONAL = r"(helv|tim|luRS|luBS|cour|ncen|lutRS)[RB]?1[0248]"
BITMAP_FONTS = re.compile(rf"({FIXED_WIDTH}|{PROPORTIONAL})\.pcf\.gz")


def opens_at(path: Path, size: int) -> bool:
    try:
        ImageFont.truetype(str(path), size)
    except OSError:
        return False
    return True


def keep_bitmap_font(path: Path, folder: Path) -> None:
    """Kept as NAME.SIZE.pcf, since Pillow opens such a font only when told its one size, in pixels."""
    kept = folder / path.stem
    kept.write_bytes(gzip.decompress(path.read_bytes()))
    size = next(size for size in range(5, 40) if opens_at(kept, size))
    kept.rename(kept.with_suffix(f".{size}.pcf"))
