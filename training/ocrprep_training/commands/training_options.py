"""The options of the commands that train."""

import os
from argparse import ArgumentParser, Namespace
from pathlib import Path

import torch

from ..errors import InputError
from . import options

GPU = torch.cuda.is_available()
CORES = len(os.sched_getaffinity(0))


def add_plan(parser: ArgumentParser, *, steps: int, batch: int, rate: float) -> None:
    options.add_output(parser)
    options.add_assets(parser)
    add = parser.add_argument
    add("--steps", type=options.count, default=steps, help="length of the schedule")
    add("--batch", type=options.count, default=batch, help="examples a step")
    add("--rate", type=options.share, default=rate, help="peak learning rate")
    add("--muon", action="store_true", help="train the hidden layers with Muon, instead of Adam")
    add("--seed", type=options.whole, default=0, help="decides every random draw")
    add("--start", type=Path, metavar="FILE", help="a checkpoint to start from, instead of random weights")
    add("--resume", action="store_true", help="go on with the run in DIR, if there is one")
    add("--stop-after", type=options.count, metavar="STEP", help="save and stop at this step")
    add("--device", choices=("cpu", "cuda"), default="cuda" if GPU else "cpu", help="where the network trains")
    add("--threads", type=options.count, default=1 if GPU else CORES, help="PyTorch's threads")
    add("--workers", type=options.whole, default=CORES - 1 if GPU else CORES // 2, help="generator processes")


def add_network_options(parser: ArgumentParser) -> None:
    """Those that the detector and the classifiers share."""
    add = parser.add_argument
    add("--labels", type=Path, nargs="+", default=[], metavar="FILE", help="labelled pages to learn from as well")
    add("--bfloat16", action="store_true", help="convolve in 16 bits on a CPU too; faster where it has AVX-512 BF16")


def set_up(arguments: Namespace) -> None:
    if arguments.device == "cuda" and not GPU:
        raise InputError("PyTorch finds no GPU; use --device cpu")
    torch.set_num_threads(arguments.threads)
    torch.backends.cudnn.benchmark = True
