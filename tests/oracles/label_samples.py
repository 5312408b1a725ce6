"""One labelled page for other programs to load."""

import json

from support import Page

REGIONS = [
    {
        "points": [[40, 20], [200, 20], [200, 60], [40, 60]],
        "text": 'Lot 7, €5 <&> "x"',
        "score": 0.9,
        "type": "heading",
    },
    {"points": [[60, 80], [220, 120], [212, 152], [52, 112]], "text": "tilted 汉字", "score": 0.8},
    {"points": [[240, 60], [300, 40], [360, 60], [350, 85], [300, 68], [250, 85]], "text": "arch", "score": 0.7},
    {"points": [[300, 170], [410, 170], [410, 205], [300, 205]], "score": 0.6},
]


def write_sample(folder):
    """images/page.png, 400 x 200, and labels.jsonl. The last region overhangs the page and has no text."""
    Page(400, 200).text(50, 50, 24, "Lot 7").save(folder / "images/page.png")
    (folder / "labels.jsonl").write_text(json.dumps({"image": "images/page.png", "regions": REGIONS}) + "\n")


def write_blocks(folder):
    """Replaces labels.jsonl by three lines that a machine read, in two blocks. The first has words."""
    words = [("Lot", 40, 90), ("7", 100, 200)]
    words = [{"text": text, "text_score": 0.9, "points": [[a, 20], [b, 20], [b, 60], [a, 60]]} for text, a, b in words]
    facts = [{"block": 1, "row": 1, "text": "Lot 7", "words": words}, {"block": 1, "row": 2}, {"block": 2, "row": 1}]
    regions = [region | more | {"text_score": 0.9} for region, more in zip(REGIONS, facts, strict=False)]
    (folder / "labels.jsonl").write_text(json.dumps({"image": "images/page.png", "regions": regions}) + "\n")


def read_regions(ocrprep, *arguments):
    return json.loads(ocrprep("convert", *arguments, "--to", "jsonl").stdout)["regions"]


def shapes_and_texts(regions):
    return [(region.get("polygon", region["points"]), region.get("text")) for region in regions]
