"""Trains or fine-tunes the detector."""

from dataclasses import dataclass
from pathlib import Path

import torch
from torch import Tensor, nn

from ..assets.store import Assets
from ..errors import InputError
from ..generator.pages import Generator
from ..layers import Conv
from ..loop import Loop, Plan
from .loss import direction_loss, kernel_loss, sampled, sampled_tiles, teacher_loss
from .network import CELL, KERNEL_CHANNELS, SIZES, Detector, deepened, load_detector
from .own_pages import OwnPages
from .stock import Stock
from .targets import COLOUR
from .tiles import Mix, batches

# The plain angle cannot be learnt where text lies either way up, so few of its pages are turned.
TURNED_SHARES = {"plain": 0.14, "doubled": 0.25}


@dataclass(frozen=True, kw_only=True)
class DetectorPlan(Plan):
    tile: int
    size: str | None = None
    direction: str | None = None
    branches: bool = False
    teacher: Path | None = None
    hard_share: float = 0
    int8: bool = False
    freeze_norms: bool = False
    bfloat16: bool = False
    labels: list[Path] | None = None
    level: str | None = None
    own_share: float = 0
    stock: Path | None = None
    stock_pages: int = 0


def starting_network(plan: DetectorPlan) -> Detector:
    if plan.start is None:
        if plan.int8 or plan.freeze_norms:
            raise InputError("--int8 and --freeze-norms go on from a trained network; give --start")
        return Detector(SIZES[plan.size or "standard"], plan.direction != "plain", plan.branches)
    detector = load_detector(plan.start, plan.branches)
    if plan.size:
        detector = deepened(detector, SIZES[plan.size])
    if plan.direction:
        detector.doubled_angle.fill_(plan.direction == "doubled")
    return detector


def tile_mix(plan: DetectorPlan, doubled: bool) -> Mix:
    generator = Generator(Assets(plan.assets), plan.tile, TURNED_SHARES["doubled" if doubled else "plain"])
    stock = Stock(generator, plan.stock, plan.stock_pages) if plan.stock else None
    if not plan.labels:
        return Mix(generator, plan.seed, stock=stock)
    own = OwnPages(plan.labels, plan.level)
    print("; ".join(f"{what}: {count}" for what, count in own.counts.items()), flush=True)
    return Mix(generator, plan.seed, own, plan.own_share, stock)


def prepare(detector: Detector, plan: DetectorPlan) -> None:
    detector.to(plan.device).to(memory_format=torch.channels_last)  # type: ignore[call-overload, unused-ignore]
    for module in detector.modules():
        if isinstance(module, Conv):
            module.int8 = plan.int8
        elif isinstance(module, nn.BatchNorm2d) and plan.freeze_norms:
            module.eval()
    if plan.freeze_norms:  # trained edge filters suit any page, and their gradient is a tenth of a step's work
        detector.stages[0].requires_grad_(False)


def loss_of(detector: Detector, teacher: Detector | None, tiles: Tensor, plan: DetectorPlan) -> Tensor:
    images = tiles[:, COLOUR].contiguous(memory_format=torch.channels_last).float().div_(127.5).sub_(1)
    # bfloat16 has too few digits to show what rounding to int8 does.
    halved = (plan.bfloat16 or plan.device == "cuda") and not plan.int8
    with torch.autocast(plan.device, torch.bfloat16, enabled=halved):
        cells, taught = detector.cells(images), None if teacher is None else teacher.cells(images)
    columns = torch.randperm(CELL)
    logits, pixels = sampled(cells, columns), sampled_tiles(tiles, columns)
    loss = kernel_loss(logits, pixels, plan.hard_share)
    loss = loss + direction_loss(cells[:, KERNEL_CHANNELS:].float(), tiles, bool(detector.doubled_angle))
    return loss if taught is None else loss + teacher_loss(logits, sampled(taught, columns), pixels)


def train_detector(plan: DetectorPlan) -> None:
    torch.manual_seed(plan.seed)
    detector = starting_network(plan)
    prepare(detector, plan)
    teacher = load_detector(plan.teacher).to(plan.device).eval().requires_grad_(False) if plan.teacher else None
    mix = tile_mix(plan, bool(detector.doubled_angle))
    loop = Loop("detector", plan, detector)
    stream = batches(mix, plan, loop.step)
    for _ in loop.steps():
        loop.descend(loss_of(detector, teacher, next(stream), plan))
