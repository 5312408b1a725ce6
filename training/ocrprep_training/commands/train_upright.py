from argparse import ArgumentParser, Namespace

from ..upright.train import UprightPlan, train_upright
from . import options
from .training_options import add_network_options, add_plan, set_up


def declare(parser: ArgumentParser) -> None:
    add_plan(parser, steps=60_000, batch=64, rate=2e-3)
    add_network_options(parser)
    parser.add_argument("--windows", type=options.count, default=400_000, help="windows to generate; each takes 4 kB")


def run(arguments: Namespace) -> None:
    set_up(arguments)
    train_upright(UprightPlan(**vars(arguments)))
