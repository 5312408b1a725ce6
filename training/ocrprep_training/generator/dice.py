"""Random draws. Everything in the generator draws from the two global generators that `reseed` sets."""

import math
import random
from collections.abc import Mapping
from random import choice, uniform
from typing import TypeVar

import cv2
import numpy as np

from ..arrays import Array

T = TypeVar("T")


def reseed(*key: object) -> None:
    """Make what is drawn next depend on `key` alone, whichever process draws it."""
    random.seed(repr(key))
    np.random.seed(random.getrandbits(32))


def chance(probability: float) -> bool:
    return random.random() < probability


def weighted(weights: Mapping[T, float]) -> T:
    return random.choices(list(weights), list(weights.values()))[0]


def log_uniform(low: float, high: float) -> float:
    return math.exp(uniform(math.log(low), math.log(high)))


def colour() -> Array:
    if chance(0.4):
        return np.full(3, choice([uniform(0, 40), uniform(215, 255), uniform(0, 255)]), np.float32)
    if chance(0.25):
        return np.array([choice([uniform(0, 60), uniform(170, 255)]) for _ in range(3)], np.float32)
    return np.array([uniform(0, 255) for _ in range(3)], np.float32)


def contrasting(ground: Array, by_hue: bool = False) -> Array:
    """A much lighter or darker colour. With `by_hue` it may be nearly as light, as red is on grey."""
    least = min(uniform(35, 170), max(ground.mean(), 255 - ground.mean()) - 15)
    while True:
        ink = colour()
        lighter_by, hue_differs = abs(ink.mean() - ground.mean()), abs(ink - ground.ravel()).max() > 90
        if lighter_by > (25 if by_hue and hue_differs else least):
            return ink


def field(height: int, width: int, cells: tuple[int, int]) -> Array:
    """Smooth noise in [0, 1], with `cells` (down, across) independent values."""
    values = np.random.rand(max(1, cells[0]), max(1, cells[1])).astype(np.float32)
    return cv2.resize(values, (width, height), interpolation=cv2.INTER_LINEAR)
