"""Colour in [-1, 1], with sides a multiple of 32, in; line and word logits at full size and a direction at 1/4, out."""

import copy
import fnmatch
from itertools import cycle, islice, pairwise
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
FAINT = 0.05


class Size(NamedTuple):
    """The channels, and the number of residual layers, at 1/2, 1/4 ... 1/32 of the picture's size."""

    widths: tuple[int, ...]
    depths: tuple[int, ...]


SIZES = {
    "standard": Size((16, 24, 48, 64, 96), (0, 1, 2, 2, 2)),
    "context": Size((16, 24, 48, 64, 96), (0, 1, 2, 4, 2)),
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

    def cells(self, x: Tensor) -> Tensor:
        """The head's answer for each cell: its pixels' line logits row by row, their word logits, and the direction."""
        skips = []
        for stage in self.stages:
            skips.append(x := stage(x))
        for up, skip in zip(self.ups, skips[3:0:-1], strict=True):
            x = skip + F.interpolate(up(x), scale_factor=2.0)
        answer: Tensor = self.head(self.last(x))
        return answer

    def forward(self, x: Tensor) -> tuple[Tensor, Tensor]:
        answer = self.cells(x)
        return F.pixel_shuffle(answer[:, :KERNEL_CHANNELS], CELL), answer[:, KERNEL_CHANNELS:]


def load_detector(path: Path, branched: bool = False) -> Detector:
    """The checkpoint's tensors give the size. `branched` adds train-time branches if it has none."""
    saved = checkpoints.read(path)
    stages = range(len(SIZES["standard"].widths))
    widths = tuple(len(saved.get(f"stages.{stage}.down.norm.bias", ())) for stage in stages)
    if not all(widths):
        raise InputError(f"{path} is not a checkpoint of the detector")
    depths = tuple(len(fnmatch.filter(saved, f"stages.{stage}.layers.*.conv.weight")) for stage in stages)
    detector = Detector(Size(widths, depths), False, branched or "last.branch.weight" in saved)
    checkpoints.load(detector, path)
    return detector


def deepened(detector: Detector, size: Size) -> Detector:
    """The detector with more residual layers. Each new one is a faint copy of a trained one, so that the answers
    hardly change and its norm starts with statistics that fit."""
    depths = zip(size.depths, detector.size.depths, strict=True)
    if size.widths != detector.size.widths or any(new < old or new > old == 0 for new, old in depths):
        raise InputError("--size can only add layers to the network of --start")
    for stage, depth in zip(detector.stages, size.depths, strict=True):
        assert isinstance(stage, Stage)
        for trained in islice(cycle(list(stage.layers)), depth - len(stage.layers)):
            layer = copy.deepcopy(trained)
            for name, tensor in layer.named_parameters():
                if "norm" in name:
                    tensor.data *= FAINT
            stage.layers.append(layer)
    detector.size = size
    return detector
