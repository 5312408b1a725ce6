"""Our data sets, read by the classes that docTR's training scripts use."""

import numpy as np
import pytest
from data_sets import SPLITS, expected_samples, pages_of, sample, write_set

pytestmark = pytest.mark.full


def test_recognition(ocrprep, tmp_path):
    from doctr.datasets import RecognitionDataset

    out = write_set(ocrprep, tmp_path, "doctr", "--copies", 1, awkward=True)
    for split, wanted in expected_samples(ocrprep, tmp_path, "--copies", 1, awkward=True).items():
        rows = RecognitionDataset(str(out / split / "images"), str(out / split / "labels.json"))
        found = [rows[index] for index in range(len(rows))]
        assert [sample(row.target, np.rint(row.image[0].numpy() * 255)) for row in found] == wanted


def test_detection(ocrprep, tmp_path):
    from doctr.datasets import DetectionDataset

    out = write_set(ocrprep, tmp_path, "doctr-det")
    for split in SPLITS:
        rows = DetectionDataset(str(out / split / "images"), str(out / split / "labels.json"), use_polygons=True)
        pages = pages_of(out, split)
        assert len(rows) == len(pages)
        for index, page in enumerate(pages):
            row = rows[index]
            assert row.image.shape == (3, page["height"], page["width"])
            corners = row.target["words"] * [page["width"], page["height"]]
            np.testing.assert_allclose(corners, [region["points"] for region in page["regions"]], atol=1e-3)
