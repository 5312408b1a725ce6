"""The scripts that are set a word at a time, as those must be whose letters join or carry marks."""

from typing import NamedTuple


class Script(NamedTuple):
    """Ranges of code points, for making up words: the letters, and the marks or letters that may follow one."""

    letters: tuple[int, int]
    marks: tuple[int, int]


# Each name is the first word of its characters' Unicode names, and is part of the names of its Noto fonts.
SCRIPTS = {
    "arabic": Script((0x627, 0x63B), (0x641, 0x64B)),
    "armenian": Script((0x561, 0x587), (0x561, 0x587)),
    "bengali": Script((0x995, 0x9A9), (0x9BE, 0x9C4)),
    "devanagari": Script((0x915, 0x93A), (0x93E, 0x949)),
    "ethiopic": Script((0x1200, 0x1248), (0x1260, 0x1288)),
    "georgian": Script((0x10D0, 0x10F1), (0x10D0, 0x10F1)),
    "gujarati": Script((0xA95, 0xAA9), (0xABE, 0xAC4)),
    "gurmukhi": Script((0xA15, 0xA29), (0xA3E, 0xA43)),
    "hebrew": Script((0x5D0, 0x5EB), (0x5D0, 0x5EB)),
    "kannada": Script((0xC95, 0xCA9), (0xCBE, 0xCC4)),
    "khmer": Script((0x1780, 0x17A3), (0x17B6, 0x17C6)),
    "lao": Script((0xE99, 0xEA0), (0xEB0, 0xEBA)),
    "malayalam": Script((0xD15, 0xD29), (0xD3E, 0xD44)),
    "myanmar": Script((0x1000, 0x1021), (0x102B, 0x1033)),
    "oriya": Script((0xB15, 0xB29), (0xB3E, 0xB44)),
    "sinhala": Script((0xD9A, 0xDB2), (0xDCF, 0xDD5)),
    "tamil": Script((0xBAE, 0xBBA), (0xBBE, 0xBC3)),
    "telugu": Script((0xC15, 0xC29), (0xC3E, 0xC44)),
    "thai": Script((0xE01, 0xE2F), (0xE30, 0xE3A)),
    "tibetan": Script((0xF49, 0xF69), (0xF7A, 0xF7E)),
}
RIGHT_TO_LEFT = ("arabic", "hebrew")

# Noto's other scripts are set as random letters of the font. Most are "rare": the detector learns to find them, and the
# which-way-up network learns that it cannot judge them, and so to be unsure of any script that it does not know.
# The "unseen" ones are kept out of all training, to test that.
UNSEEN = ("Adlam", "CanadianAboriginal", "Cherokee", "Coptic", "Javanese", "NKo", "OlChiki", "Syriac", "Thaana", "Vai")
