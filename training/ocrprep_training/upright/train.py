"""Trains the which-way-up network on a fixed pool of windows."""

import math
from dataclasses import dataclass
from functools import partial

import numpy as np
import torch
from torch import Tensor

from .. import checkpoints
from ..arrays import Array
from ..assets.store import Assets
from ..bands import MARGIN
from ..classifier import ClassifierPlan, Lesson, train_classifier, varied
from ..scripts import RIGHT_TO_LEFT
from ..workers import in_order
from .real import training_windows
from .windows import generated_windows

CHUNK = 500  # windows that a worker makes at a time


@dataclass(frozen=True, kw_only=True)
class UprightPlan(ClassifierPlan):
    windows: int


def chunk(assets: Assets, plan: UprightPlan, number: int) -> tuple[Array, Array]:
    """Upright windows, and the right answers. For a rare script, the answer to which way up is a half."""
    count = min(CHUNK, plan.windows - number * CHUNK)
    windows, scripts = generated_windows(assets, count, "training", plan.seed, number)
    return windows, np.array([(0.5 if name == "rare" else 1, name in RIGHT_TO_LEFT) for name in scripts], np.float32)


def window_pool(plan: UprightPlan) -> dict[str, Tensor]:
    """Kept in the run's folder, because it takes minutes to make. Labelled pages must run from left to right."""
    kept = plan.out / "windows.pt"
    if plan.resume and kept.exists():
        return checkpoints.read(kept)
    real = torch.from_numpy(training_windows(plan.labels, MARGIN / 2, plan.seed))
    chunks = in_order(partial(chunk, Assets(plan.assets), plan), range(math.ceil(plan.windows / CHUNK)), plan.workers)
    windows, answers = zip(*chunks, (real, torch.tensor([1.0, 0.0]).expand(len(real), 2)), strict=True)
    pool = {"windows": torch.cat(windows), "answers": torch.cat(answers)}
    checkpoints.write(pool, kept)
    return pool


def prepare(plan: UprightPlan) -> tuple[int, Lesson]:
    pool = window_pool(plan)

    def lesson(chosen: Tensor) -> tuple[Tensor, Tensor]:
        windows, answers = varied(pool["windows"][chosen]), pool["answers"][chosen]
        turned = torch.rand(len(chosen)) < 0.5
        answers[turned, 0] = 1 - answers[turned, 0]
        return torch.where(turned[:, None, None, None], windows.flip(2, 3), windows), answers

    return len(pool["windows"]), lesson


def train_upright(plan: UprightPlan) -> None:
    train_classifier("upright", plan, partial(prepare, plan))
