"""Vertical Chinese and Japanese, on its side: a quarter turn clockwise stands it up, first column on the right."""

import copy
from random import choice, randint, uniform

import cv2
import numpy as np

from ..assets.store import Assets
from .block import Block, placed_size
from .dice import chance
from .style import Style
from .words import KANA


def add_readings(block: Block, style: Style, left: float, right: float, y: float) -> None:
    """Small kana beside some characters of a column. They belong to it, and have no labels of their own."""
    small = copy.copy(style)
    small.em, small.vocabulary = style.em / 2, copy.copy(style.vocabulary)
    small.vocabulary.cjk_units = KANA
    while (left := left + style.em * randint(0, 4)) < right - style.em:
        length = small.em * randint(2, 5) * 1.2
        if line := small.column(min(length, right - left)):
            block.put_unlabelled(line, small, left, y - style.em * 0.93)
        left += length


def set_columns(assets: Assets, block: Block, em: float) -> None:
    """A page, which may have rules between its columns, or readings beside them."""
    style, extra = Style(assets, em, script="cjk"), choice([None, "rules", "readings"])
    pitch = em * uniform(1.7 if extra == "readings" else 1.3, 2.2)
    for y in np.arange(1.5 * em, block.height, pitch):
        left, room = em * choice([0.5, 0.5, 1.5]), (block.width - 2 * em) * choice([1, 1, uniform(0.1, 1)])
        if line := style.column(room):
            block.put(line, style, left, y)
            if extra == "readings":
                add_readings(block, style, left, left + placed_size(line, style)[0], y)
        if extra == "rules":
            block.draw(np.full((max(1, int(em / 16)), block.width), 230, np.uint8), 0, y - 0.37 * em + pitch / 2)


def bubble_block(assets: Assets, em: float) -> Block:
    """A comic's speech bubble around a few short columns."""
    style, count, pitch = Style(assets, em, script="cjk"), randint(1, 4), em * uniform(1.15, 1.6)
    style.stretch, length = 1, em * uniform(3, 8)
    block = Block(length * 1.4 + em, count * pitch * 1.4 + em)
    for place in range(count):
        if line := style.column(length * uniform(0.5, 1)):
            y = block.height / 2 + (place - (count - 1) / 2) * pitch + 0.37 * em
            block.put(line, style, (block.width - length) / 2, y)
    oval = ((block.width / 2, block.height / 2), (block.width - 4, block.height - 4), 0)
    block.cover[:] = 0
    cv2.ellipse(block.cover, oval, 255, -1, cv2.LINE_AA)
    if chance(0.9):
        cv2.ellipse(block.ink, oval, 255, randint(1, 3), cv2.LINE_AA)
    return block
