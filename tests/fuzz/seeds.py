"""Small valid inputs for the fuzzers to start from. NAME() yields those of fuzz_NAME.c."""

import json
import random
import struct
import subprocess
import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "cli"))

import image_files as files  # noqa: E402
from support import PROGRAM, ROOT  # noqa: E402

WIDTH, HEIGHT = 8, 6
GREY = bytes(range(0, 5 * WIDTH * HEIGHT, 5))
REGIONS = [
    {"points": [[10, 10], [200, 12], [200, 40], [10, 38]], "text": "Lot 7 <é>", "score": 0.9},
    {"points": [[20, 90], [300, 90], [300, 150], [20, 150]], "ignore": True}
    | {"polygon": [[20, 90], [160, 120], [300, 90], [300, 120], [160, 150], [20, 120]]},
]


def ocrprep(folder, *arguments):
    return subprocess.run([PROGRAM, *arguments], cwd=folder, capture_output=True, check=True).stdout


def write_labelled_page(folder):
    (folder / "page.png").write_bytes(files.png(400, 200, bytes(400 * 200)))
    record = {"source": "page.png", "page": 1, "width": 400, "height": 200, "regions": REGIONS}
    (folder / "labels.jsonl").write_text(json.dumps(record) + "\n")


def image(folder):
    yield files.pgm(WIDTH, HEIGHT, GREY) + files.pgm(WIDTH // 2, HEIGHT, GREY, 65535)
    yield from (b"P1\n# c\n2 2\n0 1 1 0\n", b"P3 1 1 9 1 2 3\n", b"P4\n8 2\n\x55\xaa")
    yield files.png(WIDTH, HEIGHT, GREY, eXIf=files.exif(6, ">"))
    yield files.png(WIDTH, HEIGHT, GREY, 3, PLTE=bytes(range(256)) * 3, tRNS=GREY)
    yield files.png(WIDTH, HEIGHT, GREY * 8, 6, 16)
    yield files.bmp(WIDTH, HEIGHT, GREY)
    yield files.bmp(4, 2, b"\4\7\0\0\0\4\1\2\3\4\0\1", compression=1)
    yield files.gif(WIDTH, HEIGHT, (0, 0, WIDTH, HEIGHT, GREY, 1), (2, 2, 2, 2, GREY[:4], 2))
    yield files.webp(WIDTH, HEIGHT, GREY * 4, files.exif(3, "<"))
    yield files.tiff((WIDTH, HEIGHT, GREY, {}), (HEIGHT, WIDTH, GREY, {}))
    write_labelled_page(folder)
    ocrprep(folder, "crop", "--labels", "labels.jsonl", "-o", "out", "--crop-format", "jpeg", "--crop-height", "16")
    yield files.jpeg_with_exif(min(folder.glob("out/crops/*/*")).read_bytes(), files.exif(8, "<"))


def labels(folder):
    write_labelled_page(folder)
    for line in ocrprep(folder, "convert", "--list").decode().splitlines():
        yield ocrprep(folder, "convert", "labels.jsonl", "--to", line.split()[0])


def npy(_folder):
    for kind, fortran, shape in ("<f4", False, (3, 4)), (">i2", True, (2, 3, 4)), ("|b1", False, (48,)):
        header = repr({"descr": kind, "fortran_order": fortran, "shape": shape}).encode() + b"\n"
        yield b"\x93NUMPY\1\0" + struct.pack("<H", len(header)) + header + GREY


def pipeline(_folder):
    return (path.read_bytes() for path in sorted(ROOT.glob("pipelines/*.yaml")))


def weights(_folder):
    yield (ROOT / "tests/data/network/odd.weights").read_bytes()


def any_bytes(_folder):
    """For the fuzzers to which every input is valid."""
    return (random.Random(size).randbytes(size) for size in range(20, 400, 20))


geometry = packed = any_bytes
