from argparse import ArgumentParser, Namespace
from pathlib import Path

from ..export import export_reader
from ..reader.train import ReaderPlan, train_reader
from . import options
from .training_options import add_plan, set_up


def declare(parser: ArgumentParser) -> None:
    parser.add_argument("data_sets", type=Path, nargs="+", metavar="DATA", help="folders of crops that ocrprep wrote")
    add_plan(parser, steps=1500, batch=24, rate=2e-3)
    parser.set_defaults(start=options.SHIPPED_READER, muon=True)
    parser.add_argument(
        "--own-share", type=options.share, default=1.0, help="below 1, generated lines keep it able to read print"
    )


def run(arguments: Namespace) -> None:
    set_up(arguments)
    checkpoint = train_reader(ReaderPlan(**vars(arguments), new_characters=True))
    print(f"read with: ocrprep read --weights {export_reader(checkpoint, arguments.out)} PAGE")
