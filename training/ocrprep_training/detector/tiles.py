"""The stream of training tiles. Tile n depends on the seed and n alone, so workers and resuming change nothing."""

import math
from collections.abc import Iterator
from dataclasses import dataclass

import torch
from torch import Tensor

from ..arrays import Array
from ..generator.dice import chance, reseed
from ..generator.pages import Generator
from ..loop import Plan
from ..workers import in_order
from .own_pages import OwnPages
from .stock import Stock
from .targets import PLANES, tile_of

POOL_BATCHES = 32


@dataclass(frozen=True)
class Mix:
    generator: Generator
    seed: int
    own: OwnPages | None = None
    own_share: float = 0
    stock: Stock | None = None

    def tile(self, number: int) -> Array:
        reseed("tile", self.seed, number)
        if self.own and chance(self.own_share):
            return tile_of(self.own.square(self.generator.side, self.generator.turned))
        return self.stock.tile() if self.stock else tile_of(self.generator.page())


def batches(mix: Mix, plan: Plan, reuse: int, first_step: int) -> Iterator[Tensor]:
    """Batches from `first_step` on. A GPU outruns the generator, so it draws each tile about `reuse` times, from a
    pool of the newest."""
    fresh, side = math.ceil(plan.batch / reuse), mix.generator.side
    capacity = plan.batch * (POOL_BATCHES if reuse > 1 else 1)
    pool = torch.empty((capacity, PLANES, side, side), dtype=torch.uint8, device=plan.device)
    numbers = range(first_step * fresh, (plan.steps - 1) * fresh + capacity)
    for number, tile in zip(numbers, in_order(mix.tile, numbers, plan.workers), strict=True):
        pool[number % capacity] = torch.as_tensor(tile)
        beyond_full = number + 1 - numbers.start - capacity
        if beyond_full >= 0 and beyond_full % fresh == 0:
            yield pool[torch.randperm(capacity)[: plan.batch]]
