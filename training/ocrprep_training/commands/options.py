"""Options, and types of option, that several commands share."""

from argparse import ArgumentParser, ArgumentTypeError
from pathlib import Path

TRAINING = Path(__file__).parents[2]
ASSETS = TRAINING.parent / "build" / "assets"
PROGRAM = TRAINING.parent / "build" / "ocrprep"
SHIPPED_DETECTOR, SHIPPED_UPRIGHT, SHIPPED_VERIFIER, SHIPPED_READER = (
    TRAINING / "checkpoints" / f"{name}.pt" for name in ("detector", "upright", "verifier", "reader")
)


def whole(text: str) -> int:
    if not 0 <= int(text) < 2**31:
        raise ArgumentTypeError("must be from 0 to 2147483647")
    return int(text)


def count(text: str) -> int:
    if whole(text) == 0:
        raise ArgumentTypeError("must be at least 1")
    return int(text)


def share(text: str) -> float:
    if not 0 <= float(text) <= 1:
        raise ArgumentTypeError("must be from 0 to 1")
    return float(text)


def side(text: str) -> int:
    if int(text) % 32 or not 128 <= int(text) <= 2048:
        raise ArgumentTypeError("must be a multiple of 32, from 128 to 2048")
    return int(text)


def add_assets(parser: ArgumentParser) -> None:
    parser.add_argument("--assets", type=Path, default=ASSETS, metavar="DIR", help="what the `assets` command built")


def add_output(parser: ArgumentParser) -> None:
    parser.add_argument("-o", "--out", type=Path, required=True, metavar="DIR", help="the folder to write")
