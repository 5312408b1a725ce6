"""Downloads Debian packages and keeps what the generator uses. Nothing is installed."""

import json
import re
import shutil
import subprocess
import tempfile
from dataclasses import asdict
from pathlib import Path

import cv2

from ..errors import InputError
from .bitmaps import BITMAP_FONTS, keep_bitmap_font
from .faces import faces_of
from .store import Face, read_picture
from .texts import has_running_text, keep_texts
from .things import FONT_NAME, STAMPS, keep_emoji, keep_stamp
from .translations import keep_translated_words

PICTURE_SIDE = 1200
LEAST_PICTURE_BYTES = 100_000
MOST_WORDS = 60_000
# Pictures that show text would teach the detector to ignore it; the rest are near copies of others.
UNFIT_PICTURES = re.compile(
    "screenshot|20.04|focal|Kleiber|abstract/(?!Elephants.jpg)|desktop/|images_dark|/stamps/|/doc/|wesnoth", re.I
)
WORD_LISTS = {  # file name: language, encoding
    "american-english": ("en", "utf-8"),
    "french": ("fr", "utf-8"),
    "ngerman": ("de", "utf-8"),
    "el_GR.dic": ("el", "iso-8859-7"),
    "ru_RU.dic": ("ru", "utf-8"),
}


def run(command: list[str], folder: Path) -> None:
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False)
    if done.returncode:
        raise InputError(f"{command[0]} failed: {done.stderr.strip()}")


def keep_words(path: Path, out: Path) -> None:
    language, encoding = WORD_LISTS[path.name]
    entries = (entry.partition("/")[0] for entry in path.read_text(encoding).split())
    words = [word for word in entries if word.isalpha()]
    (out / "words" / f"{language}.txt").write_text("\n".join(words[:: 1 + len(words) // MOST_WORDS]), "utf-8")


def keep_picture(path: Path, target: Path) -> None:
    picture = read_picture(path)
    scale = min(1, PICTURE_SIDE / max(picture.shape))
    small = cv2.resize(picture, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
    target.write_bytes(cv2.imencode(".jpg", small, [cv2.IMWRITE_JPEG_QUALITY, 85])[1].tobytes())


def keep_package(package: str, root: Path, out: Path) -> list[Face]:
    """Copy an unpacked package's fonts, words, pictures and licence into `out`."""
    faces: dict[str, list[Face]] = {}
    files = sorted(path for path in root.rglob("*") if path.is_file() and not path.is_symlink())
    for number, path in enumerate(files):
        if path.name == "copyright":
            shutil.copy(path, out / "licences" / f"{package}.txt")
        elif path.name in WORD_LISTS:
            keep_words(path, out)
        elif path.name == FONT_NAME:
            keep_emoji(path, out / "things")
        elif STAMPS.search(str(path)):
            keep_stamp(path, out / "things" / f"{package}-{number}.png")
        elif path.suffix in (".ttf", ".otf", ".ttc"):
            if path.stem not in faces and (found := faces_of(path)):
                faces[path.stem] = found
                shutil.copy(path, out / "fonts")
        elif BITMAP_FONTS.fullmatch(path.name):
            keep_bitmap_font(path, out / "bitmaps")
        elif has_running_text(path):
            keep_texts(path, out / "texts")
        elif is_fit_picture(path, root):
            kind = "papers" if package.startswith("mypaint") else "photos"
            keep_picture(path, out / kind / f"{package}-{number}.jpg")
    keep_translated_words(root, out / "words")
    return [face for found in faces.values() for face in found]


def is_fit_picture(path: Path, root: Path) -> bool:
    return (
        path.suffix in (".jpg", ".png")
        and path.stat().st_size > LEAST_PICTURE_BYTES
        and not UNFIT_PICTURES.search(str(path.relative_to(root)))
    )


def build_assets(packages: list[str], out: Path) -> dict[str, int]:
    """Fill `out`, and return how many files of each kind it holds."""
    kinds = ("fonts", "photos", "papers", "things", "words", "texts", "bitmaps", "licences")
    if out.exists() and any(out.iterdir()):
        raise InputError(f"{out} is not empty; remove it or name another folder")
    faces: list[Face] = []
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        run(["apt-get", "download", "--", *packages], scratch)
        for kind in kinds:
            (out / kind).mkdir(parents=True)
        archives = sorted(path.name for path in scratch.glob("*.deb"))
        for archive in archives:
            run(["dpkg-deb", "--extract", archive, "unpacked"], scratch)
            faces += keep_package(archive.partition("_")[0], scratch / "unpacked", out)
            shutil.rmtree(scratch / "unpacked")
    counts = {kind: len(list((out / kind).iterdir())) for kind in kinds}
    if not (any(face.script == "latin" for face in faces) and counts["photos"] and (out / "words/en.txt").exists()):
        raise InputError("the packages must give at least a Latin font, a photograph and English words (wamerican)")
    index = {"packages": archives, "faces": [asdict(face) for face in faces]}
    (out / "index.json").write_text(json.dumps(index, indent=1), "utf-8")
    return counts
