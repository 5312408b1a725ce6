from argparse import ArgumentParser, Namespace
from pathlib import Path

from ..export import export_reader
from .options import SHIPPED_READER, add_output


def declare(parser: ArgumentParser) -> None:
    add_output(parser)
    parser.add_argument("--reader", type=Path, default=SHIPPED_READER, metavar="FILE", help="a checkpoint")


def run(arguments: Namespace) -> None:
    print(export_reader(arguments.reader, arguments.out))
