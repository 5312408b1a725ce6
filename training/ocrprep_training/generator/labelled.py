"""Writes generated pages as pictures with labels in ocrprep's JSON lines."""

import json
from pathlib import Path
from typing import Any

import cv2

from ..arrays import Array
from ..records import region_fields
from .dice import reseed
from .pages import Generator


def region_of(band: Array, side: int) -> dict[str, Any] | None:
    """Text that the page's edge cuts is to be ignored, and text wholly beyond it has no region."""
    inside = ((band >= 0) & (band <= side)).all()
    if (band.max((0, 1)) <= 0).any() or (band.min((0, 1)) >= side).any():
        return None
    return region_fields(band) | ({} if inside else {"ignore": True})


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
