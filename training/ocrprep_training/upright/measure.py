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
from .windows import STEPS_PER_UNIT, generated_windows

BATCH = 128
UNSEEN_SHARE = 0.2  # further windows, in the scripts that are kept out of training


def judged(checkpoint: Path, windows: Array) -> tuple[Array, Array]:
    """Each window's evidence for being upright, and its logit for a right-to-left script (0 if the network has none).
    As in ocrprep, the evidence is half of how much higher it scores than it does after half a turn."""
    network = load_classifier(checkpoint).eval()
    with torch.no_grad():
        batches = torch.split(torch.from_numpy(windows)[:, None], BATCH)
        own = torch.cat([network(batch) for batch in batches]).numpy()
        turned = torch.cat([network(batch.flip(2, 3)) for batch in batches]).numpy()
    return (own - turned)[:, 0] / 2, own[:, 1:].sum(1)


def generated_sets(assets: Assets, count: int) -> Iterator[tuple[str, Array]]:
    """Windows that no training draws: all of them, those of each script, and those of each unseen script."""
    quantised, scripts = generated_windows(assets, count, "held out")
    windows = quantised.astype(np.float32) / STEPS_PER_UNIT
    yield "generated", windows[np.array(scripts) != "rare"]
    for script in sorted(set(scripts)):
        yield f"generated, {script}", windows[np.array(scripts) == script]
    faces = assets.faces.get("unseen", [])
    for face in faces:
        one_face = copy.copy(assets)
        one_face.faces = {**assets.faces, "unseen": [face]}
        each = math.ceil(count * UNSEEN_SHARE / len(faces))
        quantised, _ = generated_windows(one_face, each, face.file, script="unseen")
        yield f"unseen, {Path(face.file).stem}", quantised.astype(np.float32) / STEPS_PER_UNIT
