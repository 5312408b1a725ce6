"""Arranges lines in a block: as a printed page, a manuscript, vertical columns or a sign."""

from random import choice, gauss, randint, uniform

import numpy as np

from ..assets.store import Assets
from .block import Block, placed_size
from .dice import chance, weighted
from .glyphs import EM
from .ornaments import ornament
from .style import Style
from .words import RIGHT_TO_LEFT


def alignment(style: Style) -> float:
    """0 is flush left and 1 flush right."""
    return choice([1, 1, 1, 0.5] if style.script in RIGHT_TO_LEFT else [0, 0, 0, 0.5, 1])


class Typesetter:
    """Fills a block from the top. Each method sets one element below `y`, and moves `y` past it."""

    def __init__(self, assets: Assets, block: Block, body: Style) -> None:
        self.assets, self.block, self.body = assets, block, body
        self.y = uniform(0.3, 3) * body.em

    def fill(self) -> None:
        em = self.body.em
        while self.y < self.block.height - em:
            style = self.body if chance(0.6) else Style(self.assets, em * choice([1, 1, uniform(0.75, 2.2)]))
            weighted({self.table: 48, self.paragraphs: 36, self.figure: 10, self.spaced_heading: 6})(style)
            self.y += style.em * choice([0.35, 0.5, uniform(0.5, 4)])
            if chance(0.3):
                self.block.rule(0, self.block.width, self.y, em)
                self.y += em * 0.3

    def figure(self, style: Style) -> None:
        width, height = self.block.width, uniform(1.5, 6) * style.em
        self.block.draw(ornament(self.assets, uniform(0.1, 0.7) * width, height), uniform(0, width * 0.6), self.y)
        self.y += height

    def spaced_heading(self, style: Style) -> None:
        heading = Style(self.assets, style.em * uniform(1, 1.4), script="latin")
        heading.spread_letters()
        self.y += 1.3 * heading.em
        self._cell(heading, heading.em, self.block.width - 2 * heading.em, 0.5, randint(1, 3))
        self.y += 0.3 * heading.em

    def paragraphs(self, style: Style) -> None:
        """One or two columns. Where lines fill their column, the gutter may be as narrow as 0.7 em."""
        columns, lead, ragged, align = choice([1, 1, 2]), self._lead(style), chance(0.3), alignment(style)
        gutter = self._gap(style) * (1 if ragged else uniform(0.6, 1))
        room = (self.block.width - 2 * self.body.em - gutter * (columns - 1)) / columns
        for _ in range(randint(1, 9)):
            self.y += lead
            for column in range(columns):
                left = self.body.em + column * (room + gutter)
                self._cell(style, left, room, align, choice([1, 2, 3, 5]) if ragged else 99)

    def table(self, style: Style) -> None:
        em, width, top = style.em, self.block.width - 2 * self.body.em, self.y
        shares = np.random.dirichlet([3] * randint(2, max(2, min(7, int(width / em / 3.5)))))
        edges = np.append(0, shares.cumsum()) * width + self.body.em
        lead, gap, aligns = self._lead(style), self._gap(style), [alignment(style) for _ in shares]
        ruled, filled = lead > 1.25 * em and chance(0.5), choice([1, 0.9, 0.6])
        for _ in range(randint(1, 9)):
            self.y += lead
            for left, room, align in zip(edges[:-1] + gap / 2, np.diff(edges) - gap, aligns, strict=True):
                if chance(filled):
                    self._cell(style, left, room, align, choice([1, 1, 2, 3, 5]))
                elif chance(0.3) and room > 3 * em:  # a shorter rule would be a dash
                    self.block.rule(left, left + room, self.y, em)
                elif chance(0.15):
                    self.block.draw(ornament(self.assets, em, em * 0.9), left, self.y - em * 0.8)
            if ruled:
                self.block.rule(edges[0], edges[-1], self.y + (lead - 0.65 * em) / 2, em)
        for x in edges if ruled else ():
            self.block.draw(np.full((int(self.y + lead / 3 - top), max(1, int(em / 16))), 230, np.uint8), x, top)

    def _cell(self, style: Style, left: float, room: float, align: float, most_words: int) -> None:
        if line := style.line(room, most_words):
            used = placed_size(line, style)[0]
            x = left + max(0, room - used) * align
            self.block.put(line, style, x, self.y)
            if chance(0.07):
                self.block.rule(x, choice([x + used, left + room]), self.y + style.em * uniform(0.02, 0.2), style.em)

    @staticmethod
    def _lead(style: Style) -> float:
        return style.em * (uniform(1.0, 1.35) if chance(0.6) else uniform(1.35, 2.6))

    @staticmethod
    def _gap(style: Style) -> float:
        """Between cells: clearly wider than a space."""
        return style.em * max(style.stretch, 0.8) * max(uniform(1.15, 2), style.space / EM * 2.2)


def set_print(assets: Assets, block: Block, em: float, script: str | None = None) -> None:
    Typesetter(assets, block, Style(assets, em, script=script)).fill()


def set_manuscript(assets: Assets, block: Block, em: float) -> None:
    """Lines so close that ascenders and descenders cross, often on ruled paper."""
    style, lead, ruled = Style(assets, em, script="hand"), em * uniform(0.85, 1.4), chance(0.4)
    for y in np.arange(1.5 * em, block.height, lead):
        if ruled:
            block.draw(np.full((1, block.width), 70, np.uint8), 0, y + 1)
        if line := style.line((block.width - 2 * em) * choice([1, 1, 1, uniform(0.2, 1)])):
            block.put(line, style, em * uniform(0.3, 1), y + gauss(0, 0.04 * em))


def set_columns(assets: Assets, block: Block, em: float) -> None:
    """Vertical CJK, on its side: a quarter turn clockwise stands it up, with the first column on the right."""
    style = Style(assets, em, script="cjk")
    for y in np.arange(1.5 * em, block.height, em * uniform(1.3, 2.2)):
        if line := style.column((block.width - 2 * em) * choice([1, 1, uniform(0.2, 1)])):
            block.put(line, style, em * choice([0.5, 0.5, 1.5]), y)


def sign_block(assets: Assets, em: float, room: float, vertical: bool = False) -> Block:
    """One to four short lines, or columns on their side."""
    script = "cjk" if vertical else None
    style, rows = Style(assets, em, sign=True, script=script), []
    if style.script == "latin" and chance(0.06):
        style.spread_letters()
    for _ in range(choice([1, 1, 1, 2, 2, 3, 4])):
        line = style.column(min(room, em * randint(2, 9))) if vertical else style.line(room, choice([1, 1, 2, 2, 4]))
        if line:
            rows.append((line, style, *placed_size(line, style)))
        if chance(0.4):
            style = Style(assets, max(8, em * uniform(0.45, 1.1)), sign=True, script=script)
    margin, gap, align = em * uniform(0.1, 0.7) + 3, em * uniform(-0.1, 0.35), choice([0, 0.5, 0.5])
    widest = max((width for _, _, width, _ in rows), default=1)
    block, y = Block(widest + 2 * margin, sum(height + gap for *_, height in rows) - gap + 2 * margin), margin
    for line, style, width, height in rows:
        block.put(line, style, margin + (widest - width) * align, y + line.baseline * style.em / EM)
        y += height + gap
    return block
