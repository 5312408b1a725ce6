"""Real words in many scripts, from the names of countries and languages that the package iso-codes translates."""

import gettext
import unicodedata
from collections import defaultdict
from pathlib import Path

from ..scripts import SCRIPTS

CATALOGUES = ("iso_3166-1.mo", "iso_639-2.mo")


def translations(path: Path) -> list[str]:
    """The translated messages of a gettext catalogue."""
    with path.open("rb") as file:
        return [text for key, text in vars(gettext.GNUTranslations(file))["_catalog"].items() if key]


def keep_translated_words(root: Path, out: Path) -> None:
    """Write a list into `out` for each script of which the package unpacked in `root` has words."""
    words = defaultdict(set)
    for path in (path for name in CATALOGUES for path in root.rglob(name)):
        for word in " ".join(translations(path)).split():
            scripts = {unicodedata.name(letter, "?").split()[0].lower() for letter in word}
            if len(scripts) == 1:
                words[scripts.pop()].add(word)
    for script in words.keys() & SCRIPTS.keys():
        (out / f"{script}.txt").write_text("\n".join(sorted(words[script])), "utf-8")
