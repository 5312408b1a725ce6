"""The built-in detector scores on the corpus what docs/accuracy.md says, so that no change loses accuracy unseen."""

import re
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
LEEWAY = 0.3


def documented(title):
    """One row of the first table, by folder."""
    lines = (ROOT / "docs/accuracy.md").read_text().splitlines()
    rows = [[cell.strip() for cell in line.split("|")[1:-1]] for line in lines if line.startswith("|")]
    (row,) = (row for row in rows if row[0] == title)
    return dict(zip(rows[0][1:], map(float, row[1:]), strict=True))


def measured(corpus, *arguments):
    """The script's line for each folder."""
    command = [sys.executable, ROOT / "tests/bench/accuracy.py", corpus, *arguments]
    lines = subprocess.run(command, stdout=subprocess.PIPE, text=True, check=True, timeout=1800).stdout.splitlines()
    return dict(line.split(maxsplit=2)[1:] for line in lines)


@pytest.mark.parametrize(
    ("level", "labelled_so"),
    [
        ("line", ["notebooks", "letters", "sroie", "books", "handwriting", "td500"]),
        ("word", ["funsd", "borndigital", "icdar2015"]),
    ],
)
def test_cover_and_iou_are_as_documented(shared, level, labelled_so):
    lines = measured(shared / "corpus", level) | measured(shared / "archives", level)
    figures = {folder: re.findall(r"[\d.]+", line) for folder, line in lines.items()}
    cover = {folder: float(pair[0]) for folder, pair in figures.items()}
    assert cover == pytest.approx(documented(f"`cover`, ocrprep, {level}s"), abs=LEEWAY)
    iou = documented("`iou`, ocrprep, at the labels' level")
    for folder in labelled_so:
        assert float(figures[folder][1]) == pytest.approx(iou[folder], abs=LEEWAY), folder


@pytest.mark.full
@pytest.mark.parametrize("folder", ["sroie", "books"])
def test_turned_documents_give_upright_crops(shared, folder):
    shares = re.findall(r"([\d.]+)%", measured(shared / "corpus", "upright", "--folders", folder)[folder])
    assert len(shares) == 4
    assert min(map(float, shares)) >= 99.5
