"""What a generated line says: prose in many languages, the entries of receipts and forms, or random signs."""

import random
import re
import string
from functools import cache
from pathlib import Path
from random import choice, randint, randrange

from ..assets.texts import LATIN_LANGUAGES, OTHER_LANGUAGES
from ..errors import InputError
from ..generator.dice import chance, weighted
from .alphabet import ACCENTED, ALPHABET, SIGNS

LANGUAGE_SHARES = {**dict.fromkeys(LATIN_LANGUAGES.split(), 1.0), "en": 42, "fr": 7, "de": 5, "es": 3, "it": 2}
# 9 is any digit, A any capital, a any small letter, and W a word.
FIGURES = (
    "9 9 9 99 99 999 9999 99999 9.99 9.99 99.99 99.99 999.99 0.00 0.00 9.00 99.00 9.90 99.90 0.99 9,99 99,99 9,999.99 "
    "9.999,99 99,999 999,999 9.9 99.9 .99 0.999 $9.99 $99.99 $999 $9,999 $99,999.00 €9,99 99,99€ £9.99 ¥999 99¢ AA9.99 "
    "-9.99 -0.09 +9 (9) (99.99) [99] 9. 99. 9) 9% 99% 9.9% @9% @9.99 9x 9X x9 9*9 1 1 2 0 10 100 1999 2019 2009 "
    "99/99/99 19/09/2019 9/99/99 09-19-2019 29.09.2029 2019-09-29 9/9 99:99 19:49:39 9:39AM 9:39pm 9°C 9½ 9¼ 99m² §99 "
    "(999)_999-9999 999-999-9999 999-9999 09-9999_9999 +99_99_999999 999999999 000999999999 9999999999999 99999-9999 "
    "(999999-A) A9 A999 AA99 AA-999 A9A9 AAA999999 AA9999/99 99AA 9A #999 No._99 No.9, 9a 99aa 9th 9kg 999g 999ml "
    "A. A.A. A.A.A. AA AAA AAAA A&A A/A (a) (A) ****9999 9999-AA-99 ©_2009 W® W™ W's W/W W-W W_&_W (W) W: W: W:9 W# "
    'W@W.com www.W.com W.aa http://W.org/W W.W W,W "W" “W” ‘W’ «_W_» „W“ W… *W* **_W_** <W> W=9 W\\W {W} W|W'
)
LONE_SIGNS = "--–—*+=/&:::#@|•·>%"


class Wording:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.languages = {name: share for name, share in LANGUAGE_SHARES.items() if self._path(name).exists()}
        if "en" not in self.languages:
            raise InputError(f"{folder} has no English text; build the assets again, with wordnet-base or fortunes")
        self.other_languages = [name for name in OTHER_LANGUAGES.split() if self._path(name).exists()]

    def latin(self, length: int, figures: float) -> str:
        """About `length` characters. `figures` is the chance of an entry with numbers or codes, rather than prose."""
        if chance(0.05):
            return " ".join(random_word() for _ in range(1 + length // 6))
        language = weighted(self.languages)
        text = self._entry(language, length) if chance(figures) else self.prose(language, length)
        return text.replace("…", "...").replace("'", choice("'’"))

    def prose(self, language: str, length: int) -> str:
        words = words_of(self._path(language))
        place = randrange(len(words))
        text = words[place]
        while len(text) < length - 3:
            place += 1
            text += " " + words[place % len(words)]
        return text[: length + 12]

    def _entry(self, language: str, length: int) -> str:
        text = ""
        while len(text) < length - 2 or not text:
            kind = weighted({"figure": 5, "word": 4, "sign": 0.7})
            part = self._figure(language) if kind == "figure" else self._word(language)
            text += (choice(LONE_SIGNS) if kind == "sign" else part) + choice(["", "", "", "", "", "", ",", ":"]) + " "
        return text.strip()

    def _word(self, language: str) -> str:
        word = re.sub(r"\W", "", max(self.prose(language, 1), self.prose(language, 1), key=len))
        return word[: randint(2, 5)] + choice(["", "."]) if chance(0.12) else word

    def _figure(self, language: str) -> str:
        kinds = {"9": string.digits, "A": string.ascii_uppercase, "a": string.ascii_lowercase, "_": " "}
        shape = choice(FIGURES.split())
        return "".join(self._word(language) if c == "W" else choice(kinds.get(c, c)) for c in shape)

    def _path(self, language: str) -> Path:
        return self.folder / f"{language}.txt"


@cache
def words_of(path: Path) -> list[str]:
    return path.read_text("utf-8").split()


def random_word() -> str:
    """No language helps here, and the rare characters get their turn."""
    pool = choice([ALPHABET[2:96], ALPHABET[2:64], string.ascii_lowercase * 2 + ACCENTED, ALPHABET[2:64] + SIGNS])
    return "".join(random.choices(pool, k=randint(1, 7)))
