"""Trains the verifier on a fixed pool of windows."""

import math
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import torch
from torch import Tensor

from .. import checkpoints
from ..assets.store import Assets
from ..classifier import ClassifierPlan, Lesson, train_classifier, varied
from ..upright.real import training_windows
from ..workers import in_order
from .examples import CONTEXT, PAGES_AT_ONCE, examples

REAL_TEXTS = 3  # windows from labelled pages for each generated page, at most
UPSIDE_DOWN = 0.3  # the share of windows that are turned round: a box is verified before it is turned upright


@dataclass(frozen=True, kw_only=True)
class VerifierPlan(ClassifierPlan):
    pages: int
    program: Path
    weights: Path | None


def example_pool(plan: VerifierPlan) -> dict[str, Tensor]:
    """Kept in the run's folder, because it takes minutes to make."""
    kept = plan.out / "examples.pt"
    if plan.resume and kept.exists():
        return checkpoints.read(kept)
    command = [str(plan.program), "detect", *(["--weights", str(plan.weights)] if plan.weights else [])]
    make = partial(examples, Assets(plan.assets), command, plan.seed)
    real = torch.from_numpy(training_windows(plan.labels, CONTEXT / 2, plan.seed))
    real = real[torch.randperm(len(real))[: plan.pages * REAL_TEXTS]]
    chunks = in_order(make, range(math.ceil(plan.pages / PAGES_AT_ONCE)), plan.workers)
    windows, answers = zip(*chunks, (real, torch.ones(len(real), dtype=torch.bool)), strict=True)
    pool = {"windows": torch.cat(windows), "is_text": torch.cat(answers)}
    checkpoints.write(pool, kept)
    return pool


def prepare(plan: VerifierPlan) -> tuple[int, Lesson]:
    pool = example_pool(plan)

    def lesson(chosen: Tensor) -> tuple[Tensor, Tensor]:
        windows, turned = varied(pool["windows"][chosen]), torch.rand(len(chosen), 1, 1, 1) < UPSIDE_DOWN
        return torch.where(turned, windows.flip(2, 3), windows), pool["is_text"][chosen, None].float()

    return len(pool["windows"]), lesson


def train_verifier(plan: VerifierPlan) -> None:
    train_classifier("verifier", plan, partial(prepare, plan))
