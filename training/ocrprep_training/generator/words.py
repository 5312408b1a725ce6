"""What the text says: words, numbers and signs. A word is a list of units, each rendered as one glyph."""

import random
import string
import unicodedata
from collections.abc import Sequence
from random import choice, randint, randrange

from ..scripts import SCRIPTS
from .dice import chance, weighted

SHORT_WORDS = {
    "en": "a I of the to in and is it on for at by or no be as we was you per not qty tax total cash date from this",
    "fr": "à de la le les et un une du en que qui je il est pour dans au ne pas vous l'on d'un qu'il",
    "de": "der die das und in zu den von mit ist nicht auf für ein im dem sich et ut non est cum quod",
    "el": "καὶ δὲ τὸ τοῦ τῶν τὴν γὰρ ἐν ὁ ἡ οὐ μὲν ὡς εἰς ἀλλ᾽ τε πρὸς ἂν μὴ οὐκ και το να",
    "ru": "и в не на я что с он а как по это к но из у за от",
}
NUMBER_SHAPES = (
    "9 9 99 999 9.99 9.99 99.99 0.00 9.00 99.90 9,999.99 9,99 $9.99 99/99/9999 99-99-99 99:99 99:99:99 (999) "
    "999-9999 9999 1999 99999999 9% A9 AA-999 AA9.99 #99 A 9. 9x -9.99 −9,999.00 +99 €99 (999999-A) [99]"
)
DISPLAY_SHAPES = "9 99 999 9999 999999 9.9 99.9 9.99 999.99 -9.9 99:99 9:99 99:99:99"
LONE_SIGNS = "--–—−*+=/&%{}()[]<>:#@?ix"
OPERATORS = "==+−×<>≤≥±/·→∑∫√∂≈"
VARIABLES = "abcdfgijkmnpqrtuvxyzABCEFNPRTαβγδθλμπσω"
HAN = [bytes([0xB0 + i // 94, 0xA1 + i % 94]).decode("gb2312") for i in range(3700)]
KANA = [chr(code) for code in (*range(0x3042, 0x3094), *range(0x30A2, 0x30F4))]
CJK_UNITS = {
    "han": HAN + list("，。、：的一是在有中大人上国0123456789") * 20,
    "kana": HAN[::30] + KANA + list("、。") * 5,
    "hangul": [bytes([0xB0 + i // 94, 0xA1 + i % 94]).decode("euc-kr") for i in range(0, 2350, 3)],
}
HEBREW_POINTS = "\u05b0\u05b4\u05b5\u05b6\u05b7\u05b8\u05b8\u05b9\u05bc"


def filled_in(shape: str) -> str:
    """With any digit for each 9, and any capital for each A."""
    return "".join(choice({"9": string.digits, "A": string.ascii_uppercase}.get(c, c)) for c in shape)


def number() -> str:
    return filled_in(choice(NUMBER_SHAPES.split()))


def made_up_word(script: str) -> str:
    heads, marks = SCRIPTS[script]
    return "".join(chr(randrange(*heads)) + chr(randrange(*marks)) * chance(0.6) for _ in range(randint(1, 4)))


def polytonic(word: str) -> str:
    """Modern Greek with the breathings and accents of the classical spelling."""
    letters = unicodedata.normalize("NFD", word).replace("\u0301", choice("\u0301\u0301\u0300\u0342"))
    if letters[0] in "αεηιουω":
        letters = letters[0] + choice("\u0313\u0313\u0314") + letters[1:]
    return unicodedata.normalize("NFC", letters)


def formula_term() -> list[str]:
    """A unit that starts with ^ or _ is set small, and raised or lowered."""
    if chance(0.35):
        return [choice(OPERATORS)]
    units = [choice(VARIABLES + string.digits) for _ in range(randint(1, 2))]
    if chance(0.5):
        units.append(choice("^_") + choice("0122ijkn"))
    return [choice("fgP"), "(", *units, ")"] if chance(0.2) else units


class Vocabulary:
    """The language, case and share of numbers of one piece of text."""

    def __init__(self, lists: dict[str, list[str]], script: str, capitals: float, letters: Sequence[str] = ()) -> None:
        """`letters` are the font's own, for a script that has no words here."""
        self.script, self.letters, self.real_words = script, letters, lists.get(script)
        self.pointed = script == "hebrew" and chance(0.4)
        language = {"greek": "el", "cyrillic": "ru"}.get(script) or weighted({"en": 6, "fr": 2, "de": 1})
        language = language if language in lists else "en"
        self.long_words, self.short_words = lists[language], SHORT_WORDS[language].split()
        self.case = str.upper if chance(capitals) else choice([str.lower, str.lower, str.title])
        self.numbers = choice([0.3, 0.5, 1] if script == "till" else [0.02, 0.05, 0.1, 0.3, 0.8])
        self.classical = script == "greek" and chance(0.7)
        self.formulas = script == "latin" and chance(0.03)
        self.cjk_units = CJK_UNITS[weighted({"han": 6, "kana": 2, "hangul": 1})]

    def word(self) -> list[str]:
        if self.script == "cjk":
            return random.choices(self.cjk_units, k=randint(1, 18))
        if self.script == "segments":
            return list(filled_in(choice(DISPLAY_SHAPES.split())))
        if self.script in SCRIPTS:
            return [self._shaped_word()]
        if self.letters:
            return ["".join(random.choices(self.letters, k=randint(2, 6)))]
        if self.formulas:
            return formula_term()
        if chance(0.02):
            return [choice(LONE_SIGNS)]
        return list(number() if chance(self.numbers) else self._spelt_word())

    def _shaped_word(self) -> str:
        word = choice(self.real_words) if self.real_words and chance(0.7) else made_up_word(self.script)
        word = word[: randint(3, 10)]
        return "".join(letter + choice(HEBREW_POINTS) * chance(0.7) for letter in word) if self.pointed else word

    def _spelt_word(self) -> str:
        word = choice(self.short_words) if chance(0.3) else choice(self.long_words)[: randint(3, 12)]
        word = polytonic(word) if self.classical else word
        word = word.title() if self.case is str.lower and chance(0.15) else self.case(word)
        return word + (choice(",,..::;)!?") if chance(0.14) else "")
