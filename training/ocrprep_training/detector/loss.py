"""How far the detector's answer is from a batch of tiles."""

import math

import torch
from torch import Tensor

from ..entropy import excess_entropy
from .network import CELL, KERNEL_CHANNELS
from .targets import ANGLE, KERNELS, KNOWN

PIXEL_WEIGHT, DIRECTION_WEIGHT, HARD_WEIGHT = 4, 0.2, 0.2
DICE_SMOOTHING = 8  # pixels: a tile without text must not make every stray answer count in full


def sampled(cells: Tensor, columns: Tensor) -> Tensor:
    """The logits of one pixel in each row of each cell, that of `columns`, as a picture a quarter as wide."""
    count, _, height, width = cells.shape
    chosen = torch.arange(0, KERNEL_CHANNELS, CELL) + columns.repeat(2)
    return cells[:, chosen].unflatten(1, (2, CELL)).transpose(2, 3).reshape(count, 2, height * CELL, width).float()


def sampled_tiles(tiles: Tensor, columns: Tensor) -> Tensor:
    """The same pixels of the tiles. Neighbours teach nearly the same, and on a CPU the loss over all of them would cost
    half as much as the network."""
    rows = [tiles[:, :, row::CELL, column::CELL] for row, column in enumerate(columns.tolist())]
    return torch.stack(rows, 3).flatten(2, 3)


def known_pixels(tiles: Tensor) -> Tensor:
    return tiles[:, KNOWN].clamp(max=1).float()


def kernel_loss(logits: Tensor, tiles: Tensor, hard_share: float = 0) -> Tensor:
    """With `hard_share`, that share of each map's pixels, the worst, counts again."""
    known = known_pixels(tiles)
    wanted, found = tiles[:, KERNELS].float().mul_(known).div_(255), logits.sigmoid() * known
    shared = (found * wanted).sum((2, 3)) + DICE_SMOOTHING
    dice = 1 - 2 * shared / (found.square().sum((2, 3)) + wanted.square().sum((2, 3)) + 2 * DICE_SMOOTHING)
    losses = (excess_entropy(logits, wanted) * known).flatten(2)
    loss: Tensor = PIXEL_WEIGHT * losses.mean() + dice.mean()
    if hard_share:
        loss = loss + HARD_WEIGHT * losses.topk(math.ceil(hard_share * losses.shape[2]), sorted=False).values.mean()
    return loss


def direction_loss(direction: Tensor, tiles: Tensor, doubled: bool) -> Tensor:
    cells = tiles[:, :, CELL // 2 :: CELL, CELL // 2 :: CELL]
    angle = cells[:, ANGLE] * (math.tau / 256 * (2 if doubled else 1))
    on_text = (cells[:, KERNELS] / 255 * (cells[:, KNOWN] > 0)).amax(1)
    error = (direction - torch.stack([angle.cos(), angle.sin()], 1)).square().sum(1)
    return DIRECTION_WEIGHT * (error * on_text).sum() / (on_text.sum() + 1)


def teacher_loss(logits: Tensor, teacher_logits: Tensor, tiles: Tensor) -> Tensor:
    return PIXEL_WEIGHT * (excess_entropy(logits, teacher_logits.sigmoid()) * known_pixels(tiles)).mean()
