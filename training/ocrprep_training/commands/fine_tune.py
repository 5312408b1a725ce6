from argparse import ArgumentParser, Namespace
from pathlib import Path

from ..detector.train import DetectorPlan, train_detector
from ..page import LEVELS
from . import options
from .training_options import add_plan, set_up


def declare(parser: ArgumentParser) -> None:
    parser.add_argument("labels", type=Path, nargs="+", help="labelled pages, in ocrprep's JSON lines")
    add_plan(parser, steps=300, batch=4, rate=2e-4)
    parser.set_defaults(start=options.SHIPPED_DETECTOR)
    parser.add_argument("--level", choices=LEVELS, help='what the boxes are, where a record has no "level"')
    parser.add_argument("--own-share", type=options.share, default=0.5, help="share of tiles cut from your pages")
    parser.add_argument("--tile", type=options.side, default=256, help="a tile's side, in pixels")


def run(arguments: Namespace) -> None:
    set_up(arguments)
    train_detector(DetectorPlan(**vars(arguments), freeze_norms=True))
