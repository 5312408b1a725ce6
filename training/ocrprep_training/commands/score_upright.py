from argparse import ArgumentParser, Namespace
from pathlib import Path

from ..assets.store import Assets
from ..upright.measure import FIGURES, generated_sets, judged
from ..upright.real import labelled_windows
from . import options


def declare(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add(
        "checkpoints",
        type=Path,
        nargs="*",
        default=[options.SHIPPED_UPRIGHT],
        help="a table is printed for each",
    )
    options.add_assets(parser)
    add("--windows", type=options.whole, default=5000, help="held-out windows to generate")
    add("--labels", type=Path, nargs="+", default=[], metavar="FILE", help="upright labelled pages to measure on too")


def run(arguments: Namespace) -> None:
    sets = list(generated_sets(Assets(arguments.assets), arguments.windows)) if arguments.windows else []
    sets += [(str(file), labelled_windows(file)) for file in arguments.labels]
    for path in arguments.checkpoints:
        print(path, "windows", *FIGURES, sep="\t")
        for name, windows in sets:
            figures = judged(path, windows) if len(windows) else []
            print(name, len(windows), *(f"{figure:.1f}" for figure in figures), sep="\t")
