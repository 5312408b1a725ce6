"""Scores detections against labels. docs/training.md defines `cover`, `iou` and `read`."""

import re
from collections import Counter
from itertools import combinations
from pathlib import PurePath
from unicodedata import normalize

import numpy as np
import shapely
from shapely import Polygon

from .arrays import Array
from .errors import InputError
from .records import Record, Region

LEAST_ON_TEXT, LEAST_COVERED, LEAST_IOU = 0.3, 0.7, 0.5
MOST_ON_IGNORED = 0.25
LEAST_HELD = 0.6  # of a label, for a detection to hold it
LEAST_TOUCH = 0.3  # of the smaller of a label and a detection, for the one to be read in the other


class Shapes:
    """Regions that have an area, in their file's order, with a spatial index."""

    def __init__(self, regions: list[Region]) -> None:
        outlines = [(region, Polygon(region.points).buffer(0)) for region in regions if len(region.points) > 2]
        self.regions = [region for region, shape in outlines if shape.area > 0]
        self.shapes = [shape for _, shape in outlines if shape.area > 0]
        self._tree = shapely.STRtree(self.shapes)

    def overlaps(self, shape: Polygon) -> dict[int, float]:
        """The area that `shape` shares with each shape near it, by index."""
        return {int(i): self.shapes[i].intersection(shape).area for i in sorted(self._tree.query(shape))}

    def share_of(self, shape: Polygon) -> float:
        """How much of `shape` these cover."""
        nearby = shapely.union_all([self.shapes[i] for i in self._tree.query(shape)])
        return float(nearby.intersection(shape).area / shape.area)


def text_frame(shape: Polygon) -> Array:
    """Columns: the directions along and across the shape's smallest rectangle."""
    sides = np.diff(shapely.get_coordinates(shape.minimum_rotated_rectangle)[:3], axis=0)
    x, y = max(sides, key=lambda side: float(np.hypot(*side)))
    return np.array([[x, -y], [y, x]])


def holds_two_lines(detection: Polygon, labels: Shapes) -> bool:
    inside = [(labels.shapes[i], area) for i, area in labels.overlaps(detection).items()]
    held = [shape for shape, area in inside if area > LEAST_HELD * shape.area]
    if len(held) < 2:
        return False
    frame = text_frame(max(held, key=lambda shape: shape.length))
    for a, b in combinations([shapely.get_coordinates(shape) @ frame for shape in held], 2):
        shared = np.minimum(a.max(0), b.max(0)) - np.maximum(a.min(0), b.min(0))
        along, across = shared / np.minimum(np.ptp(a, axis=0), np.ptp(b, axis=0))
        if along > 0.5 and across < 0.4:
            return True
    return False


def one_to_one_matches(labels: Shapes, detections: Shapes) -> int:
    taken: set[int] = set()
    for label in labels.shapes:
        for i, area in detections.overlaps(label).items():
            if i not in taken and area >= LEAST_IOU * (label.area + detections.shapes[i].area - area):
                taken.add(i)
                break
    return len(taken)


def bare(text: str) -> str:
    return "".join(filter(str.isalnum, normalize("NFC", text))).upper()


def words_read(labels: Shapes, detections: Shapes) -> Counter[str]:
    tally: Counter[str] = Counter()
    for label, region in zip(labels.shapes, labels.regions, strict=True):
        readings = " ".join(
            bare(detections.regions[i].text)
            for i, area in detections.overlaps(label).items()
            if area > LEAST_TOUCH * min(label.area, detections.shapes[i].area)
        )
        words = [word for word in map(bare, region.text.split()) if len(word) >= 2]
        tally.update(words=len(words), read=sum(word in readings for word in words))
    return tally


def words_agreed(labels: list[Region], detections: list[Region]) -> Counter[str]:
    """Of a page's runs of letters or digits, in any order and case."""
    wanted, said = (
        Counter(word for region in regions for word in re.findall(r"[^\W_]+", region.text.upper()))
        for regions in (labels, detections)
    )
    return Counter(wanted=wanted.total(), said=said.total(), agreed=(wanted & said).total())


def tally_page(labelled: list[Region], detected: list[Region]) -> Counter[str]:
    text, detections = Shapes(labelled), Shapes([region for region in detected if not region.skipped])
    labels, ignored = (Shapes([r for r in labelled if r.ignore == flag]) for flag in (False, True))
    counted, right, wrong = [], [], 0
    for region, shape in zip(detections.regions, detections.shapes, strict=True):
        is_right = text.share_of(shape) >= LEAST_ON_TEXT and not holds_two_lines(shape, labels)
        if is_right:
            right.append(region)
        if ignored.share_of(shape) <= max(MOST_ON_IGNORED, 2 * labels.share_of(shape)):
            counted.append(region)
            wrong += not is_right
    missed = sum(share < LEAST_COVERED for share in map(Shapes(right).share_of, labels.shapes))
    tally = Counter(labels=len(labels.shapes), detections=len(counted), missed=missed, wrong=wrong)
    tally += Counter(matched=one_to_one_matches(labels, Shapes(counted)))
    return tally + words_read(labels, detections) + words_agreed(labels.regions, counted)


def figures(tally: Counter[str]) -> dict[str, float]:
    """In percent."""

    def percent(part: float, whole: float) -> float:
        return 100 * part / whole if whole else 0.0

    precision = percent(tally["detections"] - tally["wrong"], tally["detections"])
    recall = percent(tally["labels"] - tally["missed"], tally["labels"])
    return {
        "cover": percent(2 * precision * recall / 100, precision + recall),
        "precision": precision,
        "recall": recall,
        "iou": percent(2 * tally["matched"], tally["detections"] + tally["labels"]),
        "read": percent(tally["read"], tally["words"]),
        "words": percent(2 * tally["agreed"], tally["wanted"] + tally["said"]),
    }


def by_name(records: list[Record]) -> dict[str, list[Region]]:
    pages: dict[str, list[Region]] = {}
    for record in records:
        name = normalize("NFC", PurePath(record.source).name) + (f", page {record.page}" if record.page != 1 else "")
        if name in pages:
            raise InputError(f"pages are matched by file name, and two are called {name}")
        pages[name] = record.regions
    return pages


def tally_pages(labels: list[Record], results: list[Record]) -> dict[str, Counter[str]]:
    """A labelled page without a result counts as one on which nothing was found."""
    found = by_name(results)
    return {name: tally_page(regions, found.get(name, [])) for name, regions in by_name(labels).items()}
