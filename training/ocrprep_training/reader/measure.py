"""Reads lines with a checkpoint, as ocrprep does, and counts its errors."""

from collections.abc import Iterator
from typing import NamedTuple

import torch
from torch.nn import functional as F

from .cutting import Line, straightened
from .network import Reader, standardised

SURE = 0.95
SCORE_POWERS = (1.0, 1.5, 2.0, 3.0, 4.0, 6.0, 8.0, 12.0, 16.0)


class Reading(NamedTuple):
    text: str
    probability: float  # of this very text, over all of its alignments


@torch.no_grad()
def read_line(reader: Reader, line: Line) -> Reading:
    pixels = torch.from_numpy(straightened(line, line.width))[None].to(reader.score_power.device)
    frames = reader(standardised(pixels))[0].log_softmax(1)
    classes = frames.argmax(1).unique_consecutive()
    classes = classes[classes > 0]
    loss = F.ctc_loss(frames, classes, (len(frames),), (len(classes),), reduction="sum")
    text = "".join(reader.alphabet[each - 1] for each in classes.tolist())
    return Reading(" ".join(text.split()), float((-loss).exp()))


def edit_distance(first: str, second: str) -> int:
    row = list(range(len(second) + 1))
    for i, a in enumerate(first, 1):
        above, row = row, [i]
        for j, b in enumerate(second):
            row.append(min(above[j] + (a != b), above[j + 1] + 1, row[j] + 1))
    return row[-1]


class Trial:
    """A reader's readings of labelled lines."""

    def __init__(self, reader: Reader, lines: list[Line]) -> None:
        reader.eval()
        self.texts = [line.text for line in lines]
        self.readings = [read_line(reader, line) for line in lines]

    def character_error_rate(self) -> float:
        errors = sum(edit_distance(reading.text, text) for reading, text in self._pairs())
        return errors / sum(map(len, self.texts))

    def sure_lines(self, score_power: float) -> list[bool]:
        """Whether each line that scores SURE or more is exactly right."""
        return [reading.text == text for reading, text in self._pairs() if reading.probability**score_power >= SURE]

    def honest_score_power(self) -> float:
        """The mildest power at which at least SURE of the sure lines are right."""
        for power in SCORE_POWERS:
            if sum(right := self.sure_lines(power)) >= SURE * len(right):
                return power
        return SCORE_POWERS[-1]

    def summary(self, score_power: float) -> str:
        sure = self.sure_lines(score_power)
        return (
            f"{len(self.texts)} lines, {self.character_error_rate():.2%} of characters wrong; "
            f"{len(sure)} score {SURE} or more, and {sum(sure)} of those are right"
        )

    def _pairs(self) -> Iterator[tuple[Reading, str]]:
        return zip(self.readings, self.texts, strict=True)
