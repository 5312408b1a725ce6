"""Which scripts a font can set, and how often to use it for each."""

import re
import string
from pathlib import Path

from fontTools.ttLib import TTFont

from .store import Face

COMMON = re.compile("Liberation|Nimbus|DejaVu|Free|Carlito|Caladea|Courier|C059|P052|URW|Roboto|OpenSans|Bebas")
UNWANTED = re.compile("Symbol|D050|Math|Initials|Weather|Hairline|Thin|LineHeight|NoLoop|Outline|Swift|ExtraLight|Flat")
HANDWRITTEN = re.compile(
    "breip|bwht|^dkg|dancing|ecolier|femkeklaver|humor|kaushan|kristi|rufscript|delphine|steve|tomson"
    "|joscelyn|havana|z003|domestic",
    re.IGNORECASE,
)
TILL_PRINTER = re.compile("mono|terminus|3270|agave|inconsolata|ocr|courier|cmunt", re.IGNORECASE)
CJK = re.compile("wqy|gbsn|gkai|ipaex|setofont$|CJK-Bold")
SHAPED_SCRIPTS = ("arabic", "hebrew", "devanagari", "thai", "tamil", "bengali")
ALPHABETS = {
    "latin": string.ascii_letters + string.digits,
    "greek": "αβγδεζηθικλμνξοπρστυφχψωάέήίόύώ",
    "cyrillic": "абвгдежзийклмнопрстуфхцчшщъыьэюя",
}


def code_points(path: Path) -> set[int]:
    with TTFont(path, fontNumber=0, lazy=True) as font:
        return set(font.getBestCmap() or ())


def scripts_of(name: str, known: set[int]) -> list[tuple[str, float]]:
    """The font's scripts, each with the font's weight among those of that script."""
    if UNWANTED.search(name):
        return []
    if CJK.search(name):
        return [("cjk", 1)]
    if "awesome" in name.lower():
        return [("icons", 1)]
    if name.startswith("Noto") and not re.match("Noto(Sans|Serif)(Display)?-", name):
        return [(script, 1) for script in SHAPED_SCRIPTS if f"{script}-" in name.lower()]
    if "DSEG" in name:
        return [("segments", 1)] if re.fullmatch("DSEG7Classic-(Bold|Regular|Italic)", name) else []

    covered = [script for script, letters in ALPHABETS.items() if known.issuperset(map(ord, letters))]
    weight = (5 if COMMON.search(name) else 2) / (3 if re.search("Italic|Oblique", name) else 1)
    # Greek in print is mostly set in a few faces of its own, not in the Greek of a Latin family.
    scripts = [(s, 60 if s == "greek" and re.match("GFS|OldStandard", name) else weight) for s in covered]
    if "latin" in covered and HANDWRITTEN.search(name):
        scripts.append(("hand", 0.3 if "bwht" in name.lower() else 1))
    if "latin" in covered and TILL_PRINTER.search(name):
        scripts.append(("till", weight))
    return scripts


def faces_of(path: Path) -> list[Face]:
    known = code_points(path)
    return [Face(path.name, script, weight) for script, weight in scripts_of(path.stem, known)]
