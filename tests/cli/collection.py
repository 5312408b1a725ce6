"""A small labelled collection, for the tests of data sets."""

import functools
import json

from labelled import box
from support import Page, png_bytes

WIDTH, HEIGHT = 240, 110
BOXES = [box(10, 6, 200, 36), box(10, 40, 150, 70), box(10, 74, 230, 104)]
CROP_LAYOUTS = ["crops", "paddle-rec", "tesstrain", "doctr", "lmdb", "imagefolder", "webdataset", "npy"]
PAGE_LAYOUTS = ["paddle-det", "doctr-det", "ppocrlabel"]
AWKWARD_TEXTS = ["a\tb", "\nlead", "x\r\ny", '"q"', "back\\slash", "1,000", "<&>", "\U0001f600", "007", "=1+1", "true"]


def lines_of(number):
    """The first line is the same on every page."""
    return ["Harbour road", f"Lot {number}", f"Größe {number * 37} kg"]


@functools.cache
def page_png(number):
    page = Page(WIDTH, HEIGHT)
    for row, text in enumerate(lines_of(number)):
        page.text(16, 28 + 34 * row, 22, text)
    return png_bytes(WIDTH, HEIGHT, 1, page.pixels())


def write_collection(folder, numbers, name="labels.jsonl"):
    """Writes a page for each number, and their labels. Trainers take the word in the pages' names for a split."""
    (folder / "scans").mkdir(exist_ok=True)
    records = []
    for number in numbers:
        path = folder / f"scans/test {number}.v2.png"
        if not path.exists():
            path.write_bytes(page_png(number))
        regions = [{"points": points, "text": text} for points, text in zip(BOXES, lines_of(number), strict=True)]
        records.append({"source": f"scans/{path.name}", "regions": regions})
    (folder / name).write_text("".join(json.dumps(record) + "\n" for record in records))
    return name


def texts_by_split(manifest):
    """Each split's labels, in order, and once more for each copy."""
    texts = {}
    for page in manifest:
        for region in page["regions"]:
            if "crop" in region and "text" in region:
                texts.setdefault(page.get("split", "train"), []).extend(
                    [region["text"]] * (1 + len(region.get("copies", [])))
                )
    return texts
