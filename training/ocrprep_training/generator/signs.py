"""Arranges a sign, a button or a logo in a block of its own."""

import math
from random import choice, randint, uniform
from typing import NamedTuple

from ..assets.store import Assets
from .block import Block, placed_size
from .dice import chance, log_uniform, weighted
from .glyphs import EM
from .ornaments import pictogram
from .style import Line, Style


class Row(NamedTuple):
    line: Line
    style: Style
    width: int
    height: int


def sign_rows(assets: Assets, em: float, room: float, vertical: bool) -> list[Row]:
    script = "cjk" if vertical else None
    style, rows = Style(assets, em, sign=True, script=script), []
    if style.script == "latin" and chance(0.06):
        style.spread_letters()
    longest = em * 1.2 if chance(0.05) else em * uniform(2, 9) if style.script == "cjk" and chance(0.7) else room
    for _ in range(choice([1, 1, 1, 2, 2, 3, 4])):
        line = (
            style.column(min(room, em * randint(2, 9)))
            if vertical
            else style.line(min(room, longest), choice([1, 1, 2, 2, 4]))
        )
        if line:
            rows.append(Row(line, style, *placed_size(line, style)))
        if chance(0.5):
            style = Style(assets, max(8, em * log_uniform(0.4, 1.9)), sign=True, script=script)
    if rows and not vertical and chance(0.1):
        style, width = Style(assets, max(7.5, em * uniform(0.25, 0.55))), max(row.width for row in rows)
        small_print = (style.line(width * uniform(0.7, 1.2)) for _ in range(randint(2, 5)))
        rows += [Row(line, style, *placed_size(line, style)) for line in small_print if line]
    return rows


def badge_block(assets: Assets, em: float) -> Block:
    """A number or a few letters on a disc or in a ring."""
    style = Style(assets, em, sign=True)
    if not (line := style.line(em * choice([1, 1, 1.6, 2.6]), 1)):
        return Block(em, em)
    width, height = placed_size(line, style)
    across = math.hypot(width, height) * uniform(1, 1.5) + 4
    block = Block(across, across if width < 1.5 * height or chance(0.5) else height * 1.8 + 4)
    block.put(line, style, (block.width - width) / 2, (block.height - height) / 2 + line.baseline * em / EM)
    block.make_round(choice([0, math.ceil(em * uniform(0.03, 0.12))]))
    return block


def sign_block(assets: Assets, em: float, room: float, vertical: bool = False, plain: bool = False) -> Block:
    """A few short lines, or columns on their side. Unless `plain`, it may have a pictogram, or be a badge."""
    if not (plain or vertical) and em > 10 and chance(0.05):
        return badge_block(assets, em)
    rows = sign_rows(assets, em, room, vertical)
    margin, align = em * uniform(0, 0.85) ** 2 + 1, choice([0, 0.5, 0.5])
    gap = min((row.style.em for row in rows), default=em) * uniform(-0.16, 0.3)
    width, height = max((row.width for row in rows), default=1), sum(row.height + gap for row in rows) - gap
    place = None if plain else weighted({None: 72, "left": 14, "right": 6, "above": 8})
    side = em * (uniform(1.3, 3) if place == "above" else uniform(0.7, 1.9))
    beside = side + em * uniform(0.1, 0.6) if place in ("left", "right") else 0
    above = side + em * uniform(0, 0.3) if place == "above" else 0
    inner_width, inner_height = max(width, above) + beside, max(height, side if beside else 1) + above
    block = Block(inner_width + 2 * margin + 1, inner_height + 2 * margin + 1)

    left, y = margin + (beside if place == "left" else 0), margin + (inner_height + above - height) / 2
    for line, style, line_width, line_height in rows:
        block.put(line, style, left + (width - line_width) * align, y + line.baseline * style.em / EM)
        y += line_height + gap
    if place:
        x = {"left": 0, "right": inner_width - side, "above": (inner_width - side) / 2}[place]
        block.draw(pictogram(assets, side), margin + x, margin + (0 if above else (inner_height - side) / 2))
    if not plain and chance(0.12):
        block.frame(max(1, int(em * uniform(0.04, 0.14))))
    return block
