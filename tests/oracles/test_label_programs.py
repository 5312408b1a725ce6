"""Labels against Tesseract, pycocotools, hocr-tools and a PDF from ReportLab."""

import json
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from label_samples import REGIONS, read_regions, write_sample
from pycocotools.coco import COCO
from pycocotools.cocoeval import COCOeval
from reportlab.lib.styles import ParagraphStyle
from reportlab.pdfbase import pdfmetrics, ttfonts
from reportlab.platypus import BaseDocTemplate, Frame, PageTemplate, Paragraph
from support import Page, json_lines

LINES = ["The harbour & the river", "were quiet in 1874,", "said Margaret <sic>"]

needs_tesseract = pytest.mark.skipif(not shutil.which("tesseract"), reason="needs tesseract")


def tesseract(folder, *arguments):
    subprocess.run(["env", "OMP_THREAD_LIMIT=1", "tesseract", *arguments], cwd=folder, check=True, capture_output=True)


@pytest.fixture
def inks(tmp_path):
    page = Page(700, 260)
    for row, text in enumerate(LINES):
        page.text(40, 70 + 60 * row, 36, text, font="serif")
    page.save(tmp_path / "page.png")
    return page.inks


@needs_tesseract
def test_what_tesseract_writes_is_read(ocrprep, tmp_path, inks):
    tesseract(tmp_path, "page.png", "out", "--dpi", "200", "hocr", "alto", "tsv", "pdf")
    tesseract(tmp_path, "page.png", "letters", "-c", "hocr_char_boxes=1", "-c", "lstm_choice_mode=2", "hocr")
    for name in ("out.hocr", "out.xml", "out.tsv", "letters.hocr"):
        lines = read_regions(ocrprep, name, "page.png")
        assert [line["text"] for line in lines] == LINES, name
        for line, ink in zip(lines, inks, strict=True):
            assert line["text_origin"] == "model"
            assert [*line["points"][0], *line["points"][2]] == pytest.approx([*ink[0], *ink[2]], abs=2)
        words = read_regions(ocrprep, name, "page.png", "--level", "word")
        assert [word["text"] for word in words] == " ".join(LINES).split()
        found = json.loads(ocrprep("detect", "page.png", "--text-from", name, "-f", "jsonl").stdout)["regions"]
        assert [(line["text"], line["text_origin"]) for line in found] == [(text, "model") for text in LINES]

    found = json.loads(ocrprep("detect", "out.pdf", "--text-from", "pdf", "-f", "jsonl").stdout)["regions"]
    assert [(line["text"], line["text_origin"]) for line in found] == [(text, "ocr-layer") for text in LINES]


@needs_tesseract
def test_the_documented_recipe_for_tesseract(ocrprep, tmp_path, inks):
    manual = (Path(__file__).parents[2] / "docs/transcriptions.md").read_text()
    recipe = next(block for block in manual.split("```") if "--psm 7" in block).removeprefix("sh")
    (tmp_path / "scans").mkdir()
    (tmp_path / "page.png").rename(tmp_path / "scans/page.png")
    program = ocrprep("--version").args[0]
    script = f'export OMP_THREAD_LIMIT=1 PATH="{program.parent}:$PATH"; set -e; {recipe}'
    subprocess.run(["sh", "-c", script], cwd=tmp_path, check=True, capture_output=True)
    (page,) = json_lines((tmp_path / "labelled/manifest.jsonl").read_text())
    assert [region["text"] for region in page["regions"]] == LINES


def test_pycocotools_loads_and_scores_our_file(ocrprep, tmp_path):
    write_sample(tmp_path)
    ocrprep("convert", "labels.jsonl", "--to", "coco", "-o", "coco.json")
    assert (tmp_path / "coco.json").read_bytes().isascii()
    truth = COCO(tmp_path / "coco.json")
    annotations = truth.loadAnns(truth.getAnnIds())
    assert [annotation["text"] for annotation in annotations] == [region.get("text", "") for region in REGIONS]
    assert truth.loadImgs(1)[0]["file_name"] == "images/page.png"
    for annotation in annotations[:3]:
        assert int(truth.annToMask(annotation).sum()) == pytest.approx(annotation["area"], rel=0.02)
    keys = ("image_id", "category_id", "bbox", "score")
    results = truth.loadRes([{key: annotation[key] for key in keys} for annotation in annotations])
    scoring = COCOeval(truth, results, "bbox")
    scoring.evaluate(), scoring.accumulate(), scoring.summarize()
    assert scoring.stats[0] == pytest.approx(1)


def test_hocr_tools_accept_our_file(ocrprep, tmp_path):
    write_sample(tmp_path)
    ocrprep("convert", "labels.jsonl", "--to", "hocr", "-o", "page.hocr")

    def tool(name):
        command = [sys.executable, Path(sys.executable).with_name(name), tmp_path / "page.hocr"]
        return subprocess.run(command, capture_output=True, encoding="utf-8", check=True)

    report = tool("hocr-check").stderr
    assert "ok 1" in report and "not ok" not in report
    assert tool("hocr-lines").stdout.splitlines() == [region.get("text", "") for region in REGIONS]


def test_justified_columns_from_reportlab(ocrprep, tmp_path):
    """With embedded fonts and underlines. Each word is unique, so a label must be a run of them."""
    for name, file in (("serif", "DejaVuSerif"), ("bold", "DejaVuSans-Bold")):
        pdfmetrics.registerFont(ttfonts.TTFont(name, f"/usr/share/fonts/truetype/dejavu/{file}.ttf"))
    stems = ["größe", "jig", "Quay", "ﬁeld", "año", "(why)", "typify", "€"]
    words = [f"{stems[i % 8]}{i}{',' * (i % 5 == 0)}" for i in range(700)]
    styles = {0: "<u>{}</u>", 1: "<font name='bold'>{}</font>"}
    marked = [styles.get(i % 23, "{}").format(word) for i, word in enumerate(words)]
    style = ParagraphStyle("body", fontName="serif", fontSize=10, leading=12, alignment=4, spaceAfter=6)
    document = BaseDocTemplate(str(tmp_path / "a.pdf"))
    document.addPageTemplates(PageTemplate(frames=[Frame(x, 60, 240, 720) for x in (50, 305)]))
    document.build([Paragraph(" ".join(marked[i : i + 70]), style) for i in range(0, len(marked), 70)])

    pages = json_lines(ocrprep("detect", "a.pdf", "--text-from", "pdf", "-f", "jsonl").stdout)
    labels = [region["text"] for page in pages for region in page["regions"] if "text" in region]
    whole = " ".join(words).replace("ﬁ", "fi")
    assert all(f" {label} " in f" {whole} " for label in labels)
    assert sum(len(label.split()) for label in labels) >= 0.99 * len(words)
