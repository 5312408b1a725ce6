from argparse import ArgumentParser, Namespace
from pathlib import Path

from ..verifier.train import VerifierPlan, train_verifier
from . import options
from .training_options import add_network_options, add_plan, set_up


def declare(parser: ArgumentParser) -> None:
    add_plan(parser, steps=30_000, batch=64, rate=2e-3)
    add_network_options(parser)
    parser.set_defaults(start=options.SHIPPED_UPRIGHT)
    parser.add_argument("--pages", type=options.count, default=30_000, help="pages to generate; each takes 30 kB")
    parser.add_argument("--program", type=Path, default=options.PROGRAM, metavar="FILE", help="what finds the boxes")
    parser.add_argument("--weights", type=Path, metavar="FILE", help="its weights, if not the compiled-in ones")


def run(arguments: Namespace) -> None:
    set_up(arguments)
    train_verifier(VerifierPlan(**vars(arguments)))
