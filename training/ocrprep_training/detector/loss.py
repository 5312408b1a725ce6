"""How far the detector's answer is from a batch of tiles."""

import math

import torch
from torch import Tensor
from torch.nn import functional as F

from .network import CELL
from .targets import ANGLE, KERNELS, KNOWN

PIXEL_WEIGHT, DIRECTION_WEIGHT, HARD_WEIGHT = 4, 0.2, 0.2
DICE_SMOOTHING = 20  # pixels: a tile without text must not make every stray answer count in full


def known_pixels(tiles: Tensor) -> Tensor:
    return tiles[:, KNOWN].clamp(max=1).float()


def hardest(logits: Tensor, wanted: Tensor, known: Tensor, share: float) -> Tensor:
    """Cross-entropy less its least possible value, so that a kernel's half-covered edge does not look hard."""
    floor = torch.special.entr(wanted) + torch.special.entr(1 - wanted)
    losses = ((F.binary_cross_entropy_with_logits(logits, wanted, reduction="none") - floor) * known).flatten(2)
    return losses.topk(math.ceil(share * losses.shape[2]), sorted=False).values.mean()


def kernel_loss(logits: Tensor, tiles: Tensor, hard_share: float = 0) -> Tensor:
    """With `hard_share`, that share of each map's pixels, the worst, counts again."""
    known = known_pixels(tiles)
    wanted, found = tiles[:, KERNELS].float().mul_(known).div_(255), logits.sigmoid() * known
    shared = (found * wanted).sum((2, 3)) + DICE_SMOOTHING
    dice = 1 - 2 * shared / (found.square().sum((2, 3)) + wanted.square().sum((2, 3)) + 2 * DICE_SMOOTHING)
    loss: Tensor = PIXEL_WEIGHT * F.binary_cross_entropy_with_logits(logits, wanted, known) + dice.mean()
    return loss + HARD_WEIGHT * hardest(logits, wanted, known, hard_share) if hard_share else loss


def direction_loss(direction: Tensor, tiles: Tensor, doubled: bool) -> Tensor:
    cells = tiles[:, :, CELL // 2 :: CELL, CELL // 2 :: CELL]
    angle = cells[:, ANGLE] * (math.tau / 256 * (2 if doubled else 1))
    on_text = (cells[:, KERNELS] / 255 * (cells[:, KNOWN] > 0)).amax(1)
    error = (direction - torch.stack([angle.cos(), angle.sin()], 1)).square().sum(1)
    return DIRECTION_WEIGHT * (error * on_text).sum() / (on_text.sum() + 1)


def teacher_loss(logits: Tensor, teacher_logits: Tensor, tiles: Tensor) -> Tensor:
    return PIXEL_WEIGHT * F.binary_cross_entropy_with_logits(logits, teacher_logits.sigmoid(), known_pixels(tiles))
