"""One small data set in any layout, and what a consumer should find in it."""

import json

import numpy as np
from collection import AWKWARD_TEXTS, BOXES, write_collection
from PIL import Image
from support import json_lines

SPLITS = ("train", "val", "test")


def write_set(ocrprep, folder, layout, *options, awkward=False):
    """Writes folder/LAYOUT. Among its pages are a repeated line, a line with no text, and perhaps awkward texts."""
    labels = folder / write_collection(folder, range(8))
    pages = json_lines(labels.read_text())
    del pages[1]["regions"][1]["text"]
    if awkward:
        pages[0]["regions"] += [{"points": BOXES[1], "text": text} for text in AWKWARD_TEXTS]
    labels.write_text("".join(json.dumps(page) + "\n" for page in pages))
    ocrprep("crop", "--labels", labels, "--split", "2,1,1", "--layout", layout, "-o", layout, *options)
    return folder / layout


def pages_of(out, split):
    return [page for page in json_lines((out / "manifest.jsonl").read_text()) if page["split"] == split]


def expected_samples(ocrprep, folder, *options, awkward=False):
    """For each split, the texts and grey pixels that the plain layout has with these options."""
    out = write_set(ocrprep, folder, "crops", *options, awkward=awkward)
    samples = {split: [] for split in SPLITS}
    for split in SPLITS:
        for region in (r for page in pages_of(out, split) for r in page["regions"] if "crop" in r and "text" in r):
            for crop in [region, *region.get("copies", [])]:
                samples[split].append(sample(region["text"], Image.open(out / crop["crop"])))
        assert samples[split]
    return samples


def sample(text, image):
    """Something to compare, of a Pillow image or a grey array."""
    return text, np.asarray(image.convert("L") if isinstance(image, Image.Image) else image).tolist()
