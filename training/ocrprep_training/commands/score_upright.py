from argparse import ArgumentParser, Namespace
from pathlib import Path

from ..assets.store import Assets
from ..upright.measure import generated_sets, judged
from ..upright.real import labelled_windows
from . import options

COLUMNS = ("% upright", "mean evidence", "% right to left")


def declare(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add(
        "checkpoints",
        type=Path,
        nargs="*",
        default=[options.SHIPPED_UPRIGHT],
        help="three columns are printed for each",
    )
    options.add_assets(parser)
    add("--windows", type=options.whole, default=5000, help="held-out windows to generate")
    add("--labels", type=Path, nargs="+", default=[], metavar="FILE", help="upright labelled pages to measure on too")


def run(arguments: Namespace) -> None:
    sets = list(generated_sets(Assets(arguments.assets), arguments.windows)) if arguments.windows else []
    sets += [(str(file), labelled_windows(file)) for file in arguments.labels]
    columns = (f"{path.name}: {what}" for path in arguments.checkpoints for what in COLUMNS)
    print("set", "windows", *columns, sep="\t")
    for name, windows in sets:
        answers = [judged(path, windows) for path in arguments.checkpoints] if len(windows) else []
        figures = [(100 * (up > 0).mean(), up.mean(), 100 * (leftwards > 0).mean()) for up, leftwards in answers]
        print(name, len(windows), *(f"{figure:.1f}" for three in figures for figure in three), sep="\t")
