"""Trains the which-way-up network on a fixed pool of generated windows."""

from dataclasses import dataclass
from functools import partial

import torch
from torch import Tensor

from .. import checkpoints
from ..arrays import Array
from ..assets.store import Assets
from ..classifier import Lesson, train_classifier, varied
from ..loop import Plan
from ..workers import in_order
from .windows import HEIGHT, WIDTH, generated_windows

CHUNK = 500  # windows that a worker makes at a time


@dataclass(frozen=True, kw_only=True)
class UprightPlan(Plan):
    windows: int


def chunk(assets: Assets, seed: int, number: int) -> Array:
    return generated_windows(assets, CHUNK, "training", seed, number)[0]


def window_pool(plan: UprightPlan) -> Tensor:
    """Kept in the run's folder, because it takes minutes to make."""
    kept = plan.out / "windows.pt"
    if plan.resume and kept.exists():
        return torch.as_tensor(checkpoints.read(kept)["windows"])
    pool = torch.empty((plan.windows, HEIGHT, WIDTH), dtype=torch.int8)
    parts = torch.split(pool, CHUNK)
    chunks = in_order(partial(chunk, Assets(plan.assets), plan.seed), range(len(parts)), plan.workers)
    for part, made in zip(parts, chunks, strict=True):
        part.copy_(torch.as_tensor(made)[: len(part)])
    checkpoints.write({"windows": pool}, kept)
    return pool


def prepare(plan: UprightPlan) -> tuple[int, Lesson]:
    pool = window_pool(plan)

    def lesson(chosen: Tensor) -> tuple[Tensor, Tensor]:
        windows, upright = varied(pool[chosen]), torch.rand(len(chosen)) < 0.5
        return torch.where(upright[:, None, None, None], windows, windows.flip(2, 3)), upright

    return len(pool), lesson


def train_upright(plan: UprightPlan) -> None:
    train_classifier("upright", plan, partial(prepare, plan))
