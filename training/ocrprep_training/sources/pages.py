"""Writes a source's pages as pictures with labels. Another detector, run by ocrprep, labels the pages that have no
labels, and on the others finds the text that their labels leave out."""

import json
import subprocess
from collections.abc import Iterator
from dataclasses import dataclass
from fnmatch import fnmatch
from itertools import islice
from pathlib import Path, PurePosixPath
from random import Random
from typing import Any
from xml.etree import ElementTree

import cv2
import numpy as np
from shapely import Polygon

from ..arrays import Array
from ..bands import band_of, height_of, inset, outline
from ..errors import InputError
from ..records import Region, region_fields
from ..scoring import Shapes
from .baselines import bands_of, page_width, text_lines
from .catalogue import Clone, Source

LONG_SIDE = 1600
PICTURE_SUFFIXES = (".jpg", ".jpeg", ".png", ".tif")
FEWEST_LINES = 3
LABELLED_SHARE = 0.4  # of a model's box; with less on labelled lines, it is text that the labels leave out
MODEL_SLACK = 0.05  # of its height, by which each side of a model's box lies further out than `detect` puts it
SURE_READING = 0.8  # a model's box that it reads with a lower score may not be text

Fields = dict[str, Any]


@dataclass(frozen=True)
class Labeller:
    """ocrprep with PP-OCR's models."""

    program: Path
    detector: Path
    recognizer: Path

    def boxes(self, pictures: list[Path]) -> list[list[Fields]]:
        """A quick look, for where there is text."""
        return self._run(pictures, "--pipeline", "paddleocr")

    def lines(self, pictures: list[Path]) -> list[list[Fields]]:
        return self._run(pictures, "--pipeline", "rapidocr", "--recognizer", self.recognizer)

    def _run(self, pictures: list[Path], *options: str | Path) -> list[list[Fields]]:
        command = [self.program, "detect", "--model", self.detector, "--format", "jsonl", *options, *pictures]
        done = subprocess.run(command, capture_output=True, text=True, check=False)
        if done.returncode:
            raise InputError(f"{self.program} failed: {done.stderr.strip()}")
        return [json.loads(line)["regions"] for line in done.stdout.splitlines()]


def decoded(data: bytes | None) -> Array | None:
    return cv2.imdecode(np.frombuffer(data, np.uint8), cv2.IMREAD_COLOR) if data else None


def transcribed_page(clone: Clone, path: PurePosixPath) -> tuple[Array, list[Fields]] | None:
    """None if the picture is missing, or is not the one that was labelled."""
    pictures = [each for each in clone.paths if each.stem == path.stem and each.suffix.lower() in PICTURE_SUFFIXES]
    if not pictures or not (labels := clone.read(path)):
        return None
    nearest = max(pictures, key=lambda picture: len(set(picture.parents) & set(path.parents)))
    root = ElementTree.fromstring(labels)
    lines = list(text_lines(root))
    if len(lines) < FEWEST_LINES or (image := decoded(clone.read(nearest))) is None:
        return None
    if image.shape[1] != page_width(root):
        return None
    scale = min(1, LONG_SIDE / max(image.shape))
    regions = [
        region_fields(band * scale) | {"text": line.text} for line, band in zip(lines, bands_of(lines), strict=True)
    ]
    return cv2.resize(image, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA), regions


def rendered_page(clone: Clone, path: PurePosixPath) -> tuple[Array, list[Fields]] | None:
    """A PDF's first page, with no labels."""
    command = ["pdftoppm", "-singlefile", "-scale-to", str(LONG_SIDE), "-"]
    image = decoded(subprocess.run(command, input=clone.read(path) or b"", capture_output=True, check=False).stdout)
    return None if image is None else (image, [])


def pages_of(source: Source, clone: Clone) -> Iterator[tuple[Array, list[Fields]]]:
    paths = [path for path in clone.paths if fnmatch(str(path), source.files)]
    Random(0).shuffle(paths)
    pages = ((transcribed_page if path.suffix == ".xml" else rendered_page)(clone, path) for path in paths)
    return islice(filter(None, pages), source.pages)


def left_out(labels: list[Fields], found: list[Fields]) -> list[Fields]:
    """The boxes on text that has no label, to be taught as neither text nor background."""
    labelled = Shapes([Region(np.array(label.get("polygon", label["points"]))) for label in labels])
    shapes = ((box["points"], Polygon(box["points"]).buffer(0)) for box in found)
    return [
        {"points": points, "ignore": True}
        for points, shape in shapes
        if shape.area and labelled.share_of(shape) < LABELLED_SHARE
    ]


def model_label(line: Fields) -> Fields:
    sure = line.get("text_score", 0) >= SURE_READING
    if not sure:
        return {"points": line["points"], "ignore": True}
    band = band_of(np.array(line["points"], float))
    return {"points": outline(inset(band, MODEL_SLACK * height_of(band))).round(1).tolist(), "text": line["text"]}


def write_source(source: Source, clones: Path, labeller: Labeller, out: Path) -> int:
    """Fill `out` with pictures and their labels.jsonl, and return how many there are."""
    clone, pictures, labels = Clone(source, clones), [], []
    out.mkdir(parents=True, exist_ok=True)
    for number, (image, regions) in enumerate(pages_of(source, clone), 1):
        pictures.append(out / f"{source.name}-{number:03}.jpg")
        pictures[-1].write_bytes(cv2.imencode(".jpg", image)[1].tobytes())
        labels.append(regions)
    if not pictures:
        raise InputError(f"{clone.folder} has no usable page among {source.files}")
    if any(labels):
        labels = [own + left_out(own, found) for own, found in zip(labels, labeller.boxes(pictures), strict=True)]
    else:
        labels = [list(map(model_label, lines)) for lines in labeller.lines(pictures)]
    with (out / "labels.jsonl").open("w", encoding="utf-8") as file:
        for picture, regions in zip(pictures, labels, strict=True):
            print(json.dumps({"source": picture.name, "level": "line", "regions": regions}), file=file)
    return len(pictures)
