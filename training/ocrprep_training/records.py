"""Reads and writes ocrprep's JSON lines, which hold labels and results alike."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import cv2
import numpy as np

from .arrays import Array
from .assets.store import read_picture
from .bands import MARGIN, box_band, height_of, outline, with_margin
from .errors import InputError

MOST_COORDINATE = 1e6
STRAIGHT_ENOUGH = 0.15  # of a band's height


@dataclass(frozen=True)
class Region:
    """The `polygon` of a curved region runs along its top, and back along its bottom."""

    points: Array
    text: str = ""
    ignore: bool = False
    skipped: bool = False
    curved: bool = False
    polygon: Array | None = None


@dataclass(frozen=True)
class Record:
    """One page. `folder` holds the file that the record came from."""

    source: str
    page: int
    level: str | None
    regions: list[Region]
    failed: bool
    folder: Path

    def picture(self) -> Array:
        """A relative source is looked for beside the labels, then in the working folder."""
        beside = self.folder / self.source
        path = beside if beside.exists() or not Path(self.source).exists() else Path(self.source)
        if self.page == 1:
            return read_picture(path)
        found, pages = cv2.imreadmulti(str(path), self.page - 1, 1, flags=cv2.IMREAD_COLOR)
        if not found or not pages:
            raise InputError(f"{path} has no page {self.page} that OpenCV reads")
        return pages[0]


def region_fields(band: Array) -> dict[str, Any]:
    """The band as `detect` would print it, with its margin."""
    grown = with_margin(band, MARGIN)
    along = grown[:, -1].mean(0) - grown[:, 0].mean(0)
    frame = np.array([along, (-along[1], along[0])]) / np.hypot(*along)
    level = grown @ frame.T
    corners = outline(box_band(*level.min((0, 1)), *level.max((0, 1)))) @ frame
    fields: dict[str, Any] = {"points": corners.round(1).tolist()}
    if np.ptp(level[..., 1].mean(0)) > STRAIGHT_ENOUGH * height_of(band):
        fields |= {"polygon": outline(grown).round(1).tolist(), "flags": ["curved"]}
    return fields


def parse_points(fields: dict[str, Any], name: str) -> Array:
    points = np.array(fields[name], float)
    if points.ndim != 2 or points.shape[1] != 2 or not (abs(points) < MOST_COORDINATE).all():
        raise ValueError(f'"{name}" must be pairs of numbers below {MOST_COORDINATE:.0f}')
    return points


def parse_region(fields: dict[str, Any]) -> Region:
    points, text = parse_points(fields, "points"), str(fields.get("text") or "")
    curved = "curved" in fields.get("flags", ())
    polygon = parse_points(fields, "polygon") if curved and fields.get("polygon") else None
    return Region(points, text, bool(fields.get("ignore")), "skipped" in fields, curved, polygon)


def parse_record(line: str, folder: Path) -> Record:
    fields = json.loads(line)
    if not isinstance(fields, dict) or not isinstance(source := fields.get("source", fields.get("image")), str):
        raise ValueError('expected an object with a "source"')
    regions = [parse_region(region) for region in fields.get("regions", ())]
    return Record(source, int(fields.get("page", 1)), fields.get("level"), regions, "error" in fields, folder)


def read_records(path: Path) -> list[Record]:
    try:
        lines = path.read_text("utf-8-sig").split("\n")
    except UnicodeDecodeError as error:
        raise InputError(f"{path} is not UTF-8; save it in that encoding") from error
    records = []
    for number, line in enumerate(lines, 1):
        try:
            if line.strip():
                records.append(parse_record(line, path.parent))
        except KeyError as error:
            raise InputError(f"{path}, line {number}: a region has no {error}") from error
        except (ValueError, TypeError) as error:
            raise InputError(f"{path}, line {number} is not a page's JSON record: {error}") from error
    return records
