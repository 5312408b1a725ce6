from argparse import ArgumentParser, Namespace
from pathlib import Path

from .. import checkpoints
from ..reader.data_sets import read_data_set
from ..reader.measure import Trial
from ..reader.network import load_reader
from . import options


def declare(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("data_sets", type=Path, nargs="+", metavar="DATA", help="folders of crops; with splits, val and test count")
    add("--reader", type=Path, default=options.SHIPPED_READER, metavar="FILE", help="a checkpoint")
    add("--calibrate", type=Path, metavar="FILE", help="write a copy whose scores are honest on these lines")


def run(arguments: Namespace) -> None:
    reader = load_reader(arguments.reader)
    data_sets = map(read_data_set, arguments.data_sets)
    trials = [Trial(reader, each.held_out or each.train) for each in data_sets]
    if arguments.calibrate:
        reader.score_power.fill_(max(trial.honest_score_power() for trial in trials))
        checkpoints.save(reader, arguments.calibrate)
        print(f"a score is the text's probability to the power of {float(reader.score_power):g}")
    for folder, trial in zip(arguments.data_sets, trials, strict=True):
        print(f"{folder}: {trial.summary(float(reader.score_power))}")
