"""Coloured cut-outs of animals, food, tools and vehicles, drawn and photographed: goods, mascots and logos."""

import re
from pathlib import Path

from PIL import Image, ImageDraw, ImageFont

from .faces import code_points

FONT_NAME = "NotoColorEmoji.ttf"
FONT_SIZE = 109  # the only one that its bitmaps have
# Runs of code points whose pictures hold no letters or digits.
RUNS = (
    (0x1F330, 0x1F390),
    (0x1F3A0, 0x1F3A6),
    (0x1F3B7, 0x1F3C1),
    (0x1F400, 0x1F488),
    (0x1F525, 0x1F530),
    (0x1F680, 0x1F68F),
    (0x1F950, 0x1F971),
    (0x1F980, 0x1F9AF),
    (0x1F9E2, 0x1F9E7),
    (0x1F9F0, 0x1F9FE),
)
# Tux Paint's stamps, less the folders whose pictures hold letters or digits.
STAMPS = re.compile(
    r"/stamps/(animals|clothes|food|hobbies|household/(dishes|tools)|plants|town/(houses|monuments))/.*png"
)
STAMP_SIDE = 200


def keep_stamp(path: Path, target: Path) -> None:
    picture = Image.open(path).convert("RGBA")
    picture.thumbnail((STAMP_SIDE, STAMP_SIDE))
    picture.save(target)


def keep_emoji(font_file: Path, folder: Path) -> None:
    font, known = ImageFont.truetype(str(font_file), FONT_SIZE), code_points(font_file)
    for code in (code for run in RUNS for code in range(*run) if code in known):
        picture = Image.new("RGBA", (2 * FONT_SIZE, 2 * FONT_SIZE))
        ImageDraw.Draw(picture).text((0, 0), chr(code), font=font, embedded_color=True)
        picture.crop(picture.getbbox()).save(folder / f"{code:x}.png")
