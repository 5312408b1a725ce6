"""Colour in [-1, 1], with sides a multiple of 32, in; line and word logits at full size and a direction at 1/4, out."""

from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from .. import checkpoints
from ..errors import InputError
from ..layers import Conv

CELL = 4  # the head works at this fraction of the size, and answers for CELL x CELL pixels at once
KERNEL_CHANNELS, DIRECTION_CHANNELS = 2 * CELL * CELL, 2


class Size(NamedTuple):
    """The channels, and the number of residual layers, at 1/2, 1/4 ... 1/32 of the picture's size."""

    widths: tuple[int, ...]
    depths: tuple[int, ...]


SIZES = {
    "standard": Size((16, 24, 48, 64, 96), (0, 1, 2, 2, 2)),
    "deep": Size((16, 24, 48, 80, 96), (0, 1, 3, 3, 1)),
    "teacher": Size((32, 64, 96, 128, 192), (0, 2, 3, 4, 3)),
}


class Stage(nn.Module):
    """Halves the size, then runs `depth` residual layers."""

    def __init__(self, inputs: int, outputs: int, depth: int, branched: bool) -> None:
        super().__init__()
        self.down = Conv(inputs, outputs, 2, branched)
        self.layers = nn.ModuleList(Conv(outputs, outputs, 1, branched) for _ in range(depth))

    def forward(self, x: Tensor) -> Tensor:
        x = self.down(x)
        for layer in self.layers:
            x = x + layer(x)
        return x


class Detector(nn.Module):
    """The direction is (cos a, sin a) of the text's angle or, with `doubled_angle`, (cos 2a, sin 2a)."""

    doubled_angle: Tensor

    def __init__(self, size: Size, doubled_angle: bool, branched: bool = False) -> None:
        super().__init__()
        self.size, widths = size, size.widths
        steps = zip(pairwise((3, *widths)), size.depths, strict=True)
        self.stages = nn.ModuleList(Stage(inputs, outputs, depth, branched) for (inputs, outputs), depth in steps)
        self.ups = nn.ModuleList(Conv(inputs, outputs, 1, branched) for inputs, outputs in pairwise(widths[:0:-1]))
        self.last = Conv(widths[1], widths[1], 1, branched)
        self.head = nn.Conv2d(widths[1], KERNEL_CHANNELS + DIRECTION_CHANNELS, 1)
        self.register_buffer("doubled_angle", torch.tensor(float(doubled_angle)))

    def forward(self, x: Tensor) -> tuple[Tensor, Tensor]:
        skips = []
        for stage in self.stages:
            skips.append(x := stage(x))
        for up, skip in zip(self.ups, skips[3:0:-1], strict=True):
            x = skip + F.interpolate(up(x), scale_factor=2.0)
        answer = self.head(self.last(x))
        return F.pixel_shuffle(answer[:, :KERNEL_CHANNELS], CELL), answer[:, KERNEL_CHANNELS:]


def load_detector(path: Path, branched: bool = False) -> Detector:
    """The checkpoint's tensors give the size. `branched` adds train-time branches if it has none."""
    saved = checkpoints.read(path)
    for size in SIZES.values():
        widths = tuple(len(saved.get(f"stages.{stage}.down.norm.bias", ())) for stage in range(len(size.widths)))
        if widths == size.widths:
            detector = Detector(size, False, branched or "last.branch.weight" in saved)
            checkpoints.load(detector, path)
            return detector
    raise InputError(f"{path} is not a checkpoint of the detector")
