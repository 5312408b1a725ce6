"""Generated pages, kept on disk. On a CPU, drawing a page costs more than learning from it, so it gives many tiles."""

from dataclasses import dataclass, replace
from pathlib import Path
from random import choice, getstate, randint, randrange, setstate
from tempfile import NamedTemporaryFile

import cv2
import numpy as np

from ..arrays import Array
from ..generator.dice import chance, log_uniform, reseed
from ..generator.pages import KINDS, Generator, any_kind
from .targets import ANGLE, quarter_turned, tile_of

PAGE_SIDES = 4 / 3  # of a tile's
ZOOMS = (0.8, 1.35)
QUARTER_TURNED = 0.64  # tiles, for each page that is drawn at an angle: a turn makes a kept page new again


@dataclass(frozen=True)
class Stock:
    """About `pages` pages, each drawn when it is first needed. Runs may share the folder."""

    generator: Generator
    folder: Path
    pages: int

    def tile(self) -> Array:
        kind, side = any_kind(), self.generator.side
        page = self._page(kind, randrange(max(1, self.pages * KINDS[kind] // sum(KINDS.values()))))
        piece = min(page.shape[1], round(side / log_uniform(*ZOOMS)))
        y, x = (randint(0, page.shape[1] - piece) for _ in "yx")
        filters = [cv2.INTER_NEAREST_EXACT if plane == ANGLE else cv2.INTER_LINEAR for plane in range(len(page))]
        planes = zip(page[:, y : y + piece, x : x + piece], filters, strict=True)
        tile = np.array([cv2.resize(plane, (side, side), interpolation=how) for plane, how in planes])
        is_turned = chance(QUARTER_TURNED * self.generator.turned)
        return quarter_turned(tile, choice([1, 1, 2, 3, 3])) if is_turned else tile

    def _page(self, kind: str, number: int) -> Array:
        path = self.folder / f"{kind}-{number}.npy"
        if not path.exists():
            self._draw(path, kind)
        page: Array = np.load(path, "r")
        return page

    def _draw(self, path: Path, kind: str) -> None:
        """Leaves the random numbers as they were, so that a tile is the same whether or not its page was there."""
        state, numpy_state = getstate(), np.random.get_state()
        reseed("stock", path.stem)
        larger = replace(self.generator, side=round(self.generator.side * PAGE_SIDES))
        self.folder.mkdir(parents=True, exist_ok=True)
        with NamedTemporaryFile(dir=self.folder, delete=False) as file:
            np.save(file, tile_of(larger.page(kind)))
        Path(file.name).replace(path)
        setstate(state)
        np.random.set_state(numpy_state)
