"""Our data sets, read by PaddleOCR 2's training code. Its loaders put another sample in place of one that they cannot
use, so the tests compare every sample."""

import logging

import numpy as np
import pytest
from data_sets import SPLITS, expected_samples, pages_of, sample, write_set

pytestmark = pytest.mark.full

DECODE = {"DecodeImage": {"img_mode": "BGR", "channel_first": False}}


@pytest.fixture(scope="module")
def ppocr():
    import paddleocr  # noqa: F401 (it puts ppocr on the path)
    import ppocr.data
    import ppocr.postprocess

    return ppocr


def load(kind, dataset, *transforms, **common):
    loader = {"shuffle": False, "batch_size_per_card": 1}
    config = {"Global": common, "Eval": {"dataset": {**dataset, "transforms": [DECODE, *transforms]}, "loader": loader}}
    samples = kind(config, "Eval", logging.getLogger())
    return [samples[index] for index in range(len(samples))]


@pytest.mark.parametrize("layout", ["paddle-rec", "lmdb"])
def test_recognition(ppocr, ocrprep, tmp_path, layout):
    out = write_set(ocrprep, tmp_path, layout, "--copies", 1, awkward=True)
    dictionary = {"character_dict_path": str(out / "dict.txt"), "use_space_char": True}
    characters = ppocr.postprocess.build_post_process({"name": "CTCLabelDecode", **dictionary}).character
    for split, wanted in expected_samples(ocrprep, tmp_path, "--copies", 1, awkward=True).items():
        if layout == "lmdb":
            kind, dataset = ppocr.data.LMDBDataSet, {"data_dir": str(out / split)}
            # A dictionary of lines cannot list a line end, so PaddleOCR drops those.
            wanted = [(text.replace("\r", "").replace("\n", ""), pixels) for text, pixels in wanted]
        else:
            kind, dataset = ppocr.data.SimpleDataSet, {"data_dir": out, "label_file_list": [out / f"{split}.txt"]}
            wanted = [(" ".join(text.replace("\t", " ").splitlines()), pixels) for text, pixels in wanted]
        rows = load(kind, dataset, {"CTCLabelEncode": None}, max_text_length=25, **dictionary)
        texts = ["".join(characters[code] for code in row["label"][: row["length"]]) for row in rows]
        assert [sample(text, row["image"][..., 0]) for text, row in zip(texts, rows, strict=True)] == wanted


def test_npy_rows_are_what_its_recogniser_is_fed(ppocr, ocrprep, tmp_path):
    out, arrays = write_set(ocrprep, tmp_path, "paddle-rec"), write_set(ocrprep, tmp_path, "npy")
    images = np.load(arrays / "train/images.npy")
    dataset = {"data_dir": out, "label_file_list": [out / "train.txt"]}
    rows = load(ppocr.data.SimpleDataSet, dataset, {"RecResizeImg": {"image_shape": images.shape[1:]}})
    np.testing.assert_allclose(images, [row["image"] for row in rows], atol=1.01 / 127.5)


def test_detection(ppocr, ocrprep, tmp_path):
    out = write_set(ocrprep, tmp_path, "paddle-det", "--max-length", 11)
    for split in SPLITS:
        dataset = {"data_dir": out, "label_file_list": [out / f"{split}.txt"]}
        rows = load(ppocr.data.SimpleDataSet, dataset, {"DetLabelEncode": None})
        for row, page in zip(rows, pages_of(out, split), strict=True):
            assert row["image"].shape == (page["height"], page["width"], 3)
            assert row["polys"].tolist() == [region["points"] for region in page["regions"]]
            assert row["ignore_tags"].tolist() == ["skipped" in region for region in page["regions"]]
            assert row["ignore_tags"][0] and not row["ignore_tags"][1]
