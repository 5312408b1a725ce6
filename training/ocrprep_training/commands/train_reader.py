from argparse import ArgumentParser, Namespace
from pathlib import Path

from ..reader.train import ReaderPlan, train_reader
from . import options
from .training_options import add_plan, set_up


def declare(parser: ArgumentParser) -> None:
    parser.add_argument("data_sets", type=Path, nargs="*", metavar="DATA", help="folders of real, labelled crops")
    add_plan(parser, steps=100_000, batch=36, rate=4e-3)
    parser.set_defaults(muon=True)
    parser.add_argument("--own-share", type=options.share, default=0.33, help="share of the text that is real")


def run(arguments: Namespace) -> None:
    set_up(arguments)
    train_reader(ReaderPlan(**vars(arguments), new_characters=False))
