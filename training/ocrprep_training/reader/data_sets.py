"""Real lines: the labelled crops of folders that ocrprep wrote."""

import json
import unicodedata
from dataclasses import dataclass, field
from pathlib import Path
from random import gauss, uniform
from typing import Any

import cv2
import numpy as np

from ..assets.store import read_picture
from ..errors import InputError
from ..generator.dice import chance, log_uniform
from . import wear
from .cutting import Line, loose_corners

MOST_HEIGHT = 44  # pixels at which a crop is kept
LEAST_TEXT_SCORE = 0.93  # of a recogniser's text that is learnt from


@dataclass
class DataSet:
    """`held_out` has the splits other than `train`."""

    train: list[Line] = field(default_factory=list)
    held_out: list[Line] = field(default_factory=list)


def label_of(region: dict[str, Any]) -> str:
    unsure = "doubt" in region or region.get("text_score", 1) < LEAST_TEXT_SCORE
    if unsure or "crop" not in region or region.get("ignore"):
        return ""
    return unicodedata.normalize("NFC", " ".join(region.get("text", "").split()))


def read_crop(path: Path, text: str) -> Line:
    if not path.is_file():
        raise InputError(f"{path} is not a file; make the data set with the default --layout, `crops`")
    grey = cv2.cvtColor(read_picture(path), cv2.COLOR_BGR2GRAY)
    if len(grey) > MOST_HEIGHT:
        size = max(1, round(grey.shape[1] * MOST_HEIGHT / len(grey))), MOST_HEIGHT
        grey = cv2.resize(grey, size, interpolation=cv2.INTER_AREA)
    height, width = grey.shape
    return Line(grey, np.array([[0, 0], [width, 0], [width, height], [0, height]], float), text)


def read_data_set(folder: Path) -> DataSet:
    if not (manifest := folder / "manifest.jsonl").is_file():
        raise InputError(f"{folder} has no manifest.jsonl; name a folder that `ocrprep crop` or `detect` wrote")
    found = DataSet()
    with manifest.open(encoding="utf-8") as rows:
        for page in map(json.loads, rows):
            lines = found.train if page.get("split", "train") == "train" else found.held_out
            regions = page.get("regions", ())
            lines += [read_crop(folder / each["crop"], text) for each in regions if (text := label_of(each))]
    if not (found.train or found.held_out):
        raise InputError(f"{folder} has no crop with a text")
    return found


def varied(line: Line) -> Line:
    """Real lines are few, so each is seen in another box each time, and often more worn."""
    grey, size = line.grey, float(len(line.grey))
    if chance(0.2):
        stroke = np.ones((2, 2), np.uint8)
        share = uniform(0.3, 1)
        grey = cv2.addWeighted(grey, 1 - share, (cv2.erode if chance(0.6) else cv2.dilate)(grey, stroke), share, 0)
    if chance(0.15):
        grey = cv2.threshold(grey, 0, 255, cv2.THRESH_OTSU)[1]
    if chance(0.5) and (scale := log_uniform(13, MOST_HEIGHT) / size) < 1:
        grey = cv2.resize(grey, (max(2, round(grey.shape[1] * scale)), round(size * scale)), None, 0, 0, cv2.INTER_AREA)
    if chance(0.3):
        grey = cv2.convertScaleAbs(grey + wear.noise(grey.shape) * (float(grey.std()) * uniform(0, 0.25)))
    if chance(0.4):
        grey = wear.captured(grey, len(grey) * 0.45)
    box = np.array([0, 0, *grey.shape[::-1]], float)
    return Line(grey, loose_corners(box, uniform(-0.07, 0.06), gauss(0, 0.1) * chance(0.3), 0.025), line.text)
