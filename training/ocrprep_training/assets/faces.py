"""Which scripts a font can set, and how often to use it for each."""

import re
import string
from pathlib import Path

from fontTools.ttLib import TTFont

from ..scripts import SCRIPTS, UNSEEN
from .store import Face

COMMON = re.compile("Liberation|Nimbus|DejaVu|Free|Carlito|Caladea|Courier|C059|P052|URW|Roboto|OpenSans|Bebas")
UNWANTED = re.compile(
    "Symbol|D050|Math|Initials|Weather|Hairline|Thin|LineHeight|NoLoop|Outline|Swift|ExtraLight|Flat"
    "|fixedsys|^system|small_fonts|ms_sans|^courier$|marlett|dings?$|^symbol"
)
HANDWRITTEN = re.compile(
    "breip|bwht|^dkg|dancing|ecolier|femkeklaver|humor|kaushan|kristi|rufscript|delphine|steve|tomson"
    "|joscelyn|havana|z003|domestic|typoscript|klee|yusei|purisa|lobster|leckerli|comicneue-light",
    re.IGNORECASE,
)
TILL_PRINTER = re.compile(
    "mono|terminus|3270|agave|inconsolata|ocr|courier|cmunt|typewriter|^hack|anonymous|cursor|spleen|^px_|^ptm",
    re.IGNORECASE,
)
CJK = re.compile("wqy|gbsn|gkai|ipaex|setofont$|CJK-Bold")
NOT_A_SCRIPT = re.compile(
    "Mono|Music|Number|Sign|Ogham|Cuneiform|Hieroglyphs|Duployan|Unjoined|Supplement|Nushu|Tangut"
)
ALPHABETS = {
    "latin": string.ascii_letters + string.digits,
    "greek": "αβγδεζηθικλμνξοπρστυφχψωάέήίόύώ",
    "cyrillic": "абвгдежзийклмнопрстуфхцчшщъыьэюя",
}


def code_points(path: Path) -> set[int]:
    with TTFont(path, fontNumber=0, lazy=True) as font:
        font.setGlyphOrder(list(map(str, range(font["maxp"].numGlyphs))))  # reading their real names is slow
        return set(font.getBestCmap() or ())


def noto_scripts(name: str) -> list[tuple[str, float]]:
    """A Noto font is named after its one script."""
    if NOT_A_SCRIPT.search(name):
        return []
    if known := [script for script in SCRIPTS if script in name.lower().replace("urdu", "arabic")]:
        return [(script, 1) for script in known if "UI" not in name]
    if not re.fullmatch("Noto(Sans|Serif).*-Regular", name):
        return []
    return [("unseen" if any(script in name for script in UNSEEN) else "rare", 1)]


def scripts_of(name: str, known: set[int]) -> list[tuple[str, float]]:
    """The font's scripts, each with the font's weight among those of that script."""
    if UNWANTED.search(name):
        return []
    if CJK.search(name):
        return [("cjk", 1)]
    if "awesome" in name.lower():
        return [("icons", 1)]
    if name.startswith("Noto") and not re.match("Noto(Sans|Serif)(Display)?-", name):
        return noto_scripts(name)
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
    if re.match("DejaVu|Free|Liberation", name):  # their other scripts are as common in print as Noto's
        scripts += [(script, 0.3) for script, ranges in SCRIPTS.items() if known.issuperset(range(*ranges.letters))]
    return scripts


def faces_of(path: Path) -> list[Face]:
    known = code_points(path)
    return [Face(path.name, script, weight) for script, weight in scripts_of(path.stem, known)]
