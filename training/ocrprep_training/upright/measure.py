"""How often the which-way-up network is right about a single box, with no vote from the page."""

from collections.abc import Iterator
from pathlib import Path

import cv2
import numpy as np
import torch

from .. import checkpoints
from ..arrays import Array
from ..assets.store import Assets
from ..bands import MARGIN, band_of, height_of, outline, with_margin
from ..classifier import Classifier
from ..records import Region, read_records
from .windows import STEPS_PER_UNIT, generated_windows, window

BATCH = 128


def judged_upright(checkpoint: Path, windows: Array) -> Array:
    """As in ocrprep, a window is upright if it scores higher than it does after half a turn."""
    network = Classifier().eval()
    checkpoints.load(network, checkpoint)
    with torch.no_grad():
        batches = torch.split(torch.from_numpy(windows)[:, None], BATCH)
        return torch.cat([network(batch) > network(batch.flip(2, 3)) for batch in batches]).numpy()


def generated_sets(assets: Assets, count: int) -> Iterator[tuple[str, Array]]:
    """Windows that no training draws: all of them, then those of each script."""
    quantised, scripts = generated_windows(assets, count, "held out")
    windows = quantised.astype(np.float32) / STEPS_PER_UNIT
    yield "generated", windows
    for script in sorted(set(scripts)):
        yield f"generated, {script}", windows[np.array(scripts) == script]


def upright_box(region: Region) -> Array | None:
    """The corners with `detect`'s margin. Labels seldom say which way is up, so only level, wide ones count."""
    if region.ignore or region.skipped or len(region.points) < 3:
        return None
    band = band_of(region.points)
    along, height = band[0, 1] - band[0, 0], height_of(band)
    length = np.hypot(*along)
    if height < 4 or along[0] < 0.7 * length or length < (0.3 if 0 < len(region.text) < 3 else 1) * height:
        return None
    return outline(with_margin(band, MARGIN))


def labelled_windows(labels: Path) -> Array:
    """A window of each box, from pages that are upright."""
    windows = []
    for record in read_records(labels):
        if boxes := [box for box in map(upright_box, record.regions) if box is not None]:
            grey = cv2.cvtColor(record.picture(), cv2.COLOR_BGR2GRAY)
            windows += [window(grey, box) for box in boxes]
    return np.array(windows)
