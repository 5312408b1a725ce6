from argparse import ArgumentParser, Namespace
from pathlib import Path

from ..detector.network import SIZES
from ..detector.train import TURNED_SHARES, DetectorPlan, train_detector
from . import options
from .training_options import add_network_options, add_plan, set_up


def declare(parser: ArgumentParser) -> None:
    add_plan(parser, steps=60_000, batch=32, rate=4e-3)
    add_network_options(parser)
    add = parser.add_argument
    add("--own-share", type=options.share, default=0.4, help="share of tiles cut from the pages of --labels")
    add("--stock", type=Path, metavar="DIR", help="keep generated pages here, and cut many tiles from each")
    add("--stock-pages", type=options.count, default=4000, help="how many; each takes 14 bytes for a tile's pixel")
    add("--tile", type=options.side, default=512, help="a tile's side, in pixels")
    add("--size", choices=SIZES, help="the network; without this, standard or that of --start, which it may deepen")
    add("--direction", choices=TURNED_SHARES, help="the angle to predict; without this, doubled or that of --start")
    add("--branches", action="store_true", help="train a 1x1 branch beside each layer; export folds it in")
    add("--teacher", type=Path, metavar="FILE", help="a detector's checkpoint, whose maps are learnt as well")
    add("--hard-share", type=options.share, default=0, help="share of each map's pixels, the worst, that count again")
    add("--int8", action="store_true", help="round weights and activations to 8 bits while training")
    add("--freeze-norms", action="store_true", help="keep the norms' statistics and the first layer, for small batches")


def run(arguments: Namespace) -> None:
    set_up(arguments)
    train_detector(DetectorPlan(**vars(arguments)))
