import json
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

SHARED = Path(__file__).parents[3] / "shared"


def box(x0, y0, x1, y1, **fields):
    return {"points": [[x0, y0], [x1, y0], [x1, y1], [x0, y1]], **fields}


@pytest.fixture
def score(run, jsonl):
    def command(labelled, detected):
        labels = jsonl("labels.jsonl", {"image": "a.png", "regions": labelled})
        results = jsonl("results.jsonl", {"source": "scans/a.png", "regions": detected})
        return json.loads(run("score", "--json", labels, results))

    return command


def test_cover_does_not_mind_a_line_over_words_but_iou_does(score):
    figures = score([box(0, 0, 40, 10), box(50, 0, 90, 10), box(100, 0, 140, 10)], [box(0, 0, 140, 10)])
    assert (figures["cover"], figures["iou"]) == (100, 0)


def test_a_box_over_two_lines_is_wrong(score):
    assert score([box(0, 0, 90, 10), box(0, 12, 90, 22)], [box(0, 0, 90, 22)])["cover"] == 0


def test_misses_and_false_boxes_count_but_ignored_and_skipped_ones_do_not(score):
    labelled = [box(0, 0, 90, 10), box(0, 20, 90, 30), box(0, 40, 90, 50, ignore=True)]
    detected = [box(0, 0, 90, 10), box(0, 40, 90, 50), box(0, 60, 90, 70), box(0, 80, 90, 90)]
    figures = score(labelled, [*detected, box(0, 20, 90, 30, skipped="low score")])
    assert figures == pytest.approx({"cover": 40, "precision": 100 / 3, "recall": 50, "iou": 40, "read": 0, "words": 0})


def test_read_sets_aside_case_punctuation_and_single_letters(score):
    assert score([box(0, 0, 90, 10, text="A total, due: 9.50")], [box(0, 0, 90, 10, text="TOTAL duc950")])[
        "read"
    ] == pytest.approx(200 / 3)


def test_a_combining_accent_reads_as_the_composed_letter(score):
    assert score([box(0, 0, 90, 10, text="caf\u00e9")], [box(0, 0, 90, 10, text="cafe\u0301")])["read"] == 100


@pytest.mark.parametrize(
    "line", ["{", "[]", '{"source": "a", "regions": [{}]}', '{"source": "a", "regions": [{"points": [[1, NaN]]}]}']
)
def test_a_bad_record_is_reported_by_its_line(run, tmp_path, line):
    (tmp_path / "bad.jsonl").write_text(f'\ufeff{{"source": "b"}}\r\n\r\n{line}\r\n')
    assert "bad.jsonl, line 3" in run("score", tmp_path / "bad.jsonl", tmp_path / "bad.jsonl", fails=True)


@pytest.mark.skipif(not (SHARED / "score.py").exists(), reason="needs ../shared")
@pytest.mark.parametrize("folder", ["handwriting", "borndigital", "icdar2015"])
def test_the_figures_are_those_of_the_corpus_scorer(run, jsonl, folder):
    labels, random = SHARED / "corpus" / folder / "labels.jsonl", np.random.default_rng(0)

    def spoilt(region):
        points = np.array(region["points"], float)
        points += (points - points.mean(0)) * random.exponential(0.5) + random.normal(0, 3, 2)
        return {"points": points.tolist(), "text": (region.get("text") or "")[random.integers(2) :]}

    pages = [json.loads(line) for line in labels.read_text("utf-8").splitlines()]
    results = jsonl("results.jsonl", *({"source": p["image"], "regions": [*map(spoilt, p["regions"])]} for p in pages))
    theirs = subprocess.check_output([sys.executable, SHARED / "score.py", "--json", labels, results])
    assert json.loads(run("score", "--json", labels, results)) == pytest.approx(json.loads(theirs))


def test_words_counts_invented_words_and_lost_spaces(score):
    labelled, read = [box(0, 0, 90, 10, text="Net total: 3.50")], [box(0, 0, 90, 10, text="NETTOTAL 3,50 x")]
    assert score(labelled, read)["words"] == pytest.approx(50)
