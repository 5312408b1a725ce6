"""Classifiers and recognisers: real ones against RapidOCR, and the tiny ones under the real ONNX Runtime."""

import json
import os
import random
import subprocess
import sys

import cv2
import numpy as np
import onnx
import peer_models
import pytest
import rapidocr
import support
import yaml
from peer_models import AS_RAPIDOCR, RECOGNIZER

LINES = ["Total due: 1,204.50", "The quick brown fox jumps over the lazy dog, twice", "Lot 7", "Invoice 2031-0042"]


@pytest.fixture(autouse=True)
def runtime(monkeypatch):
    monkeypatch.setenv("OCRPREP_ONNXRUNTIME", str(peer_models.RUNTIME))


@pytest.fixture(scope="module")
def peer():
    return rapidocr.RapidOCR(params={"Global.log_level": "error", "EngineConfig.onnxruntime.intra_op_num_threads": 1})


def kept_regions(result):
    return [[r for r in page["regions"] if "skipped" not in r] for page in support.json_lines(result.stdout)]


def peer_result(peer, path):
    return peer(cv2.imread(path))  # given a path, it takes a palette's indexes for grey levels


def draw_lines(path):
    page = support.Page(760, 736)
    for row, text in enumerate(LINES):
        page.text(30, 60 + 70 * row, 26, text)
    return page.text(600, 500, 26, "This one is upside down", angle=180).save(path)


def test_the_command_line_tests_pass_with_the_runtime_found_in_an_active_environment(monkeypatch):
    monkeypatch.delenv("OCRPREP_ONNXRUNTIME")
    monkeypatch.setenv("VIRTUAL_ENV", sys.prefix)
    command = [sys.executable, "-m", "unittest", "test_models", "test_model_defaults", "test_model_files"]
    result = subprocess.run(command, cwd=support.ROOT / "tests/cli", capture_output=True, text=True)
    assert result.stderr.endswith("\nOK\n"), result.stderr  # and none was skipped


def test_a_model_alone_reads_small_print_and_a_page_that_is_upside_down(ocrprep, tmp_path):
    words = ["garden", "harbour", "yielded", "mixture", "signal", "orchard", "quay"]
    lines = [" ".join(random.Random(row).choices(words, k=6)) for row in range(12)]
    a4 = support.Page(2480, 3508)
    for row, line in enumerate(lines):
        a4.text(200, 230 + 40 * row, 33, line, font="serif")  # 8 points at 300 dpi
    cv2.imwrite(str(tmp_path / "turned.png"), cv2.imread(str(a4.save(tmp_path / "a4.png")))[::-1, ::-1])
    models = "--model", peer_models.DETECTOR, "--recognizer", peer_models.RECOGNIZER
    for page in kept_regions(ocrprep("detect", "a4.png", "turned.png", "-f", "jsonl", *models)):
        assert [region["text"] for region in page] == lines


def test_texts_and_scores_are_rapidocrs_for_any_jobs(ocrprep, peer, tmp_path):
    page = draw_lines(tmp_path / "page.png")
    alone = ocrprep("detect", page, "-f", "jsonl", *AS_RAPIDOCR, "-j", 1)
    assert ocrprep("detect", page, "-f", "jsonl", *AS_RAPIDOCR, "-j", 3).stdout == alone.stdout
    (ours,), theirs = kept_regions(alone), peer_result(peer, page)
    assert [region["text"] for region in ours] == list(theirs.txts) == [*LINES, "This one is upside down"]
    assert [region["text_score"] for region in ours] == pytest.approx(theirs.scores, abs=0.005)


CALLER = r"""
#include <ocrprep/ocrprep.h>
#include <stdio.h>

int main(int argc, char **argv)
{
    ocrprep_settings *settings;
    ocrprep_engine *engine;
    ocrprep_image *image;
    ocrprep_page *page;
    ocrprep_error error;
    if (ocrprep_settings_new(&settings, &error) || ocrprep_settings_set(settings, "recognizer", argv[2], &error) ||
        ocrprep_engine_new(settings, &engine, &error) || ocrprep_image_load(argv[1], NULL, &image, &error) ||
        ocrprep_page_new(NULL, 1, &page, &error) || ocrprep_detect(engine, ocrprep_image_view(image), page, &error) ||
        ocrprep_recognize(engine, ocrprep_image_view(image), page, &error))
        return puts(error.message);
    for (size_t i = 0; i < ocrprep_page_region_count(page); i++)
        if (ocrprep_region_image(ocrprep_page_region(page, i)))
            puts(ocrprep_region_text(ocrprep_page_region(page, i)));
}
"""


def test_a_caller_of_the_library_gets_texts_and_crops(tmp_path):
    flags = ["-I", support.ROOT / "lib/include", "-L", support.BUILD, f"-Wl,-rpath,{support.BUILD}", "-locrprep"]
    subprocess.run(["cc", "-xc", "-", "-o", tmp_path / "caller", *flags], input=CALLER, text=True, check=True)
    printed = subprocess.check_output([tmp_path / "caller", draw_lines(tmp_path / "page.png"), RECOGNIZER], text=True)
    assert printed.splitlines() == [*LINES, "This one is upside down"]


def test_a_dictionary_may_come_from_a_file_or_an_inference_yml(ocrprep, tmp_path):
    page = draw_lines(tmp_path / "page.png")
    model = onnx.load(RECOGNIZER)
    characters = model.metadata_props.pop().value
    (tmp_path / "keys.txt").write_text(characters, encoding="utf-8")
    (tmp_path / "rec").mkdir()
    onnx.save(model, tmp_path / "rec/inference.onnx")
    config = {"PostProcess": {"name": "CTCLabelDecode", "character_dict": characters.splitlines()}}
    wanted = ocrprep("detect", page, "--recognizer", "rec", "--characters", "keys.txt").stdout
    assert LINES[1] in wanted
    (tmp_path / "rec/inference.yml").write_text(yaml.safe_dump(config, allow_unicode=True), encoding="utf-8")
    assert ocrprep("detect", page, "--recognizer", "rec").stdout == wanted


@pytest.mark.full
def test_boxes_and_texts_are_rapidocrs_on_the_corpus(ocrprep, peer, shared):
    pages = peer_models.corpus_pages(shared / "corpus", int(os.environ.get("OCRPREP_PAGE_STEP", 12)))
    total = boxes = texts = 0
    for page, ours in zip(pages, kept_regions(ocrprep("detect", *pages, "-f", "jsonl", *AS_RAPIDOCR)), strict=True):
        theirs = peer_result(peer, page)
        total += max(len(ours), len(theirs))
        for box, text in zip(theirs.boxes, theirs.txts, strict=True) if len(theirs) else []:
            near = [region["text"] for region in ours if np.abs(region["points"] - box).max() <= 2]
            boxes += bool(near)
            texts += text in near
    print(f"{len(pages)} pages, {total} boxes: {boxes} within 2 pixels, {texts} with the same text")
    assert boxes >= 0.99 * total > 0
    assert texts >= 0.98 * boxes


def read_score(shared, labels, printed, tmp_path):
    (tmp_path / "results.jsonl").write_text(printed, encoding="utf-8")
    command = [sys.executable, shared / "score.py", labels, tmp_path / "results.jsonl", "--json"]
    return json.loads(subprocess.run(command, capture_output=True, check=True).stdout)["read"]


@pytest.mark.full
@pytest.mark.parametrize(("folder", "count"), [("sroie", 10), ("books", 3)])
def test_lines_in_pieces_read_within_a_point_of_whole_ones(ocrprep, shared, tmp_path, folder, count):
    labels = tmp_path / "labels.jsonl"
    labels.write_bytes(b"\n".join((shared / "corpus" / folder / "labels.jsonl").read_bytes().split(b"\n")[:count]))
    command = ["crop", "--labels", labels, shared / "corpus" / folder, "-f", "jsonl", "--recognizer", RECOGNIZER]
    whole, cut = (ocrprep(*command, "--reread", "--piece-width", width).stdout for width in (0, 320))
    scores = [read_score(shared, labels, printed, tmp_path) for printed in (whole, cut)]
    print(f"{folder}: read {scores[0]} whole, {scores[1]} in pieces")
    assert whole != cut
    assert scores[1] >= scores[0] - 1 > 30


@pytest.mark.full
def test_the_makers_own_folders_are_read(ocrprep, tmp_path):
    hub = pytest.importorskip("huggingface_hub")
    try:
        det, rec = (hub.snapshot_download(f"PaddlePaddle/PP-OCRv6_small_{kind}_onnx") for kind in ("det", "rec"))
    except OSError as fault:
        pytest.skip(f"the models cannot be fetched: {fault}")
    result = ocrprep("detect", draw_lines(tmp_path / "page.png"), "-f", "jsonl", "--model", det, "--recognizer", rec)
    assert [region["text"] for region in kept_regions(result)[0]][: len(LINES)] == LINES
