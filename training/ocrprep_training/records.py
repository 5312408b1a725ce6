"""Reads ocrprep's JSON lines, which hold labels and results alike."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import cv2
import numpy as np

from .arrays import Array
from .assets.store import read_picture
from .errors import InputError

MOST_COORDINATE = 1e6


@dataclass(frozen=True)
class Region:
    points: Array
    text: str = ""
    ignore: bool = False
    skipped: bool = False
    curved: bool = False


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


def parse_region(fields: dict[str, Any]) -> Region:
    points = np.array(fields["points"], float)
    if points.ndim != 2 or points.shape[1] != 2 or not (abs(points) < MOST_COORDINATE).all():
        raise ValueError(f'"points" must be pairs of numbers below {MOST_COORDINATE:.0f}')
    text, curved = str(fields.get("text") or ""), "curved" in fields.get("flags", ())
    return Region(points, text, bool(fields.get("ignore")), "skipped" in fields, curved)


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
