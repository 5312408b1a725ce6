from argparse import ArgumentParser, Namespace
from pathlib import Path

from ..assets.build import build_assets
from .options import ASSETS, TRAINING


def declare(parser: ArgumentParser) -> None:
    parser.add_argument("-o", "--out", type=Path, default=ASSETS, metavar="DIR", help="the folder to write")
    listed = (TRAINING / "packages.txt").read_text("utf-8").split()
    parser.add_argument("packages", nargs="*", default=listed, help="Debian packages; by default, packages.txt")


def run(arguments: Namespace) -> None:
    counts = build_assets(arguments.packages, arguments.out)
    print(f"{arguments.out}:", ", ".join(f"{count} {kind}" for kind, count in counts.items()))
