"""The reader's weights file, as ocrprep runs it, against the network in PyTorch."""

import json
import subprocess
from pathlib import Path

import cv2
import numpy as np
import pytest
import torch
from conftest import PROGRAM
from ocrprep_training.commands.options import SHIPPED_READER
from ocrprep_training.reader.network import HEIGHT, load_reader, standardised
from torch.nn import functional as F

COMPILED_IN = Path(__file__).parents[2] / "lib/net/reader.weights"


def test_the_shipped_checkpoint_gives_the_compiled_in_reader(run, tmp_path):
    run("export-reader", "-o", tmp_path)
    assert (tmp_path / "reader.weights").read_bytes() == COMPILED_IN.read_bytes()
    assert COMPILED_IN.stat().st_size <= 3_000_000


@pytest.mark.parametrize("command, file", [("export-reader", "reader.weights"), ("export", "weights.bin")])
def test_ocrprep_gives_the_text_and_score_that_pytorch_does(run, jsonl, tmp_path, command, file):
    line = np.full((HEIGHT, 301), 220, np.uint8)
    cv2.putText(line, "Quick brown fox 1984", (4, 23), cv2.FONT_HERSHEY_SIMPLEX, 0.8, 40, 2, cv2.LINE_AA)
    line = (line + np.random.default_rng(1).normal(0, 35, line.shape)).clip(0, 255).astype(np.uint8)
    cv2.imwrite(tmp_path / "line.png", line)
    corners = [[0, 0], [301, 0], [301, HEIGHT], [0, HEIGHT]]
    labels = jsonl("labels.jsonl", {"image": "line.png", "regions": [{"points": corners}]})

    # A reader that is not the compiled-in one, and less sure, so that the score tells much.
    tensors = torch.load(SHIPPED_READER)
    tensors["head.weight"] *= 0.7
    tensors["head.bias"] *= 0.7
    tensors["score_power"] = torch.tensor([0.5])
    torch.save(tensors, tmp_path / "other.pt")
    run(command, "--reader", tmp_path / "other.pt", "-o", tmp_path)
    arguments = ["crop", "--labels", labels, "--recognizer", "builtin", "--weights", tmp_path / file, "-f", "jsonl"]
    (region,) = json.loads(subprocess.check_output([PROGRAM, *arguments, "-o", tmp_path / "out"]))["regions"]

    reader = load_reader(tmp_path / "other.pt").eval()
    with torch.no_grad():
        frames = reader(standardised(torch.from_numpy(line)[None]))[0].log_softmax(1)
    text = "".join(reader.alphabet[index - 1] for index in frames.argmax(1).unique_consecutive() if index)
    assert region["text"] == " ".join(text.split()) != ""

    def probability(spelling):
        classes = torch.tensor([reader.alphabet.index(character) + 1 for character in spelling])
        return float((-F.ctc_loss(frames, classes, (len(frames),), (len(classes),), reduction="sum")).exp())

    # Spaces at the ends are trimmed, so the spellings that have them count too.
    total = sum(probability(" " * before + region["text"] + " " * after) for before in range(3) for after in range(3))
    assert region["text_score"] == pytest.approx(total**0.5, rel=0.05)
