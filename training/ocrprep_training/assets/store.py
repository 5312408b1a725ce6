"""A built assets folder: index.json, fonts/, photos/, papers/, things/, words/, texts/, bitmaps/ and licences/."""

import json
from collections import defaultdict
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import cv2
import numpy as np

from ..arrays import Array
from ..errors import InputError


@dataclass(frozen=True)
class Face:
    """One use of a font file."""

    file: str
    script: str
    weight: float


class Assets:
    def __init__(self, folder: Path) -> None:
        index = folder / "index.json"
        if not index.is_file():
            raise InputError(f"{folder} holds no assets; build them with the `assets` command")
        self.folder = folder
        faces = defaultdict(list)
        for row in json.loads(index.read_text("utf-8"))["faces"]:
            faces[row["script"]].append(Face(**row))
        self.faces: dict[str, list[Face]] = dict(faces)

    @cached_property
    def words(self) -> dict[str, list[str]]:
        """Word lists by language code or, for the scripts of `scripts.py`, by script."""
        return {path.stem: path.read_text("utf-8").split() for path in sorted(self.folder.glob("words/*.txt"))}

    @cached_property
    def papers(self) -> list[Array]:
        return self._pictures("papers")

    @cached_property
    def photos(self) -> list[Array]:
        """Most wallpapers are smooth, so those with fine detail are listed four times."""
        photos = self._pictures("photos")
        return photos + [photo for photo in photos if cv2.Laplacian(photo, cv2.CV_16S).std() > 14] * 3

    @cached_property
    def things(self) -> list[Array]:
        """BGRA cut-outs."""
        paths = sorted(self.folder.glob("things/*.png"))
        return [np.asarray(cv2.imread(str(path), cv2.IMREAD_UNCHANGED)) for path in paths]

    def _pictures(self, kind: str) -> list[Array]:
        return [read_picture(path) for path in sorted(self.folder.glob(f"{kind}/*.jpg"))]


def read_picture(path: Path) -> Array:
    """BGR pixels, turned as the file's EXIF says."""
    picture = cv2.imread(str(path)) if path.is_file() else None
    if picture is None:
        raise InputError(f"{path} is missing, or is not a picture that OpenCV reads")
    return picture
