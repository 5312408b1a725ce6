"""Running text for the reader's lines, by language: from message catalogues, fortune files and WordNet's glosses."""

import re
import unicodedata
from collections.abc import Iterator
from pathlib import Path

from .translations import translations

LATIN_LANGUAGES = "ca cs cy da de es et eu fi fr ga hr hu is it lt lv nb nl pl pt ro sk sl sq sv tr"
OTHER_LANGUAGES = "am ar bg bn el fa gu he hi hy ja ka km kn ko ml my pa ru si ta te th uk zh"
LANGUAGES = {*LATIN_LANGUAGES.split(), *OTHER_LANGUAGES.split(), "en"}
CATALOGUES = re.compile("wesnoth|gtk|iso_3166-2")  # stories, a program's messages, and the names of places
MARKUP = re.compile(r"<[^>]*>|%[-\d.$]*[a-zA-Z]+|\$\w+\|?|\(_.\)|[_\b]")


def has_running_text(path: Path) -> bool:
    if path.suffix == ".mo":
        return bool(CATALOGUES.match(path.name)) and language_of(path) in LANGUAGES
    if path.suffix == ".dat":  # the index of a file of fortunes; those in off/ are offensive
        return "fortunes" in path.parts and "off" not in path.parts and path.with_suffix("").is_file()
    return path.parent.name == "wordnet" and path.name.startswith("data.")


def language_of(path: Path) -> str:
    if path.suffix == ".mo":
        return path.parts[-3].partition("_")[0]
    return path.parent.name if path.parent.name in LANGUAGES else "en"


def passages(path: Path) -> list[str]:
    if path.suffix == ".mo":
        return translations(path)
    if path.suffix == ".dat":
        return path.with_suffix("").read_text("utf-8", "ignore").split("\n%\n")
    return [row.partition(" | ")[2] for row in path.read_text("utf-8").splitlines()[::2]]


def plain(texts: list[str]) -> Iterator[str]:
    for text in texts:
        words = MARKUP.sub("", text).split()
        letters = sum(unicodedata.category(character)[0] in "LM" for character in "".join(words))
        if letters > 0.7 * sum(map(len, words)):  # not a drawing made of signs
            yield " ".join(words)


def keep_texts(path: Path, folder: Path) -> None:
    """Add the file's passages, one a line, to LANGUAGE.txt."""
    if texts := list(plain(passages(path))):
        with (folder / f"{language_of(path)}.txt").open("a", encoding="utf-8") as file:
            print(*texts, sep="\n", file=file)
