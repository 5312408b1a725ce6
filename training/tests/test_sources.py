"""From a clone with ALTO or PAGE files to labelled pages."""

import json
import subprocess
from xml.etree import ElementTree

import cv2
import numpy as np
import pytest
from ocrprep_training.commands.options import TRAINING
from ocrprep_training.sources.baselines import bands_of, text_lines
from ocrprep_training.sources.catalogue import read_sources
from ocrprep_training.sources.pages import model_label

BASELINES = (200, 400, 600)


def points_at(baseline, comma):
    """An outline from 60 above the baseline to 20 below, with one spike far into the line above."""
    corners = [(100, -60), (1000, -60), (1010, -190), (1020, -60), (3000, -60), (3000, 20), (100, 20)]
    return " ".join(f"{x}{comma}{baseline + y}" for x, y in corners)


def alto(width=3200):
    lines = "".join(
        f'<TextLine BASELINE="100 {y} 3000 {y}"><Shape><Polygon POINTS="{points_at(y, " ")}"/>'
        '</Shape><String CONTENT="Cher"/><String CONTENT="père"/></TextLine>'
        for y in BASELINES
    )
    return f'<alto xmlns="urn:alto"><Layout><Page WIDTH="{width}">{lines}</Page></Layout></alto>'


def page_xml():
    lines = "".join(
        f'<TextLine><Coords points="{points_at(y, ",")}"/>'
        f'<Baseline points="100,{y} 3000,{y}"/><TextEquiv><Unicode>Cher père</Unicode></TextEquiv></TextLine>'
        for y in BASELINES
    )
    return f'<PcGts xmlns="urn:page"><Page imageWidth="3200">{lines}</Page></PcGts>'


@pytest.fixture
def real_pages(run, tmp_path):
    """Runs the command on a clone with one good page. A script, as the model, finds a line and a note."""
    clone = tmp_path / "letters"
    clone.mkdir()
    for name, labels in (("good", alto()), ("resized", alto(width=900))):
        (clone / f"{name}.xml").write_text(labels, "utf-8")
        cv2.imwrite(str(clone / f"{name}.png"), np.full((1000, 3200), 255, np.uint8))
    (clone / "no-picture.xml").write_text(alto(), "utf-8")
    git = ["git", "-C", clone, "-c", "user.name=test", "-c", "user.email=test@example.org"]
    for words in ("init -q", "add .", "commit -qm pages", "tag labelled"):
        subprocess.run([*git, *words.split()], check=True)
    found = [{"points": [[60, y], [900, y], [900, y + 30], [60, y + 30]]} for y in (75, 420)]
    (program := tmp_path / "model").write_text(f"#!/bin/sh\necho '{json.dumps({'regions': found})}'\n")
    program.chmod(0o755)

    def command(commit, fails=False):
        fields = {"repository": "a/letters", "commit": commit, "licence": "CC0", "credit": "", "files": "*.xml"}
        listed = "".join(f'{name} = "{value}"\n' for name, value in fields.items())
        (tmp_path / "sources.toml").write_text(f"[mine]\n{listed}held_out = true\n")
        options = ("--sources", tmp_path / "sources.toml", "--program", program, "--detector", "d", "--recognizer", "r")
        return run("real-pages", tmp_path, "-o", tmp_path / "out", *options, fails=fails)

    return command


@pytest.mark.parametrize("labels", [alto(), page_xml()])
def test_a_band_follows_the_baseline_and_not_a_spike(labels):
    lines = list(text_lines(ElementTree.fromstring(labels)))
    assert [line.text for line in lines] == ["Cher père"] * 3
    for band, y in zip(bands_of(lines), BASELINES, strict=True):
        assert band[..., 1].mean(1) == pytest.approx((y - 50.8, y + 10.8), abs=0.5)
        assert band[0, [0, -1], 0] == pytest.approx((100, 3000))


def test_a_clone_becomes_pages_whose_unlabelled_text_is_unknown(real_pages, tmp_path):
    assert "1 pages" in real_pages("labelled")
    record = json.loads((tmp_path / "out/held-out/mine/labels.jsonl").read_text())
    assert cv2.imread(str(tmp_path / "out/held-out/mine" / record["source"])).shape == (500, 1600, 3)
    first, _, _, note = record["regions"]
    assert first == {"points": [[46.9, 71.5], [1503.1, 71.5], [1503.1, 108.5], [46.9, 108.5]], "text": "Cher père"}
    assert note == {"points": [[60, 420], [900, 420], [900, 450], [60, 450]], "ignore": True}


def test_a_clone_without_the_listed_commit_is_refused(real_pages):
    assert "clone https://github.com/a/letters" in real_pages("0" * 40, fails=True)


def test_a_model_label_is_unknown_unless_it_was_read_surely():
    box, closer = [[0, 0], [90, 0], [90, 20], [0, 20]], [[1, 1], [89, 1], [89, 19], [1, 19]]
    assert model_label({"points": box, "text": "Total", "text_score": 0.97}) == {"points": closer, "text": "Total"}
    assert model_label({"points": box, "text": "l1I", "text_score": 0.5}) == {"points": box, "ignore": True}


def test_the_model_card_credits_every_source():
    card = (TRAINING.parent / "docs/model-card.md").read_text("utf-8")
    for source in read_sources(TRAINING / "sources.toml"):
        assert all(fact in card for fact in (source.repository, source.licence, source.credit)), source.name
