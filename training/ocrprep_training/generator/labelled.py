"""Writes generated pages as pictures with labels in ocrprep's JSON lines."""

import json
from pathlib import Path
from typing import Any

import cv2
import numpy as np

from ..arrays import Array
from ..bands import MARGIN, height_of, outline, with_margin
from .dice import reseed
from .pages import Generator

STRAIGHT_ENOUGH = 0.15  # of a band's height


def region_of(band: Array, side: int) -> dict[str, Any] | None:
    """Text that the page's edge cuts is to be ignored, and text wholly beyond it has no region."""
    inside = ((band >= 0) & (band <= side)).all()
    if (band.max((0, 1)) <= 0).any() or (band.min((0, 1)) >= side).any():
        return None
    grown = with_margin(band, MARGIN)
    chord = np.linspace(grown[:, 0], grown[:, -1], grown.shape[1], axis=1)
    region: dict[str, Any] = {"points": outline(grown[:, [0, -1]]).round(1).tolist()}
    if abs(grown - chord).max() > STRAIGHT_ENOUGH * height_of(band):
        region = {"points": outline(grown).round(1).tolist(), "flags": ["curved"]}
    return region if inside else {**region, "ignore": True}


def write_pages(generator: Generator, kind: str | None, level: str, count: int, seed: int, out: Path) -> None:
    out.mkdir(parents=True, exist_ok=True)
    with (out / "labels.jsonl").open("w", encoding="utf-8") as labels:
        for number in range(1, count + 1):
            reseed("page", seed, number)
            page, name, side = generator.page(kind), f"page-{number:04}.png", generator.side
            (out / name).write_bytes(cv2.imencode(".png", page.image)[1].tobytes())
            regions = [region for band in page.bands[level] if (region := region_of(band, side))]
            record = {"source": name, "width": side, "height": side, "level": level, "regions": regions}
            print(json.dumps(record), file=labels)
