"""Trains the which-way-up network on a fixed pool of windows."""

import math
from dataclasses import dataclass
from functools import partial

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional as F

from .. import checkpoints
from ..arrays import Array
from ..assets.store import Assets
from ..bands import MARGIN
from ..classifier import ClassifierPlan, Lesson, train_classifier, varied
from ..scripts import RIGHT_TO_LEFT
from ..workers import in_order
from .real import training_windows
from .windows import VERTICAL, generated_windows

CHUNK = 500  # windows that a worker makes at a time
FADED_SHARE = 0.1
MIRRORED_SHARE, MIRRORED_ANSWERS = 0.2, torch.tensor([math.nan, math.nan, 0, 1])


@dataclass(frozen=True, kw_only=True)
class UprightPlan(ClassifierPlan):
    windows: int


def answers_for(script: str) -> tuple[float, float, float, float]:
    """Those of an upright window, in the order of OUTPUTS. For a rare script, the network is to give no evidence."""
    if script == VERTICAL:
        return math.nan, 0, 1, 0
    return (0.5, 0, 0, 0) if script == "rare" else (1, script in RIGHT_TO_LEFT, 0, 0)


def chunk(assets: Assets, plan: UprightPlan, number: int) -> tuple[Array, Array]:
    count = min(CHUNK, plan.windows - number * CHUNK)
    windows, scripts = generated_windows(assets, count, "training", plan.seed, number)
    return windows, np.array(list(map(answers_for, scripts)), np.float32)


def window_pool(plan: UprightPlan) -> dict[str, Tensor]:
    """Kept in the run's folder, because it takes minutes to make. Labelled pages must run from left to right."""
    kept = plan.out / "windows.pt"
    if plan.resume and kept.exists():
        return checkpoints.read(kept)
    real = torch.from_numpy(training_windows(plan.labels, MARGIN / 2, plan.seed))
    chunks = in_order(partial(chunk, Assets(plan.assets), plan), range(math.ceil(plan.windows / CHUNK)), plan.workers)
    windows, answers = zip(
        *chunks, (real, torch.tensor(answers_for("latin")).float().expand(len(real), -1)), strict=True
    )
    pool = {"windows": torch.cat(windows), "answers": torch.cat(answers)}
    checkpoints.write(pool, kept)
    return pool


def faded(windows: Tensor) -> Tensor:
    """Blurred and faint, as text is that shows through from the back."""
    blurred = F.avg_pool2d(windows, 3, 1, 1, count_include_pad=False)
    return blurred * (0.4 + 0.6 * torch.rand(len(windows), 1, 1, 1)) + torch.randn(windows.shape[1:]) * 0.08


def prepare(plan: UprightPlan) -> tuple[int, Lesson]:
    pool = window_pool(plan)

    def lesson(chosen: Tensor) -> tuple[Tensor, Tensor]:
        windows, answers = varied(pool["windows"][chosen]), pool["answers"][chosen]
        faint = round(FADED_SHARE * len(chosen))
        windows[:faint] = faded(windows[:faint])
        mirrored = (torch.rand(len(chosen)) < MIRRORED_SHARE) & (answers[:, 0] == 1)
        windows[mirrored], answers[mirrored] = windows[mirrored].flip(3), MIRRORED_ANSWERS
        turned = torch.rand(len(chosen)) < 0.5
        answers[turned, 0] = 1 - answers[turned, 0]
        return torch.where(turned[:, None, None, None], windows.flip(2, 3), windows), answers

    return len(pool["windows"]), lesson


def train_upright(plan: UprightPlan) -> None:
    train_classifier("upright", plan, partial(prepare, plan))
