"""Our data sets, read by their consumers' own code. test_paddle_loaders.py and test_doctr_loaders.py have the rest."""

import io
import re
import shutil
import subprocess

import lmdb
import numpy as np
import pytest
import webdataset
from articles import article
from data_sets import SPLITS, expected_samples, sample, write_set
from PIL import Image
from support import json_lines

OPTIONS = ("--copies", 1, "--dedupe", "text")


def test_lmdb(ocrprep, tmp_path):
    out = write_set(ocrprep, tmp_path, "lmdb", *OPTIONS, awkward=True)
    for split, wanted in expected_samples(ocrprep, tmp_path, *OPTIONS, awkward=True).items():
        with lmdb.open(str(out / split), readonly=True, lock=False) as database, database.begin() as reader:
            found = [
                sample(reader.get(b"label-%09d" % n).decode(), Image.open(io.BytesIO(reader.get(b"image-%09d" % n))))
                for n in range(1, int(reader.get(b"num-samples")) + 1)
            ]
        assert found == wanted


def test_webdataset(ocrprep, tmp_path):
    out = write_set(ocrprep, tmp_path, "webdataset", *OPTIONS, "--tar-samples", 3, awkward=True)
    for split, wanted in expected_samples(ocrprep, tmp_path, *OPTIONS, awkward=True).items():
        tars = sorted(map(str, (out / split).glob("*.tar")))
        rows = list(webdataset.WebDataset(tars, shardshuffle=False).decode("pil").to_tuple("txt", "png", "json"))
        assert [sample(text, image) for text, image, _ in rows] == wanted
        assert all(origin["source"].endswith(".v2.png") for _, _, origin in rows)


def test_numpy(ocrprep, tmp_path):
    out = write_set(ocrprep, tmp_path, "npy", *OPTIONS, "--crop-height", 48, awkward=True)
    for split, wanted in expected_samples(ocrprep, tmp_path, *OPTIONS, "--crop-height", 48, awkward=True).items():
        images, widths = np.load(out / split / "images.npy", mmap_mode="r"), np.load(out / split / "widths.npy")
        assert images.shape == (len(wanted), 3, 48, max(320, widths.max()))
        index = json_lines((out / split / "index.jsonl").read_text())
        levels = np.rint((images[:, 0] + 1) * 127.5)
        assert [sample(row["text"], levels[row["row"], :, : widths[row["row"]]]) for row in index] == wanted
        assert not any(image[..., width:].any() for image, width in zip(images, widths, strict=True))


@pytest.mark.skipif(not shutil.which("lstmeval"), reason="needs Tesseract's training tools")
def test_tesseract_training_tools(ocrprep, tmp_path):
    def run(*command):
        result = subprocess.run(command, cwd=out, capture_output=True, text=True, env={"OMP_THREAD_LIMIT": "1"})
        assert result.returncode == 0, result.stderr
        return result.stdout + result.stderr

    (tmp_path / "article.pdf").write_bytes(article(4)[0])
    options = ("--text-from=pdf", "--dpi=150", "--min-length=30", "--split=2,1,1", "--split-by=page")
    # As docs/datasets.md advises: Tesseract reads punctuation into blank ends.
    ocrprep("detect", "article.pdf", "--layout", "tesstrain", "--margin", "0", "-o", "out", *options)
    out = tmp_path / "out"
    for truth in out.glob("ground-truth/*/*.gt.txt"):
        stem = str(truth).removesuffix(".gt.txt")
        width, height = Image.open(f"{stem}.png").size
        with open(f"{stem}.box", "w") as boxes:  # tesstrain's Makefile does this step: each character spans the line
            boxes.writelines(f"{c} 0 0 {width} {height} 0\n" for c in truth.read_text().strip() + "\t")
        run(shutil.which("tesseract"), f"{stem}.png", stem, "--psm", "13", "lstm.train")

    model = re.search(r'"(.*)"', run(shutil.which("tesseract"), "--list-langs"))[1] + "eng.traineddata"
    lists = list(out.glob("list.*"))
    assert len(lists) == len(SPLITS)
    for listed in lists:
        report = run(shutil.which("lstmeval"), "--model", model, "--eval_listfile", listed.name, "--verbosity", "2")
        truths = [(out / line).with_suffix(".gt.txt").read_text().strip() for line in listed.read_text().split()]
        assert sorted(re.findall("^Truth:(.*)", report, re.M)) == sorted(truths)
        assert float(re.search(r"BCER eval=([\d.]+)", report)[1]) < 3  # percent: the images show these texts


@pytest.mark.full
@pytest.mark.parametrize(("layout", "text", "image"), [("imagefolder", "text", "image"), ("webdataset", "txt", "png")])
def test_hugging_face_datasets(ocrprep, tmp_path, monkeypatch, layout, text, image):
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    import datasets

    out = write_set(ocrprep, tmp_path, layout, *OPTIONS, awkward=True)
    loaded = datasets.load_dataset(layout, data_dir=str(out), cache_dir=str(tmp_path / "cache"))
    found = {split: sorted(sample(row[text], row[image]) for row in rows) for split, rows in loaded.items()}
    wanted = expected_samples(ocrprep, tmp_path, *OPTIONS, awkward=True)
    assert found == {split.replace("val", "validation"): sorted(samples) for split, samples in wanted.items()}
