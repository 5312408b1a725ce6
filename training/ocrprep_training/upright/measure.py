"""How well the which-way-up network judges a single box, with no vote from the page."""

import copy
import math
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import torch

from ..arrays import Array
from ..assets.store import Assets
from ..classifier import load_classifier
from .windows import STEPS_PER_UNIT, VERTICAL, generated_windows

BATCH = 128
FIGURES = ("% upright", "mean evidence", "% right to left", "% vertical", "% told from its mirror image")
UNSEEN_SHARE = 0.2  # further windows, in the scripts that are kept out of training


def judged(checkpoint: Path, windows: Array) -> list[float]:
    """The FIGURES of upright windows, for as many outputs as the network has. As in ocrprep, the evidence for being
    upright is half of how much higher a window scores than it does after half a turn."""
    network = load_classifier(checkpoint).eval()
    with torch.no_grad():
        batches = torch.split(torch.from_numpy(windows)[:, None], BATCH)
        own, turned, mirrored = (
            torch.cat([network(batch.flip(sides)) for batch in batches]).numpy() for sides in ((), (2, 3), (3,))
        )
    evidence = (own - turned)[:, 0] / 2
    says_yes = np.hstack([own[:, 1:3], (mirrored - own)[:, 3:]]) > 0
    return [100 * (evidence > 0).mean(), evidence.mean(), *(100 * says_yes.mean(0))]


def generated_sets(assets: Assets, count: int) -> Iterator[tuple[str, Array]]:
    """Windows that no training draws: all of them, those of each script, and those of each unseen script."""
    quantised, scripts = generated_windows(assets, count, "held out")
    windows = quantised.astype(np.float32) / STEPS_PER_UNIT
    yield "generated", windows[~np.isin(scripts, ["rare", VERTICAL])]
    for script in sorted(set(scripts)):
        yield f"generated, {script}", windows[np.array(scripts) == script]
    faces = assets.faces.get("unseen", [])
    for face in faces:
        one_face = copy.copy(assets)
        one_face.faces = {**assets.faces, "unseen": [face]}
        each = math.ceil(count * UNSEEN_SHARE / len(faces))
        quantised, _ = generated_windows(one_face, each, face.file, script="unseen")
        yield f"unseen, {Path(face.file).stem}", quantised.astype(np.float32) / STEPS_PER_UNIT
