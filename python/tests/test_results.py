"""The package gives what the command does, which the wheel carries too."""

import importlib.metadata
import io
import json
import pickle
import subprocess
import sys
from pathlib import Path

import numpy as np
import ocrprep
import pytest
import tiny_models
from examples import ROOT
from PIL import Image

PROGRAM = Path(sys.executable).with_name("ocrprep")


def command(*arguments, **options):
    return subprocess.run([PROGRAM, *arguments], check=True, stdout=subprocess.PIPE, text=True, **options).stdout


def test_regions_and_crops_are_the_commands(tmp_path):
    poster = ROOT / "samples/poster.png"
    command("detect", poster, "--min-score", "0.6", "--crop-height", "32", "-o", tmp_path)
    record = json.loads((tmp_path / "manifest.jsonl").read_text())
    page = ocrprep.detect(poster, min_score=0.6, crop_height=32, grey=False, level=None)
    assert (page.width, page.height, page.text) == (record["width"], record["height"], "")
    assert page.boxes.shape == (len(record["regions"]), 4, 2) and len(page.regions) > 3
    for region, wanted in zip(page.regions, record["regions"], strict=True):
        assert np.allclose(region.points, wanted["points"])
        assert np.allclose(region.polygon, wanted.get("polygon", wanted["points"]))
        assert (region.score, region.angle) == pytest.approx((wanted["score"], wanted["angle"]), abs=0.06)
        assert (region.flags, region.text, region.skipped) == (set(wanted.get("flags", [])), None, None)
        assert np.array_equal(region.crop, Image.open(tmp_path / wanted["crop"]))


def test_text_and_words_are_the_commands(receipt):
    page = ocrprep.read(receipt)
    assert page.text.strip() == command("read", receipt).strip()
    for region, wanted in zip(
        page.regions, json.loads(command("read", receipt, "-f", "jsonl"))["regions"], strict=True
    ):
        assert (region.text, region.block, region.row) == (wanted.get("text"), wanted["block"], wanted["row"])
        for word, wanted_word in zip(region.words, wanted.get("words", []), strict=True):
            assert word.text == wanted_word["text"] and np.allclose(word.points, wanted_word["points"])
    assert ocrprep.detect(receipt, recognizer="builtin").regions[0].text == page.regions[0].text == "CORNER MARKET"


def test_options_are_checked():
    for options, words in [
        ({"level": "page"}, "level"),
        ({"min_scor": 0.5}, "min-score"),
        ({"layout": "lmdb"}, "does not apply to a page"),
        ({"characters": ["a", "b"]}, "--characters needs --recognizer"),
    ]:
        with pytest.raises(ocrprep.ArgumentError, match=words):
            ocrprep.Engine(**options)
    with pytest.raises(ocrprep.InputError, match="the limit is 100 pixels") as raised:
        ocrprep.detect(ROOT / "samples/poster.png", max_pixels=100)
    assert str(pickle.loads(pickle.dumps(raised.value))) == str(raised.value)


def test_given_boxes(picture):
    wanted, corners = picture[20:60, 10:200], np.array([[10, 20], [200, 20], [200, 60], [10, 60]])
    for boxes in [[10, 20, 200, 60]], [corners], [corners[::-1]], [corners[[0, 1, 3, 2]]]:
        assert np.array_equal(*ocrprep.crop(picture, boxes), wanted)
    assert np.array_equal(*ocrprep.crop(picture, [np.roll(corners, 2, axis=0)]), wanted[::-1, ::-1])
    assert ocrprep.crop(picture, []) == [] == ocrprep.read(picture, []).regions
    assert ocrprep.read(picture, ocrprep.detect(picture).boxes[:1]).text.strip() == "CORNER MARKET"
    for boxes, words in ([[1, 2, 3]], r"not \[1, 3\]"), ([[0, 0, np.nan, 9]], "NaN"), ([[5, 5, 5, 5]], "box 0"):
        with pytest.raises(ValueError, match=words):
            ocrprep.crop(picture, boxes)


def test_batches(picture):
    lines = [picture[:32, :width] for width in (300, 64, 200, 32, 100)]
    first, second = ocrprep.batches(lines, height=32, batch_size=3, batch_min_width=1, batch_channels="rgb")
    assert (first.indexes, first.widths, second.indexes) == ([3, 1, 4], [32, 64, 100], [2, 0])
    assert (first.tensor.shape, second.tensor.shape) == ((3, 3, 32, 100), (2, 3, 32, 300))
    assert np.allclose(second.tensor[1], lines[0].transpose(2, 0, 1) / 127.5 - 1, atol=1e-6)
    assert not first.tensor[0, :, :, 32:].any()
    assert list(ocrprep.batches([])) == []


def test_transform_is_the_commands(picture, tmp_path):
    Image.fromarray(picture).save(tmp_path / "a.png")
    command("transform", "ppocr-det", tmp_path / "a.png", "-o", tmp_path / "a.npy")
    wanted = np.load(tmp_path / "a.npy")
    assert np.array_equal(ocrprep.transform(picture, "ppocr-det"), wanted)
    assert np.array_equal(
        pickle.loads(pickle.dumps(ocrprep.Pipeline("ppocr-det")))(picture[..., ::-1], bgr=True), wanted
    )
    with pytest.raises(ValueError, match="did you mean 'imagenet'"):
        ocrprep.transform(picture, "imagenett")


def test_degrade(picture):
    crop = ocrprep.detect(picture).regions[0].crop
    clean = crop.copy()
    first, again, other = (ocrprep.degrade(crop, "photo", seed=seed) for seed in (1, 1, 2))
    assert first.shape == crop.shape and np.array_equal(crop, clean)
    assert np.array_equal(first, again) and not np.array_equal(first, other)
    assert not np.array_equal(ocrprep.degrade(crop), ocrprep.degrade(crop))
    with pytest.raises(ValueError, match="fax"):
        ocrprep.degrade(crop, "copier")


def test_the_score_map_is_high_on_text(picture):
    scores, (x, y) = ocrprep.Engine(scale=1).score_map(picture), ocrprep.detect(picture).boxes[0].mean(axis=0)
    assert scores.shape == picture.shape[:2]
    assert scores[int(y), int(x) - 20 : int(x) + 20].mean() > 0.5 > scores[0, 0]


def test_a_page_can_be_pickled_and_shown(picture):
    page = ocrprep.read(picture)
    copy = pickle.loads(pickle.dumps(page))
    assert (copy.text, repr(copy), repr(copy.regions)) == (page.text, repr(page), repr(page.regions))
    assert np.array_equal(copy.regions[0].crop, page.regions[0].crop)
    shown = np.asarray(Image.open(io.BytesIO(page._repr_png_())))
    assert np.array_equal(shown, copy.draw()) and not np.array_equal(shown, picture)


def test_onnx_runtime_is_found_beside_the_package(tmp_path):
    tiny_models.detector(tmp_path / "d.onnx")
    Image.new("L", (64, 64), 255).save(tmp_path / "a.png")
    command("detect", "a.png", "--model", "d.onnx", cwd=tmp_path, env={})


def test_the_wheels_own_libraries_serve_where_the_system_has_none(picture, tmp_path):
    for library in "libtiff.so.6", "libopenjp2.so.7", "libexpat.so.1":
        (tmp_path / library).touch()
    program, variables = Path(ocrprep.__file__).parent / "bin/ocrprep", {"LD_LIBRARY_PATH": str(tmp_path)}
    for name in "a.tif", "a.jp2", "a.pdf":
        Image.fromarray(picture).save(tmp_path / name)
        assert "CORNER MARKET" in subprocess.check_output(
            [program, "read", name], cwd=tmp_path, env=variables, text=True
        )


def test_the_wheel_is_typed_needs_only_numpy_and_has_its_licences():
    names = {file.name for file in importlib.metadata.files("ocrprep")}
    assert {"py.typed", "libjansson4", "libpoppler126", "GPL-2"} <= names
    assert [need.split(">")[0] for need in importlib.metadata.requires("ocrprep")] == ["numpy"]
    assert ocrprep.__version__ == importlib.metadata.version("ocrprep")


def test_text_alone_does_not_load_numpy(receipt):
    script = "import sys, ocrprep; assert ocrprep.read(sys.argv[1]).text; assert 'numpy' not in sys.modules"
    result = subprocess.run([sys.executable, "-c", script, receipt], capture_output=True)
    assert (result.returncode, result.stderr) == (0, b"")
