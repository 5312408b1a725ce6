"""Program code, as an editor or a manual shows it."""

from random import choice, randint, uniform

import numpy as np

from ..assets.store import Assets
from .block import Block
from .dice import chance
from .glyphs import EM
from .style import Style

# N stands for a name, and 9 for a number.
STATEMENTS = (
    "N = N(N, 9);",
    "if (N[i] < 9) {",
    "for (i = 0; i < N; i++) {",
    "return N->N;",
    "} else {",
    "def N(self, N):",
    "// N N N",
    'N.N("N")',
    '"N": [9, 9],',
    '<N N="9">',
    "N += 9;",
    "int N_N = -9;",
    "#include <N.h>",
    "$ N --N ./N",
)
BRACKETS = ("{", "{", "}", "}", "[", "(", "};", "]", ")", "});", "],")


def set_listing(assets: Assets, block: Block, em: float) -> None:
    style, lead, numbered, depth = Style(assets, em, script="till"), em * uniform(1.15, 1.7), chance(0.3), 0
    style.stretch, style.tracking, style.dots, style.bolder, style.space = 1, 0, 0, 0, style.font.space
    indent = style.space * em / EM * choice([2, 4])

    def filled(sign: str) -> str:
        return {"N": choice(assets.words["en"])[: randint(2, 9)], "9": str(randint(0, 120))}.get(sign, sign)

    for number, y in enumerate(np.arange(1.5 * em, block.height, lead), randint(1, 120)):
        if numbered and (label := style.line(3 * em, 1, [str(number)])):
            block.put(label, style, em / 2, y)
        words = (choice(BRACKETS) if chance(0.4) else "".join(map(filled, choice(STATEMENTS)))).split()
        left = em * (4 if numbered else 1) + depth * indent
        if chance(0.9) and (line := style.line(block.width - left - em, len(words), words)):
            block.put(line, style, left, y)
        depth = min(4, max(0, depth + choice([-1, 0, 0, 1])))
