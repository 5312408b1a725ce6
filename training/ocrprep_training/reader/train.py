"""Trains the reader with CTC, on generated lines and on the real lines of data sets."""

import random
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import count, islice
from pathlib import Path

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional as F

from .. import checkpoints
from ..assets.store import Assets
from ..errors import InputError
from ..generator.dice import reseed
from ..loop import Loop, Plan
from ..precision import has_bfloat16
from .batches import Batch, batches_of
from .cutting import Line
from .data_sets import DataSet, read_data_set, varied
from .generated import LineGenerator
from .measure import Trial
from .network import HEIGHT, Reader, load_reader, standardised
from .ngrams import ngram_table

BATCHES_A_STEP = 3  # each is of one width, and a step should see short lines and long ones
STEPS_A_ROUND = 400  # lines are made, and sorted by width, for this many steps at a time
BOXES_A_PICTURE = 2  # making a picture costs more than cutting it, so each is used this often
USUAL_WIDTH = 256  # pixels of the line in which --batch counts
WITH_FROZEN_NORMS = 0.15  # the share of the steps
TEXTS_A_STEP, MOST_GENERATED_TEXTS = 10, 200_000  # for the language model
INVERTED = 0.13  # the share of lines that are light on dark


@dataclass(frozen=True, kw_only=True)
class ReaderPlan(Plan):
    data_sets: list[Path]
    own_share: float
    new_characters: bool


class Lessons:
    """The batches of each step. They depend on the seed and the step alone, so that a run can resume."""

    def __init__(self, plan: ReaderPlan, data_sets: list[list[Line]]) -> None:
        self.plan, self.data_sets = plan, data_sets
        self.own_share = plan.own_share if data_sets else 0
        self.generator = LineGenerator(Assets(plan.assets)) if self.own_share < 1 else None
        # A set's share of the pixels goes by the root of its own, so that a large set does not drown a small one.
        self.shares = [len(lines) / sum(line.width for line in lines) ** 0.5 for lines in data_sets]

    def texts(self) -> list[str]:
        """For the language model: each real text once, among generated ones."""
        reseed("language", self.plan.seed)
        own = [line.text for lines in self.data_sets for line in lines]
        if not self.generator:
            return own
        count = min(MOST_GENERATED_TEXTS, TEXTS_A_STEP * self.plan.steps)
        return own + [self.generator.wording.latin(40, figures=0.1) for _ in range(count)]

    def from_step(self, step: int) -> Iterator[list[Batch]]:
        first, skipped = divmod(step, STEPS_A_ROUND)
        return islice((lesson for number in count(first) for lesson in self._round(number)), skipped, None)

    def _round(self, number: int) -> list[list[Batch]]:
        reseed("reader", self.plan.seed, number)
        steps = min(STEPS_A_ROUND, self.plan.steps - number * STEPS_A_ROUND)
        pixels = self.plan.batch * USUAL_WIDTH
        batches = list(batches_of(self._lines(steps * pixels), pixels // BATCHES_A_STEP))
        picks = [batches[place % len(batches)] for place in range(steps * BATCHES_A_STEP)]
        return [picks[first : first + BATCHES_A_STEP] for first in range(0, len(picks), BATCHES_A_STEP)]

    def _lines(self, pixels: int) -> list[Line]:
        lines: list[Line] = []
        made = 0
        while made < pixels:
            if self.generator and made >= pixels * self.own_share:
                new = self.generator.lines(BOXES_A_PICTURE)
            else:
                new = [varied(random.choice(random.choices(self.data_sets, self.shares)[0]))]
            made += sum(line.width for line in new)
            lines += new
        return lines


def ctc_loss(reader: Reader, batch: Batch, plan: ReaderPlan) -> Tensor:
    """Summed over the lines."""
    x = standardised(torch.from_numpy(batch.pixels).to(plan.device))
    x *= torch.where(torch.rand(len(x), 1, 1, 1) < INVERTED, -1, 1).to(x.device)
    x[..., x.shape[3] - int(torch.randint(4, ())) :] = 0  # ocrprep pads a line to a whole frame
    with torch.autocast(plan.device, torch.bfloat16, enabled=has_bfloat16(plan.device)):
        logits = reader(x.contiguous(memory_format=torch.channels_last))
    classes = torch.tensor([reader.alphabet.index(c) + 1 for text in batch.texts for c in text], dtype=torch.long)
    frames, lengths = (logits.shape[1],) * len(x), tuple(map(len, batch.texts))
    scores = logits.float().log_softmax(2).transpose(0, 1)
    return F.ctc_loss(scores, classes, frames, lengths, reduction="sum", zero_infinity=True)


def starting_reader(plan: ReaderPlan, data_sets: list[DataSet]) -> Reader:
    reader = load_reader(plan.start) if plan.start else Reader()
    if plan.new_characters:
        known = len(reader.alphabet)
        reader = reader.with_characters("".join(line.text for each in data_sets for line in each.train))
        print(f"new characters: {reader.alphabet[known:] or 'none'}")
    return reader.to(plan.device, memory_format=torch.channels_last)


def train_reader(plan: ReaderPlan) -> Path:
    """Returns the checkpoint. Its scores are calibrated on the data sets' held-out lines, if they have any."""
    torch.manual_seed(plan.seed)
    data_sets = [read_data_set(folder) for folder in plan.data_sets]
    held_out = [line for each in data_sets for line in each.held_out]
    reader = starting_reader(plan, data_sets)
    alphabet = set(reader.alphabet)
    usable = [lines for each in data_sets if (lines := [line for line in each.train if set(line.text) <= alphabet])]
    if data_sets and not usable:
        raise InputError("the data sets have no line to train on, in the split `train` and in the reader's alphabet")
    print(f"{sum(map(len, usable))} real lines to train on", flush=True)

    lessons = Lessons(plan, usable)
    reader.ngrams = torch.from_numpy(ngram_table(lessons.texts(), reader.alphabet).view(np.int32))
    loop = Loop("reader", plan, reader)
    if held_out and plan.start and loop.step == 0:
        print("held out, before:", Trial(reader, held_out).summary(float(reader.score_power)), flush=True)
    batches = lessons.from_step(loop.step)
    usual_characters = plan.batch * USUAL_WIDTH / (HEIGHT / 2)
    for step in loop.steps():
        # A batch's lines are alike, so its statistics help as they cannot at inference. The last steps do without.
        reader.train(step < plan.steps * (1 - WITH_FROZEN_NORMS))
        loop.descend(torch.stack([ctc_loss(reader, batch, plan) for batch in next(batches)]).sum() / usual_characters)
    if held_out:
        trial = Trial(reader, held_out)
        reader.score_power.fill_(trial.honest_score_power())
        checkpoints.save(reader, loop.checkpoint)
        print("held out, after:", trial.summary(float(reader.score_power)))
    return loop.checkpoint
