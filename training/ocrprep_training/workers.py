"""Runs the generator in other processes."""

from collections.abc import Callable, Iterator
from typing import TypeVar

import cv2
import torch
from torch.utils.data import DataLoader, Dataset

T = TypeVar("T")


class Numbered(Dataset[T]):
    def __init__(self, make: Callable[[int], T]) -> None:
        self.make = make

    def __getitem__(self, index: int) -> T:
        return self.make(index)


def in_order(make: Callable[[int], T], numbers: range, workers: int) -> Iterator[T]:
    """`make(n)` for each number, made ahead by `workers` processes (0: by this one). Arrays arrive as tensors."""
    cv2.setNumThreads(0)  # OpenCV's own threads do not survive a fork
    # With a generator of its own, the loader leaves the training's random numbers alone.
    return iter(DataLoader(Numbered(make), None, sampler=numbers, num_workers=workers, generator=torch.Generator()))
