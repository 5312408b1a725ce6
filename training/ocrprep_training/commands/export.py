from argparse import ArgumentParser, Namespace
from pathlib import Path

from ..export import export
from .options import SHIPPED_DETECTOR, SHIPPED_UPRIGHT, SHIPPED_VERIFIER, add_output


def declare(parser: ArgumentParser) -> None:
    add_output(parser)
    parser.add_argument("--detector", type=Path, default=SHIPPED_DETECTOR, metavar="FILE", help="a checkpoint")
    parser.add_argument("--upright", type=Path, default=SHIPPED_UPRIGHT, metavar="FILE", help="a checkpoint")
    parser.add_argument("--verifier", type=Path, default=SHIPPED_VERIFIER, metavar="FILE", help="a checkpoint")
    parser.add_argument(
        "--reader", type=Path, metavar="FILE", help="a checkpoint, to go in place of the compiled-in one"
    )


def run(arguments: Namespace) -> None:
    print(*export(arguments.detector, arguments.upright, arguments.verifier, arguments.out, arguments.reader), sep="\n")
