"""The small runs whose calls are failed in turn, and their inputs."""

import json
import shlex
import shutil
import subprocess
import sys
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "cli"))

import image_files as files  # noqa: E402
from labelled import box  # noqa: E402
from support import PROGRAM, ROOT, Page  # noqa: E402

WIDTH, HEIGHT = 96, 64
CROP = "crop -j1 --labels in/labels.jsonl -o out"


@dataclass
class Scenario:
    name: str
    command: str
    before: tuple[
        str | Callable[[Path], object], ...
    ] = ()  # commands and functions that make the folder in which it starts
    again: str | None = ""  # what must then finish the work; by default the command with --resume

    def __post_init__(self):
        is_batch = self.command.split()[0] in ("detect", "crop") and "-o out" in self.command
        if self.again == "":
            self.again = self.command + " --resume" * (is_batch and "--resume" not in self.command)


LAYOUTS = ["paddle-rec", "paddle-det", "ppocrlabel", "tesstrain", "doctr", "doctr-det", "lmdb", "imagefolder"]
LAYOUTS += ["webdataset", "npy"]
FORMATS = ["jsonl", "tsv", "paddle", "ppocrlabel", "coco", "labelme", "label-studio", "doctr", "page", "alto", "hocr"]
FORMATS += ["tesseract-tsv", "yolo-obb", "icdar2015", "icdar2013"]
BY_FOLDER = "-o out --split 1,1 --split-by folder"
SMALL_TENSORS = "--height 8 --batch-min-width 8"

FORMAT_1 = ROOT / "tests/data/format-1"


def correct_list(folder):
    listed = folder / "out/train.txt"
    listed.write_text(listed.read_text().replace("Lot 7", "Lot 1"))


def copy_format_1(folder):
    shutil.copytree(FORMAT_1 / "finished", folder / "out")


SCENARIOS = [
    Scenario("detect", "detect -j1 in/pages -o out"),
    Scenario("detect-threads", "detect -j2 in/pages -o out --level word --draw out/drawn"),
    Scenario("detect-profile", "detect -j1 in/pages/a.png --pipeline rapidocr -f jsonl"),
    Scenario("read", "read -j1 in/pages -o out"),
    Scenario("read-words", "read -j1 in/pages/a.png -f jsonl"),
    Scenario("crop", f"{CROP} --tensors {SMALL_TENSORS} --copies 1 --dedupe image --normalize nfc --mask"),
    Scenario("crop-jpeg", f"{CROP} --crop-format jpeg --text-from in/labels.jsonl --min-sharpness 0.01 -f page"),
    Scenario("resume", "detect -j1 in/pages -o out --resume", ("detect in/pages/a.png -o out",)),
    Scenario("overwrite", f"{CROP} --overwrite", (f"{CROP} --layout doctr",), again=f"{CROP} --overwrite"),
    Scenario("corrected", f"{CROP} --layout paddle-rec --resume", (f"{CROP} --layout paddle-rec", correct_list)),
    Scenario("moved", "detect -j1 in/copied -o out --resume -f page", ("detect in/pages -o out -f page",)),
    Scenario("split", f"detect -j1 in/pages in/copied {BY_FOLDER} --resume", (f"detect in/pages {BY_FOLDER}",)),
    Scenario(
        "format-1",
        "detect -j1 in/format-1/c.png -o out --split 50,50 --copies 1 --margin 0.2 --resume",
        (copy_format_1,),
    ),
    Scenario("merge", "merge out", tuple(f"{CROP} --layout webdataset --shard {k}/2" for k in (1, 2))),
    *(Scenario(f"layout-{name}", f"{CROP} --layout {name} {SMALL_TENSORS}") for name in LAYOUTS),
    *(Scenario(f"write-{name}", f"convert in/labels.jsonl --to {name} -o out") for name in FORMATS),
    *(Scenario(f"read-{name}", f"convert in/{name} in/pages --to jsonl") for name in FORMATS),
    Scenario("transform", "transform in/steps.yaml in/formats -o out"),
    Scenario("pdf", "detect -j1 in/text.pdf --dpi 72 --text-from pdf -o out"),
    Scenario("export", "export in/steps.yaml -o out.onnx"),
    Scenario("check", "check -j1 out --list --html out.html", (f"{CROP} --layout paddle-rec",)),
    Scenario("review", "review -j1 in/labels.jsonl -o out", again=None),
    Scenario("eval", "eval --labels in/labels.jsonl in/labels.jsonl"),
    Scenario("op", "op OCRFindContours img=in/mask.pgm -o out"),
]


def run_cleanly(folder, command):
    subprocess.run([PROGRAM, *shlex.split(command)], cwd=folder, capture_output=True, check=True)


def write_inputs(folder):
    """Makes in/, which every scenario reads."""
    inputs = folder / "in"
    Page(WIDTH, HEIGHT).text(8, 26, 18, "Lot 7").text(8, 52, 18, "Harbour").save(inputs / "pages/a.png")
    Page(WIDTH, HEIGHT, 3).text(8, 36, 18, "Invoice", angle=5).save(inputs / "pages/b.ppm")
    shutil.copytree(inputs / "pages", inputs / "copied")
    shutil.copytree(FORMAT_1 / "scans", inputs / "format-1")
    curve = [[4, 34], [44, 38], [90, 34], [90, 54], [44, 58], [4, 54]]
    regions = [{"points": box(4, 8, 60, 30), "text": "Lot 7"}, {"points": box(4, 34, 90, 58), "polygon": curve}]
    records = [{"source": f"in/pages/{name}", "width": WIDTH, "height": HEIGHT} for name in ("a.png", "b.ppm")]
    records[0]["regions"], records[1]["regions"] = regions, [{"points": box(4, 16, 90, 44), "text": "Invoicé"}]
    (inputs / "labels.jsonl").write_text("".join(json.dumps(record) + "\n" for record in records))
    for name in FORMATS:
        run_cleanly(folder, f"convert in/labels.jsonl --to {name} -o in/{name}")

    grey = bytes(range(48))
    (inputs / "formats").mkdir()
    (inputs / "formats/a.gif").write_bytes(files.gif(8, 6, (0, 0, 8, 6, grey, 1), (2, 2, 2, 2, grey[:4], 2)))
    (inputs / "formats/b.webp").write_bytes(files.webp(8, 6, grey * 4, files.exif(6, "<")))
    (inputs / "formats/c.bmp").write_bytes(files.bmp(8, 6, grey))
    (inputs / "formats/d.tif").write_bytes(files.tiff((8, 6, grey, {"compression": files.LZW})))
    (inputs / "mask.pgm").write_bytes(files.pgm(8, 6, bytes(24) + b"\xff" * 24))
    (inputs / "text.pdf").write_bytes(files.pdf(((WIDTH, HEIGHT), "", "BT /F 18 Tf 8 30 Td (Lot 7) Tj ET", None)))
    (inputs / "steps.yaml").write_text(STEPS)
    run_cleanly(folder, "transform in/steps.yaml in/mask.pgm --to jpg -o in/formats/e.jpg")


STEPS = """\
steps:
  - resize: {width: 6, height: 4}
"""
