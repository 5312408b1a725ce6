"""The stream of training tiles. Tile n depends on the seed and n alone, so workers and resuming change nothing."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice

import torch
from torch import Tensor

from ..arrays import Array
from ..generator.dice import chance, reseed
from ..generator.pages import Generator
from ..loop import Plan
from ..workers import in_order
from .degrade import degraded
from .own_pages import OwnPages
from .stock import Stock
from .targets import COLOUR, tile_of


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
            tile = tile_of(self.own.square(self.generator.side, self.generator.turned))
        else:
            tile = self.stock.tile() if self.stock else tile_of(self.generator.page())
        tile[COLOUR] = degraded(tile[COLOUR])
        return tile


def batches(mix: Mix, plan: Plan, first_step: int) -> Iterator[Tensor]:
    tiles = in_order(mix.tile, range(first_step * plan.batch, plan.steps * plan.batch), plan.workers)
    while batch := [torch.as_tensor(tile) for tile in islice(tiles, plan.batch)]:
        yield torch.stack(batch).to(plan.device)
