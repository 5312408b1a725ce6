"""Trains the which-way-up network on a fixed pool of generated windows."""

from dataclasses import dataclass
from functools import partial

import torch
from torch import Tensor
from torch.nn import functional as F

from .. import checkpoints
from ..arrays import Array
from ..assets.store import Assets
from ..loop import Loop, Plan
from ..workers import in_order
from .network import Upright
from .windows import HEIGHT, STEPS_PER_UNIT, WIDTH, generated_windows

CHUNK = 500  # windows that a worker makes at a time
# A window is drawn in proportion to its last loss, held between these. Its loss is weighted down by as much: little
# time goes on easy windows, and yet the logits stay true odds, which ocrprep's vote relies on.
LEAST_PRIORITY, MOST_PRIORITY = 0.05, 0.4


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


def varied(windows: Tensor) -> Tensor:
    """Half are made light on dark, and all get some noise, a change of contrast and a small shift."""
    y, x = int(torch.randint(3, ())), int(torch.randint(9, ()))
    shifted = F.pad(windows[:, None].float(), (4, 4, 1, 1), "replicate")[..., y : y + HEIGHT, x : x + WIDTH]
    shape = (len(windows), 1, 1, 1)
    gain = torch.randn(shape).sign() * (0.85 + 0.3 * torch.rand(shape)) / STEPS_PER_UNIT
    return shifted * gain + torch.randn(1, 1, HEIGHT, WIDTH) * torch.rand(shape) ** 3 * 0.2


def train_upright(plan: UprightPlan) -> None:
    torch.manual_seed(plan.seed)
    network = Upright()
    if plan.start:
        checkpoints.load(network, plan.start)
    network.to(plan.device, memory_format=torch.channels_last)  # type: ignore[call-overload, unused-ignore]
    priority = torch.full((plan.windows,), MOST_PRIORITY)
    loop = Loop("upright", plan, network, (priority,))
    pool = window_pool(plan)
    for _ in loop.steps():
        chosen = torch.multinomial(priority, plan.batch, replacement=True)
        windows, upright = varied(pool[chosen]), torch.rand(plan.batch) < 0.5
        windows = torch.where(upright[:, None, None, None], windows, windows.flip(2, 3)).to(plan.device)
        losses = F.binary_cross_entropy_with_logits(network(windows), upright.float().to(plan.device), reduction="none")
        weights = (1 / priority[chosen]).to(plan.device)
        loop.descend((losses * weights).sum() / weights.sum())
        priority[chosen] = losses.detach().cpu().clamp(LEAST_PRIORITY, MOST_PRIORITY)
